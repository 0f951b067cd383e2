#include "study/run_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/csv.h"
#include "base/si.h"
#include "base/text.h"
#include "replay/settings_file.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::pair<std::string_view, std::string_view LoggedJob::*>, 7> text_columns{{
    {"job_id", &LoggedJob::id},
    {"user", &LoggedJob::user},
    {"account", &LoggedJob::account},
    {"partition", &LoggedJob::partition},
    {"qos", &LoggedJob::qos},
    {"state", &LoggedJob::state},
    {"nodelist", &LoggedJob::nodelist},
}};

constexpr std::array<std::pair<std::string_view, std::int64_t LoggedJob::*>, 6> number_columns{{
    {"submit", &LoggedJob::submit},
    {"start", &LoggedJob::start},
    {"end", &LoggedJob::end},
    {"nodes", &LoggedJob::nodes},
    {"cpus", &LoggedJob::cpus},
    {"gpus", &LoggedJob::gpus},
}};

using Unit = Metric::Unit;

constexpr std::array<Metric, 19> all_metrics{{
    {"mean_wait_s", "mean wait", Unit::seconds},
    {"median_wait_s", "median wait", Unit::seconds},
    {"p95_wait_s", "95% wait", Unit::seconds},
    {"max_wait_s", "longest wait", Unit::seconds},
    {"mean_bounded_slowdown", "slowdown", Unit::factor},
    {"utilization", "CPUs used", Unit::share, 0},
    {"gpu_utilization", "GPUs used", Unit::share, 0},
    {"makespan_s", "makespan", Unit::seconds},
    {"jobs_run", "jobs run", Unit::count, 1},
    {"preemptions", "preemptions", Unit::count},
    {"lost_cpu_s", "CPU time lost", Unit::seconds},
    {"contention_share", "lost to contention", Unit::share},
    {"contention_timeouts", "timed out by it", Unit::count},
    {"energy_mwh", "energy", Unit::megawatt_hours},
    {"mean_power_w", "mean power", Unit::watts},
    {"peak_power_w", "peak power", Unit::watts},
    {"energy_cost", "cost, with cooling", Unit::count},
    {"co2_kg", "kg of CO2", Unit::count},
    {"clock_timeouts", "timed out by low clocks", Unit::count},
}};

}  // namespace

fs::path run_folder(const std::string& name) {
    std::error_code missing;
    fs::path folder = name;
    if (fs::is_regular_file(folder, missing) &&
        (folder.filename() == "jobs.csv" || folder.filename() == "summary.json"))
        folder = folder.has_parent_path() ? folder.parent_path() : ".";
    if (fs::exists(folder / "jobs.csv", missing)) return folder;
    throw Error(name, 0,
                !fs::exists(folder, missing) ? "there is no such folder"
                : fs::exists(folder / "runs", missing)
                    ? "this is a sweep; name one of the folders that its runs.csv lists"
                    : "it has no jobs.csv; name the --out of a replay");
}

void read_job_log(const fs::path& run, const std::function<void(const LoggedJob&)>& visit) {
    LineReader lines(run / "jobs.csv");
    CsvCutter cutter;
    std::vector<std::string_view> cells;
    const std::string_view header = lines.next().value_or("");
    const std::size_t first_cut = header.find_first_of(",;\t");
    const char delimiter = first_cut != header.npos ? header[first_cut] : ',';
    cutter.cut(header, delimiter, lines, cells);
    const std::size_t width = cells.size();
    std::vector<std::size_t> places;
    const auto locate = [&](std::string_view name) {
        const auto is_it = [&](std::string_view cell) { return equal_ignoring_case(trim(cell), name); };
        places.push_back(std::ranges::find_if(cells, is_it) - cells.begin());
        if (places.back() == width) throw lines.error(fmt::format("the header lacks the column {}", name));
    };
    for (const auto& column : text_columns) locate(column.first);
    for (const auto& column : number_columns) locate(column.first);

    while (const auto line = lines.next()) {
        if (line->find_first_not_of(",; \t") == std::string_view::npos) continue;
        cutter.cut(*line, delimiter, lines, cells);
        if (cells.size() != width)
            throw lines.error(fmt::format("the header has {} columns, but this row has {}", width, cells.size()));
        LoggedJob job;
        auto place = places.begin();
        for (const auto& column : text_columns) job.*column.second = cells[*place++];
        for (const auto& [name, member] : number_columns) {
            const std::string_view cell = trim(cells[*place++]);
            const auto number = parse_number(cell);
            if (!number || *number < 0 || *number > 4 * forever.count())
                throw lines.error(fmt::format("{} '{:.40}' is not a whole number", name, cell));
            job.*member = *number;
        }
        if (job.start < job.submit || job.end < job.start) throw lines.error("submit, start and end are out of order");
        visit(job);
    }
}

nlohmann::ordered_json read_summary(const fs::path& run) {
    nlohmann::ordered_json summary = read_json_file(run / "summary.json");
    if (!summary.is_object() || !summary.contains("jobs_run"))
        throw Error((run / "summary.json").string(), 0, "it is missing, or is not the summary of a replay");
    return summary;
}

std::string Metric::text(double value) const {
    switch (unit) {
        case Unit::seconds: return format_duration(Seconds(std::llround(value)));
        case Unit::share: return fmt::format("{:.1f}%", 100 * value);
        case Unit::count: return with_commas(std::llround(value));
        case Unit::watts: return with_prefix(value, "W");
        case Unit::megawatt_hours: return with_prefix(1e6 * value, "Wh");
        default: return fmt::format("{:.2f}", value);
    }
}

std::string Metric::change(double difference) const {
    const std::string size = text(std::abs(difference));
    return size == text(0) ? "0" : (difference < 0 ? '-' : '+') + size;
}

std::span<const Metric> run_metrics() {
    return all_metrics;
}

const Metric& wait_metric() {
    return all_metrics.front();
}

}  // namespace gemello
