#include "replay/report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/si.h"
#include "base/text.h"
#include "replay/skip_reasons.h"

namespace gemello {
namespace {

using ReportJson = nlohmann::ordered_json;

ReportJson groups_json(std::span<const WaitGroup> groups) {
    ReportJson list = ReportJson::array();
    for (const auto& [name, waits, longest] : groups) {
        if (waits.count() == 0) continue;
        list.push_back({{"name", name},
                        {"jobs", waits.count()},
                        {"mean_wait_s", std::llround(waits.mean())},
                        {"median_wait_s", std::llround(waits.quantile(0.5))},
                        {"p95_wait_s", std::llround(waits.quantile(0.95))},
                        {"max_wait_s", longest.count()}});
    }
    return list;
}

void add_courses(const Machine& machine, const Summary& summary, ShownRun& run) {
    const std::int64_t start_s = (summary.energy.start - summary.origin).count();
    const Resources all = capacity(machine, scheduled_nodes(machine));
    for (std::int64_t time_s = start_s; const LoadSpan& span : summary.load) {
        const auto mean = [&](double sum, std::int64_t of = 1) {
            return of > 0 ? sum / static_cast<double>(span.length.count()) / static_cast<double>(of) : 0;
        };
        run.load.add(
            time_s, span.length.count(),
            {mean(span.cpus, all[Tres::cpu]), mean(span.gpus, all[Tres::gpu]), mean(span.running), mean(span.pending)});
        time_s += span.length.count();
    }
    for (std::int64_t time_s = start_s; const PowerSpan& span : summary.energy.spans) {
        run.power.add(
            time_s, span.length.count(),
            {span.mean(span.joules), to_watts(span.peak), span.highest_cap < no_cap ? to_watts(span.highest_cap) : 0});
        time_s += span.length.count();
    }
}

std::vector<std::pair<std::string, std::string>> chief_settings(const Machine& machine, const std::string& policy) {
    const Resources all = capacity(machine, scheduled_nodes(machine));
    std::vector<std::pair<std::string, std::string>> rows{
        {"machine", fmt::format("{}: {}, {} and {} for jobs", machine.name, counted(all[Tres::node], "node"),
                                counted(all[Tres::cpu], "CPU"), counted(all[Tres::gpu], "GPU"))},
        {"policy", policy}};
    if (policy == "slurm") {
        const Priority& priority = machine.priority;
        const Scheduling& scheduling = machine.scheduling;
        rows.emplace_back("priority weights",
                          fmt::format("age {}, fair share {}, job size {}, partition {}, QOS {}", priority.weight_age,
                                      priority.weight_fair_share, priority.weight_job_size, priority.weight_partition,
                                      priority.weight_qos));
        rows.emplace_back("backfill", scheduling.backfill ? fmt::format("every {} s, {} deep, {} ahead",
                                                                        scheduling.backfill_interval.count(),
                                                                        counted(scheduling.backfill_depth, "job"),
                                                                        format_duration(scheduling.backfill_window))
                                                          : "off");
    }
    const PowerSettings& power = machine.power;
    rows.emplace_back("power cap", power.cap_w         ? with_prefix(*power.cap_w, "W")
                                   : power.is_capped() ? "at times"
                                                       : "none");
    rows.emplace_back("contention", machine.contention.enabled ? "on" : "off");
    return rows;
}

}  // namespace

std::string ShownRun::json(std::size_t together) const {
    ReportJson reasons = ReportJson::array();
    for (const auto& [reason, some] : skipped)
        reasons.push_back(
            {{"reason", reason}, {"jobs", some.jobs}, {"meaning", skip_meaning(reason)}, {"example", some.example}});
    return JsonObject()
        .add("name", name)
        .add_json("load", load.json(together))
        .add_json("power", power.json(together))
        .add_json("occupancy", occupancy)
        .add("skipped", reasons)
        .add("origin", origin ? origin->json() : ReportJson())
        .text();
}

std::vector<std::string> input_words(const ReplaySettings& settings) {
    const TraceChoice& trace = settings.trace;
    std::vector<std::string> words;
    if (!trace.path.empty()) words.push_back(trace.path);
    for (const auto& [option, value] : {std::pair("-m", machine_argument(settings.machine)),
                                        {"--since", trace.since},
                                        {"--time-format", trace.time_format},
                                        {"--dumped", trace.dumped}}) {
        if (!value.empty()) words.insert(words.end(), {option, value});
    }
    return words;
}

PageOrigin origin_of_run(const ReplaySettings& settings) {
    std::vector<std::string> words = input_words(settings);
    if (settings.trace.path.empty()) words.insert(words.begin(), "-");
    words.insert(words.begin(), "replay");
    words.insert(words.end(), {"--policy", settings.policy});
    for (const std::string& setting : settings.machine.overrides) words.insert(words.end(), {"--set", setting});
    if (settings.seed != 1)
        words.insert(words.end(), {"--seed", std::to_string(settings.seed), "--jitter",
                                   fmt::format("{}s", settings.jitter.count())});
    words.insert(words.end(), {"--out", "DIR"});
    return {std::move(words)};
}

ShownRun show_run(const Machine& machine, const Summary& summary, const ReplaySettings& settings, bool anonymous) {
    ShownRun run{.occupancy = summary.occupancy, .skipped = summary.skipped};
    add_courses(machine, summary, run);
    run.origin = origin_of_run(settings);
    if (anonymous) {
        // Slurm's words, a path and a setting may each have a name in them.
        for (auto& [reason, skipped] : run.skipped) skipped.example.clear();
        run.origin = {{"replay", "TRACE", "--policy", settings.policy, "--anonymize", "--out", "DIR"}};
    }
    run.origin->settings = chief_settings(machine, settings.policy);
    if (const auto changes = std::ssize(settings.machine.overrides); anonymous && changes > 0)
        run.origin->settings.emplace_back("left out", counted(changes, "use") + " of --set");
    return run;
}

std::string replay_report(const Machine& machine, const Summary& summary, std::string_view json, const ShownRun& run,
                          const WaitTable& waits) {
    std::vector<WaitGroup> partitions;
    for (const Partition& partition : machine.partitions) {
        const Tally& tally = summary.partitions[machine.partitions.id_of(partition)];
        partitions.push_back({partition.name, tally.waits, tally.max_wait});
    }
    const std::string remarks = summary_remarks(machine, summary);
    const std::int64_t epoch = summary.origin.time_since_epoch().count();
    JsonObject data;
    data.add_json("summary", json)
        .add_json("run", run.json())
        .add("epoch", epoch != 0 ? ReportJson(epoch) : ReportJson())
        .add("waits", {{"partitions", groups_json(partitions)},
                       {"qos", groups_json(waits.by_qos())},
                       {"sizes", groups_json(waits.by_size())},
                       {"accounts", groups_json(waits.by_account())}})
        .add("remarks", split(trim(remarks), '\n'));
    return page_html("replay", std::move(data));
}

}  // namespace gemello
