#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/ids.h"
#include "machine/hardware.h"
#include "machine/node_names.h"
#include "machine/policy.h"
#include "machine/site.h"

namespace gemello {

enum class NodeTypeId : std::uint32_t {};
enum class NodeRole : std::uint8_t { compute, login, service };

/// A node as Slurm sees it: the parts that jobs can have, which may be fewer than the physical ones.
struct Allocatable {
    std::int32_t sockets = 1;
    std::int32_t cores_per_socket = 1;
    std::int32_t threads_per_core = 1;
    std::string gpu_type;  ///< As in `--gres=gpu:TYPE:N`.
    Resources tres;        ///< With `node` 1, and at most 64 GPUs.
    std::vector<std::string> features;
};

/// Nodes that are all alike. They are consecutive in the machine.
struct NodeType {
    std::string name;
    NodeRole role = NodeRole::compute;
    NodeRange nodes;
    Allocatable slurm;
    Hardware hardware;
};

/// All that differs between sites.
struct Machine {
    std::string name;
    NodeNames nodes;
    IdVector<NodeTypeId, NodeType> node_types;
    std::vector<std::string> gres;  ///< The names of the resources from `Tres::first_gres` on, such as `tmpfs`.
    IdVector<PartitionId, Partition> partitions;
    PartitionId default_partition{};
    IdVector<QosId, Qos> qos;
    Accounting accounting;
    Priority priority;
    Scheduling scheduling;
    SiteRules site;
    std::string description;
    Fabric fabric;
    std::vector<FileSystem> file_systems;
    std::vector<Area> areas;
    Modules modules;
    std::vector<Budget> budgets;
    std::vector<SiteCommand> commands;
    Login login;

    [[nodiscard]] const NodeType& type_of(NodeIndex node) const;
};

/// The physical parts of the compute nodes.
struct Totals {
    std::int64_t nodes = 0;
    std::int64_t cores = 0;
    std::int64_t gpus = 0;
    std::int64_t allocatable_gpus = 0;
    std::int64_t memory_mib = 0;
};

[[nodiscard]] Totals totals(const Machine& machine);

/// Slurm's name of a trackable resource: `cpu`, `mem`, `node`, `gres/gpu`, `gres/tmpfs`.
[[nodiscard]] std::string tres_name(const Machine& machine, std::size_t tres);

/// The nodes that are in any partition: those that Slurm knows.
[[nodiscard]] NodeSet scheduled_nodes(const Machine& machine);

/// Whether any node offers jobs a GPU.
[[nodiscard]] bool offers_gpus(const Machine& machine);

/// All that jobs can have of these nodes.
[[nodiscard]] Resources capacity(const Machine& machine, const NodeSet& nodes);

/// What `resources` cost for each second in a partition.
[[nodiscard]] double billing(const Machine& machine, const Partition& partition, const Resources& resources);

}  // namespace gemello
