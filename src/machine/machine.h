#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/ids.h"
#include "machine/hardware.h"
#include "machine/interconnect.h"
#include "machine/node_names.h"
#include "machine/policy.h"
#include "machine/power.h"
#include "machine/site.h"
#include "machine/storage.h"
#include "machine/workings.h"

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
    std::int64_t weight = 1;  ///< Jobs take the lightest nodes that will do.
    std::int64_t tmp_disk_mib = 0;
    /// The count of each type, if the node has several. Jobs draw on their sum, and `gpu_type` is the first.
    std::vector<std::pair<std::string, std::int64_t>> gpu_types;
};

/// A node as slurm.conf declares it and Slurm's commands show it, with the parts that are kept from jobs.
struct Declared {
    std::int32_t sockets = 1;
    std::int32_t cores_per_socket = 1;
    std::int32_t threads_per_core = 1;
    std::int32_t cpus = 1;
    std::int64_t memory_mib = 0;
    std::int32_t system_cores = 0;       ///< CoreSpecCount.
    std::int64_t system_memory_mib = 0;  ///< MemSpecLimit.
    std::string gres;                    ///< `gpu:a100:4,tmpfs:3T`.
};

/// Nodes that are all alike. They are consecutive in the machine.
struct NodeType {
    std::string name;
    NodeRole role = NodeRole::compute;
    NodeRange nodes;
    Allocatable slurm;
    Hardware hardware;
    Declared declared;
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
    Preemption preemption;
    std::vector<License> licenses;
    std::vector<TreeSwitch> switches;  ///< From `[switches]`; else, if the scheduler wants them, from the fabric.
    std::vector<PlannedReservation> reservations;
    Failures failures;
    /// Slurm has no default partition, so a job must name one. Only a trace's jobs go to `default_partition`.
    bool require_partition = false;
    Contention contention;
    std::vector<Measurement> measurements;
    PowerSettings power;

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

/// How many places of `Resources` the machine uses.
[[nodiscard]] inline std::size_t resource_count(const Machine& machine) {
    return Tres::first_gres + machine.gres.size();
}

/// Slurm's name of a trackable resource: `cpu`, `mem`, `node`, `gres/gpu`, `gres/tmpfs`.
[[nodiscard]] std::string tres_name(const Machine& machine, std::size_t tres);

/// The nodes that are in any partition.
[[nodiscard]] NodeSet scheduled_nodes(const Machine& machine);

/// Those, and all other compute nodes: the nodes that Slurm knows.
[[nodiscard]] NodeSet known_nodes(const Machine& machine);

/// A switch as `topology.conf` and `scontrol` have it.
struct KnownSwitch {
    std::string name;
    std::int32_t level = 0;
    NodeSet nodes;
    std::vector<std::string> children;
};

/// The machine's switches, or else those of its fabric, with only the known nodes, and only if they have any.
[[nodiscard]] std::vector<KnownSwitch> known_switches(const Machine& machine);

/// A QOS that `start` preempts, directly or through others, and that preempts it in turn. Slurm refuses that.
[[nodiscard]] std::optional<QosId> preempts_in_turn(const Machine& machine, QosId start);

/// Whether any node offers jobs a GPU.
[[nodiscard]] bool offers_gpus(const Machine& machine);

/// All that jobs can have of these nodes.
[[nodiscard]] Resources capacity(const Machine& machine, const NodeSet& nodes);

/// What `resources` cost for each second in a partition.
[[nodiscard]] double billing(const Machine& machine, const Partition& partition, const Resources& resources);

}  // namespace gemello
