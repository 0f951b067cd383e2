#include "request/shaping.h"

#include <algorithm>

#include "base/error.h"
#include "base/units.h"
#include "request/constraint.h"
#include "request/fitting.h"

namespace gemello {
namespace {

using Code = Refusal::Code;
using Stage = Shape::Stage;

/// Builds one shape, in the order in which Slurm finds a request's faults.
class Shaper {
public:
    Shaper(const Machine& machine, const Partition& partition, const Geometry& geometry, NodeCount node_cap)
        : machine_(machine), partition_(partition), given_(geometry), node_cap_(node_cap) {}

    Shape build() && {
        name_gres();
        name_required_nodes();
        shape_.asked = complete_request(machine_, partition_, given_, shape_.required.size());
        count_nodes();
        count_tasks();
        size_tasks();
        check_against_partition();
        exclude_nodes();
        const auto constraint = features(given_.constraint, Code::invalid_feature);
        const auto preference = features(given_.prefer, Code::invalid_preference);
        if (shape_.refusal) return std::move(shape_);
        if (given_.trial) return try_only(*constraint);
        if (given_.prefer.empty()) return fit_any(*constraint);

        // Slurm admits the job by its preference alone. Only a busy machine makes it fall back on its constraint.
        Shape preferred = fit_any(*preference);
        Shape plain = fit_any(*constraint);
        preferred.preferred = preferred.eligible;
        plain.preferred = plain.eligible.intersection(preferred.eligible);
        if (preferred.refusal || plain.refusal || plain.preferred.empty()) return preferred;
        const auto first = preferred.order.empty() ? preferred.eligible.ranges() : std::span(preferred.order);
        plain.order.insert(plain.order.begin(), first.begin(), first.end());
        plain.nodes_when_idle = preferred.nodes_when_idle;
        return plain;
    }

private:
    /// The first fault stands.
    void refuse(Stage stage, Code code) {
        if (shape_.refusal) return;
        shape_.refusal = Refusal{code};
        shape_.refused_at = stage;
    }

    NodeSet named_nodes(const std::string& names, Stage stage) {
        try {
            return machine_.nodes.parse(names);
        } catch (const Error&) {
            refuse(stage, Code::invalid_node_name);
            return {};
        }
    }

    void name_gres() {
        const bool wants_gpus = std::max({given_.gpus, given_.gpus_per_node, given_.gpus_per_task,
                                          given_.gpus_per_socket, given_.tasks_per_gpu}) > 0;
        if (!wants_gpus) shape_.cores_kept_per_gpu = capped_product(machine_.site.cores_kept_per_gpu, 1);
        if (wants_gpus && !offers_gpus(machine_)) refuse(Stage::names, Code::invalid_gres);
        for (const GresRequest& wanted : given_.gres) {
            const auto known = std::ranges::find(machine_.gres, wanted.name);
            if (known == machine_.gres.end()) return refuse(Stage::names, Code::invalid_gres);
            shape_.gres[Tres::first_gres + (known - machine_.gres.begin())] = wanted.count;
        }
    }

    void name_required_nodes() {
        NodeSet& required = shape_.required;
        required = named_nodes(given_.nodelist, Stage::names);
        if (given_.contiguous && !required.empty())
            required.add({required.ranges().front().first, required.ranges().back().end});
    }

    void count_nodes() {
        const Asked& asked = shape_.asked;
        shape_.min_nodes = static_cast<NodeCount>(asked.tres[Tres::node]);
        shape_.max_nodes = asked.max_nodes > 0 ? std::min(asked.max_nodes, node_cap_) : node_cap_;
        if (asked.tasks_counted) shape_.max_nodes = std::min(shape_.max_nodes, std::max(asked.tasks, shape_.min_nodes));
        if (given_.gpus > 0 && given_.cpus_per_gpu > 0) shape_.max_nodes = std::min(shape_.max_nodes, given_.gpus);
        // A total of GPUs is used up on the fewest nodes.
        const bool by_total = (given_.gpus > 0 || given_.gpus_per_task > 0) && given_.tasks_per_gpu == 0;
        const bool widest = asked.max_nodes > 0 && !given_.use_min_nodes && !by_total;
        shape_.wanted_nodes = std::max(shape_.min_nodes, widest ? shape_.max_nodes : 0);
    }

    void count_tasks() {
        const Asked& asked = shape_.asked;
        shape_.tasks = std::max({asked.tasks, given_.tasks, shape_.min_nodes});
        // Slurm gives each node all its tasks, even past the number that the job asks for.
        const bool by_node = asked.tasks > 1 && (given_.gpus_per_task == 0 || given_.gpus_per_node > 0);
        if (by_node) shape_.min_tasks_per_node = std::max(asked.tasks_per_node, 1);
        shape_.max_tasks_per_node = asked.tasks_per_node > 0 ? asked.tasks_per_node : shape_.tasks;
        if (!asked.tasks_counted) shape_.max_tasks_per_node = shape_.min_tasks_per_node;
        shape_.max_tasks_per_socket = given_.tasks_per_socket;
        shape_.max_tasks_per_gpu = given_.tasks_per_gpu;
        // Slurm deals tasks round the CPUs that it has chosen, so they come out even where those are not the bound.
        shape_.spread = given_.overcommit || takes_whole_nodes();
    }

    [[nodiscard]] bool takes_whole_nodes() const {
        return given_.exclusive || partition_.exclusive || machine_.scheduling.whole_nodes;
    }

    void size_tasks() {
        const Asked& asked = shape_.asked;
        shape_.cpus_per_task = given_.overcommit ? 0 : asked.cpus_per_task;
        // Slurm hands out a node's CPUs in whole tasks' worth.
        const std::int32_t odd = asked.min_cpus_per_node % asked.cpus_per_task;
        shape_.min_cpus_per_node = std::max(asked.min_cpus_per_node - odd, asked.cpus_per_task);
        shape_.memory_per = asked.memory_per;
        shape_.memory_mib = asked.memory_mib;
        shape_.whole_node_gets_all_memory =
            given_.memory_per == MemoryPer::unset && machine_.site.whole_node_gets_all_memory;
        shape_.threads_per_core = given_.threads_per_core;
        if (given_.tasks_per_core > 0 && given_.threads_per_core == 0)
            shape_.threads_per_core = capped_product(given_.tasks_per_core, asked.cpus_per_task);
        shape_.exclusive = takes_whole_nodes();
        shape_.count_memory = machine_.scheduling.count_memory;
        shape_.max_cpus_per_node = partition_.max_cpus_per_node;

        // A trace's job has its CPUs counted already.
        const bool names_cpus = given_.cpus_per_gpu > 0 || given_.cpus_per_task > 0 || given_.spread_evenly;
        shape_.cpus_per_gpu = names_cpus ? given_.cpus_per_gpu : partition_.default_cpus_per_gpu;
        shape_.gpus_per_task = given_.gpus_per_task;
        shape_.gpus_per_node = std::max(given_.gpus_per_node, given_.gpus_per_socket);
        const bool by_total = given_.gpus > 0 || (given_.tasks_per_gpu > 0 && shape_.gpus_per_node == 0);
        if (!by_total || given_.gpus_per_node > 0 || given_.gpus_per_task > 0) return;
        shape_.gpus = static_cast<std::int32_t>(asked.tres[Tres::gpu]);
        shape_.gpus_per_node = std::max(shape_.gpus_per_node, 1);
        if (given_.tasks_per_gpu == 0 && given_.tasks > 0 && !given_.overcommit)
            shape_.max_tasks_per_gpu = given_.cpus_per_gpu;
    }

    /// Slurm tests MaxMemPerNode against the CPUs that a node is sure to get.
    [[nodiscard]] bool asks_too_much_memory() const {
        const Asked& asked = shape_.asked;
        const std::int64_t most = partition_.max_memory_per_node_mib;
        // A trace may only have left the memory out.
        const bool unknown = given_.spread_evenly && given_.memory_per == MemoryPer::unset;
        if (most == 0 || unknown || asked.memory_per == MemoryPer::gpu) return false;
        if (asked.memory_mib == 0)
            return machine_.scheduling.count_memory && first_node_of(machine_, partition_).tres[Tres::memory] > most;
        if (asked.memory_per == MemoryPer::node) return asked.memory_mib > most;
        const std::int32_t tasks = given_.max_nodes > 0 ? divide_rounding_up(asked.tasks, given_.max_nodes) : 1;
        return asked.memory_mib > most / std::max(asked.min_cpus_per_node, capped_product(tasks, asked.cpus_per_task));
    }

    void check_against_partition() {
        if (partition_.nodes.empty()) refuse(Stage::names, Code::partition_configuration);
        if (asks_too_much_memory()) refuse(Stage::partition, Code::invalid_memory);
        if (shape_.asked.tres[Tres::cpu] > capacity(machine_, partition_.nodes)[Tres::cpu])
            refuse(Stage::names, Code::too_many_cpus);
        if (given_.max_nodes > 0 && shape_.required.size() > given_.max_nodes)
            refuse(Stage::names, Code::invalid_node_count);
        if (shape_.required.intersection(partition_.nodes) != shape_.required)
            refuse(Stage::partition, Code::nodes_not_in_partition);
    }

    void exclude_nodes() {
        allowed_ = partition_.nodes;
        const NodeSet excluded = named_nodes(given_.exclude, Stage::exclusion);
        if (!excluded.intersection(shape_.required).empty()) refuse(Stage::exclusion, Code::invalid_node_name);
        allowed_.remove_all(excluded);
    }

    std::optional<Constraint> features(const std::string& text, Code if_invalid) {
        if (text.empty()) return Constraint{{allowed_}};
        auto constraint = read_constraint(machine_, text);
        if (!constraint) refuse(Stage::features, if_invalid);
        return constraint;
    }

    /// A trial ignores counts and brackets, keeps to the nodes that the job names, and gives no details of a refusal.
    Shape try_only(const Constraint& constraint) {
        if (!shape_.required.empty()) allowed_ = shape_.required;
        NodeSet featured;
        for (const NodeSet& alternative : constraint.alternatives) {
            featured.add_all(alternative);
        }
        Shape shape = fit_any({{featured}});
        if (shape.refusal) shape.refusal->detail.clear();
        return shape;
    }

    /// The shape on the first of the alternatives that can hold the job.
    [[nodiscard]] Shape fit_any(const Constraint& constraint) const {
        // Counts add nodes even past the number of tasks.
        std::int64_t added = 0;
        for (const Constraint::Count& count : constraint.counts) added += count.nodes;
        const auto counted = static_cast<NodeCount>(std::min<std::int64_t>(shape_.required.size() + added, node_cap_));
        Shape shape;
        for (const NodeSet& featured : constraint.alternatives) {
            shape = shape_;
            if (shape.asked.max_nodes == 0) shape.max_nodes = std::max(shape.max_nodes, counted);
            shape.eligible = allowed_.intersection(featured);
            shape.refusal = fit_to_idle_nodes(machine_, given_, constraint.counts, shape);
            shape.refused_at = Stage::nodes;
            if (!shape.refusal) break;
        }
        return shape;
    }

    const Machine& machine_;
    const Partition& partition_;
    const Geometry& given_;
    NodeCount node_cap_;
    Shape shape_;
    NodeSet allowed_;
};

}  // namespace

Shape make_shape(const Machine& machine, const Partition& partition, const Geometry& geometry, NodeCount node_cap) {
    return Shaper(machine, partition, geometry, node_cap).build();
}

}  // namespace gemello
