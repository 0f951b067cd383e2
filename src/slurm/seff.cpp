#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {

int run_seff(Words /*words*/) {
    throw unsupported("this command");
}

}  // namespace gemello
