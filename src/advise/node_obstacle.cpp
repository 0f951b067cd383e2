#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "advise/obstacle.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/views.h"
#include "request/constraint.h"

namespace gemello {
namespace {

/// Drops the kinds of node that fail each of a job's needs in turn. The need that leaves none is the obstacle.
class NodeSieve {
public:
    NodeSieve(const Examiner& examiner, const Trial& trial)
        : machine_(examiner.machine()), trial_(trial), asked_(trial.options.request.geometry) {
        const std::vector<PartitionId> partitions = examiner.partitions_for(trial.options.request);
        for (const PartitionId partition : partitions) nodes_.add_all(machine_.partitions[partition].nodes);
        types_ = node_types_in(machine_, nodes_);
        const bool by_default = trial.options.request.partition.empty() && partitions.size() == 1;
        place_ = fmt::format("{}partition {}", by_default ? "the default " : "",
                             choice_of(names_of(partitions, machine_.partitions)));
        for (const Route& route : trial.routes) node_cap_ = std::max(node_cap_, route.terms->node_cap);
        if (!trial.routes.empty()) total_ = trial.routes.front().shape->asked.tres;
    }

    Obstacle sift() {
        if (sift_gpus() && sift_features() && sift_amounts() && count_nodes()) {
            obstacle_.options = options_for(Tres::cpu);
            for (const std::size_t tres : {Tres::gpu, Tres::memory})
                std::ranges::copy(options_for(tres), std::back_inserter(obstacle_.options));
            for (const char* name :
                 {"tmp", "sockets-per-node", "cores-per-socket", "threads-per-core", "ntasks-per-socket",
                  "extra-node-info", "constraint", "nodelist", "exclude", "contiguous"}) {
                obstacle_.options.insert(obstacle_.options.begin(), name);
            }
            obstacle_.message = fmt::format("no nodes of {} can hold the job as it is laid out", place_);
        }
        if (obstacle_.cause.empty()) obstacle_.cause = obstacle_.message;
        return std::move(obstacle_);
    }

private:
    /// Leaves the types as they are if none passes.
    bool keep(const std::function<bool(const NodeType&)>& suits) {
        if (std::ranges::none_of(types_, [&](const NodeType* type) { return suits(*type); })) return false;
        std::erase_if(types_, [&](const NodeType* type) { return !suits(*type); });
        return true;
    }

    bool fail(std::vector<std::string_view> options, std::string message) {
        obstacle_.options = std::move(options);
        obstacle_.message = std::move(message);
        return false;
    }

    bool sift_gpus() {
        if (!trial_.wants_gpus()) return true;
        if (!keep([](const NodeType& type) { return type.slurm.tres[Tres::gpu] > 0; }))
            return fail(options_for(Tres::gpu), fmt::format("the job asks for GPUs, but {} has none", place_));
        if (asked_.gpu_type.empty()) return true;
        if (keep([&](const NodeType& type) { return type.slurm.gpu_type == asked_.gpu_type; })) {
            kind_ = asked_.gpu_type + ' ';
            return true;
        }
        std::vector<std::string> known;
        for (const NodeType* type : types_) {
            const std::string& name = type->slurm.gpu_type;
            if (!name.empty() && std::ranges::count(known, name) == 0) known.push_back(name);
        }
        obstacle_.hint = known.empty() ? "name no type" : fmt::format("name {}, or no type", choice_of(known));
        return fail(options_for(Tres::gpu),
                    fmt::format("{} has no GPUs of the type '{:.80}'", place_, asked_.gpu_type));
    }

    bool sift_features() {
        const auto constraint = asked_.constraint.empty() ? std::nullopt : read_constraint(machine_, asked_.constraint);
        if (!constraint) return true;
        const auto is_featured = [&](const NodeType& type) {
            return std::ranges::any_of(constraint->alternatives,
                                       [&](const NodeSet& nodes) { return nodes.contains(type.nodes.first); });
        };
        if (!keep(is_featured))
            return fail({"constraint"},
                        fmt::format("no {}node of {} has the features {:.80}", kind_, place_, asked_.constraint));
        if (kind_.empty()) kind_ = asked_.constraint + ' ';
        return true;
    }

    /// Of a total, what the fullest node must take.
    [[nodiscard]] std::int64_t share_of(std::int64_t total) const {
        return asked_.max_nodes > 0 ? divide_rounding_up<std::int64_t>(total, asked_.max_nodes) : 0;
    }

    [[nodiscard]] std::int64_t offered(const NodeType& type, std::size_t tres) const {
        const bool keeps_cores = tres == Tres::cpu && !trial_.wants_gpus();
        return type.slurm.tres[tres] -
               (keeps_cores ? machine_.site.cores_kept_per_gpu * type.slurm.tres[Tres::gpu] : 0);
    }

    [[nodiscard]] std::int64_t most_offered(std::size_t tres) const {
        std::int64_t most = 0;
        for (const NodeType* type : types_) most = std::max(most, offered(*type, tres));
        return most;
    }

    bool sift_amounts() {
        const std::int64_t tasks = std::max<std::int64_t>({asked_.tasks_per_node, share_of(asked_.tasks), 1});
        const std::int64_t each = std::max(asked_.cpus_per_task, 1);
        const std::int64_t gpus =
            std::max<std::int64_t>({asked_.gpus_per_node, tasks * asked_.gpus_per_task, share_of(asked_.gpus)});
        const std::int64_t cpus =
            std::max<std::int64_t>({asked_.overcommit ? 1 : tasks * each, asked_.min_cpus_per_node,
                                    capped_product(gpus, asked_.cpus_per_gpu)});
        const std::int64_t units = asked_.memory_per == MemoryPer::cpu   ? cpus
                                   : asked_.memory_per == MemoryPer::gpu ? gpus
                                                                         : 1;
        const bool multiplied = tasks > 1 && each > 1 && cpus == tasks * each;
        if (!need(Tres::gpu, gpus, "")) return false;
        for (const GresRequest& wanted : asked_.gres) {
            const auto known = std::ranges::find(machine_.gres, wanted.name);
            if (known == machine_.gres.end() ||
                need(Tres::first_gres + (known - machine_.gres.begin()), wanted.count, ""))
                continue;
            obstacle_.gres = wanted.name;
            return false;
        }
        return need(Tres::cpu, cpus, multiplied ? fmt::format(" ({} tasks of {})", tasks, each) : "") &&
               need(Tres::memory,
                    std::min(asked_.memory_mib, unlimited / std::clamp<std::int64_t>(units, 1, unlimited)) * units,
                    units > 1 ? fmt::format(" ({} times {})", units, format_memory_mib(asked_.memory_mib)) : "");
    }

    bool need(std::size_t tres, std::int64_t amount, const std::string& reckoning) {
        if (keep([&](const NodeType& type) { return offered(type, tres) >= amount; })) return true;
        const std::int64_t most = most_offered(tres);
        const bool kept =
            std::ranges::any_of(types_, [&](const NodeType* type) { return type->slurm.tres[tres] > most; });
        obstacle_.cause = fmt::format("each node's {}", tres);
        return fail(options_for(tres), fmt::format("the job asks for {} on each node{}, but a {}node of {} {} {}",
                                                   amount_of(machine_, tres, amount), reckoning, kind_, place_,
                                                   kept ? "gives a job without GPUs" : "has",
                                                   most == 0 ? "none" : "at most " + amount_of(machine_, tres, most)));
    }

    bool count_nodes() {
        std::int64_t suitable = 0;
        for (const NodeType* type : types_) suitable += NodeSet(type->nodes).intersection(nodes_).size();
        std::int64_t needed = total_[Tres::node];
        std::size_t driver = Tres::node;
        for (const std::size_t tres : {Tres::cpu, Tres::gpu}) {
            const std::int64_t nodes = divide_rounding_up(total_[tres], std::max<std::int64_t>(most_offered(tres), 1));
            if (nodes > needed) std::tie(needed, driver) = std::pair(nodes, tres);
        }
        if (needed <= std::min<std::int64_t>(suitable, node_cap_)) return true;
        const std::string reason =
            driver == Tres::node ? "" : " for its " + amount_of(machine_, driver, total_[driver]);
        obstacle_.cause = "number of nodes";
        std::vector<std::string_view> options{driver == Tres::gpu   ? "gpus"
                                              : driver == Tres::cpu ? "ntasks"
                                                                    : "nodes",
                                              "nodes", "ntasks"};
        if (needed > suitable) {
            return fail(std::move(options),
                        fmt::format("the job needs {}{}, but {} has only {} that can take it", counted(needed, "node"),
                                    reason, place_, with_commas(suitable)));
        }
        obstacle_.fault = Fault::over_limit;
        return fail(std::move(options), fmt::format("the job needs {}{}, but {} and its QOS allow at most {}",
                                                    counted(needed, "node"), reason, place_, with_commas(node_cap_)));
    }

    const Machine& machine_;
    const Trial& trial_;
    const Geometry& asked_;
    NodeSet nodes_;
    std::vector<const NodeType*> types_;
    std::string place_;
    std::string kind_;  ///< What the job has asked its nodes to be, and a blank.
    NodeCount node_cap_ = 0;
    Resources total_;
    Obstacle obstacle_{Fault::no_such_node};
};

}  // namespace

Obstacle find_node_obstacle(const Examiner& examiner, const Trial& trial) {
    return NodeSieve(examiner, trial).sift();
}

}  // namespace gemello
