#include "slurm/dispatch.h"

namespace gemello {

std::optional<int> run_as_slurm_command(int /*argc*/, char** /*argv*/) {
    return std::nullopt;
}

}  // namespace gemello
