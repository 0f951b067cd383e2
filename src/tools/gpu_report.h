#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"

// What `nvidia-smi` prints, from the machine file. The GPUs are always idle.

namespace gemello {

inline constexpr std::string_view gpu_disclaimer =
    "This is the twin's nvidia-smi: gemello allocates GPUs, and runs no CUDA.";

/// Some of the GPUs of one node.
struct NodeGpus {
    std::string node;
    const NodeType* type = nullptr;
    std::vector<std::int32_t> devices;

    /// Drops those that a list of indices and UUIDs does not name.
    void keep(std::string_view names);
};

struct GpuQuery {
    std::string_view fields;
    bool heading = true;
    bool units = true;
};

[[nodiscard]] std::string gpu_table(const NodeGpus& gpus, Instant now);
[[nodiscard]] std::string gpu_list(const NodeGpus& gpus);
[[nodiscard]] std::string gpu_matrix(const NodeGpus& gpus);
/// Throws `Error` for an unknown field.
[[nodiscard]] std::string gpu_query(const NodeGpus& gpus, const GpuQuery& query, Instant now);
[[nodiscard]] std::string gpu_field_names();

}  // namespace gemello
