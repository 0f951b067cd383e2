#include "request/shaping.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/units.h"
#include "request/constraint.h"

namespace gemello {
namespace {

using Code = Refusal::Code;

/// Counts past this fit no machine, so they need not be told apart.
std::int32_t capped(std::int64_t count) {
    return static_cast<std::int32_t>(std::min<std::int64_t>(count, std::numeric_limits<std::int32_t>::max()));
}

std::int32_t parts(std::int64_t whole, std::int64_t each) {
    return capped(divide_rounding_up(whole, each));
}

/// Builds one shape, in the order in which Slurm finds a request's faults.
class Shaper {
public:
    Shaper(const Machine& machine, const Partition& partition, const Geometry& geometry, NodeCount node_cap)
        : machine_(machine), partition_(partition), given_(geometry), node_cap_(node_cap) {}

    Shape build() && {
        auto refusal = name_nodes();
        count_tasks();
        size_tasks();
        if (!refusal) refusal = name_gres();
        record_request();
        if (!refusal) refusal = filter_nodes();
        if (!refusal && !spread()) refusal = Refusal{Code::node_configuration};
        shape_.refusal = std::move(refusal);
        return std::move(shape_);
    }

private:
    std::optional<Refusal> name_nodes() {
        allowed_ = partition_.nodes;
        try {
            shape_.required = machine_.nodes.parse(given_.nodelist);
            const NodeSet excluded = machine_.nodes.parse(given_.exclude);
            if (!excluded.intersection(shape_.required).empty()) return Refusal{Code::invalid_node_name};
            for (const NodeRange range : excluded.ranges()) allowed_.remove(range);
        } catch (const Error&) {
            return Refusal{Code::invalid_node_name};
        }
        if (shape_.required.intersection(allowed_) != shape_.required) return Refusal{Code::nodes_not_in_partition};
        if (given_.constraint.empty()) return std::nullopt;
        const auto featured = nodes_with_features(machine_, given_.constraint);
        if (!featured) return Refusal{Code::invalid_feature};
        allowed_ = allowed_.intersection(*featured);
        return std::nullopt;
    }

    void count_tasks() {
        NodeCount least = std::max({given_.min_nodes, shape_.required.size(), partition_.min_nodes, 1});
        NodeCount most = given_.max_nodes;
        tasks_given_ = given_.tasks;
        if (given_.gpus > 0 && given_.gpus_per_task > 0 && tasks_given_ == 0) {
            tasks_given_ = parts(given_.gpus, given_.gpus_per_task);
        }
        if (given_.gpus > 0 && given_.gpus_per_node > 0) {
            least = std::max(least, parts(given_.gpus, given_.gpus_per_node));
            if (most == 0) most = least;
        }
        if (tasks_given_ > 0 && given_.tasks_per_node > 0 && most == 0) {
            least = std::max(least, parts(tasks_given_, given_.tasks_per_node));
        }
        shape_.min_nodes = least;
        shape_.max_nodes = std::min(node_cap_, most > 0 ? most : node_cap_);
        if (tasks_given_ > 0) {
            shape_.tasks = std::max(tasks_given_, least);
            shape_.max_nodes = std::min(shape_.max_nodes, shape_.tasks);
            shape_.max_tasks_per_node = given_.tasks_per_node > 0 ? given_.tasks_per_node : shape_.tasks;
        } else {
            shape_.min_tasks_per_node = shape_.max_tasks_per_node = std::max(given_.tasks_per_node, 1);
            shape_.tasks = capped(std::int64_t{least} * shape_.min_tasks_per_node);
        }
        shape_.wanted_nodes = std::max(least, most > 0 ? shape_.max_nodes : 0);
        shape_.max_tasks_per_socket = given_.tasks_per_socket;
    }

    void size_tasks() {
        Asked& asked = shape_.asked;
        asked.cpus_per_task = std::max(given_.cpus_per_task, 1);
        asked.memory_per = given_.memory_per;
        asked.memory_mib = given_.memory_mib;
        if (given_.memory_per == MemoryPer::unset) {
            asked.memory_mib = partition_.default_memory_per_cpu_mib;
            asked.memory_per = asked.memory_mib > 0 ? MemoryPer::cpu : MemoryPer::node;
            shape_.whole_node_gets_all_memory = machine_.site.whole_node_gets_all_memory;
        }
        // Past MaxMemPerCPU, Slurm adds CPUs until each has no more than that.
        const std::int64_t most = partition_.max_memory_per_cpu_mib;
        const std::int32_t cpus_for_memory = most > 0 ? parts(asked.memory_mib, most) : 0;
        if (asked.memory_per == MemoryPer::cpu && cpus_for_memory > 1) {
            asked.cpus_per_task = capped(std::int64_t{asked.cpus_per_task} * cpus_for_memory);
            asked.memory_mib = divide_rounding_up<std::int64_t>(asked.memory_mib, cpus_for_memory);
        }
        const std::int64_t tasks_a_node = given_.overcommit ? 1 : std::max(given_.tasks_per_node, 1);
        asked.min_cpus_per_node = std::max(given_.min_cpus_per_node, capped(tasks_a_node * asked.cpus_per_task));
        shape_.min_cpus_per_node = asked.min_cpus_per_node;
        if (asked.memory_per == MemoryPer::node && cpus_for_memory > asked.min_cpus_per_node) {
            asked.min_cpus_per_node = cpus_for_memory;
            shape_.min_cpus_per_node =
                std::max(shape_.min_cpus_per_node, cpus_for_memory - cpus_for_memory % asked.cpus_per_task);
        }
        shape_.cpus_per_task = given_.overcommit ? 0 : asked.cpus_per_task;
        shape_.memory_per = asked.memory_per;
        shape_.memory_mib = asked.memory_mib;
        shape_.threads_per_core = given_.threads_per_core;
        if (given_.tasks_per_core > 0 && given_.threads_per_core == 0) {
            shape_.threads_per_core = capped(std::int64_t{given_.tasks_per_core} * asked.cpus_per_task);
        }
        shape_.exclusive = given_.exclusive || partition_.exclusive;
    }

    std::optional<Refusal> name_gres() {
        shape_.gpus_per_node = given_.gpus_per_node;
        shape_.gpus_per_task = given_.gpus_per_task;
        shape_.cpus_per_gpu = given_.cpus_per_gpu;
        const bool wants_gpus = given_.gpus > 0 || given_.gpus_per_node > 0 || given_.gpus_per_task > 0;
        if (!wants_gpus) shape_.cores_kept_per_gpu = capped(machine_.site.cores_kept_per_gpu);
        const auto has_gpus = [](const NodeType& type) { return type.slurm.tres[Tres::gpu] > 0; };
        if (wants_gpus && std::ranges::none_of(machine_.node_types, has_gpus)) return Refusal{Code::invalid_gres};
        for (const GresRequest& wanted : given_.gres) {
            const auto known = std::ranges::find(machine_.gres, wanted.name);
            if (known == machine_.gres.end()) return Refusal{Code::invalid_gres};
            shape_.gres[Tres::first_gres + (known - machine_.gres.begin())] = wanted.count;
        }
        return std::nullopt;
    }

    void record_request() {
        Asked& asked = shape_.asked;
        const std::int64_t nodes = shape_.min_nodes;
        asked.tasks = shape_.tasks;
        const bool counted = tasks_given_ > 0 || given_.tasks_per_node > 0 || !given_.nodelist.empty() ||
                             (given_.min_nodes > 0 && given_.min_nodes == given_.max_nodes);
        const std::int64_t tasks = given_.overcommit ? nodes : counted ? shape_.tasks : 1;
        asked.tres[Tres::node] = nodes;
        asked.tres[Tres::cpu] = capped(tasks * std::max(given_.cpus_per_task, 1));
        asked.tres[Tres::gpu] = capped(std::max({std::int64_t{given_.gpus}, nodes * given_.gpus_per_node,
                                                 std::int64_t{shape_.tasks} * given_.gpus_per_task}));
        const auto times = [](std::int64_t each, std::int64_t count) {
            return count > 0 && each > unlimited / 2 / count ? unlimited / 2 : each * count;
        };
        for (std::size_t tres = Tres::first_gres; tres < Tres::count; ++tres)
            asked.tres[tres] = times(shape_.gres[tres], nodes);
        const Allocatable& typical = machine_.type_of(partition_.nodes.ranges().front().first).slurm;
        const std::size_t unit = asked.memory_per == MemoryPer::cpu   ? Tres::cpu
                                 : asked.memory_per == MemoryPer::gpu ? Tres::gpu
                                                                      : Tres::node;
        asked.tres[Tres::memory] =
            asked.memory_mib == 0 ? typical.tres[Tres::memory] * nodes : times(asked.memory_mib, asked.tres[unit]);
    }

    /// Leaves in `allowed_` the nodes that are large enough, and says why if there are none.
    std::optional<Refusal> filter_nodes() {
        if (shape_.asked.tres[Tres::cpu] > capacity(machine_, partition_.nodes)[Tres::cpu])
            return Refusal{Code::too_many_cpus};
        std::string complaint;
        for (const NodeType& type : machine_.node_types) {
            if (NodeSet(type.nodes).intersection(allowed_).empty()) continue;
            const Allocatable& node = type.slurm;
            if (shape_.asked.min_cpus_per_node > node.tres[Tres::cpu]) {
                complaint = "CPU count per node can not be satisfied";
            } else if (shape_.memory_mib > node.tres[Tres::memory]) {
                complaint = shape_.memory_per == MemoryPer::gpu ? "" : "Memory specification can not be satisfied";
            } else if (given_.sockets_per_node > node.sockets || given_.cores_per_socket > node.cores_per_socket ||
                       given_.threads_per_core > node.threads_per_core) {
                complaint = "Socket, core and/or thread specification can not be satisfied";
            } else if (given_.gpu_type.empty() || given_.gpu_type == node.gpu_type) {
                continue;
            }
            allowed_.remove(type.nodes);
        }
        if (allowed_.empty()) return Refusal{Code::node_configuration, complaint};
        return std::nullopt;
    }

    /// Settles how tasks and GPUs go over the nodes.
    bool spread() {
        if (given_.gpus == 0 || given_.gpus_per_node > 0 || given_.gpus_per_task > 0) return spread_tasks();
        // A total of GPUs goes evenly over the fewest nodes that can take it.
        const NodeCount most = std::min(shape_.max_nodes, given_.gpus);
        const NodeCount fewest = std::max(shape_.min_nodes, parts(given_.gpus, 64));
        for (NodeCount nodes = fewest; nodes <= most; ++nodes) {
            shape_.min_nodes = shape_.wanted_nodes = shape_.max_nodes = nodes;
            if (tasks_given_ == 0) shape_.tasks = capped(std::int64_t{nodes} * shape_.min_tasks_per_node);
            shape_.gpus_per_node = parts(given_.gpus, nodes);
            shape_.gpus_short = capped(std::int64_t{shape_.gpus_per_node} * nodes - given_.gpus);
            if (spread_tasks()) return true;
        }
        return false;
    }

    bool spread_tasks() {
        if (shape_.max_nodes < shape_.min_nodes) return false;
        if (given_.spread_evenly && shape_.min_nodes == shape_.max_nodes) {
            const auto [fewest, most] = std::pair(shape_.min_tasks_per_node, shape_.max_tasks_per_node);
            shape_.min_tasks_per_node = shape_.tasks / shape_.min_nodes;
            shape_.max_tasks_per_node = parts(shape_.tasks, shape_.min_nodes);
            if (try_on_idle_nodes()) return true;
            shape_.min_tasks_per_node = fewest;
            shape_.max_tasks_per_node = most;
        }
        return try_on_idle_nodes();
    }

    bool try_on_idle_nodes() {
        shape_.eligible = allowed_;
        shape_.tasks_on_idle_node.assign(machine_.node_types.size(), 0);
        shape_.fits_beside_others = false;
        Resources smallest = Resources::all(unlimited);
        std::vector<Offer> offers;
        for (const NodeType& type : machine_.node_types) {
            const NodeSet nodes = NodeSet(type.nodes).intersection(allowed_);
            const std::int32_t tasks = nodes.empty() ? 0 : shape_.tasks_that_fit(type.slurm, type.slurm.tres);
            if (tasks == 0) {
                shape_.eligible.remove(type.nodes);
                continue;
            }
            shape_.tasks_on_idle_node[machine_.node_types.id_of(type)] = tasks;
            const NodeCount required = nodes.intersection(shape_.required).size();
            offers.push_back({.nodes = required, .tasks_each = tasks, .required = true});
            offers.push_back({.nodes = nodes.size() - required, .tasks_each = tasks});
            const Resources demand = shape_.demand(type.slurm, shape_.min_tasks_per_node, shape_.gpus_short > 0);
            shape_.fits_beside_others |= demand[Tres::cpu] < type.slurm.tres[Tres::cpu];
            std::ranges::transform(smallest, demand, smallest.begin(), std::ranges::min);
        }
        std::ranges::stable_sort(offers, std::greater(), &Offer::tasks_each);
        const NodeCount wanted = std::exchange(shape_.wanted_nodes, shape_.min_nodes);
        const bool fits = choose(shape_, offers);
        shape_.wanted_nodes = wanted;
        if (fits) record_least(offers, smallest);
        return fits;
    }

    void record_least(std::span<const Offer> offers, const Resources& smallest_share) {
        std::int64_t nodes = 0;
        for (const Offer& offer : offers) nodes += offer.taken;
        Resources& least = shape_.least;
        for (std::size_t tres = 0; tres < Tres::count; ++tres) least[tres] = nodes * smallest_share[tres];
        least[Tres::cpu] = std::max(least[Tres::cpu], std::int64_t{shape_.tasks} * shape_.cpus_per_task);
        least[Tres::gpu] = std::max(least[Tres::gpu], shape_.asked.tres[Tres::gpu]);
    }

    const Machine& machine_;
    const Partition& partition_;
    const Geometry& given_;
    NodeCount node_cap_;
    Shape shape_;
    NodeSet allowed_;
    std::int32_t tasks_given_ = 0;
};

}  // namespace

Shape make_shape(const Machine& machine, const Partition& partition, const Geometry& geometry, NodeCount node_cap) {
    return Shaper(machine, partition, geometry, node_cap).build();
}

}  // namespace gemello
