#include "cli/subcommands.h"

namespace gemello {

void define_describe(Command& /*command*/) {}

}  // namespace gemello
