#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "live/protocol.h"
#include "slurm/query_options.h"

namespace gemello {

/// A line of `squeue` or `sacct`: a job, the pending tasks of an array, or a step.
struct JobView {
    const Submission* submission = nullptr;
    const JobRecord* job = nullptr;
    Instant now;
    std::vector<std::int32_t> tasks;  ///< If it stands for pending tasks of an array.
    const Step* step = nullptr;

    [[nodiscard]] const JobRequest& request() const { return submission->request; }
    [[nodiscard]] const JobTerms& terms() const { return submission->terms; }

    /// `7`, `7_3`, `7_[0-9%2]` or `7.batch`.
    [[nodiscard]] std::string id() const;
    /// The same, by a task's own number rather than its array's.
    [[nodiscard]] std::string raw_id() const;
    /// `3` or `0-9%2`; empty outside an array.
    [[nodiscard]] std::string task_text() const;
    [[nodiscard]] const std::string& name() const { return step != nullptr ? step->name : request().name; }
    [[nodiscard]] const std::string& partition() const { return job->start ? job->partition : terms().partitions; }
    [[nodiscard]] const std::string& qos() const { return job->start ? job->qos : terms().qos; }
    [[nodiscard]] Seconds time_limit() const { return job->start ? job->time_limit : terms().time_limit; }
    [[nodiscard]] std::string state() const;
    [[nodiscard]] std::string reason() const { return job->reason.empty() ? "None" : job->reason; }
    [[nodiscard]] std::string nodelist() const;
    /// What it holds or held, else what it asks for.
    [[nodiscard]] TresCounts tres() const;
    [[nodiscard]] std::int64_t count(const std::string& tres_name) const { return amount(tres(), tres_name); }
    [[nodiscard]] std::optional<Instant> start() const { return step != nullptr ? step->start : job->start; }
    [[nodiscard]] std::optional<Instant> end() const { return step != nullptr ? step->end : job->end; }
    /// These two look ahead, as far as `--begin` and the time limit tell.
    [[nodiscard]] std::optional<Instant> expected_start() const;
    [[nodiscard]] std::optional<Instant> expected_end() const;
    [[nodiscard]] std::optional<Instant> eligible() const;
    [[nodiscard]] Seconds elapsed() const;
};

/// A job as users name it: `7`, `7_3`, `7_[1-3]`, `7.0` or `7_3.batch`.
struct JobName {
    JobId id{};
    std::vector<std::int32_t> tasks;  ///< Ascending. Empty is all.
    std::optional<std::int32_t> step;

    [[nodiscard]] static std::optional<JobName> parse(std::string_view text);
    [[nodiscard]] bool names(const JobRecord& job) const;
};

/// Throws a `SlurmError` that reads `complaint` and the word, for one that names no job.
[[nodiscard]] std::vector<JobName> parse_job_names(std::span<const std::string> words, std::string_view complaint);
[[nodiscard]] ListJobs query_for(std::span<const JobName> names);

/// The jobs that `names` and the options `account`, `name`, `nodelist`, `partition`, `qos`, `reservation` and `user`
/// leave, each by itself.
[[nodiscard]] std::vector<JobView> select_jobs(const Listing& listing, std::span<const JobName> names,
                                               const QueryOptions& options);

/// Makes one view of the pending tasks of each array that wait for the same reason.
void fold_arrays(std::vector<JobView>& views);

/// The steps of a view's job.
[[nodiscard]] std::span<const Step> steps_of(const Listing& listing, const JobRecord& job);

/// In capitals, from a name or a code. It knows Slurm's states that the twin never has.
[[nodiscard]] std::optional<std::string> canonical_state(std::string_view text);

/// As `SLURM_TIME_FORMAT` asks.
[[nodiscard]] std::string format_time(std::optional<Instant> time, std::string_view otherwise);
/// `EXIT:SIGNAL`.
[[nodiscard]] std::string format_status(int status);
/// `cpu=1,mem=2G,node=1`: in the order of `scontrol`, or by name as in `sacct`.
[[nodiscard]] std::string format_tres(const TresCounts& counts, bool by_name = false);
[[nodiscard]] std::string or_else(const std::string& text, std::string_view otherwise = "(null)");

}  // namespace gemello
