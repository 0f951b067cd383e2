#include "cli/subcommands.h"

namespace gemello {

void define_login_node(Command& /*command*/) {}

}  // namespace gemello
