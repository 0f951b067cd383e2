#pragma once

#include <cstdint>
#include <vector>

#include "base/fields.h"

namespace gemello {

struct NodeType;

/// Ascending numbers of CPUs.
using CpuList = std::vector<std::int32_t>;

/// Where the CPUs that jobs can have sit in a node, and its devices. As in Slurm, a CPU is a hardware thread, and they
/// are numbered by socket, then by core, then by thread.
struct NodeTopology {
    std::int32_t sockets = 1;
    std::int32_t cores_per_socket = 1;
    std::int32_t threads_per_core = 1;
    std::int32_t built_cores = 1;  ///< Of the node, with those that the site keeps for itself.
    std::int32_t domains = 1;      ///< NUMA domains, which share the built cores evenly.
    std::vector<std::int32_t> gpu_domains;
    std::vector<std::int32_t> nic_domains;

    [[nodiscard]] std::int32_t cores() const { return sockets * cores_per_socket; }
    [[nodiscard]] std::int32_t cpus() const { return cores() * threads_per_core; }
    [[nodiscard]] std::int32_t core_of(std::int32_t cpu) const { return cpu / threads_per_core; }
    [[nodiscard]] std::int32_t socket_of(std::int32_t cpu) const { return core_of(cpu) / cores_per_socket; }
    [[nodiscard]] std::int32_t domain_of(std::int32_t cpu) const;
    /// Its position among the built cores. Those that the site keeps lie evenly between the others.
    [[nodiscard]] std::int32_t built_core_of(std::int32_t cpu) const;
    [[nodiscard]] std::int32_t domain_of_built_core(std::int32_t core) const;
    /// The first, if the domain spans several.
    [[nodiscard]] std::int32_t socket_of_domain(std::int32_t domain) const;

    bool operator==(const NodeTopology&) const = default;
    GEMELLO_FIELDS(sockets, cores_per_socket, threads_per_core, built_cores, domains, gpu_domains, nic_domains)
};

/// Devices whose domains the machine file does not give are spread evenly.
[[nodiscard]] NodeTopology topology_of(const NodeType& type);

}  // namespace gemello
