#include "study/run_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/csv.h"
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
        for (const auto& column : text_columns) job.*column.second = original_text(cells[*place++]);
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

}  // namespace gemello
