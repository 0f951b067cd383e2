#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "live/clock.h"
#include "live/identity.h"
#include "live/step_records.h"
#include "request/job_options.h"

namespace gemello {

// What a twin stores and its commands show. Records name nodes, partitions and resources rather than number them, so
// they keep their meaning when the machine file changes. A field at its default is not stored: never change a default.

/// Amounts by Slurm's names: `cpu`, `mem` (MiB), `node`, `billing`, `gres/gpu`.
using TresCounts = std::map<std::string, std::int64_t>;

[[nodiscard]] std::int64_t amount(const TresCounts& counts, const std::string& name);

/// A request with the defaults that admission filled in.
struct JobTerms {
    std::string account;
    std::string qos;
    std::string partitions;
    Seconds time_limit{0};
    TresCounts tres;
    std::int32_t tasks = 1;
    std::int32_t cpus_per_task = 1;
    std::int32_t min_cpus_per_node = 1;
    MemoryPer memory_per = MemoryPer::cpu;
    std::int64_t memory_mib = 0;
    bool exclusive = false;
    std::int32_t max_nodes = 0;  ///< If Slurm shows a range of nodes for it, the upper end.
    std::int32_t nodes = 0;      ///< NumNodes and NumCPUs while it waits, which may differ from `tres`.
    std::int32_t cpus = 0;

    GEMELLO_FIELDS(account, qos, partitions, time_limit, tres, tasks, cpus_per_task, min_cpus_per_node, memory_per,
                   memory_mib, exclusive, max_nodes, nodes, cpus)
};

/// One call of `sbatch`, `srun` or `salloc`: what all the tasks of an array share.
struct Submission {
    JobId id{};
    std::uint64_t token = 0;  ///< Chosen by the client, so that a request that is sent again is not done again.
    bool batch = true;
    bool owned = false;  ///< The job ends when the command that submitted it does.
    JobRequest request;
    LaunchOptions launch;
    JobTerms terms;
    Instant time;
    std::string command;
    std::string command_line;
    std::string directory;  ///< Where it was submitted.
    std::string host;
    std::vector<std::string> variables;   ///< Those that repeat its options.
    std::vector<std::string> shared_tmp;  ///< What it must still see of the host's /tmp.
    /// Each component of a heterogeneous job is a submission. Their ids are consecutive, and the first has the script.
    std::int32_t het_size = 0;
    std::int32_t het_offset = 0;
    /// A job from a trace runs no process, and ends as `simulated_state` after this long.
    Seconds simulated_run{0};
    JobState simulated_state = JobState::completed;

    /// The id of the first component; the job's own if it is not heterogeneous.
    [[nodiscard]] JobId het_leader() const { return JobId{static_cast<std::uint32_t>(id) - het_offset}; }
    [[nodiscard]] bool may_requeue() const { return batch && request.requeue.value_or(true); }
    GEMELLO_FIELDS(id, token, batch, owned, request, launch, terms, time, command, command_line, directory, host,
                   variables, shared_tmp, het_size, het_offset, simulated_run, simulated_state)
};

/// What a batch job runs.
struct Script {
    std::string text;
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    std::uint32_t umask = 0;
    std::vector<std::string> launcher;  ///< What runs it, such as a container's runtime; empty to run it directly.

    GEMELLO_FIELDS(text, arguments, environment, umask, launcher)
};

/// What a job holds on each of some nodes.
struct Holding {
    std::string nodes;
    std::int32_t tasks = 0;
    std::int32_t cpus = 0;
    std::int64_t memory_mib = 0;
    std::uint64_t gpu_devices = 0;
    std::string cpu_ids;  ///< As in `NodePart`.

    GEMELLO_FIELDS(nodes, tasks, cpus, memory_mib, gpu_devices, cpu_ids)
};

/// A job, or one task of an array.
struct JobRecord {
    JobId id{};
    JobId submission{};  ///< As in Slurm, the last task of an array has the id of the whole.
    std::optional<std::int32_t> task;
    JobState state = JobState::pending;
    bool completing = false;  ///< It has its final state, but its processes are not all gone.
    bool held = false;
    bool warned = false;  ///< It has had its `--signal`.
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::int32_t status = 0;  ///< As from `waitpid`.
    std::string partition;
    std::string qos;
    Seconds time_limit{0};
    std::string nodelist;
    std::vector<Holding> holdings;
    TresCounts tres;
    std::int32_t steps = 0;  ///< How many it has started.
    std::string reason;
    std::int64_t priority = 0;
    std::string dependencies;
    /// Its own copy of the submission, once `scontrol update` or a requeue has changed that for it.
    std::shared_ptr<const Submission> revised;
    std::optional<Instant> eligible;        ///< When its holds, dependencies and begin time last let it go.
    std::optional<Instant> expected_start;  ///< These two are filled in on request, for a pending job.
    std::string expected_nodes;
    std::int32_t restarts = 0;
    std::int32_t worst_step_status = 0;   ///< Slurm's DerivedExitCode.
    std::string hold_reason;              ///< Shown in place of `JobHeldUser`.
    std::string cancelled_by;             ///< A user's name.
    std::optional<Instant> suspend_time;  ///< When it was last suspended or resumed.
    Seconds suspended_for{0};             ///< Before `suspend_time`.
    std::optional<Instant> preempt_time;
    std::string failed_node;  ///< Why it ends as `node_fail`, or is `requeued`.
    std::string admin_comment;
    bool out_of_memory = false;  ///< One of its steps was killed for that.
    /// While it is being requeued, what it will be submitted as.
    std::shared_ptr<const Submission> next_run;
    std::optional<Instant> eviction;  ///< The end of its grace time, once it is preempted.
    bool eviction_requeues = false;
    bool displaced = false;               ///< It is suspended by preemption, and others may have its CPUs.
    double joules = 0;                    ///< Of this run, by the model.
    std::optional<Instant> joules_until;  ///< None where energy is not accounted.
    double watts_above_idle = 0;

    [[nodiscard]] bool is_active() const { return state == JobState::running || state == JobState::suspended; }
    [[nodiscard]] bool holds_nodes() const { return is_active() || completing; }
    /// Up to `now`, or to its end.
    [[nodiscard]] Seconds time_suspended(Instant now) const;
    /// Without the time for which it was suspended.
    [[nodiscard]] Seconds time_run(Instant now) const;
    [[nodiscard]] bool is_over() const { return state != JobState::pending && !holds_nodes(); }
    GEMELLO_FIELDS(id, submission, task, state, completing, held, warned, start, end, status, partition, qos,
                   time_limit, nodelist, holdings, tres, steps, reason, priority, dependencies, revised, eligible,
                   expected_start, expected_nodes, restarts, worst_step_status, hold_reason, cancelled_by, suspend_time,
                   suspended_for, preempt_time, failed_node, admin_comment, out_of_memory, next_run, eviction,
                   eviction_requeues, displaced, joules, joules_until, watts_above_idle)
};

/// What `sbatch --wait` exits with: the script's own status, or 1 if a signal ended it.
[[nodiscard]] int wait_status(const JobRecord& job);

/// Its part, by its nodes, of what its job drew meanwhile.
[[nodiscard]] double step_joules(const Step& step, const JobRecord& job);

/// One for each node of the job.
[[nodiscard]] std::vector<NodePart> node_parts(const JobRecord& job);

/// A run of a job that was then requeued.
struct EarlierRun {
    JobRecord job;
    std::vector<Step> steps;

    GEMELLO_FIELDS(job, steps)
};

/// Jobs in the order of their ids, with what they refer to.
struct Listing {
    std::vector<Submission> submissions;  ///< In the order of their ids.
    std::vector<JobRecord> jobs;
    std::vector<Step> steps;          ///< In the order of their jobs, and then of their ids.
    std::vector<EarlierRun> earlier;  ///< Only in history. In the order of their jobs, and then of time.

    [[nodiscard]] const Submission& submission_of(const JobRecord& job) const;
    GEMELLO_FIELDS(submissions, jobs, steps, earlier)
};

}  // namespace gemello
