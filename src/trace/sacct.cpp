#include "trace/sacct.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "trace/dates.h"
#include "trace/digits.h"
#include "trace/sacct_rows.h"
#include "trace/sacct_values.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;

inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
    if (!word.empty() && is_digit(word.front())) return false;
    return std::ranges::any_of(
        words, [&](std::string_view known) { return known.size() == word.size() && equal_ignoring_case(known, word); });
}

/// What sacct prints for a time that has not come, or never will.
bool is_no_time(std::string_view cell) {
    return is_any_of(cell, {"", "Unknown", "None"});
}

/// Most texts are those of the row before.
void assign(std::string& text, std::string_view value) {
    if (text == value) return;
    text.clear();
    text.append(value);
}

std::optional<JobState> state_named(std::string_view word) {
    if (word.empty() || word == "COMPLETED") return JobState::completed;
    if (word == "FAILED") return JobState::failed;
    if (word == "TIMEOUT") return JobState::timeout;
    // With --duplicates, each earlier run of a job has a row of its own.
    if (is_any_of(word, {"REQUEUED", "RQ"})) return JobState::preempted;
    if (is_any_of(word, {"RESIZING", "RS"})) return JobState::completed;
    if (is_any_of(word, {"SUSPENDED", "S", "COMPLETING", "CG", "CONFIGURING", "CF"})) return JobState::running;
    if (is_any_of(word, {"REVOKED", "RV", "REQUEUE_HOLD", "REQUEUE_FED"})) return JobState::pending;
    return parse_state(word);
}

class SacctTrace final : public FileTrace {
public:
    SacctTrace(LineReader reader, SacctHeader header)
        : FileTrace(std::move(reader)), row_(lines(), std::move(header)) {}

    [[nodiscard]] TraceFormat format() const override { return TraceFormat::sacct; }
    [[nodiscard]] std::optional<NodeCount> processors() const override { return std::nullopt; }

private:
    using enum SacctColumn;

    bool read(TraceJob& job) override {
        while (row_.next()) {
            const std::string_view id = row_[row_.has(job_id) ? job_id : job_id_raw];
            if (id.find('.') != std::string_view::npos) {
                has_steps_ = true;
                continue;
            }
            // A row of totals or units, as spreadsheets add them.
            if (row_.has(job_id) && !std::ranges::any_of(id, is_digit) && !std::ranges::any_of(row_[submit], is_digit))
                continue;
            ++jobs_;
            if (const char* reason = read_row(job)) {
                skip(reason);
                continue;
            }
            assign(job.id, id);
            if (id.empty()) job.id = std::to_string(jobs_);
            return true;
        }
        if (jobs_ == 0 && has_steps_) throw Error(lines().file(), 0, "every JobID has a '.', and so names a step");
        return false;
    }

    /// The reason to skip the row, or null.
    const char* read_row(TraceJob& job) {
        if (may_be_step()) return "probable_step";
        if (is_no_time(row_[submit])) return "no_submit_time";
        job.submit = date(submit);
        job.outcome = outcome();
        if (const char* reason = read_run(job)) return reason;
        read_totals();
        const std::int64_t size = std::max({totals_.nodes, totals_.cpus, totals_.gpus});
        if (size == 0) return "no_size";
        if (size > std::numeric_limits<std::int32_t>::max()) return "too_large";
        JobRequest& request = job.request;
        totals_.shape(request.geometry);
        request.time_limit = limit(job.run);
        assign(request.user, row_[user].empty() ? unknown_user : row_[user]);
        assign(request.account, row_[account]);
        assign(request.partition, row_[partition]);
        assign(request.qos, row_[qos]);
        assign(request.name, row_[job_name]);
        assign(request.geometry.constraint, row_[constraints] == "(null)" ? "" : row_[constraints]);
        return nullptr;
    }

    /// Without ids, a step shows only by the cells that sacct leaves empty for it.
    [[nodiscard]] bool may_be_step() const {
        if (row_.has(job_id) || row_.has(job_id_raw)) return false;
        const auto columns = {user, partition, time_limit, time_limit_raw};
        return std::ranges::any_of(columns, [&](SacctColumn column) { return row_.has(column); }) &&
               std::ranges::all_of(columns, [&](SacctColumn column) { return row_[column].empty(); });
    }

    JobState outcome() {
        const std::string_view cell = row_[state];
        const auto* word_end = std::ranges::find_if(cell, [](char c) { return c == ' ' || c == '+'; });
        if (const auto known = state_named({cell.begin(), word_end})) return *known;
        throw fault(state, "is not a job state of Slurm");
    }

    const char* read_run(TraceJob& job) {
        if (job.outcome == JobState::pending || (row_.has(start) && is_no_time(row_[start]))) return "never_started";
        if (job.outcome == JobState::running || (row_.has(end) && is_no_time(row_[end]))) return "not_ended";
        // Elapsed comes first: the dates are local, so they are an hour off across a change of the clocks.
        if (!row_[elapsed_raw].empty()) {
            job.run = duration(elapsed_raw, 1s);
        } else if (!row_[elapsed].empty()) {
            job.run = duration(elapsed, std::nullopt);
        } else if (row_.has(start) && row_.has(end)) {
            const Instant started = date(start);
            job.run = date(end) - started;
            if (job.run < 0s) return "ends_before_start";
        } else {
            return "no_run_time";
        }
        return job.run == 0s && left_the_queue_unstarted(job.outcome) ? "never_started" : nullptr;
    }

    /// For a job that took no time. Older Slurms give one that is cancelled in the queue a start, equal to its end.
    [[nodiscard]] bool left_the_queue_unstarted(JobState ending) const {
        if (row_[node_list] == "None assigned" || row_[alloc_nodes] == "0") return true;
        if (ending != JobState::cancelled && ending != JobState::deadline) return false;
        if (row_.has(alloc_tres)) return row_[alloc_tres].empty();
        return !row_.has(start) || row_[alloc_cpus] == "0";
    }

    std::optional<Seconds> limit(Seconds run) {
        const SacctColumn column = row_.has(time_limit) ? time_limit : time_limit_raw;
        const std::string_view cell = row_[column];
        if (is_any_of(cell, {"", "INVALID"}))
            return std::max<Seconds>(std::chrono::ceil<std::chrono::minutes>(run), 1min);
        if (is_any_of(cell, {"Partition_Limit", "UNLIMITED", "INFINITE"})) return std::nullopt;
        const Seconds value = duration(column, 1min);
        return value > 0s ? std::optional(value) : std::nullopt;
    }

    /// What a job was given comes before what it asked for, which leaves out whole cores, whole nodes and defaults.
    void read_totals() {
        totals_.clear();
        add_tres(alloc_tres);
        add_count(totals_.nodes, {alloc_nodes, nodes});
        add_count(totals_.cpus, {alloc_cpus, cpus});
        add_tres(req_tres);
        add_count(totals_.nodes, {req_nodes});
        add_count(totals_.cpus, {req_cpus});
        if (totals_.memory.mib > 0 || row_[req_mem].empty()) return;
        const auto memory = parse_sacct_memory(row_[req_mem]);
        if (!memory) throw fault(req_mem, "is not an amount of memory such as 64G");
        if (memory->mib > 0 || memory->per == MemoryPer::node) totals_.memory = *memory;
    }

    void add_tres(SacctColumn column) {
        if (row_[column].empty() || totals_.add_tres(row_[column], column == req_tres)) return;
        throw fault(column, "is not a list such as cpu=8,mem=64G,node=1");
    }

    void add_count(std::int64_t& total, std::initializer_list<SacctColumn> columns) {
        for (const SacctColumn column : columns) {
            if (total > 0 || row_[column].empty()) continue;
            const auto count = parse_sacct_count(row_[column]);
            if (!count) throw fault(column, "is not a count such as 1024");
            total = *count;
        }
    }

    Instant date(SacctColumn column) {
        if (const auto when = dates_.read(row_[column])) return *when;
        throw fault(column, dates_.fault());
    }

    Seconds duration(SacctColumn column, std::optional<Seconds> unit) {
        if (const auto length = parse_sacct_duration(row_[column], unit)) return *length;
        throw fault(column, column == elapsed_raw || column == time_limit_raw ? "is not a whole number"
                                                                              : "is not a duration such as 1-02:30:00");
    }

    Error fault(SacctColumn column, std::string_view cause) {
        return lines().error(fmt::format("{} {} {}", column_name(column), shown(row_[column]), cause));
    }

    SacctRows row_;
    DateReader dates_;
    JobTotals totals_;
    std::int64_t jobs_ = 0;
    bool has_steps_ = false;
};

}  // namespace

std::unique_ptr<FileTrace> read_sacct(LineReader lines, SacctHeader header) {
    return std::make_unique<SacctTrace>(std::move(lines), std::move(header));
}

}  // namespace gemello
