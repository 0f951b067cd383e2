#include "slurm/scontrol_change.h"

namespace gemello {

std::optional<int> run_scontrol_change(Words /*words*/, bool /*quiet*/) {
    return std::nullopt;
}

}  // namespace gemello
