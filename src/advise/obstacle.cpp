#include "advise/obstacle.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/read.h"
#include "machine/views.h"

namespace gemello {
namespace {

/// Whom a scope's limits hold for, and their table in the machine file.
struct ScopeTerms {
    std::string_view holder;
    std::string_view table;
};

constexpr std::array<ScopeTerms, 10> scope_terms{{{"for each user", "per_user"},
                                                  {"for each account", "per_account"},
                                                  {"for all its jobs together", "group"},
                                                  {"for a job", "max_per_job"},
                                                  {"on a node", "max_per_node"},
                                                  {"for a job", "min_per_job"},
                                                  {"for all its jobs together"},
                                                  {"for each user"},
                                                  {"for a job"},
                                                  {"on a node"}}};

Obstacle no_such_name(const Machine& machine, std::string_view option, std::string_view what, std::string_view name,
                      const std::vector<std::string>& known) {
    return {.fault = Fault::unknown_name,
            .message = fmt::format("{} has no {} '{:.80}'", machine.name, what, name),
            .options = {option},
            .hint = known.empty() ? fmt::format("leave out --{}", option) : "choose from " + choice_of(known, "and"),
            .meant = nearest(name, known).value_or("")};
}

/// Finds the limit behind Slurm's word for it.
class Explainer {
public:
    Explainer(const Examiner& examiner, const Trial& trial)
        : examiner_(examiner), machine_(examiner.machine()), trial_(trial), request_(trial.options.request) {}

    [[nodiscard]] Obstacle explain() const {
        std::optional<Obstacle> found = trial_.refusal      ? of_refusal(*trial_.refusal)
                                        : trial_.accepted() ? of_waiting()
                                                            : std::nullopt;
        if (!found && trial_.slurm_says == Refusal{Code::invalid_array}.message()) found = of_malformed_array();
        if (!found) found = Obstacle{.message = "sbatch refuses the job: " + trial_.slurm_says};
        if (found->cause.empty()) found->cause = found->key.empty() ? found->message : found->key;
        return *found;
    }

private:
    using Code = Refusal::Code;

    [[nodiscard]] std::optional<Obstacle> of_refusal(const Refusal& refusal) const {
        switch (refusal.code) {
            case Code::invalid_partition: return of_partition_name();
            case Code::invalid_account: return of_account();
            case Code::invalid_qos: return of_qos();
            case Code::invalid_time_limit: return of_time();
            case Code::invalid_node_count:
            case Code::partition_configuration: return of_size();
            case Code::accounting_policy: return of_bounds(refusal.detail);
            case Code::too_many_cpus:
            case Code::node_configuration: return find_node_obstacle(examiner_, trial_);
            case Code::invalid_gres: return of_gres();
            case Code::invalid_feature: return of_features("constraint", request_.geometry.constraint);
            case Code::invalid_preference: return of_features("prefer", request_.geometry.prefer);
            case Code::invalid_array: return of_array();
            case Code::invalid_node_name:
                return plain(
                    Fault::unknown_name, {"nodelist", "exclude", "nodefile"},
                    fmt::format("the job names a node that {} does not have, or that it also excludes", machine_.name));
            case Code::nodes_not_in_partition:
                return plain(Fault::no_such_node, {"nodelist", "nodefile"},
                             "the job names a node outside its partition");
            case Code::invalid_license: return of_licenses();
            case Code::invalid_reservation:
                return no_such_name(machine_, "reservation", "reservation", request_.reservation,
                                    names_of(machine_.reservations));
            case Code::invalid_nice:
                return plain(Fault::not_allowed, {"nice"}, "only an administrator may raise a priority");
            case Code::invalid_time_min:
                return plain(Fault::conflicting_options, {"time-min"},
                             "--time-min is longer than the job's time limit");
            default: return std::nullopt;
        }
    }

    [[nodiscard]] std::optional<Obstacle> of_waiting() const {
        if (trial_.stuck == "BadConstraints") return find_node_obstacle(examiner_, trial_);
        if (trial_.stuck == "DeadLine")
            return plain(Fault::never_starts, {"deadline"}, "the job cannot end by its deadline");
        if (auto obstacle = of_bounds(trial_.stuck)) return obstacle;
        return Obstacle{.message = fmt::format("the job would wait with the reason {}", trial_.stuck)};
    }

    static Obstacle plain(Fault fault, std::vector<std::string_view> options, std::string message) {
        return {.fault = fault, .message = std::move(message), .options = std::move(options)};
    }

    [[nodiscard]] const Partition& partition_of(const Route& route) const {
        return machine_.partitions[route.terms->partition];
    }

    [[nodiscard]] std::string title(const Partition& partition) const {
        return fmt::format("{}partition {}", request_.partition.empty() ? "the default " : "", partition.name);
    }

    [[nodiscard]] std::optional<Obstacle> of_partition_name() const {
        for (const std::string_view name : split(request_.partition, ',')) {
            if (!machine_.partitions.find(name))
                return no_such_name(machine_, "partition", "partition", name, names_of(machine_.partitions));
        }
        return std::nullopt;
    }

    [[nodiscard]] Obstacle of_account() const {
        for (const Route& route : trial_.routes) {
            if (route.terms->account_allowed) continue;
            const Partition& partition = partition_of(route);
            return {.fault = Fault::not_allowed,
                    .message = fmt::format("{} is only for the accounts of {}", title(partition),
                                           choice_of(partition.allow_accounts)),
                    .options = {"partition", "account"},
                    .key = fmt::format("partitions.{}.allow_accounts", partition.name)};
        }
        return no_such_name(machine_, "account", "account of yours named", request_.account,
                            names_of(machine_.accounting.accounts));
    }

    [[nodiscard]] Obstacle of_qos() const {
        for (const Route& route : trial_.routes) {
            if (route.terms->qos_allowed) continue;
            const Partition& partition = partition_of(route);
            return {.fault = Fault::not_allowed,
                    .message = fmt::format("{} does not take QOS {}, only {}", title(partition),
                                           machine_.qos[route.terms->qos].name,
                                           choice_of(names_of(partition.allow_qos, machine_.qos))),
                    .options = {"qos", "partition"},
                    .key = fmt::format("partitions.{}.allow_qos", partition.name),
                    .meant = nearest(request_.qos, names_of(partition.allow_qos, machine_.qos)).value_or("")};
        }
        const auto is_named = [&](const Qos& qos) { return equal_ignoring_case(qos.name, request_.qos); };
        if (request_.qos.empty() || std::ranges::any_of(machine_.qos, is_named))
            return plain(Fault::not_allowed, {"qos", "account"}, "the job's account may not use its QOS");
        const auto& usable = machine_.accounting.qos;
        return no_such_name(machine_, "qos", "QOS", request_.qos,
                            usable.empty() ? names_of(machine_.qos) : names_of(usable, machine_.qos));
    }

    [[nodiscard]] Obstacle of_licenses() const {
        for (const std::string_view item : split(request_.licenses, ',')) {
            const std::string_view name = item.substr(0, item.find_first_of(":="));
            const auto known = std::ranges::find(machine_.licenses, name, &License::name);
            if (known == machine_.licenses.end())
                return no_such_name(machine_, "licenses", "licence", name, names_of(machine_.licenses));
            const auto count = parse_number<std::int64_t>(item.substr(std::min(name.size() + 1, item.size())));
            if (count <= known->count) continue;
            return {.fault = Fault::over_limit,
                    .message = fmt::format("the job asks for {} of {}, but {} has {}",
                                           counted(count.value_or(0), "licence"), name, machine_.name, known->count),
                    .options = {"licenses"},
                    .key = fmt::format("licenses.{}", name),
                    .hint = fmt::format("ask for at most {}:{}", name, known->count)};
        }
        return plain(Fault::bad_value, {"licenses"}, "the list of licences is malformed; write it as NAME:COUNT,NAME");
    }

    [[nodiscard]] Obstacle of_gres() const {
        std::vector<std::string> known = machine_.gres;
        if (offers_gpus(machine_)) known.insert(known.begin(), "gpu");
        for (const GresRequest& wanted : request_.geometry.gres) {
            if (std::ranges::count(known, wanted.name) == 0)
                return no_such_name(machine_, "gres", "resource", wanted.name, known);
        }
        return {.fault = Fault::no_such_node,
                .message = machine_.name + " has no GPUs",
                .options = options_for(Tres::gpu),
                .hint = "ask for none"};
    }

    [[nodiscard]] Obstacle of_features(std::string_view option, std::string text) const {
        std::vector<std::string> known;
        for (const NodeType* type : node_types_in(machine_, scheduled_nodes(machine_))) {
            for (const std::string& feature : type->slurm.features) {
                if (std::ranges::count(known, feature) == 0) known.push_back(feature);
            }
        }
        std::ranges::replace_if(
            text, [](char letter) { return std::string_view("&|[]()").find(letter) != std::string_view::npos; }, ',');
        for (std::string_view name : split(text, ',')) {
            name = name.substr(0, name.find('*'));
            if (!name.empty() && std::ranges::count(known, name) == 0)
                return no_such_name(machine_, option, "feature", name, known);
        }
        return plain(Fault::bad_value, {option}, "the list of features is malformed");
    }

    [[nodiscard]] Obstacle of_array() const {
        const std::int64_t most = machine_.scheduling.max_array_size - 1;
        return {.fault = Fault::over_limit,
                .message = fmt::format("the array has the index {}, but {} allows none above {}",
                                       request_.array.tasks.back(), machine_.name, most),
                .options = {"array"},
                .key = "scheduling.max_array_size",
                .hint = fmt::format("keep the indexes within 0-{}, and add an offset in the script", most)};
    }

    [[nodiscard]] Obstacle of_malformed_array() const {
        return {.fault = Fault::bad_value,
                .message = "the array is malformed, far too large, or of a heterogeneous job",
                .options = {"array"},
                .hint = fmt::format("write it as 0-15, 1,3,5 or 0-99:2%4, with no index above {}",
                                    machine_.scheduling.max_array_size - 1)};
    }

    [[nodiscard]] std::optional<Obstacle> of_time() const {
        for (const Route& route : trial_.routes) {
            const Partition& partition = partition_of(route);
            if (route.time_limit <= partition.max_time || machine_.qos[route.terms->qos].over_partition_time) continue;
            for (const Bound& bound : route.terms->bounds) {
                if (bound.max_wall < partition.max_time) return of_bound(route, bound, words(bound.scope).wall);
            }
            return too_long(route, title(partition), partition.max_time,
                            fmt::format("partitions.{}.max_time", partition.name));
        }
        if (!request_.deadline) return std::nullopt;
        return plain(Fault::refused, {"deadline"}, "the job's deadline has passed");
    }

    [[nodiscard]] Obstacle too_long(const Route& route, const std::string& owner, Seconds limit,
                                    std::string key) const {
        return {
            .fault = Fault::over_limit,
            .message = fmt::format("the job {} {}, but {} allows at most {}", request_.time_limit ? "asks for" : "gets",
                                   in_words(route.time_limit), owner, in_words(limit)),
            .options = {"time"},
            .key = std::move(key),
            .hint = "add --time=" + format_duration(limit)};
    }

    [[nodiscard]] std::optional<Obstacle> of_size() const {
        for (const Route& route : trial_.routes) {
            const Partition& partition = partition_of(route);
            const std::int64_t nodes =
                std::max<std::int64_t>(route.shape->asked.tres[Tres::node], route.shape->asked.max_nodes);
            const auto wrong = [&](std::string_view words, NodeCount limit, std::string_view key) {
                return Obstacle{.fault = Fault::over_limit,
                                .message = fmt::format("the job asks for {}, but {} {} {}", counted(nodes, "node"),
                                                       title(partition), words, with_commas(limit)),
                                .options = options_for(Tres::node),
                                .key = fmt::format("partitions.{}.{}", partition.name, key)};
            };
            if (partition.max_nodes && nodes > *partition.max_nodes &&
                !machine_.qos[route.terms->qos].over_partition_max_nodes)
                return wrong("allows at most", *partition.max_nodes, "max_nodes");
            if (nodes > partition.nodes.size()) return wrong("has", partition.nodes.size(), "nodes");
            if (route.shape->asked.max_nodes > 0 && route.shape->asked.max_nodes < partition.min_nodes)
                return wrong("needs at least", partition.min_nodes, "min_nodes");
        }
        return of_time();
    }

    [[nodiscard]] std::optional<Obstacle> of_bounds(std::string_view word) const {
        for (const Route& route : trial_.routes) {
            for (const Bound& bound : route.terms->bounds) {
                if (auto obstacle = of_bound(route, bound, word)) return obstacle;
            }
        }
        return std::nullopt;
    }

    /// The limit of the bound that has this word, if the job passes it.
    [[nodiscard]] std::optional<Obstacle> of_bound(const Route& route, const Bound& bound,
                                                   std::string_view word) const {
        const std::string_view holder = scope_terms[index(bound.scope)].holder;
        const std::string_view table = scope_terms[index(bound.scope)].table;
        const Partition& partition = partition_of(route);
        const auto qos = static_cast<QosId>(bound.qos);
        const std::string owner = table.empty()          ? "the account"
                                  : qos == partition.qos ? title(partition)
                                                         : "QOS " + machine_.qos[qos].name;
        const auto key = [&](std::string_view path) {
            return table.empty() ? "" : fmt::format("qos.{}.{}", machine_.qos[qos].name, path);
        };
        const ScopeWords& own = words(bound.scope);
        if (word == own.wall && route.time_limit > bound.max_wall)
            return too_long(route, owner, bound.max_wall, key("max_wall"));
        const std::int64_t jobs = std::max<std::int64_t>(std::ssize(request_.array.tasks), 1);
        if (word == own.submitted_jobs && jobs > bound.quota.submitted_jobs) {
            return Obstacle{
                .fault = Fault::over_limit,
                .message = fmt::format("the script makes {}, but {} allows at most {} in the queue {}",
                                       counted(jobs, "job"), owner, with_commas(bound.quota.submitted_jobs), holder),
                .options = {"array"},
                .key = key(fmt::format("{}.submitted_jobs", table)),
                .hint = "submit the array in parts"};
        }
        const Resources& size = !trial_.accepted() ? route.shape->asked.tres
                                : trial_.run       ? trial_.run->allocation.total
                                                   : route.shape->least;
        const bool is_least = bound.scope == Scope::qos_min_per_job;
        const bool per_node = bound.scope == Scope::qos_per_node || bound.scope == Scope::association_per_node;
        for (std::size_t tres = 0; tres < Tres::count; ++tres) {
            const std::int64_t limit = bound.quota.tres[tres];
            const std::int64_t amount =
                divide_rounding_up(size[tres], per_node ? std::max<std::int64_t>(size[Tres::node], 1) : 1);
            if (word != own.tres(tres) || limit == unlimited || (is_least ? amount >= limit : amount <= limit))
                continue;
            const std::string path = fmt::format("{}.{}", table, resource_key(machine_, tres));
            const std::string bound_words =
                fmt::format("{} {}", is_least ? "at least" : "at most", amount_of(machine_, tres, limit));
            Obstacle obstacle{
                .fault = Fault::over_limit,
                .cause = owner + path,
                .message = fmt::format("the job {} {}, but {} {} {} {}", trial_.accepted() ? "would get" : "asks for",
                                       amount_of(machine_, tres, amount), owner, is_least ? "needs" : "allows",
                                       bound_words, holder),
                .options = options_for(tres),
                .key = key(path),
                .hint = "ask for " + bound_words};
            if (tres >= Tres::first_gres) obstacle.gres = machine_.gres[tres - Tres::first_gres];
            obstacle.is_minimum = is_least;
            if (is_least && tres == Tres::node && request_.geometry.min_nodes == 0)
                obstacle.message += "; Slurm counts only those of --nodes";
            if (is_least) obstacle.options.emplace_back("qos");
            return obstacle;
        }
        return std::nullopt;
    }

    const Examiner& examiner_;
    const Machine& machine_;
    const Trial& trial_;
    const JobRequest& request_;
};

}  // namespace

std::vector<std::string_view> options_for(std::size_t tres) {
    switch (tres) {
        case Tres::cpu:
            return {"exclusive",       "cpus-per-task",  "cpus-per-gpu", "mincpus",
                    "ntasks-per-node", "tasks-per-node", "ntasks",       "nodes"};
        case Tres::memory:
            return {"mem", "mem-per-cpu", "mem-per-gpu", "exclusive", "cpus-per-task", "ntasks-per-node", "ntasks"};
        case Tres::node: return {"nodes", "ntasks", "gpus", "nodelist"};
        case Tres::gpu:
            return {"gres",          "gpus-per-node", "gpus", "gpus-per-task", "gpus-per-socket",
                    "tres-per-task", "ntasks-per-gpu"};
        default: return {"gres"};
    }
}

Obstacle find_obstacle(const Examiner& examiner, const Trial& trial) {
    return Explainer(examiner, trial).explain();
}

}  // namespace gemello
