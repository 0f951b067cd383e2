#include "trace/queue_snapshot.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/csv.h"
#include "base/text.h"
#include "base/units.h"
#include "request/notation.h"
#include "trace/sacct_values.h"

namespace gemello {
namespace {

constexpr std::string_view header_advice = "see `gemello check --help` for the squeue command";

/// In capitals and without punctuation; `squeue -l` cuts one of them short.
std::string heading(std::string_view cell) {
    std::string name = to_upper(cell);
    std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    return name == "ST" ? "STATE" : name == "TIMELIMI" ? "TIMELIMIT" : name;
}

class SnapshotReader {
public:
    explicit SnapshotReader(const std::filesystem::path& path) : lines_(path) {}

    std::vector<QueuedJob> read() {
        constexpr int most_title_lines = 100;
        std::vector<QueuedJob> jobs;
        std::int64_t count = 0;
        while (const auto line = lines_.next()) {
            if (columns_.empty() && lines_.line() > most_title_lines + 1) break;
            if (line->find_first_not_of(" \t|,;\"`") == line->npos || adopt_header(*line) || is_comment_row(*line))
                continue;
            if (columns_.empty() || line->starts_with("CLUSTER:")) continue;
            cut(*line);
            if (auto job = read_job()) count += jobs.emplace_back(std::move(*job)).count;
            if (count > max_queued_jobs)
                throw lines_.error(fmt::format("a snapshot may have at most {} jobs", with_commas(max_queued_jobs)));
        }
        if (columns_.empty())
            throw Error(lines_.file(), 0, fmt::format("it has no header of squeue's; {}", header_advice));
        return jobs;
    }

private:
    void split_cells(std::string_view line, char delimiter) {
        if (delimiter == ' ') {
            const std::vector<absl::string_view> parts =
                absl::StrSplit(absl::string_view(line.data(), line.size()), ' ', absl::SkipEmpty());
            cells_.clear();
            for (const absl::string_view part : parts) cells_.emplace_back(part.data(), part.size());
        } else {
            cutter_.cut(line, delimiter, lines_, cells_);
        }
    }

    bool adopt_header(std::string_view line) {
        if (to_upper(line).find("PARTITION") == std::string::npos) return false;
        for (const char delimiter : {'|', '\t', ';', ',', ' '}) {
            std::map<std::string, std::size_t, std::less<>> columns;
            if (line.find(delimiter) == line.npos) continue;
            split_cells(line, delimiter);
            for (std::size_t at = 0; at < cells_.size(); ++at) columns.emplace(heading(cells_[at]), at);
            if (!columns.contains("PARTITION")) continue;
            while (trim(cells_.back()).empty()) cells_.pop_back();
            std::tie(columns_, delimiter_, width_) = std::tuple(std::move(columns), delimiter, cells_.size());
            require({"STATE"}, "the state");
            require({"TIMELIMIT"}, "the time limit");
            require({"TIME", "TIMELEFT"}, "the time used or left");
            require({"TRESALLOC", "NODES", "CPUS"}, "the size");
            return true;
        }
        return false;
    }

    void require(std::initializer_list<std::string_view> names, std::string_view what) const {
        if (std::ranges::none_of(names, [&](std::string_view name) { return columns_.contains(name); }))
            throw lines_.error(fmt::format("the header has no column for {}; {}", what, header_advice));
    }

    void cut(std::string_view line) {
        split_cells(line, delimiter_);
        // In columns, a reason has blanks of its own, and a waiting job has no nodes.
        const auto is_last = [&](std::string_view name) {
            return columns_.contains(name) && columns_.find(name)->second + 1 == width_;
        };
        if (delimiter_ == ' ' && is_last("NODELIST") && cells_.size() + 1 == width_) cells_.emplace_back();
        if (delimiter_ == ' ' && is_last("NODELISTREASON") && cells_.size() > width_ &&
            cells_[width_ - 1].starts_with('('))
            cells_.resize(width_);
        while (cells_.size() > width_ && trim(cells_.back()).empty()) cells_.pop_back();
        if (cells_.size() != width_)
            throw lines_.error(fmt::format("the header has {} columns, but this row has {}; {}", width_, cells_.size(),
                                           header_advice));
    }

    /// Empty if there is no such column, or if squeue has nothing to say.
    [[nodiscard]] std::string_view cell(std::string_view name) const {
        const auto column = columns_.find(name);
        const std::string_view text = column == columns_.end() ? "" : trim(cells_[column->second]);
        return text == "N/A" || text == "(null)" ? "" : text;
    }

    template <class Parse>
    auto parsed(std::string_view name, Parse parse) const {
        const auto value = cell(name).empty() ? decltype(parse("")){} : parse(cell(name));
        if (!value && !cell(name).empty())
            throw lines_.error(fmt::format("cannot read '{:.60}' in the column {}", cell(name), name));
        return value;
    }

    [[nodiscard]] std::optional<Seconds> duration(std::string_view name) const {
        // A job that is past its limit has an INVALID time left.
        if (equal_ignoring_case(cell(name), "INVALID")) return Seconds(0);
        return equal_ignoring_case(cell(name), "NOT_SET") ? std::nullopt : parsed(name, parse_slurm_duration);
    }

    [[nodiscard]] Geometry read_size() const {
        // A waiting job may have a range of nodes.
        const auto count = [](std::string_view text) { return parse_sacct_count(text.substr(0, text.find('-'))); };
        JobTotals totals;
        if (!totals.add_tres(cell("TRESALLOC"), false))
            throw lines_.error(fmt::format("cannot read '{:.60}' as a list of resources", cell("TRESALLOC")));
        if (totals.nodes == 0) totals.nodes = parsed("NODES", count).value_or(0);
        if (totals.cpus == 0) totals.cpus = parsed("CPUS", count).value_or(0);
        if (const std::string_view gres = cell("TRESPERNODE"); totals.gpus == 0 && gres.find("gpu") != gres.npos)
            totals.gpus = parse_number<std::uint8_t>(gres.substr(gres.find_last_of(":=") + 1)).value_or(1) *
                          std::min<std::int64_t>(totals.nodes, INT32_MAX);
        if (std::max({totals.nodes, totals.cpus, totals.gpus}) > INT32_MAX || totals.nodes + totals.cpus == 0)
            throw lines_.error("the job has no size, or an impossible one");
        Geometry geometry;
        totals.shape(geometry);
        geometry.exclusive = totals.cpus == 0;
        return geometry;
    }

    /// Nothing for a job that has ended.
    [[nodiscard]] std::optional<QueuedJob> read_job() const {
        const std::string state = to_upper(cell("STATE"));
        const auto known = parse_state(state);
        const bool starting = state == "CF" || abbreviates(state, "CONFIGURING", 8);
        if (!known && !starting && !std::ranges::all_of(state, [](unsigned char letter) {
                return std::isalpha(letter) != 0 || letter == '_';
            }))
            throw lines_.error(fmt::format("'{:.60}' is no state of a job", state));
        if (!starting && known != JobState::running && known != JobState::pending) return std::nullopt;
        QueuedJob job{.request = {.user = std::string(cell("USER")),
                                  .account = std::string(cell("ACCOUNT")),
                                  .partition = std::string(cell("PARTITION")),
                                  .qos = std::string(cell("QOS")),
                                  .geometry = read_size(),
                                  .time_limit = duration("TIMELIMIT")},
                      .running = known != JobState::pending,
                      .priority = parsed("PRIORITY", parse_number<double>).value_or(0)};
        const std::string_view place = columns_.contains(job.running ? "NODELIST" : "REASON")
                                           ? cell(job.running ? "NODELIST" : "REASON")
                                           : cell("NODELISTREASON");
        if (job.running) {
            job.nodes = place;
            const Seconds left =
                duration("TIMELEFT")
                    .value_or(job.request.time_limit.value_or(forever) - duration("TIME").value_or(Seconds(0)));
            job.request.time_limit = std::max(left, Seconds(1));
            return job;
        }
        const std::string reason = to_lower(place);
        job.blocked = std::ranges::any_of(
            std::array{"held", "dependency", "begintime", "arraytasklimit", "reservation", "invalid"},
            [&](const char* word) { return reason.find(word) != std::string::npos; });
        const std::string_view id = cell("JOBID");
        const std::size_t open = id.find('[');
        if (const auto array = open != id.npos && id.ends_with(']')
                                   ? parse_array(id.substr(open + 1, id.size() - open - 2))
                                   : std::nullopt)
            job.count = array->throttle > 0 ? std::min<std::int64_t>(array->throttle, std::ssize(array->tasks))
                                            : std::ssize(array->tasks);
        return job;
    }

    LineReader lines_;
    CsvCutter cutter_;
    std::map<std::string, std::size_t, std::less<>> columns_;
    std::size_t width_ = 0;
    char delimiter_ = '|';
    std::vector<std::string_view> cells_;
};

}  // namespace

std::vector<QueuedJob> read_queue_snapshot(const std::filesystem::path& path) {
    return SnapshotReader(path).read();
}

}  // namespace gemello
