#include "request/asking.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/units.h"

namespace gemello {
namespace {

std::int32_t parts(std::int64_t whole, std::int64_t each) {
    return capped_product(divide_rounding_up(whole, each), 1);
}

/// Completes one request. The order matters: each of Slurm's counts sees only what was derived before it.
class Completion {
public:
    Completion(const Machine& machine, const Partition& partition, const Geometry& given)
        : machine_(machine), partition_(partition), given_(given) {}

    Asked build(NodeCount listed) && {
        count_as_the_command(listed);
        derive_from_gpus();
        count_as_the_controller(listed);
        total_resources();
        if (!given_.trial) add_cpus_for_memory();
        estimate_nodes();
        return asked_;
    }

private:
    /// For a range of nodes, the command counts the CPUs of only one task.
    void count_as_the_command(NodeCount listed) {
        nodes_ = std::max({given_.min_nodes, listed, partition_.min_nodes, 1});
        asked_.max_nodes = given_.max_nodes;
        asked_.tasks_per_node = given_.tasks_per_node;
        asked_.cpus_per_task = std::max(given_.cpus_per_task, 1);
        const std::int32_t by_node = capped_product(nodes_, std::max(given_.tasks_per_node, 1));
        const std::int32_t counted = given_.tasks > 0 ? given_.tasks : given_.max_nodes > nodes_ ? 1 : by_node;
        asked_.cpus = given_.overcommit ? nodes_ : capped_product(counted, asked_.cpus_per_task);
        tasks_ = given_.tasks > 0 ? given_.tasks : given_.tasks_per_node > 0 ? by_node : 0;
        if (tasks_ == 0 && given_.gpus_per_task > 0 && given_.min_nodes > 0 && given_.gpus == 0) tasks_ = nodes_;
    }

    void derive_from_gpus() {
        gpus_ = given_.gpus;
        if (gpus_ > 0 && given_.gpus_per_node > 0) {
            asked_.max_nodes = parts(gpus_, given_.gpus_per_node);
            nodes_ = std::max(nodes_, asked_.max_nodes);
        }
        if (gpus_ > 0) asked_.max_nodes = std::min(asked_.max_nodes, gpus_);
        if (given_.gpus_per_task > 0) {
            if (gpus_ > 0 && given_.tasks == 0) tasks_ = parts(gpus_, given_.gpus_per_task);
            if (given_.gpus_per_node > 0) asked_.tasks_per_node = parts(given_.gpus_per_node, given_.gpus_per_task);
            gpus_ = std::max(gpus_, capped_product(tasks_, given_.gpus_per_task));
        }
        const std::int32_t by_socket = capped_product(given_.gpus_per_socket, given_.sockets_per_node);
        if (given_.gpus == 0)
            gpus_ = std::max(gpus_, capped_product(nodes_, std::max(given_.gpus_per_node, by_socket)));
        if (given_.tasks_per_gpu == 0) return;
        if (gpus_ == 0) gpus_ = parts(tasks_, given_.tasks_per_gpu);
        tasks_ = capped_product(gpus_, given_.tasks_per_gpu);
    }

    void count_as_the_controller(NodeCount listed) {
        if (!given_.overcommit && asked_.cpus < tasks_) asked_.cpus = capped_product(tasks_, asked_.cpus_per_task);
        asked_.cpus = std::max(asked_.cpus, listed);
        asked_.tasks_counted = tasks_ > 0;
        asked_.tasks = tasks_ > 0 ? tasks_ : nodes_;
        if (given_.spread_job && asked_.max_nodes == 0)
            asked_.max_nodes = std::min(tasks_, scheduled_nodes(machine_).size());
        if (given_.gpus_per_task > 0 && given_.cpus_per_gpu > 0 && given_.gpu_type.empty())
            asked_.cpus_per_task = capped_product(given_.gpus_per_task, given_.cpus_per_gpu);
        const std::int32_t together = given_.overcommit || tasks_ <= 1 ? 1 : std::max(asked_.tasks_per_node, 1);
        asked_.min_cpus_per_node = std::max(given_.min_cpus_per_node, capped_product(together, asked_.cpus_per_task));
    }

    [[nodiscard]] std::pair<MemoryPer, std::int64_t> default_memory() const {
        const Partition& rules = partition_;
        if (gpus_ > 0 && rules.default_memory_per_gpu_mib > 0)
            return {MemoryPer::gpu, rules.default_memory_per_gpu_mib};
        if (rules.default_memory_per_cpu_mib > 0) return {MemoryPer::cpu, rules.default_memory_per_cpu_mib};
        return {MemoryPer::node, rules.default_memory_per_node_mib};
    }

    void total_resources() {
        asked_.memory_per = given_.memory_per;
        asked_.memory_mib = given_.memory_mib;
        if (given_.memory_per == MemoryPer::unset) std::tie(asked_.memory_per, asked_.memory_mib) = default_memory();
        Resources& tres = asked_.tres;
        tres[Tres::node] = nodes_;
        tres[Tres::cpu] = asked_.cpus;
        tres[Tres::gpu] = gpus_;
        const auto times = [](std::int64_t each, std::int64_t count) {
            return count > 0 && each > unlimited / 2 / count ? unlimited / 2 : each * count;
        };
        for (const GresRequest& wanted : given_.gres) {
            const auto known = std::ranges::find(machine_.gres, wanted.name);
            if (known == machine_.gres.end()) continue;
            tres[Tres::first_gres + (known - machine_.gres.begin())] = times(wanted.count, nodes_);
        }
        const std::size_t unit = asked_.memory_per == MemoryPer::cpu   ? Tres::cpu
                                 : asked_.memory_per == MemoryPer::gpu ? Tres::gpu
                                                                       : Tres::node;
        tres[Tres::memory] =
            asked_.memory_mib == 0 ? first_node().tres[Tres::memory] * nodes_ : times(asked_.memory_mib, tres[unit]);
    }

    /// Past MaxMemPerCPU, Slurm adds CPUs until each has no more than that.
    void add_cpus_for_memory() {
        const std::int64_t most = partition_.max_memory_per_cpu_mib;
        if (most == 0 || asked_.memory_per == MemoryPer::gpu) return;
        const std::int32_t cpus =
            parts(asked_.memory_mib > 0 ? asked_.memory_mib : first_node().tres[Tres::memory], most);
        if (asked_.memory_per == MemoryPer::node) {
            asked_.min_cpus_per_node = std::max(asked_.min_cpus_per_node, cpus);
            if (asked_.tasks_per_node > 0)
                asked_.cpus_per_task = std::max(asked_.cpus_per_task, parts(cpus, asked_.tasks_per_node));
        } else if (cpus > 1) {
            asked_.cpus_per_task = capped_product(asked_.cpus_per_task, cpus);
            asked_.memory_mib = divide_rounding_up<std::int64_t>(asked_.memory_mib, cpus);
            if (asked_.tasks_counted) {
                asked_.cpus = capped_product(tasks_, asked_.cpus_per_task);
            } else {
                asked_.min_cpus_per_node = asked_.cpus_per_task;
            }
        }
    }

    void estimate_nodes() {
        std::int64_t cpus = 1;
        std::int64_t cores = 1;
        for (const NodeType& type : machine_.node_types) {
            if (NodeSet(type.nodes).intersection(partition_.nodes).empty()) continue;
            cpus = std::max(cpus, type.slurm.tres[Tres::cpu]);
            cores = std::max(cores, std::int64_t{type.slurm.sockets} * type.slurm.cores_per_socket);
        }
        if (asked_.tasks_per_node > 0) {
            asked_.nodes = std::max(nodes_, tasks_ / asked_.tasks_per_node);
        } else if (asked_.cpus_per_task > 1) {
            // Slurm adds a node for a remainder even when its least count has room for it.
            const std::int32_t each = std::max(capped_product(cpus / asked_.cpus_per_task, 1), 1);
            asked_.nodes =
                capped_product(std::int64_t{std::max(nodes_, tasks_ / each)} + (tasks_ % each > 0 ? 1 : 0), 1);
        } else {
            const std::int64_t each = given_.tasks_per_core > 0 ? cores * given_.tasks_per_core : cpus;
            asked_.nodes = std::max(nodes_, parts(tasks_, each));
        }
        if (asked_.max_nodes > 0) asked_.nodes = std::min(asked_.nodes, asked_.max_nodes);
    }

    [[nodiscard]] const Allocatable& first_node() const { return first_node_of(machine_, partition_); }

    const Machine& machine_;
    const Partition& partition_;
    const Geometry& given_;
    Asked asked_;
    NodeCount nodes_ = 1;
    std::int32_t tasks_ = 0;  ///< 0 while nothing counts them.
    std::int32_t gpus_ = 0;
};

}  // namespace

const Allocatable& first_node_of(const Machine& machine, const Partition& partition) {
    static const Allocatable none;
    return partition.nodes.empty() ? none : machine.type_of(partition.nodes.ranges().front().first).slurm;
}

std::int32_t capped_product(std::int64_t count, std::int64_t each) {
    constexpr std::int64_t cap = std::numeric_limits<std::int32_t>::max();
    return static_cast<std::int32_t>(std::min(std::min(count, cap) * std::min(each, cap), cap));
}

Asked complete_request(const Machine& machine, const Partition& partition, const Geometry& given, NodeCount listed) {
    return Completion(machine, partition, given).build(listed);
}

}  // namespace gemello
