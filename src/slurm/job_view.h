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

    /// Slurm has one record for all the tasks of an array that have yet to leave it.
    [[nodiscard]] bool is_unstarted_task() const { return job->task && !job->start && job->restarts == 0; }

    /// `7`, `7_3`, `7_[0-9%2]`, `7+1` or `7.batch`.
    [[nodiscard]] std::string id() const;
    /// The same, by a task's own number rather than its array's.
    [[nodiscard]] std::string raw_id() const;
    /// That number. Pending tasks that have never left their array share its id.
    [[nodiscard]] JobId shown_id() const;
    /// `3` or `0-9%2`, cut to `SLURM_BITSTR_LEN`; empty outside an array.
    [[nodiscard]] std::string task_text() const;
    [[nodiscard]] const std::string& name() const { return step != nullptr ? step->name : request().name; }
    [[nodiscard]] const std::string& partition() const { return job->start ? job->partition : terms().partitions; }
    /// A job that waits may name several.
    [[nodiscard]] std::string first_partition() const { return partition().substr(0, partition().find(',')); }
    [[nodiscard]] const std::string& qos() const { return job->start ? job->qos : terms().qos; }
    [[nodiscard]] Seconds time_limit() const { return job->start ? job->time_limit : terms().time_limit; }
    [[nodiscard]] std::string state() const;
    [[nodiscard]] std::string reason() const { return job->reason.empty() ? "None" : job->reason; }
    [[nodiscard]] std::string nodelist() const;
    /// What it holds or held, else what it asks for.
    [[nodiscard]] TresCounts tres() const;
    [[nodiscard]] std::int64_t count(const std::string& tres_name) const;
    /// Until it starts, these two are Slurm's estimate, which can be more than it asks for.
    [[nodiscard]] std::int64_t nodes() const {
        return job->start || terms().nodes == 0 ? count("node") : terms().nodes;
    }
    [[nodiscard]] std::int64_t cpus() const { return job->start || terms().cpus == 0 ? count("cpu") : terms().cpus; }
    [[nodiscard]] std::optional<Instant> start() const { return step != nullptr ? step->start : job->start; }
    [[nodiscard]] std::optional<Instant> end() const { return step != nullptr ? step->end : job->end; }
    /// These two look ahead, as far as `--begin`, a forecast and the time limit tell.
    [[nodiscard]] std::optional<Instant> expected_start() const;
    [[nodiscard]] std::optional<Instant> expected_end() const;
    [[nodiscard]] std::optional<Instant> eligible() const;
    /// Since when its age has counted towards its priority.
    [[nodiscard]] std::optional<Instant> accruing() const;
    /// A job's is without the time for which it was suspended.
    [[nodiscard]] Seconds elapsed() const;
    /// How long it had run when it was last suspended.
    [[nodiscard]] Seconds run_before_suspension() const;
    [[nodiscard]] Instant last_considered() const { return job->start.value_or(job->end.value_or(submission->time)); }
    [[nodiscard]] std::int64_t priority() const {
        return job->state == JobState::suspended && !job->displaced ? 0 : job->priority;
    }
    /// How long it waits for the switches that it asks for.
    [[nodiscard]] Seconds switch_wait() const;
    [[nodiscard]] const UserIds& ids() const { return ids_of(request().user); }
    /// `7-9`, the ids of a heterogeneous job's components; empty for other jobs.
    [[nodiscard]] std::string het_ids() const;
    /// Of a step.
    [[nodiscard]] std::int64_t step_tasks() const;
    /// Empty until it starts.
    [[nodiscard]] std::string batch_host() const;
    /// Its `--constraint`, with `&` for a comma.
    [[nodiscard]] std::string features() const;
    /// As given, or as its GPUs for a node and for a task imply; else 0.
    [[nodiscard]] std::int32_t tasks_per_node() const;
    /// `OK`, `NO`, `YES`, `USER` or `MCS`.
    [[nodiscard]] std::string oversubscribe() const;
    /// The amount that `terms().memory_per` is of, or 0 once a job that asks for memory by the GPU has started.
    [[nodiscard]] std::int64_t min_memory_mib() const;
};

/// A job as users name it: `7`, `7_3`, `7_[1-3]`, `7+1`, `7.0` or `7_3.batch`.
struct JobName {
    JobId id{};
    std::vector<std::int32_t> tasks;  ///< Ascending. Empty is all.
    std::optional<std::int32_t> step;
    std::optional<std::int32_t> het_offset;

    [[nodiscard]] static std::optional<JobName> parse(std::string_view text);
    /// This form does not know that the id of a heterogeneous job stands for all its components.
    [[nodiscard]] bool names(const JobRecord& job) const;
    [[nodiscard]] bool names(const JobView& view) const;
    /// Without the step.
    [[nodiscard]] std::string text() const;
};

/// Throws a `SlurmError` that reads `complaint` and the word, for one that names no job.
[[nodiscard]] std::vector<JobName> parse_job_names(std::span<const std::string> words, std::string_view complaint);
[[nodiscard]] ListJobs query_for(std::span<const JobName> names);

/// The jobs that `names` name, or all if there is none, each by itself. An array's are in the order of their tasks.
[[nodiscard]] std::vector<JobView> select_jobs(const Listing& listing, std::span<const JobName> names);

/// The jobs that `names` and the options `account`, `name`, `nodelist`, `partition`, `qos`, `reservation` and `user`
/// leave, each by itself.
[[nodiscard]] std::vector<JobView> select_jobs(const Listing& listing, std::span<const JobName> names,
                                               const QueryOptions& options);

/// Makes one view of the pending tasks of each array that wait for the same reason.
void fold_arrays(std::vector<JobView>& views);

/// Likewise, and also of those that were cancelled together before they started, as `squeue` shows them.
void fold_waiting_tasks(std::vector<JobView>& views);

/// Removes the tasks that were cancelled out of an array that went on waiting, which Slurm forgets at once.
void drop_withdrawn_tasks(const Listing& listing, std::vector<JobView>& views);

/// Whether a host list has one of these names, which are sorted.
[[nodiscard]] bool has_any_host(std::string_view hostlist, std::span<const std::string> names);

/// The steps of a view's job.
[[nodiscard]] std::span<const Step> steps_of(const Listing& listing, const JobRecord& job);

/// In capitals, from a name or a code. It knows Slurm's states that the twin never has.
[[nodiscard]] std::optional<std::string> canonical_state(std::string_view text);

/// As `SLURM_TIME_FORMAT` asks.
[[nodiscard]] std::string format_time(std::optional<Instant> time, std::string_view otherwise);
/// In the largest unit of which it is a whole or half number: `8000M`, `2G`, `62.50G`.
[[nodiscard]] std::string format_memory(std::int64_t mib);
/// Sorted, and with each name once.
[[nodiscard]] std::string tidy_hostlist(std::string_view hostlist);
/// `EXIT:SIGNAL`.
[[nodiscard]] std::string format_status(int status);
/// `cpu=1,mem=2G,node=1`: in the order of `scontrol`, or by name as in `sacct`.
[[nodiscard]] std::string format_tres(const TresCounts& counts, bool by_name = false);
[[nodiscard]] std::string or_else(const std::string& text, std::string_view otherwise = "(null)");

}  // namespace gemello
