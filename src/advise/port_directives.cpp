#include <fmt/core.h>

#include <algorithm>

#include "advise/homes.h"
#include "advise/porting.h"
#include "advise/remedies.h"
#include "base/text.h"
#include "base/units.h"
#include "request/constraint.h"

namespace gemello {
namespace {

/// How far a job may be changed. One that is spread over more nodes may still lose cores, memory or time.
enum class Reshaping : std::uint8_t { none, spreading, cutting };

/// Changes the options of one component until the other machine starts it.
class Porter {
public:
    Porter(Port& port, const Trial& old, const Machine& from, Examiner& to)
        : port_(port), old_(old), from_(from), to_(to), machine_(to.machine()) {
        std::ranges::copy_if(old.options.given, std::back_inserter(given_),
                             [](const GivenOption& option) { return option.line > 0; });
    }

    std::vector<GivenOption> port(const std::string& account) {
        settle_account(account);
        drop_site_names();
        settle_gres();
        drop("partition");
        drop("qos");
        keep_defaults();
        const auto candidates = fitting_partitions();
        for (const Reshaping reshaping : {Reshaping::none, Reshaping::spreading, Reshaping::cutting}) {
            for (const Partition* partition : candidates) {
                if (settle_in(*partition, reshaping)) return given_;
            }
        }
        undecided(nullptr, fmt::format("no partition of {} takes the job{}", machine_.name,
                                       old_.wants_gpus() && !offers_gpus(machine_) ? ": it has no GPUs" : ""));
        return given_;
    }

    /// Why an option was changed, where that is not plain.
    std::map<std::string, std::string> reasons;

private:
    [[nodiscard]] const GivenOption* find(std::string_view name) const {
        const auto found = std::ranges::find(given_, name, &GivenOption::name);
        return found == given_.end() ? nullptr : &*found;
    }

    void set(const std::string& name, const std::string& value) {
        given_ = with_option(std::move(given_), {name, value, GivenOption::Origin::script});
    }
    void drop(std::string_view name) { given_ = without_option(std::move(given_), name); }
    void undecided(const GivenOption* option, std::string text) {
        port_.undecided.push_back({option != nullptr ? option->line : 0, std::move(text)});
    }

    void settle_account(const std::string& account) {
        if (!account.empty()) return set("account", account);
        if (const GivenOption* option = find("account"); option != nullptr && from_.name != machine_.name)
            undecided(option, fmt::format("the account {} is {}'s; give yours on {} with --account", option->value,
                                          from_.name, machine_.name));
    }

    void drop_site_names() {
        for (const char* name : {"nodelist", "nodefile", "exclude", "reservation", "licenses", "clusters", "cluster",
                                 "switches", "constraint", "prefer", "tmp"}) {
            const GivenOption* option = find(name);
            if (option == nullptr ||
                (is_among(name, {"constraint", "prefer"}) && read_constraint(machine_, option->value)))
                continue;
            undecided(option, fmt::format("{} means nothing on {}, and is left out", spelt(*option), machine_.name));
            drop(name);
        }
    }

    /// Takes out the resources and the type of GPU that the machine does not have.
    void settle_gres() {
        const Geometry& asked = old_.options.request.geometry;
        for (const GresRequest& wanted : asked.gres) {
            const auto dial = find("gres") != nullptr ? Dial::of(*find("gres"), wanted.name) : std::nullopt;
            if (!dial || std::ranges::count(machine_.gres, wanted.name) > 0) continue;
            undecided(find("gres"),
                      fmt::format("{} has no resource {}, so that is left out", machine_.name, wanted.name));
            const auto rest = dial->off();
            rest ? set("gres", rest->value) : drop("gres");
        }
        const auto has_type = [&](const NodeType& type) { return type.slurm.gpu_type == asked.gpu_type; };
        if (asked.gpu_type.empty() || std::ranges::any_of(machine_.node_types, has_type)) return;
        undecided(old_.gpu_option(),
                  fmt::format("{} has no GPUs of the type {}, so the job takes any", machine_.name, asked.gpu_type));
        for (GivenOption& option : given_) {
            const std::size_t at = option.value.find(asked.gpu_type);
            if (at == std::string::npos || (option.name != "gres" && !option.name.starts_with("gpus"))) continue;
            const bool is_last = option.value.compare(at + asked.gpu_type.size(), 1, ":") != 0;
            option.value.replace(at, asked.gpu_type.size() + (is_last ? 0 : 1), is_last ? "1" : "");
        }
    }

    void keep_defaults() {
        if (find("time") != nullptr || !old_.run || old_.run->time_limit >= forever) return;
        set("time", format_duration(old_.run->time_limit));
        reasons["time"] = fmt::format("{}'s default", from_.name);
    }

    /// Those with GPUs for a job that wants some, and else without if there are any; the largest first.
    [[nodiscard]] std::vector<const Partition*> fitting_partitions() const {
        std::vector<const Partition*> partitions;
        const bool was_on_login = old_.run && is_on_login_nodes(from_, from_.partitions[old_.run->partition]);
        for (const Partition& partition : machine_.partitions) {
            if (was_on_login || !is_on_login_nodes(machine_, partition)) partitions.push_back(&partition);
        }
        const auto suits = [&](const Partition* partition) {
            return has_only_gpu_nodes(machine_, *partition) == old_.wants_gpus();
        };
        if (std::ranges::any_of(partitions, suits)) std::erase_if(partitions, std::not_fn(suits));
        std::ranges::stable_sort(partitions, {}, [&](const Partition* partition) {
            return std::tuple(!is_on_login_nodes(machine_, *partition), -partition->max_time, -partition->nodes.size());
        });
        return partitions;
    }

    /// The trial of the options in the partition, with a QOS if it needs one.
    [[nodiscard]] std::optional<Trial> tried_in(const Partition& partition) const {
        auto trial = to_.examine_given(with_option(given_, {"partition", partition.name, GivenOption::Origin::script}));
        if (!trial || trial->starts()) return trial;
        for (const Home& home : homes_for(to_, *trial)) {
            if (home.partition == machine_.partitions.id_of(partition))
                return to_.examine_given(
                    with_option(trial->options.given, {"qos", home.qos, GivenOption::Origin::script}));
        }
        return trial;
    }

    bool settle_in(const Partition& partition, Reshaping reshaping) {
        constexpr int most_cuts = 4;
        const auto before = std::tuple(given_, reasons, port_.undecided);
        auto trial = tried_in(partition);
        if (reshaping == Reshaping::spreading && trial) spread(partition);
        for (int cuts = 0; reshaping != Reshaping::none && cuts <= most_cuts; ++cuts) {
            trial = tried_in(partition);
            if (!trial || trial->starts() || !cut(*trial, reshaping)) break;
        }
        if (!trial || !trial->starts()) {
            std::tie(given_, reasons, port_.undecided) = before;
            return false;
        }
        given_ = trial->options.given;
        const auto routed =
            machine_.site.route.empty() ? std::nullopt : to_.examine_given(without_option(given_, "partition"));
        if (routed && routed->starts()) {
            drop("partition");
            reasons["partition"] = machine_.name + " picks one itself";
        }
        compare(trial->run.value());
        return true;
    }

    /// Takes more nodes for the same tasks and GPUs, if a node of the partition has too few GPUs or cores for them.
    void spread(const Partition& partition) {
        const Geometry& asked = old_.options.request.geometry;
        Resources most;
        for (const NodeType* type : node_types_in(machine_, partition.nodes))
            std::ranges::transform(most, type->slurm.tres, most.begin(), std::ranges::max);
        const std::int64_t nodes = std::max(asked.min_nodes, 1);
        const std::int64_t tasks = asked.tasks_per_node > 0 ? asked.tasks_per_node
                                   : asked.max_nodes > 0    ? divide_rounding_up<std::int64_t>(asked.tasks, nodes)
                                                            : 0;
        const std::int64_t gpus = std::max<std::int64_t>(
            {asked.gpus_per_node, tasks * asked.gpus_per_task, asked.max_nodes > 0 ? asked.gpus / nodes : 0});
        const std::int64_t room = gpus > 0 ? most[Tres::gpu] : most[Tres::cpu] / std::max(asked.cpus_per_task, 1);
        const std::int64_t load = gpus > 0 ? gpus : tasks;
        if (room == 0 || load <= room) return;
        // The fewest nodes that share the load evenly.
        std::int64_t each = room;
        while (load * nodes % each != 0 || (tasks > 1 && tasks * each % load != 0)) {
            if (--each == 0) return;
        }
        const std::int64_t wider = load * nodes / each;
        for (const char* name : {"gres", "gpus-per-node", "ntasks-per-node", "tasks-per-node", "mem"}) {
            const auto dial = find(name) != nullptr && find(name)->value != "0" ? Dial::of(*find(name)) : std::nullopt;
            if (dial) set(name, dial->at(std::max<std::int64_t>(dial->amount() * each / load, 1)).value);
        }
        if (tasks <= 1 && asked.cpus_per_task > 1)
            set("cpus-per-task", std::to_string(std::max<std::int64_t>(asked.cpus_per_task * each / load, 1)));
        if (tasks <= 1 && asked.tasks > 0) set("ntasks", std::to_string(wider));
        if (tasks > 1 && asked.tasks_per_node == 0 && asked.tasks % wider == 0)
            set("ntasks-per-node", std::to_string(asked.tasks / wider));
        set("nodes", std::to_string(wider));
        reasons["nodes"] = fmt::format("a node of {} holds {}", partition.name,
                                       gpus > 0 ? counted(room, "GPU") : counted(room, "such task"));
        undecided(old_.options.find("nodes"),
                  fmt::format("the job now spans {}, not {}: see that the script starts its work on all",
                              counted(wider, "node"), nodes));
    }

    /// Lowers the option that is in the way. Returns whether there was one.
    bool cut(const Trial& trial, Reshaping reshaping) {
        const Obstacle obstacle = find_obstacle(to_, trial);
        const auto remedies = remedies_for(to_, trial, obstacle);
        if (remedies.empty() || remedies.front().from.name == "partition") return false;
        const Remedy& remedy = remedies.front();
        if (reshaping == Reshaping::spreading && remedy.from.name == "nodes") return false;
        remedy.to ? set(remedy.to->name, remedy.to->value) : drop(remedy.from.name);
        undecided(&remedy.from, fmt::format("{}; see that it can do with less", obstacle.message));
        return true;
    }

    /// What the job had without asking.
    void compare(const Run& run) {
        if (!old_.run) return;
        const std::int64_t had = old_.run->allocation.total[Tres::memory];
        const std::int64_t has = run.allocation.total[Tres::memory];
        if (old_.options.request.geometry.memory_per == MemoryPer::unset && has < had - had / 10) {
            undecided(nullptr, fmt::format("by default the job gets {} of memory, and had {}", format_memory_mib(has),
                                           format_memory_mib(had)));
        }
        if (const std::int64_t cpus = old_.run->allocation.total[Tres::cpu];
            old_.admitted.value().exclusive && run.allocation.total[Tres::cpu] < cpus)
            undecided(nullptr, fmt::format("on whole nodes the job had {}, and now gets {}", counted(cpus, "CPU"),
                                           run.allocation.total[Tres::cpu]));
        const Hardware& was = from_.type_of(old_.run->allocation.shares.front().nodes.first).hardware;
        const Hardware& is = machine_.type_of(run.allocation.shares.front().nodes.first).hardware;
        if (old_.wants_gpus() && is.gpu.memory_mib < was.gpu.memory_mib) {
            undecided(old_.gpu_option(),
                      fmt::format("a GPU has {} of memory, and had {}", format_memory_mib(is.gpu.memory_mib),
                                  format_memory_mib(was.gpu.memory_mib)));
        }
    }

    Port& port_;
    const Trial& old_;
    const Machine& from_;
    Examiner& to_;
    const Machine& machine_;
    std::vector<GivenOption> given_;
};

/// In the spelling that the directive has: `-N 2` becomes `-N 4`.
TextEdit with_new_value(const ScriptFile& script, const GivenOption& old, const GivenOption& now) {
    const Span span = script.span_of(old);
    if (old.end == 0) return {span, fmt::format("{} {}", directive_marker, spelt(now))};
    if (!script[span].ends_with(old.value) || !spelt(now).ends_with('=' + now.value)) return {span, spelt(now)};
    return {{span.end - old.value.size(), span.end}, now.value};
}

}  // namespace

void port_directives(Port& port, const ScriptFile& script, const Assessment& old, const Machine& from, Examiner& to,
                     const std::string& account) {
    for (const Trial& trial : old.components) {
        const int component = static_cast<int>(&trial - old.components.data());
        Porter porter(port, trial, from, to);
        const std::vector<GivenOption> given = porter.port(account);
        const auto record = [&](int line, const std::string& name, const std::string& change) {
            port.changes.push_back(
                {line, porter.reasons.contains(name) ? fmt::format("{} ({})", change, porter.reasons[name]) : change});
        };
        std::set<std::string> present;
        Span place = script.place_for_directive();
        for (const GivenOption& option : old.directives) {
            if (option.component != component) continue;
            present.insert(option.name);
            if (&trial != &old.components.back()) place.begin = place.end = script.line(option.line).end;
            const GivenOption* counted_one = trial.options.find(option.name);
            const auto now = std::ranges::find(given, option.name, &GivenOption::name);
            if (counted_one == nullptr || counted_one->line == 0 ||
                (now != given.end() && now->value == counted_one->value))
                continue;
            port.edits.push_back(now == given.end() ? script.removal(option) : with_new_value(script, option, *now));
            record(option.line, option.name,
                   now == given.end() ? spelt(option) + " is left out"
                                      : fmt::format("{} becomes {}", spelt(option), now->value));
        }
        // At the start of the next line, for this one may be taken out.
        const bool at_end = place.end == script.text().size();
        if (!at_end) place.begin = ++place.end;
        for (const GivenOption& option : given) {
            const GivenOption* inherited = trial.options.find(option.name);
            if (present.contains(option.name) ||
                (inherited != nullptr && inherited->line > 0 && option.name != "qos" && option.name != "partition"))
                continue;
            port.edits.push_back(
                {place, fmt::format(fmt::runtime(at_end ? "\n{} {}" : "{} {}\n"), directive_marker, spelt(option))});
            record(0, option.name, spelt(option) + " is added");
        }
    }
}

}  // namespace gemello
