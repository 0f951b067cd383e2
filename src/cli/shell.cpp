#include "cli/subcommands.h"

namespace gemello {

void define_shell(Command& /*command*/) {}

}  // namespace gemello
