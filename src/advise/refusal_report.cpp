#include <fmt/core.h>

#include <algorithm>

#include "advise/homes.h"
#include "advise/remedies.h"
#include "advise/review.h"
#include "base/text.h"
#include "machine/provenance.h"

namespace gemello {
namespace {

/// Another partition or QOS that takes the job as it is; empty if there is none.
/// Its own partition's QOS is the least change.
std::string moving_advice(Examiner& examiner, const Trial& trial) {
    const JobRequest& request = trial.options.request;
    const Machine& machine = examiner.machine();
    const auto own = examiner.partitions_for(request);
    std::vector<Home> homes = homes_for(examiner, trial);
    const auto stays = [&](const Home& home) { return std::ranges::count(own, home.partition) > 0; };
    std::stable_partition(homes.begin(), homes.end(), stays);
    if (homes.empty()) return "";
    const Home& home = homes.front();
    std::vector<std::string> words;
    if (!stays(home) || own.size() > 1) words.push_back("--partition=" + machine.partitions[home.partition].name);
    if (home.qos != request.qos && !home.qos.empty()) words.push_back("--qos=" + home.qos);
    const bool drops_qos = home.qos != request.qos && home.qos.empty();
    if (words.empty()) return drops_qos ? "leave out --qos" : "";
    return fmt::format("use {}{}", join(words, " "), drops_qos ? " without --qos" : "");
}

/// For a total that was written as each node's.
std::string spreading_advice(Examiner& examiner, const Trial& trial, const Remedy& remedy) {
    const auto before = Dial::of(remedy.from);
    const auto after = remedy.to ? Dial::of(*remedy.to) : std::nullopt;
    if (!before || !after || !is_among(remedy.from.name, {"gres", "gpus-per-node", "ntasks-per-node"})) return "";
    if (before->amount() == after->amount() || before->amount() % after->amount() != 0) return "";
    const std::int64_t nodes = before->amount() / after->amount();
    const std::int64_t has = std::max(trial.options.request.geometry.min_nodes, 1);
    if (nodes == has) return fmt::format(": it counts for each node, so that makes {} in all", before->amount());
    const GivenOption wider{"nodes", std::to_string(nodes)};
    const auto tried = has > 1 ? std::nullopt : examiner.examine_given(with_option(remedy.trial.options.given, wider));
    return tried && tried->starts() ? fmt::format(", with {} for {} in all", spelt(wider), before->amount()) : "";
}

/// The option of an unknown name, with the name that is closest.
std::string renaming_advice(const GivenOption* option, const Obstacle& obstacle) {
    if (obstacle.meant.empty() || option == nullptr) return "";
    const bool is_bare = option->value.find_first_of(":,&|") == std::string::npos;
    return is_bare ? fmt::format("write --{}={}", option->name, obstacle.meant) : "write " + obstacle.meant;
}

std::string source_note(Examiner& examiner, const Obstacle& obstacle) {
    const std::string citation = examiner.citation(obstacle.key);
    const std::string origin = citation.empty()             ? "the machine file's"
                               : citation == assumed_source ? "assumed"
                                                            : "from " + citation;
    return fmt::format("limit: {}; if the site's differs, pass --set {}=VALUE", origin, obstacle.key);
}

/// For a refusal whose cause has no words here, any option may be to blame.
void suspect_all(Obstacle& obstacle, const Trial& trial) {
    for (const GivenOption& option : trial.options.given)
        obstacle.options.insert(obstacle.options.begin(), option.name);
}

const GivenOption* find_culprit(Examiner& examiner, const Trial& trial, const Obstacle& obstacle) {
    for (const std::string_view name : obstacle.options) {
        const GivenOption* option = trial.options.find(name);
        if (option == nullptr ||
            (name == "gres" && obstacle.gres == "gpu" && trial.wants_gpus() && option != trial.gpu_option()))
            continue;
        if (obstacle.fault != Fault::refused) return option;
        const auto rest = examiner.examine_given(without_option(trial.options.given, name));
        if (rest && rest->slurm_says != trial.slurm_says) return option;
    }
    return trial.options.find("partition");
}

/// For a total that is too much for the job's nodes, or nodes that are too few for its QOS.
std::string widening_advice(Examiner& examiner, const Trial& trial, const Obstacle& obstacle) {
    constexpr std::int64_t most_nodes = 256;
    const Geometry& asked = trial.options.request.geometry;
    if (!obstacle.is_minimum &&
        (obstacle.fault != Fault::no_such_node || asked.max_nodes == 0 || asked.tasks + asked.gpus == 0))
        return "";
    for (std::int64_t nodes = asked.min_nodes + 1; nodes <= most_nodes; ++nodes) {
        JobOptions wider = trial.options;
        wider.request.geometry.min_nodes = wider.request.geometry.max_nodes = static_cast<std::int32_t>(nodes);
        if ((asked.tasks > 0 && nodes > asked.tasks) || (asked.gpus > 0 && nodes > asked.gpus)) break;
        if (examiner.examine(std::move(wider)).starts()) return fmt::format("use --nodes={}", nodes);
    }
    return "";
}

std::string fix_for(Examiner& examiner, const Trial& trial, const Obstacle& obstacle, const GivenOption* culprit,
                    std::span<const Remedy> remedies) {
    std::vector<std::string> fixes;
    const auto offer = [&](const std::string& fix) {
        if (!fix.empty() && std::ranges::count(fixes, fix) == 0) fixes.push_back(fix);
    };
    offer(renaming_advice(culprit, obstacle));
    offer(widening_advice(examiner, trial, obstacle));
    for (const Remedy& remedy : remedies.first(std::min<std::size_t>(remedies.size(), 2)))
        offer(remedy.advice() + spreading_advice(examiner, trial, remedy));
    const bool can_move =
        obstacle.fault != Fault::unknown_name || (fixes.empty() && obstacle.options.front() == "partition");
    const std::string move = can_move ? moving_advice(examiner, trial) : "";
    if (fixes.empty() && (move.empty() || obstacle.fault != Fault::unknown_name)) offer(obstacle.hint);
    offer(move);
    if (fixes.empty())
        return culprit != nullptr ? "change --" + culprit->name : "see gemello describe for what the machine offers";
    return join(fixes, "; or ");
}

/// Returns the job as it is once past the obstacle, if a change gets it there.
std::optional<Trial> report_obstacle(Review& review, const Trial& trial, bool first) {
    Examiner& examiner = review.examiner;
    Obstacle obstacle = find_obstacle(examiner, trial);
    if (obstacle.options.empty()) suspect_all(obstacle, trial);
    const bool is_named = obstacle.fault == Fault::unknown_name;
    std::vector<Remedy> remedies = is_named ? std::vector<Remedy>() : remedies_for(examiner, trial, obstacle);
    const GivenOption* culprit = remedies.empty() ? find_culprit(examiner, trial, obstacle) : &remedies.front().from;
    const Span span = culprit != nullptr ? review.span_of(culprit) : review.script.line(1);
    if (Finding* cause = review.findings.within(span); cause != nullptr && !trial.accepted()) {
        if (first) review.reject(*cause).details.push_back("sbatch: " + trial.slurm_says);
        return std::nullopt;
    }
    const bool outside = culprit != nullptr && !span.is_set();
    const std::string message = fmt::format("{}{}{}", outside ? spelt(*culprit) + ": " : "",
                                            trial.accepted() ? "it would never start: " : "", obstacle.message);
    Finding& finding = review.findings.add(trial.accepted() ? Fault::never_starts : obstacle.fault, span, message,
                                           fix_for(examiner, trial, obstacle, culprit, remedies));
    if (!trial.accepted()) review.reject(finding);
    if (first)
        finding.details.push_back(trial.accepted() ? fmt::format("squeue: ({})", trial.stuck)
                                                   : "sbatch: " + trial.slurm_says);
    if (!obstacle.key.empty()) finding.details.push_back(source_note(examiner, obstacle));
    for (const Remedy& remedy : remedies) finding.relate(review.span_of(&remedy.from), "this counts too");
    if (obstacle.key.starts_with(fmt::format("qos.{}.", trial.options.request.qos)))
        finding.relate(review.span_of(trial.options.find("qos")), "the QOS is named here");
    if (obstacle.fault == Fault::no_such_node)
        finding.relate(review.span_of(trial.options.find("partition")), "the partition is named here");
    if (obstacle.fault == Fault::not_allowed) {
        for (const std::string_view name : obstacle.options)
            finding.relate(review.span_of(trial.options.find(name)), "this counts too");
    }
    return remedies.empty() ? std::nullopt : std::optional(std::move(remedies.front().trial));
}

}  // namespace

void report_obstacles(Review& review, const Trial& trial) {
    constexpr int most_obstacles = 4;
    std::optional<Trial> next = report_obstacle(review, trial, true);
    // A later obstacle of an accepted job is not what `sbatch` would say.
    for (int found = 1; next && !next->starts() && next->accepted() == trial.accepted() && found < most_obstacles;
         ++found)
        next = report_obstacle(review, *next, false);
}

}  // namespace gemello
