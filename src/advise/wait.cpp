#include "advise/wait.h"

#include <fmt/core.h>

#include <algorithm>

#include "advise/remedies.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

namespace gemello {
namespace {

/// Puts the running jobs of a snapshot on nodes: those that they name, or else the first with room.
class Seating {
public:
    explicit Seating(const Machine& machine) : machine_(machine), used_(machine.nodes.size()) {}

    [[nodiscard]] NodeSet named_nodes(const QueuedJob& job) const {
        try {
            return machine_.nodes.parse(job.nodes);
        } catch (const Error&) {
            return {};
        }
    }

    /// It has no shares if there is no room.
    Allocation take(const Geometry& size, const NodeSet& among, bool named) {
        if (among.empty()) return {};
        const Allocatable& first = machine_.type_of(among.ranges().front().first).slurm;
        const std::int64_t nodes = named ? among.size()
                                   : size.min_nodes > 0
                                       ? size.min_nodes
                                       : divide_rounding_up<std::int64_t>(size.tasks, first.tres[Tres::cpu]);
        Resources each;
        each[Tres::cpu] = divide_rounding_up<std::int64_t>(size.tasks, nodes);
        each[Tres::gpu] = std::max(std::int64_t{size.gpus_per_node}, size.gpus / nodes);
        each[Tres::memory] = size.memory_per == MemoryPer::node ? size.memory_mib : 0;
        Allocation allocation;
        for (const NodeRange range : among.ranges()) {
            for (NodeIndex node = range.first; node < range.end && allocation.total[Tres::node] < nodes; ++node)
                take_part(node, each, size.exclusive, named, allocation);
        }
        return allocation;
    }

private:
    void take_part(NodeIndex node, Resources part, bool whole, bool named, Allocation& allocation) {
        const Resources& all = machine_.type_of(node).slurm.tres;
        Resources& used = used_[node];
        for (const std::size_t tres : {Tres::cpu, Tres::gpu, Tres::memory}) {
            const std::int64_t wanted = whole ? all[tres] : std::min(part[tres], all[tres]);
            part[tres] = std::min(wanted, all[tres] - used[tres]);
            if (part[tres] < wanted && !named) return;
        }
        if (part[Tres::cpu] == 0) return;
        const std::uint64_t gpus =
            part[Tres::gpu] == 0 ? 0 : ~std::uint64_t{0} >> (64 - part[Tres::gpu]) << used[Tres::gpu];
        allocation.shares.push_back(
            {{node, node + 1}, 1, static_cast<std::int32_t>(part[Tres::cpu]), part[Tres::memory], gpus});
        part[Tres::node] = 1;
        used += part;
        allocation.total += part;
    }

    const Machine& machine_;
    std::vector<Resources> used_;
};

std::optional<PartitionId> partition_holding(const Machine& machine, const std::string& name, const NodeSet& nodes) {
    const auto holds = [&](const Partition& partition) { return partition.nodes.intersection(nodes) == nodes; };
    const auto named = machine.partitions.find(name);
    if (nodes.empty() || (named && holds(machine.partitions[*named]))) return named;
    const auto other = std::ranges::find_if(machine.partitions, holds);
    return other == machine.partitions.end() ? named : machine.partitions.id_of(*other);
}

/// The options with these divided; nothing if the job has none that can be.
std::optional<std::vector<GivenOption>> divided(const Trial& trial, std::initializer_list<std::string_view> names,
                                                std::int64_t by) {
    std::vector<GivenOption> changed;
    for (const std::string_view name : names) {
        const GivenOption* option = trial.options.find(name);
        const auto dial = option != nullptr ? Dial::of(*option) : std::nullopt;
        if (dial && dial->amount() < by) return std::nullopt;
        if (dial) changed.push_back(dial->at(dial->amount() / by));
    }
    return changed.empty() ? std::nullopt : std::optional(changed);
}

}  // namespace

Forecaster::Forecaster(Examiner& examiner, const std::string& snapshot)
    : examiner_(examiner), machine_(examiner.machine()) {
    machine_.priority = {.period = forecast_horizon, .bill_largest_tres = machine_.priority.bill_largest_tres};
    machine_.accounting.qos.clear();
    for (Partition& partition : machine_.partitions) partition.allow_accounts.clear();
    std::vector<QueuedJob> jobs = read_queue_snapshot(snapshot);
    // Limits on a user must not count strangers together.
    for (QueuedJob& job : jobs) {
        const std::string stranger = fmt::format("row{}", &job - jobs.data());
        if (job.request.user.empty()) job.request.user = stranger;
        if (job.request.account.empty()) job.request.account = job.request.user;
        // `squeue` cuts a name to its column's width.
        const auto is_cut = [&](const Partition& partition) {
            return partition.name.starts_with(job.request.partition);
        };
        if (!machine_.partitions.find(job.request.partition) && std::ranges::count_if(machine_.partitions, is_cut) == 1)
            job.request.partition = std::ranges::find_if(machine_.partitions, is_cut)->name;
    }
    // Without a count of CPUs, the first job on a node takes all of it.
    std::ranges::stable_sort(jobs, std::greater(),
                             [](const QueuedJob& job) { return job.running ? job.request.time_limit : std::nullopt; });
    seat(jobs);
    line_up(std::move(jobs));
    if (left_out_ > 0 && running_.empty() && waiting_.empty())
        throw Error(snapshot, 0, fmt::format("none of its jobs fits {}; is it another machine's?", machine_.name));
}

void Forecaster::seat(const std::vector<QueuedJob>& jobs) {
    Seating seating(machine_);
    for (const bool named : {true, false}) {
        for (const QueuedJob& job : jobs) {
            const NodeSet nodes =
                job.running ? seating.named_nodes(job).intersection(scheduled_nodes(machine_)) : NodeSet();
            if (!job.running || nodes.empty() == named) continue;
            const auto partition = partition_holding(machine_, job.request.partition, nodes);
            Allocation allocation =
                !partition
                    ? Allocation()
                    : seating.take(job.request.geometry, named ? nodes : machine_.partitions[*partition].nodes, named);
            if (!partition || allocation.shares.empty()) {
                left_out_ += named ? 0 : 1;
                continue;
            }
            const QosId qos = machine_.qos.find(job.request.qos).value_or(machine_.accounting.default_qos);
            running_.push_back(
                {{job.request.user, job.request.account, machine_.partitions[*partition].name, machine_.qos[qos].name},
                 {{},
                  *partition,
                  qos,
                  examiner_.now(),
                  job.request.time_limit.value_or(forever),
                  std::move(allocation)}});
        }
    }
}

void Forecaster::line_up(std::vector<QueuedJob> jobs) {
    std::erase_if(jobs, [](const QueuedJob& job) { return job.running || job.blocked; });
    std::ranges::stable_sort(jobs, std::greater(), &QueuedJob::priority);
    Admission admission(machine_, false);
    std::vector<Route> routes;
    for (QueuedJob& job : jobs) {
        job.request.recorded = true;
        // The site's QOS may have changed since the machine file was written.
        if (admission.admit(job.request, routes)) job.request.qos.clear();
        if (admission.admit(job.request, routes)) {
            left_out_ += job.count;
            continue;
        }
        Waiting& waiting = waiting_.emplace_back(Waiting{std::move(job.request), job.count, routes.front().terms->qos});
        for (const Route& route : routes) waiting.nodes.add_all(machine_.partitions[route.terms->partition].nodes);
    }
}

WaitForecast Forecaster::simulate(std::span<const Trial> components) const {
    const Instant start = examiner_.now();
    WaitForecast result{.left_out = left_out_};
    NodeSet wanted;
    for (const Trial& trial : components) {
        for (const PartitionId partition : trial.admitted.value().partitions)
            wanted.add_all(machine_.partitions[partition].nodes);
    }
    Controller controller(machine_, {}, start);
    std::uint32_t id = 0;
    for (const Running& job : running_) {
        if (!wanted.contains(job.run.allocation.shares.front().nodes.first) &&
            wanted.intersection(job.run.allocation.nodes()).empty())
            continue;
        ++id;
        if (!controller.restore(job.request, {JobId{id}, JobId{id}, {}, start, job.run, JobState::running}))
            ++result.running;
    }

    // The job goes behind the last of those whose QOS ranks as high as its own.
    std::vector<const Waiting*> rivals;
    std::size_t place = 0;
    for (const Waiting& job : waiting_) {
        if (wanted.intersection(job.nodes).empty()) continue;
        rivals.push_back(&job);
        if (machine_.qos[job.qos].priority >= machine_.qos[components.front().admitted.value().qos].priority)
            place = rivals.size();
    }
    const auto priority_at = [&](std::size_t position) {
        return static_cast<std::int64_t>(2 * (rivals.size() - position) + 2);
    };
    for (std::size_t position = 0; position < rivals.size(); ++position) {
        JobRequest request = rivals[position]->request;
        request.priority = priority_at(position);
        for (std::int64_t task = 0; task < rivals[position]->count; ++task)
            static_cast<void>(controller.submit(request));
        if (position < place) result.ahead += rivals[position]->count;
    }
    std::optional<JobId> own;
    for (const Trial& trial : components) {
        JobRequest request = trial.options.request;
        request.array = {};
        request.dependencies.clear();
        request.held = false;
        request.priority = priority_at(place) + 1;
        const auto size = static_cast<std::int32_t>(components.size());
        const auto submitted =
            controller.submit(request, 0, {static_cast<std::int32_t>(&trial - components.data()), size > 1 ? size : 0});
        if (std::holds_alternative<Refusal>(submitted)) return result;
        if (!own) own = std::get<Submitted>(submitted).first;
    }

    for (Instant now = start; now <= start + forecast_horizon; now = controller.next_wake()) {
        for (const JobId ended : controller.advance(now)) controller.finish(ended, JobState::timeout);
        if (std::ranges::none_of(controller.schedule(), [&](const Run* run) { return run->id == own; })) continue;
        result.wait = now - start;
        break;
    }
    return result;
}

WaitForecast Forecaster::forecast(std::span<const Trial> components) {
    WaitForecast result = simulate(components);
    if (components.size() > 1 || result.wait == Seconds(0)) return result;
    const Trial& trial = components.front();
    for (const bool narrower : {false, true}) {
        for (const std::int64_t by : {2, 4}) {
            const auto changed = !narrower ? divided(trial, {"time"}, by)
                                 : trial.run.value().allocation.total[Tres::node] >= by
                                     ? divided(trial, {"nodes", "ntasks", "gpus"}, by)
                                     : std::nullopt;
            if (!changed) continue;
            std::vector<GivenOption> given = trial.options.given;
            std::vector<std::string> words;
            for (const GivenOption& option : *changed) {
                given = with_option(std::move(given), option);
                words.push_back(spelt(option));
            }
            const auto tried = examiner_.examine_given(std::move(given));
            if (tried && tried->starts()) result.variants.push_back({join(words, " "), simulate({&*tried, 1}).wait});
        }
    }
    return result;
}

}  // namespace gemello
