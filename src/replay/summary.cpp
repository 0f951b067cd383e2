#include "replay/summary.h"

#include <fmt/format.h>

#include <cmath>

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "replay/energy_report.h"
#include "storage/pools.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

std::string clock_text(double seconds) {
    return format_duration(Seconds(std::llround(seconds)));
}

Seconds makespan(const Summary& summary) {
    return summary.first_submit != never ? summary.last_end - summary.first_submit : Seconds(0);
}

std::int64_t jobs_read(const Summary& summary) {
    std::int64_t jobs = summary.all().waits.count();
    for (const auto& [reason, skipped] : summary.skipped) jobs += skipped.jobs;
    return jobs;
}

/// Pearson's. There is none if either kind of wait is always the same.
std::optional<double> correlation(const Agreement& both) {
    const auto jobs = static_cast<double>(both.recorded.count());
    const double real = both.recorded.mean();
    const double ours = both.replayed.mean();
    const double real_spread = both.recorded_squares / jobs - real * real;
    const double our_spread = both.replayed_squares / jobs - ours * ours;
    if (real_spread < 1e-3 || our_spread < 1e-3) return std::nullopt;
    return std::clamp((both.products / jobs - real * ours) / std::sqrt(real_spread * our_spread), -1.0, 1.0);
}

void add_waits(Json& json, const WaitHistogram& waits, double from_eligible_s) {
    json["mean_wait_s"] = waits.mean();
    json["median_wait_s"] = waits.quantile(0.5);
    json["p95_wait_s"] = waits.quantile(0.95);
    json["mean_wait_from_eligible_s"] = ratio(from_eligible_s, static_cast<double>(waits.count()));
}

Json agreement_json(const Agreement& both) {
    Json json{{"jobs", both.recorded.count()}};
    add_waits(json, both.recorded, both.recorded_from_eligible_s);
    add_waits(json["replay"], both.replayed, both.replayed_from_eligible_s);
    json["mean_absolute_error_s"] = both.absolute_error_s / static_cast<double>(both.recorded.count());
    const auto value = correlation(both);
    json["correlation"] = value ? Json(*value) : Json();
    return json;
}

/// A tally, with its use of some nodes.
struct Figures {
    Figures(const Machine& machine, const Summary& summary, std::string title, Tally sums, const NodeSet& nodes)
        : name(std::move(title)), tally(std::move(sums)), jobs(tally.waits.count()) {
        const Resources all = capacity(machine, nodes);
        const Seconds span =
            summary.busy_start && jobs > 0 ? summary.last_end - summary.busy_start->at : makespan(summary);
        const auto seconds = static_cast<double>(span.count());
        slowdown = ratio(tally.bounded_slowdown, static_cast<double>(jobs));
        utilization = ratio(tally.cpu_s, static_cast<double>(all[Tres::cpu]) * seconds);
        gpu_utilization = ratio(tally.gpu_s, static_cast<double>(all[Tres::gpu]) * seconds);
    }

    std::string name;
    Tally tally;
    std::int64_t jobs;
    double slowdown;
    double utilization;
    double gpu_utilization;

    void add_to(Json& json) const {
        json["jobs_run"] = jobs;
        add_waits(json, tally.waits, tally.from_eligible_s);
        json["max_wait_s"] = tally.max_wait.count();
        json["mean_bounded_slowdown"] = slowdown;
        json["utilization"] = utilization;
        json["gpu_utilization"] = gpu_utilization;
        if (tally.agreement.recorded.count() > 0) json["recorded"] = agreement_json(tally.agreement);
    }

    [[nodiscard]] TableRow row() const {
        return {name,
                with_commas(jobs),
                clock_text(tally.waits.mean()),
                format_duration(tally.max_wait),
                fmt::format("{:.2f}", slowdown),
                fmt::format("{:.1f}%", 100 * utilization)};
    }
};

Figures overall(const Machine& machine, const Summary& summary) {
    return {machine, summary, "all", summary.all(), scheduled_nodes(machine)};
}

std::vector<Figures> by_partition(const Machine& machine, const Summary& summary) {
    std::vector<Figures> used;
    for (const Partition& partition : machine.partitions) {
        const Tally& tally = summary.partitions[machine.partitions.id_of(partition)];
        if (tally.waits.count() > 0) used.emplace_back(machine, summary, partition.name, tally, partition.nodes);
    }
    return used;
}

std::string agreement_table(const std::vector<Figures>& groups) {
    std::vector<TableRow> rows{
        {"waits", "", "jobs", "mean", "median", "95%", "from eligible", "mean error", "correlation"}};
    for (const Figures& group : groups) {
        const Agreement& both = group.tally.agreement;
        const auto jobs = static_cast<double>(both.recorded.count());
        if (jobs == 0) continue;
        const auto add = [&](TableRow row, const WaitHistogram& waits, double from_eligible_s) -> TableRow& {
            for (const double seconds :
                 {waits.mean(), waits.quantile(0.5), waits.quantile(0.95), from_eligible_s / jobs})
                row.push_back(clock_text(seconds));
            return rows.emplace_back(std::move(row));
        };
        add({group.name, "recorded", with_commas(both.recorded.count())}, both.recorded, both.recorded_from_eligible_s);
        TableRow& ours = add({"", "replay", ""}, both.replayed, both.replayed_from_eligible_s);
        const auto value = correlation(both);
        ours.insert(ours.end(),
                    {clock_text(both.absolute_error_s / jobs), value ? fmt::format("{:.2f}", *value) : "-"});
    }
    return rows.size() > 1 ? '\n' + format_table(rows, "llrrrrrrr", "  ") : "";
}

double contention_share(const Summary& summary) {
    return ratio(summary.stretches.lost_cpu_s, summary.all().cpu_s);
}

std::string contention_remark(const Machine& machine, const Summary& summary) {
    const Contention& contention = machine.contention;
    if (!contention.enabled) return "";
    const Stretches& stretches = summary.stretches;
    return fmt::format(
        "Jobs are taken to communicate for {:.3g}% of their time ({}), and to do I/O for {:.3g}%.\n"
        "Contention stretched runs by {:.1f}% on average and {:.1f}% at most, took {:.1f}% of the CPU hours, and made "
        "{} time out.\n{}",
        100 * contention.communication, pattern_names[index(contention.pattern)], 100 * contention.io,
        100 * (stretches.mean() - 1), 100 * (stretches.most - 1), 100 * contention_share(summary),
        counted(stretches.timeouts, "job"),
        contention.io > 0 && !fastest_pool(machine) ? "No file system has a known rate, so I/O was never slowed.\n"
                                                    : "");
}

}  // namespace

std::string summary_remarks(const Machine& machine, const Summary& summary) {
    std::string text = energy_remarks(machine, summary) + contention_remark(machine, summary);
    const auto out = std::back_inserter(text);
    if (const auto& busy = summary.busy_start) {
        fmt::format_to(out,
                       "The replay begins at {} with {} running, {} on the recorded nodes; --since "
                       "changes that.\n",
                       format_utc_time(busy->at), counted(busy->running, "job"), with_commas(busy->on_recorded_nodes));
        if (busy->without_room > 0)
            fmt::format_to(out, "{} that ran then found no room, and queued.\n", counted(busy->without_room, "job"));
    }
    if (summary.still_running > 0)
        fmt::format_to(out, "{} had not ended when the trace was made.\n", counted(summary.still_running, "job"));
    const Disruptions& broken = summary.disruptions;
    if (broken.recorded_requeues > 0)
        fmt::format_to(out, "The trace has {} of requeued jobs.\n", counted(broken.recorded_requeues, "earlier run"));
    if (broken.preemptions + broken.node_failures > 0) {
        fmt::format_to(out, "{} ({} by suspension); {}, which ended {}; {}; {} CPU hours lost.\n",
                       counted(broken.preemptions, "preemption"), with_commas(broken.suspensions),
                       counted(broken.node_failures, "node failure"), counted(broken.runs_failed, "run"),
                       counted(broken.requeues, "requeue"), with_commas(std::llround(broken.lost_cpu_s / 3600)));
    }
    if (broken.out_of_minutes > 0)
        fmt::format_to(out, "A limit on minutes ended {}.\n", counted(broken.out_of_minutes, "job"));
    for (const auto& [what, jobs] : summary.ignored)
        fmt::format_to(out, "{} named a {} that the machine lacks, and went without.\n", counted(jobs, "job"), what);
    return text.empty() ? text : '\n' + text;
}

void Agreement::add_all(const Agreement& other) {
    recorded.add_all(other.recorded);
    replayed.add_all(other.replayed);
    recorded_from_eligible_s += other.recorded_from_eligible_s;
    replayed_from_eligible_s += other.replayed_from_eligible_s;
    absolute_error_s += other.absolute_error_s;
    recorded_squares += other.recorded_squares;
    replayed_squares += other.replayed_squares;
    products += other.products;
}

void Tally::add_all(const Tally& other) {
    waits.add_all(other.waits);
    from_eligible_s += other.from_eligible_s;
    bounded_slowdown += other.bounded_slowdown;
    cpu_s += other.cpu_s;
    gpu_s += other.gpu_s;
    max_wait = std::max(max_wait, other.max_wait);
    agreement.add_all(other.agreement);
}

Tally Summary::all() const {
    Tally sum;
    for (const Tally& part : partitions) sum.add_all(part);
    return sum;
}

std::string summary_json(const Machine& machine, const Summary& summary) {
    Json json{{"machine", machine.name}, {"policy", summary.policy},       {"jobs_read", jobs_read(summary)},
              {"jobs_run", 0},           {"jobs_skipped", Json::object()}, {"makespan_s", makespan(summary).count()}};
    for (const auto& [reason, skipped] : summary.skipped) json["jobs_skipped"][reason] = skipped.jobs;
    overall(machine, summary).add_to(json);
    const Disruptions& broken = summary.disruptions;
    json.update(Json{{"preemptions", broken.preemptions},
                     {"suspensions", broken.suspensions},
                     {"node_failures", broken.node_failures},
                     {"runs_failed", broken.runs_failed},
                     {"requeues", broken.requeues},
                     {"out_of_minutes", broken.out_of_minutes},
                     {"lost_cpu_s", broken.lost_cpu_s},
                     {"earlier_runs", broken.recorded_requeues},
                     {"still_running", summary.still_running},
                     {"ignored", summary.ignored},
                     {"contention_share", contention_share(summary)},
                     {"contention_timeouts", summary.stretches.timeouts}});
    json.update(energy_json(machine, summary));
    if (const Contention& contention = machine.contention; contention.enabled) {
        json["contention"] = {{"communication", contention.communication},
                              {"io", contention.io},
                              {"pattern", pattern_names[index(contention.pattern)]},
                              {"mean_stretch", summary.stretches.mean()},
                              {"max_stretch", summary.stretches.most},
                              {"lost_cpu_s", summary.stretches.lost_cpu_s}};
    }
    if (const auto& busy = summary.busy_start) {
        json["busy_start"] = {{"at_s", (busy->at - summary.origin).count()},
                              {"running", busy->running},
                              {"on_own_nodes", busy->on_recorded_nodes},
                              {"without_room", busy->without_room}};
    }
    json["partitions"] = Json::array();
    for (const Figures& figures : by_partition(machine, summary))
        figures.add_to(json["partitions"].emplace_back(Json{{"name", figures.name}}));
    return json_text(json);
}

std::string summary_table(const Machine& machine, const Summary& summary) {
    std::string text = fmt::format("{} of {} jobs ran on {} under the {} policy, in {} of the machine's time.\n",
                                   with_commas(summary.all().waits.count()), with_commas(jobs_read(summary)),
                                   machine.name, summary.policy, format_duration(makespan(summary)));
    std::vector<Figures> groups = by_partition(machine, summary);
    if (groups.size() > 1) groups.push_back(overall(machine, summary));
    std::vector<TableRow> rows{{"partition", "jobs", "mean wait", "longest wait", "slowdown", "CPUs used"}};
    for (const Figures& figures : groups) rows.push_back(figures.row());
    if (rows.size() > 1) text += '\n' + format_table(rows, "lrrrrr", "  ");
    text += agreement_table(groups);

    rows = {{"skipped", "jobs"}};
    for (const auto& [reason, skipped] : summary.skipped)
        rows.push_back({reason, with_commas(skipped.jobs), skipped.example});
    if (rows.size() > 1) text += '\n' + format_table(rows, "lr", "  ");
    return text + summary_remarks(machine, summary);
}

}  // namespace gemello
