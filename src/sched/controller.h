#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "machine/machine.h"
#include "request/allocation.h"
#include "request/job_request.h"
#include "request/refusal.h"
#include "sched/admitted.h"
#include "sched/availability.h"
#include "sched/standing.h"

namespace gemello {

enum class PolicyKind : std::uint8_t { slurm, fcfs, easy, conservative };

struct ControllerSettings {
    PolicyKind policy = PolicyKind::slurm;
    bool strict = false;  ///< Refuse unknown accounts and reservations, rather than take them on trust.
    std::int64_t max_running_jobs = unlimited;  ///< Further jobs wait, with the reason `HostJobLimit`.
    /// A replay is not: its jobs are never changed, nothing depends on one that has ended, and it knows each end as the
    /// job starts, so that it needs no reminder of time limits. It has the machine's reservations from the start.
    bool interactive = true;
};

/// A job's place in a heterogeneous one, whose components have consecutive ids and start together.
struct Component {
    std::int32_t offset = 0;
    std::int32_t of = 0;
};

/// The ids that a submission got: one, or one for each task of an array.
struct Submitted {
    JobId first{};  ///< Also the id of the array.
    std::int32_t count = 1;

    /// Of the task at a position. As in Slurm, the last task has the array's id.
    [[nodiscard]] JobId id(std::int32_t position) const {
        return JobId{static_cast<std::uint32_t>(first) + (position + 1 == count ? 0 : position + 1)};
    }
};

/// When a waiting job would start if all jobs ran to their limits.
struct Forecast {
    JobId job{};
    Instant start;
};

/// A job that has its resources.
struct Run {
    JobId id{};
    PartitionId partition{};
    QosId qos{};
    Instant start;
    Seconds time_limit{};
    Allocation allocation;
    std::uint32_t tag = 0;  ///< The driver's own, from `submit`.
};

/// What the controller wants done to a job that has started.
struct Interruption {
    /// `cancel` and `requeue` are preemptions: the driver ends the job by `deadline`, and then calls `finish` or
    /// `requeue`. `spent` is for a limit on minutes that is reached, and asks for a `finish` as `timeout`. `suspend`
    /// and `resume` have taken effect; the time between them does not count towards the job's limit.
    enum class Kind : std::uint8_t { cancel, requeue, suspend, resume, spent };

    Kind kind{};
    JobId job{};
    std::uint32_t tag = 0;
    JobId by{};        ///< The job that preempts it.
    Instant deadline;  ///< The end of its grace time.
};

/// A job from before a restart: one for each task of an array.
struct Survivor {
    JobId id{};
    JobId array_id{};
    std::optional<std::int32_t> array_task;
    Instant submitted;
    std::optional<Run> run;  ///< If it ever started.
    /// If it has ended, it only counts towards fair share and dependencies.
    JobState state = JobState::pending;
    Instant ended;
    Component component;
    bool suspended = false;  ///< By preemption. It resumes when its nodes are free.
};

/// The state machine that admits, orders and places jobs. It reads no clock and starts no process: a driver tells it
/// what happened, calls `schedule` after each batch of news, and calls `advance` no later than `next_wake`.
/// A span that it returns lasts until the same call is made again, and a run until its job is finished.
/// Only `submit`, `check` and `rehearse` need the list of an array's tasks in a request.
class Controller {
public:
    /// `machine` must outlive the controller.
    Controller(const Machine& machine, const ControllerSettings& settings, Instant now);
    Controller(const Controller&) = delete;
    Controller& operator=(const Controller&) = delete;
    ~Controller();

    /// Moves the clock, never back. Returns the jobs that have now reached their time limit, each once; they keep
    /// their resources until `finish`.
    std::span<const JobId> advance(Instant now);
    [[nodiscard]] std::variant<Submitted, Refusal> submit(const JobRequest& request, std::uint32_t tag = 0,
                                                          Component component = {});
    /// Ends a pending or running job, and frees what it holds.
    void finish(JobId id, JobState outcome);
    /// Starts what can start now.
    std::span<const Run* const> schedule();
    /// Those of the last `schedule`, which come before its starts. Once they are carried out, call it again.
    [[nodiscard]] std::span<const Interruption> interruptions() const;
    /// When time alone next changes something; `never` for an idle machine.
    [[nodiscard]] Instant next_wake() const;

    /// Makes a running job pending again as it was admitted, behind Slurm's delay of two minutes. False, and nothing
    /// is done, if the job may not be requeued.
    [[nodiscard]] bool requeue(JobId id);
    /// The runs, suspended or not, that hold any of these nodes.
    [[nodiscard]] std::vector<const Run*> runs_on(const NodeSet& nodes) const;
    /// Takes nodes that no job holds out of service, or puts them back. No node may be taken out twice.
    void fail_nodes(const NodeSet& nodes);
    void repair_nodes(const NodeSet& nodes);
    /// Starts a queued job ahead of all others and whatever the limits, as one that has been running since `began`: on
    /// the `wanted` nodes if they hold it, else on any. Null, and the job stays queued, if there is no room
    /// or no power.
    const Run* start_in_progress(JobId id, Instant began, const NodeSet& wanted);

    // These changes are for an interactive controller, and those that keep a job's age for the policy `slurm`.
    /// Holds or releases a pending job.
    void set_held(JobId id, bool held);
    /// Gives a pending job another request, unless that is refused. It keeps its age.
    [[nodiscard]] std::optional<Refusal> revise(JobId id, const JobRequest& request);
    /// Of a running job, from its start.
    void set_time_limit(JobId id, Seconds limit);
    /// Makes a job that runs or has ended pending again. Jobs that depend on it go on waiting.
    [[nodiscard]] std::optional<Refusal> requeue(JobId id, const JobRequest& request, Component component = {});
    /// Running jobs stay where they are, and waiting ones keep their age.
    void set_availability(Availability availability);
    /// The pending jobs that can no longer end by their `--deadline`.
    [[nodiscard]] std::vector<JobId> overdue() const;
    /// The pending jobs whose dependencies have been found never to be satisfied since the last call, by id.
    [[nodiscard]] std::vector<JobId> take_stranded();

    /// Puts back a job from before a restart. Call it in the order of submission, before any `submit`. It fails only
    /// if the machine has changed so that it cannot hold the job.
    [[nodiscard]] std::optional<Refusal> restore(const JobRequest& request, const Survivor& survivor);
    /// Later jobs get ids above this one.
    void skip_ids_through(JobId id);

    /// What `submit` would say, without queueing the job.
    [[nodiscard]] std::variant<Admitted, Refusal> check(const JobRequest& request);
    /// When and where the job would start, behind those that wait. If that is not now, its nodes are only an example.
    [[nodiscard]] std::variant<Run, Refusal> rehearse(const JobRequest& request);
    /// For the jobs that backfill would look at.
    [[nodiscard]] std::vector<Forecast> forecast();
    /// The fair-share tree, in which `user` is from now on.
    [[nodiscard]] std::vector<ShareRow> shares(const std::string& user);

    // These take the id of a job that is pending or running.
    [[nodiscard]] Admitted admitted(JobId id) const;
    /// Slurm's word for why it waits, such as `Resources`, `Priority` or `QOSMaxCpuPerUserLimit`; else `None`.
    [[nodiscard]] std::string pending_reason(JobId id) const;
    /// 0 while it is held.
    [[nodiscard]] std::int64_t priority(JobId id) const;
    /// One for each of its partitions.
    [[nodiscard]] std::vector<PriorityFactors> priority_factors(JobId id) const;
    /// Nothing while a hold, a begin time, a dependency or its array's throttle keeps it back.
    [[nodiscard]] std::optional<Instant> eligible_since(JobId id) const;
    /// As Slurm prints those that it still waits for: `afterok:7(unfulfilled)`. Empty if there are none.
    [[nodiscard]] std::string open_dependencies(JobId id) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gemello
