#include "cli/subcommands.h"

namespace gemello {

void define_stop(Command& /*command*/) {}

}  // namespace gemello
