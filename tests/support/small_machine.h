#pragma once

#include <string>
#include <vector>

#include "base/hostlist.h"
#include "machine/machine.h"

namespace gemello::testing {

inline constexpr PartitionId all_partition{0};
inline constexpr PartitionId gpu_partition{1};
inline constexpr PartitionId far_partition{2};
inline constexpr QosId normal_qos{0};
inline constexpr QosId high_qos{1};

/// Eight nodes `c` of 8 cores, four nodes `g` of 4 cores and 2 GPUs, and six nodes `f` of 2 cores with 2 threads each.
/// The partition `all` has c and g, `gpu` has g, and `far` has f. There are no limits.
inline Machine small_machine() {
    Machine machine{.name = "small", .nodes = NodeNames(expand_hostlist("c[1-8],g[1-4],f[1-6]")), .gres = {"disk"}};
    const auto add_type = [&](const char* name, NodeRange nodes, int cores, int threads, int gpus) {
        NodeType type{.name = name, .nodes = nodes};
        type.slurm = {.cores_per_socket = cores,
                      .threads_per_core = threads,
                      .gpu_type = gpus > 0 ? "x1" : "",
                      .features = {name}};
        type.slurm.tres[Tres::cpu] = cores * threads;
        type.slurm.tres[Tres::memory] = 8000;
        type.slurm.tres[Tres::node] = 1;
        type.slurm.tres[Tres::gpu] = gpus;
        type.slurm.tres[Tres::first_gres] = 10;
        machine.node_types.add(type);
    };
    add_type("plain", {0, 8}, 8, 1, 0);
    add_type("accelerated", {8, 12}, 4, 1, 2);
    add_type("threaded", {12, 18}, 2, 2, 0);
    machine.partitions.add({.name = "all", .nodes = NodeSet({0, 12}), .default_memory_per_cpu_mib = 1000});
    machine.partitions.add({.name = "gpu", .nodes = NodeSet({8, 12}), .default_memory_per_cpu_mib = 1000});
    machine.partitions.add({.name = "far", .nodes = NodeSet({12, 18}), .default_memory_per_cpu_mib = 1000});
    machine.qos.add({.name = "normal"});
    machine.qos.add({.name = "high", .priority = 10});
    machine.accounting.accounts.push_back({.name = "project"});
    return machine;
}

}  // namespace gemello::testing
