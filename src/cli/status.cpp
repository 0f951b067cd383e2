#include "cli/subcommands.h"

namespace gemello {

void define_status(Command& /*command*/) {}

}  // namespace gemello
