#include "cli/subcommands.h"

namespace gemello {

void define_machines(Command& /*command*/) {}

}  // namespace gemello
