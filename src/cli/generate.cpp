#include "cli/subcommands.h"

namespace gemello {

void define_generate(Command& /*command*/) {}

}  // namespace gemello
