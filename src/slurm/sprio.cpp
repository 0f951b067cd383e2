#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {

int run_sprio(Words /*words*/) {
    throw unsupported("this command");
}

}  // namespace gemello
