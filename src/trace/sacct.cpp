#include "trace/sacct.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "request/notation.h"
#include "trace/dates.h"
#include "trace/digits.h"
#include "trace/sacct_copy.h"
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
    return is_any_of(cell, {"", "Unknown", "None", "N/A"});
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
    if (is_any_of(word, {"REQUEUED", "RQ", "RESIZING", "RS"})) return JobState::requeued;
    if (is_any_of(word,
                  {"SUSPENDED", "S", "COMPLETING", "CG", "CONFIGURING", "CF", "STOPPED", "SIGNALING", "STAGE_OUT"}))
        return JobState::running;
    if (is_any_of(word, {"REVOKED", "RV", "REQUEUE_HOLD", "REQUEUE_FED", "RESV_DEL_HOLD", "SPECIAL_EXIT"}))
        return JobState::pending;
    return parse_state(word);
}

/// The tasks that an id such as `12_[3-9%2]` stands for. sacct cuts a long list short with `...`, which counts as one.
std::int32_t tasks_in(std::string_view id) {
    const std::size_t bracket = id.find('[');
    if (bracket == std::string_view::npos) return 1;
    std::string_view list = id.substr(bracket);
    const bool cut = list.find("...") != list.npos;
    if (cut) list = list.substr(0, list.rfind(','));
    const auto array = parse_array(list);
    return array ? static_cast<std::int32_t>(array->tasks.size()) + (cut ? 1 : 0) : 1;
}

class SacctTrace final : public FileTrace {
public:
    SacctTrace(LineReader reader, SacctHeader header, const TraceReading& how)
        : FileTrace(std::move(reader), how), row_(lines(), std::move(header), how.dates), dates_(how.dates) {}

    [[nodiscard]] TraceFormat format() const override { return TraceFormat::sacct; }
    [[nodiscard]] std::optional<NodeCount> processors() const override { return std::nullopt; }
    [[nodiscard]] bool joined() const override { return row_.joined(); }

    void copy_rows(Pseudonyms& names, RowSink sink) override {
        copy_.emplace(names, reading().dates);
        sink_ = std::move(sink);
    }

private:
    using enum SacctColumn;
    using Fate = Particulars::Fate;

    bool read(TraceJob& job) override {
        while (row_.next()) {
            const std::string_view id = row_[row_.has(job_id) ? job_id : job_id_raw];
            if (id.find('.') != std::string_view::npos && !id.ends_with(']')) {
                has_steps_ = true;
                continue;
            }
            // A row of totals or units, as spreadsheets add them.
            if (row_.has(job_id) && !std::ranges::any_of(id, is_digit) && !std::ranges::any_of(row_[submit], is_digit))
                continue;
            ++jobs_;
            if (copy_) sink_(copy_->line(row_));
            assign(job.id, id);
            if (id.empty()) job.id = std::to_string(jobs_);
            const char* reason = read_row(job);
            if (reason == nullptr) return true;
            skip(job.id, reason, tasks_in(id));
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
        Fate fate = Fate::ran;
        if (const char* reason = read_run(job, fate)) return reason;
        if (fate != Fate::ran && !reading().unstarted) return fate_name(fate);
        read_totals();
        const std::int64_t size = std::max({totals_.nodes, totals_.cpus, totals_.gpus});
        if (size == 0 && fate == Fate::ran) return "no_size";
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
        assign(job.node_list, row_[node_list]);
        job.particulars.reset();
        if (fate != Fate::ran || has_particulars(job)) read_particulars(job, fate, size > 0);
        return nullptr;
    }

    [[nodiscard]] static bool may_run_again(JobState ending) {
        return ending == JobState::requeued || ending == JobState::preempted || ending == JobState::node_fail ||
               ending == JobState::boot_fail;
    }

    /// Errs towards true.
    [[nodiscard]] bool has_particulars(const TraceJob& job) const {
        return may_run_again(job.outcome) || !totals_.licenses.empty() || job.id.find('+') != std::string::npos ||
               (row_.has(eligible) && row_[eligible] != row_[submit]) || !row_[reservation].empty() ||
               row_.has(submit_line) || row_.has(dependency) || row_.has(nice);
    }

    void read_particulars(TraceJob& job, Fate fate, bool sized) {
        Particulars found{.fate = fate};
        if (!is_no_time(row_[eligible])) {
            if (const Instant when = date(eligible); when > job.submit) found.eligible = std::min(when, job.started);
        }
        if (fate != Fate::ran) {
            found.jobs = tasks_in(job.id);
            if (!is_no_time(row_[end])) found.left = date(end);
            if (!sized || (row_.has(eligible) && is_no_time(row_[eligible]))) found.eligible = never;
        }
        found.may_run_again = fate == Fate::ran && may_run_again(job.outcome);
        found.component = job.id.find('+') != std::string::npos;
        if (found.component) join_components(job);
        if (row_[reservation] != "(null)") found.reservation = row_[reservation];
        for (const JobTotals::Gres& license : totals_.licenses)
            found.licenses += fmt::format("{}{}:{}", found.licenses.empty() ? "" : ",", license.name, license.count);
        read_submit_line(row_[submit_line], found);
        read_dependency(row_[dependency], found);
        if (!row_[nice].empty()) {
            const auto value = parse_number<std::int32_t>(row_[nice]);
            if (!value) throw fault(nice, "is not a whole number");
            found.nice = *value;
        }
        if (found != Particulars{}) job.particulars = std::make_shared<Particulars>(std::move(found));
    }

    /// Slurm stamps each component by itself, and the clock may tick between two.
    void join_components(TraceJob& job) {
        if (base_id(job.id) == heterogeneous_id_ && std::chrono::abs(job.submit - heterogeneous_submit_) <= 2s)
            job.submit = heterogeneous_submit_;
        heterogeneous_id_ = base_id(job.id);
        heterogeneous_submit_ = job.submit;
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

    /// The reason to skip the row, or null.
    const char* read_run(TraceJob& job, Fate& fate) {
        const bool open = row_.has(end) && is_no_time(row_[end]);
        if (job.outcome != JobState::pending && !(row_.has(start) && is_no_time(row_[start]))) {
            if (open && job.outcome == JobState::completed) job.outcome = JobState::running;
            job.started = row_.has(start) ? date(start) : never;
            if (const char* reason = read_duration(job, open)) return reason;
            if (job.run > 0s || !left_the_queue_unstarted(job.outcome)) return nullptr;
        }
        fate = job.outcome == JobState::cancelled         ? Fate::cancelled_before_start
               : job.outcome == JobState::pending || open ? Fate::still_pending
                                                          : Fate::never_started;
        job.started = never;
        job.run = 0s;
        return nullptr;
    }

    const char* read_duration(TraceJob& job, bool open) {
        // Elapsed comes first: the dates are local, so they are an hour off across a change of the clocks.
        if (!row_[elapsed_raw].empty()) {
            job.run = duration(elapsed_raw, 1s);
        } else if (!row_[elapsed].empty()) {
            job.run = duration(elapsed, std::nullopt);
        } else if (open) {
            // All that is known of how long it goes on.
            const auto longest = is_no_time(row_[limit_column()]) ? std::nullopt : limit(0s);
            if (!longest) return "not_ended";
            job.run = *longest;
        } else if (row_.has(start) && row_.has(end)) {
            job.run = date(end) - job.started;
            if (job.run < 0s) return "ends_before_start";
        } else {
            return "no_run_time";
        }
        return nullptr;
    }

    /// For a job that took no time. Older Slurms give one that is cancelled in the queue a start, equal to its end.
    [[nodiscard]] bool left_the_queue_unstarted(JobState ending) const {
        if (row_[node_list] == "None assigned" || row_[alloc_nodes] == "0") return true;
        if (ending != JobState::cancelled && ending != JobState::deadline) return false;
        if (row_.has(alloc_tres)) return row_[alloc_tres].empty();
        return !row_.has(start) || row_[alloc_cpus] == "0";
    }

    [[nodiscard]] SacctColumn limit_column() const { return row_.has(time_limit) ? time_limit : time_limit_raw; }

    std::optional<Seconds> limit(Seconds run) {
        const SacctColumn column = limit_column();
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
    std::string heterogeneous_id_;
    Instant heterogeneous_submit_;
    std::optional<SacctCopy> copy_;
    RowSink sink_;
};

}  // namespace

std::unique_ptr<FileTrace> read_sacct(LineReader lines, SacctHeader header, const TraceReading& reading) {
    return std::make_unique<SacctTrace>(std::move(lines), std::move(header), reading);
}

}  // namespace gemello
