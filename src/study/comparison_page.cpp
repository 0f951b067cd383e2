#include "study/comparison_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/csv_table.h"
#include "base/ids.h"
#include "base/text.h"
#include "replay/occupancy.h"
#include "replay/report.h"
#include "replay/settings_file.h"
#include "study/run_folder.h"
#include "study/run_metrics.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::size_t most_accounts_shown = 500;
constexpr std::ptrdiff_t most_movers_shown = 8;

/// It is empty if the file is gone.
Course read_course(const fs::path& path, const std::vector<Course::Column>& columns) {
    Course course(columns);
    if (!fs::exists(path)) return course;
    CsvTable::Layout layout{.columns = {"time_s", "duration_s"}, .needs = "time_s and duration_s"};
    for (const Course::Column& column : columns) layout.columns.push_back(column.name);
    layout.is_header = [](const CsvTable& table) { return table.has(0) && table.has(1); };
    std::vector<double> figures(columns.size());
    for (CsvTable table(path, layout); table.next();) {
        const double time_s = table.number(0);
        const double duration_s = table.number(1);
        if (time_s < 0 || duration_s < 1 || time_s + duration_s > 4 * static_cast<double>(forever.count()))
            throw table.error("time_s and duration_s are not those of a replay");
        for (std::size_t at = 0; at < figures.size(); ++at)
            figures[at] = columns[at].name == "cap_w" && table.cell(at + 2).empty() ? 0 : table.number(at + 2);
        course.add(std::llround(time_s), std::llround(duration_s), figures);
    }
    return course;
}

/// jobs.csv has only a job's last run, and its CPUs are taken to be even over its nodes.
std::string read_occupancy(const fs::path& folder, const Machine& machine, std::int64_t start_s, std::size_t bytes) {
    Occupancy occupancy(machine, start_s, bytes);
    const NodeSet scheduled = scheduled_nodes(machine);
    std::vector<Share> shares;
    read_job_log(folder, [&](const LoggedJob& job) {
        NodeSet nodes;
        try {
            nodes = machine.nodes.parse(job.nodelist).intersection(scheduled);
        } catch (const Error& error) {
            throw Error((folder / "jobs.csv").string(), 0,
                        fmt::format("job {:.60}: {}", legible(job.id), error.what()));
        }
        const auto cpus = static_cast<std::int32_t>(job.cpus / std::max(nodes.size(), 1));
        shares.clear();
        for (const NodeRange range : nodes.ranges()) shares.push_back({.nodes = range, .cpus = cpus});
        occupancy.add({{job.id, job.user, job.account, job.partition, job.qos, job.state},
                       job.submit,
                       job.start,
                       job.end,
                       job.cpus,
                       job.gpus},
                      shares);
    });
    return std::move(occupancy).json();
}

std::string read_shown_run(const NamedRun& run, std::size_t runs) {
    ShownRun shown{run.name, read_course(run.folder / load_file_name, Course::load_columns),
                   read_course(run.folder / "power.csv", Course::power_columns)};
    const Json skipped = read_summary(run.folder).value("jobs_skipped", Json());
    for (const auto& [reason, jobs] : skipped.items()) {
        if (jobs.is_number_integer()) shown.skipped[reason].jobs = jobs;
    }
    if (const auto settings = read_settings(run.folder)) {
        shown.occupancy = read_occupancy(run.folder, parse_machine(settings->machine), shown.load.start_s(),
                                         Occupancy::usual_bytes / runs);
        shown.origin = origin_of_run(*settings);
    }
    return shown.json((runs + 1) / 2);
}

Json chief_movers(const Json& winners, const Json& losers) {
    const auto some = [](const Json& all) { return std::min<std::ptrdiff_t>(std::ssize(all), most_movers_shown); };
    Json chief(winners.begin(), winners.begin() + some(winners));
    for (std::ptrdiff_t at = some(losers); at-- > 0;) chief.push_back(losers[at]);
    return {{"winners", winners.size()}, {"losers", losers.size()}, {"chief", chief}};
}

Json side_json(const std::string& name, const Json& run) {
    Json side{{"name", name}, {"machine", run["machine"]}};
    for (const Metric& metric : run_metrics()) side["figures"][metric.key] = run[metric.key];
    for (const char* party : {"users", "accounts"}) {
        if (run.contains("winners")) side["movers"][party] = chief_movers(run["winners"][party], run["losers"][party]);
    }
    return side;
}

}  // namespace

std::string shown_runs(std::span<const NamedRun> runs) {
    std::vector<std::string> shown;
    for (const NamedRun& run : runs) shown.push_back(read_shown_run(run, runs.size()));
    return json_array(shown);
}

std::string shown_comparison(std::span<const NamedRun> runs, std::string_view compared, std::string_view shown) {
    Json all = Json::parse(compared);
    Json sides;
    for (std::size_t at = 0; at < runs.size(); ++at) sides.push_back(side_json(runs[at].name, all["runs"][at]));
    auto& accounts = all["accounts"].get_ref<Json::array_t&>();
    std::ranges::stable_sort(accounts, std::greater(), [](const Json& one) { return one["jobs"].get<std::int64_t>(); });
    accounts.resize(std::min(accounts.size(), most_accounts_shown));
    JsonObject data;
    for (const char* key : {"overall", "same_trace", "partitions", "qos", "sizes", "accounts"}) data.add(key, all[key]);
    return data.add("sides", sides).add_json("runs", shown).text();
}

Json metrics_json() {
    constexpr std::array<const char*, 6> units{"s", "share", "count", "factor", "W", "MWh"};
    Json list;
    for (const Metric& metric : run_metrics()) {
        list.push_back({{"key", metric.key},
                        {"title", metric.title},
                        {"unit", units[index(metric.unit)]},
                        {"direction", metric.direction}});
    }
    return list;
}

}  // namespace gemello
