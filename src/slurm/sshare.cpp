#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {

int run_sshare(Words /*words*/) {
    throw unsupported("this command");
}

}  // namespace gemello
