#pragma once

#include <string_view>

namespace gemello {

/// One of Slurm's reasons in plain words: of a job that waited, and of one that waits.
struct WaitReason {
    std::string_view start;  ///< Of Slurm's words.
    std::string_view past;
    std::string_view present;
};

/// One that it does not know is taken for a limit.
[[nodiscard]] const WaitReason& wait_reason(std::string_view reason);

}  // namespace gemello
