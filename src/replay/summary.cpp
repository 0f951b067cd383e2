#include "replay/summary.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/table.h"
#include "base/text.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

Seconds makespan(const Summary& summary) {
    return summary.all().jobs > 0 ? summary.last_end - summary.first_submit : Seconds(0);
}

std::int64_t jobs_read(const Summary& summary) {
    std::int64_t jobs = summary.all().jobs;
    for (const auto& [reason, skipped] : summary.skipped) jobs += skipped.jobs;
    return jobs;
}

/// The means of a tally, with its use of some nodes over the makespan.
struct Figures {
    Figures(const Machine& machine, const Summary& summary, const Tally& tally, const NodeSet& nodes)
        : jobs(tally.jobs),
          mean_wait_s(ratio(tally.wait_s, static_cast<double>(jobs))),
          mean_bounded_slowdown(ratio(tally.bounded_slowdown, static_cast<double>(jobs))),
          max_wait(tally.max_wait) {
        const Resources all = capacity(machine, nodes);
        const auto seconds = static_cast<double>(makespan(summary).count());
        utilization = ratio(tally.cpu_s, static_cast<double>(all[Tres::cpu]) * seconds);
        gpu_utilization = ratio(tally.gpu_s, static_cast<double>(all[Tres::gpu]) * seconds);
    }

    std::int64_t jobs;
    double mean_wait_s;
    double mean_bounded_slowdown;
    Seconds max_wait;
    double utilization;
    double gpu_utilization;

    void add_to(Json& json) const {
        json["jobs_run"] = jobs;
        json["mean_wait_s"] = mean_wait_s;
        json["max_wait_s"] = max_wait.count();
        json["mean_bounded_slowdown"] = mean_bounded_slowdown;
        json["utilization"] = utilization;
        json["gpu_utilization"] = gpu_utilization;
    }

    [[nodiscard]] TableRow row(const std::string& name) const {
        return {name,
                with_commas(jobs),
                format_duration(Seconds(std::llround(mean_wait_s))),
                format_duration(max_wait),
                fmt::format("{:.2f}", mean_bounded_slowdown),
                fmt::format("{:.1f}%", 100 * utilization)};
    }
};

Figures overall(const Machine& machine, const Summary& summary) {
    return {machine, summary, summary.all(), scheduled_nodes(machine)};
}

std::vector<std::pair<std::string, Figures>> by_partition(const Machine& machine, const Summary& summary) {
    std::vector<std::pair<std::string, Figures>> used;
    for (const Partition& partition : machine.partitions) {
        const Tally& tally = summary.partitions[machine.partitions.id_of(partition)];
        if (tally.jobs > 0) used.emplace_back(partition.name, Figures(machine, summary, tally, partition.nodes));
    }
    return used;
}

}  // namespace

Tally Summary::all() const {
    Tally sum;
    for (const Tally& part : partitions) {
        sum = {sum.jobs + part.jobs,   sum.wait_s + part.wait_s, sum.bounded_slowdown + part.bounded_slowdown,
               sum.cpu_s + part.cpu_s, sum.gpu_s + part.gpu_s,   std::max(sum.max_wait, part.max_wait)};
    }
    return sum;
}

std::string summary_json(const Machine& machine, const Summary& summary) {
    Json json{{"machine", machine.name}, {"policy", summary.policy},       {"jobs_read", jobs_read(summary)},
              {"jobs_run", 0},           {"jobs_skipped", Json::object()}, {"makespan_s", makespan(summary).count()}};
    for (const auto& [reason, skipped] : summary.skipped) json["jobs_skipped"][reason] = skipped.jobs;
    overall(machine, summary).add_to(json);
    json["partitions"] = Json::array();
    for (const auto& [name, figures] : by_partition(machine, summary))
        figures.add_to(json["partitions"].emplace_back(Json{{"name", name}}));
    return json.dump(2) + '\n';
}

std::string summary_table(const Machine& machine, const Summary& summary) {
    std::string text = fmt::format("{} of {} jobs ran on {} under the {} policy, in {} of the machine's time.\n",
                                   with_commas(summary.all().jobs), with_commas(jobs_read(summary)), machine.name,
                                   summary.policy, format_duration(makespan(summary)));
    std::vector<TableRow> rows{{"partition", "jobs", "mean wait", "longest wait", "slowdown", "CPUs used"}};
    for (const auto& [name, figures] : by_partition(machine, summary)) rows.push_back(figures.row(name));
    if (rows.size() > 2) rows.push_back(overall(machine, summary).row("all"));
    if (rows.size() > 1) text += '\n' + format_table(rows, "lrrrrr", "  ");

    rows = {{"skipped", "jobs"}};
    for (const auto& [reason, skipped] : summary.skipped)
        rows.push_back({reason, with_commas(skipped.jobs), skipped.example});
    if (rows.size() > 1) text += '\n' + format_table(rows, "lr", "  ");
    return text;
}

}  // namespace gemello
