#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

struct JobOptions;

/// `--gpu-bind`.
struct GpuBinding {
    enum class Kind : std::uint8_t { unset, none, closest, single, per_task, map_gpu, mask_gpu };

    Kind kind = Kind::unset;
    bool verbose = false;
    std::vector<std::uint64_t> numbers;  ///< The count, or the list for a node's tasks in turn.
    std::string name;                    ///< As Slurm repeats it: `gpu:single:2`.
};

/// No text binds nothing. Throws `SlurmError`.
[[nodiscard]] GpuBinding read_gpu_binding(std::string_view given);

/// Or the one that `--ntasks-per-gpu`, `--gpus-per-task` or `--accel-bind` implies.
[[nodiscard]] GpuBinding gpu_binding_of(const JobOptions& options);

}  // namespace gemello
