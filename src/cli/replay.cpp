#include "cli/subcommands.h"

namespace gemello {

void define_replay(Command& /*command*/) {}

}  // namespace gemello
