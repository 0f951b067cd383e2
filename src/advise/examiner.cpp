#include "advise/examiner.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "live/client.h"
#include "machine/budget.h"
#include "machine/read.h"
#include "request/command_line.h"
#include "sched/power_budget.h"
#include "slurm/submission.h"

namespace gemello {

const GivenOption* Trial::first_of(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
        if (const GivenOption* option = options.find(name)) return option;
    }
    return nullptr;
}

const GivenOption* Trial::gpu_option() const {
    const GivenOption* gres = options.find("gres");
    if (gres != nullptr && gres->value.find("gpu") != std::string::npos) return gres;
    return first_of({"gpus-per-node", "gpus", "gpus-per-task", "gpus-per-socket", "tres-per-task", "ntasks-per-gpu"});
}

const GivenOption* Trial::task_option() const {
    return first_of({"ntasks", "ntasks-per-node", "tasks-per-node", "ntasks-per-gpu", "ntasks-per-socket"});
}

bool Trial::wants_gpus() const {
    const Geometry& asked = options.request.geometry;
    return std::max(
               {asked.gpus, asked.gpus_per_node, asked.gpus_per_task, asked.gpus_per_socket, asked.tasks_per_gpu}) > 0;
}

Examiner::Site Examiner::find_site(const MachineChoice& choice) {
    if (!StateFolder::enclosing() || !choice.name.empty() || !choice.overrides.empty() || choice.strict) {
        const MachineSource source = find_machine(choice);
        return {source, parse_machine(source)};
    }
    return site_of(Client::enclosing().ask<Status>(Describe{}));
}

Examiner::Site Examiner::site_of(const Status& twin) {
    Site site{twin.settings.source, machine_of(twin.settings, twin.operations)};
    std::ranges::copy(twin.operations.overrides, std::back_inserter(site.source.overrides));
    return site;
}

Examiner::Examiner(Site site)
    : site_(std::move(site)),
      now_(twin_time()),
      controller_(site_.machine, {.strict = site_.source.strict}, now_),
      admission_(site_.machine, site_.source.strict) {}

Trial Examiner::examine(JobOptions options) {
    Trial trial{std::move(options)};
    JobRequest& request = trial.options.request;
    request.user = trial.options.client.user.empty() ? user_name() : trial.options.client.user;
    request.privileged = current_caller().role == Caller::Role::administrator;
    request.geometry.trial = trial.options.client.test_only;
    allow_shortening(machine(), request);
    const auto refuse = [&](std::string_view detail, std::string_view words) {
        trial.slurm_says = detail.empty() ? std::string(words) : fmt::format("{}; {}", detail, words);
        return std::move(trial);
    };
    if (const std::string& cluster = trial.options.launch.cluster; !names_cluster(cluster, machine().name))
        return refuse("", fmt::format("No cluster '{}' known by database.", cluster));
    if (const auto foreseen = trial.options.refusal) return refuse(foreseen->detail, foreseen->words);
    static_cast<void>(admission_.admit(request, trial.routes));
    auto verdict = controller_.check(request);
    if (auto* admitted = std::get_if<Admitted>(&verdict)) {
        const auto has_no_budget = [&](PartitionId partition) {
            const Budget* budget = budget_of(machine(), partition);
            return budget != nullptr && allowance(*budget, admitted->account) <= 0;
        };
        if (std::ranges::any_of(admitted->partitions, has_no_budget))
            return refuse(machine().site.account_refusal, Refusal{Refusal::Code::invalid_account}.message());
        trial.admitted = std::move(*admitted);
        try_to_start(trial);
        return trial;
    }
    const Refusal& refusal = trial.refusal.emplace(std::get<Refusal>(std::move(verdict)));
    return refuse(refusal.detail, refusal.message());
}

void Examiner::try_to_start(Trial& trial) {
    auto rehearsed = controller_.rehearse(trial.options.request);
    if (auto* run = std::get_if<Run>(&rehearsed)) trial.run = std::move(*run);
    for (const Route& route : trial.routes) {
        const bool taken = trial.run && trial.run->partition == route.terms->partition;
        const Resources& size = taken ? trial.run->allocation.total : route.shape->least;
        trial.stuck = route.barred.empty() ? route.terms->breach(size, route.time_limit, false) : route.barred;
        if (const PowerBudget power(machine(), now_);
            trial.stuck.empty() && power.binds() &&
            !power.could_ever_give(power.least_need(*route.shape, trial.options.request.clocks)))
            trial.stuck = power_not_available;
        if (trial.stuck.empty()) break;
    }
    if (trial.stuck.empty() && !trial.run) trial.stuck = "DeadLine";
}

std::optional<Trial> Examiner::examine_given(std::vector<GivenOption> given) {
    try {
        JobOptions options = resolve_options(Submitter::sbatch, std::move(given), now_);
        limit_to_rights(options);
        return examine(std::move(options));
    } catch (const SlurmError&) {
        return std::nullopt;
    }
}

Trial Examiner::examine_in(const Trial& trial, const std::string& partition, const std::string& qos) {
    JobOptions options = trial.options;
    options.request.partition = partition;
    options.request.qos = qos;
    return examine(std::move(options));
}

std::vector<PartitionId> Examiner::partitions_for(const JobRequest& request) const {
    if (request.partition.empty())
        return machine().site.route.empty() ? std::vector{machine().default_partition} : machine().site.route;
    std::vector<PartitionId> named;
    for (const std::string_view name : split(request.partition, ',')) {
        if (const auto partition = machine().partitions.find(name)) named.push_back(*partition);
    }
    return named;
}

std::string Examiner::citation(const std::string& key) {
    if (citations_.empty()) {
        for (const Figure& figure : list_figures(source())) citations_[figure.key] = figure.source.text();
    }
    const auto found = citations_.find(key);
    return found == citations_.end() ? "" : found->second;
}

std::vector<const NodeType*> node_types_in(const Machine& machine, const NodeSet& nodes) {
    std::vector<const NodeType*> types;
    for (const NodeType& type : machine.node_types) {
        if (!NodeSet(type.nodes).intersection(nodes).empty()) types.push_back(&type);
    }
    return types;
}

std::string amount_of(const Machine& machine, std::size_t tres, std::int64_t amount) {
    switch (tres) {
        case Tres::cpu: return counted(amount, "CPU");
        case Tres::memory: return format_memory_mib(amount) + " of memory";
        case Tres::node: return counted(amount, "node");
        case Tres::gpu: return counted(amount, "GPU");
        default: return fmt::format("{} of {}", format_count(amount), machine.gres.at(tres - Tres::first_gres));
    }
}

std::string in_words(Seconds duration) {
    constexpr std::array<std::pair<std::string_view, std::int64_t>, 4> units{
        {{"day", 86'400}, {"hour", 3'600}, {"minute", 60}, {"second", 1}}};
    if (duration >= forever) return "unlimited time";
    std::vector<std::string> parts;
    std::int64_t left = duration.count();
    for (const auto& [name, seconds] : units) {
        if (left >= seconds && parts.size() < 2) parts.push_back(counted(left / seconds, name));
        left %= seconds;
    }
    return parts.empty() ? "no time" : join(parts, " ");
}

}  // namespace gemello
