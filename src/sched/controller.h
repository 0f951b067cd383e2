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
#include "sched/standing.h"

namespace gemello {

enum class PolicyKind : std::uint8_t { slurm, fcfs, easy, conservative };

struct ControllerSettings {
    PolicyKind policy = PolicyKind::slurm;
    bool strict = false;  ///< Refuse unknown accounts and reservations, rather than take them on trust.
    std::int64_t max_running_jobs = unlimited;  ///< Further jobs wait, with the reason `HostJobLimit`.
    /// Keep how jobs ended, for the sake of later dependencies on them. A replay has no use for that.
    bool remember_ends = true;
    /// Report the jobs that reach their limits. A replay knows each end as the job starts, and needs no reminder.
    bool watch_limits = true;
};

/// A job as admitted: its request with the defaults filled in, as `scontrol show job` has it while it is pending.
struct Admitted {
    std::string account;
    QosId qos{};
    std::vector<PartitionId> partitions;  ///< In the order that Slurm prints them. The rest is as for the first.
    Seconds time_limit{};
    Resources requested;  ///< ReqTRES, where `node` is the least number of nodes that can hold the job.
    std::int32_t tasks = 1;
    std::int32_t cpus_per_task = 1;
    std::int32_t min_cpus_per_node = 1;
    MemoryPer memory_per = MemoryPer::node;
    std::int64_t memory_mib = 0;
    bool exclusive = false;
    std::int32_t max_nodes = 0;  ///< If Slurm shows a range of nodes for it, the upper end.
};

/// The ids that a submission got: one, or one for each task of an array in the order of the tasks.
struct Submitted {
    JobId first{};  ///< Also the id of the array.
    std::int32_t count = 1;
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

/// A job from before a restart: one for each task of an array, whose `request.array` is that of the whole.
struct Survivor {
    JobId id{};
    JobId array_id{};
    std::optional<std::int32_t> array_task;
    Instant submitted;
    std::optional<Run> run;  ///< If it ever started.
    /// If it has ended, it only counts towards fair share and dependencies.
    JobState state = JobState::pending;
    Instant ended;
};

/// The state machine that admits, orders and places jobs. It reads no clock and starts no process: a driver tells it
/// what happened, calls `schedule` after each batch of news, and calls `advance` no later than `next_wake`.
/// A span that it returns lasts until the same call is made again, and a run until its job is finished.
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
    [[nodiscard]] std::variant<Submitted, Refusal> submit(const JobRequest& request, std::uint32_t tag = 0);
    /// Ends a pending or running job, and frees what it holds.
    void finish(JobId id, JobState outcome);
    /// Holds or releases a pending job.
    void set_held(JobId id, bool held);
    /// Starts what can start now.
    std::span<const Run* const> schedule();
    /// When time alone next changes something; `never` for an idle machine.
    [[nodiscard]] Instant next_wake() const;

    /// Puts back a job from before a restart. Call it in the order of the ids, before any `submit`. It fails only if
    /// the machine has changed so that it no longer admits the job.
    [[nodiscard]] std::optional<Refusal> restore(const JobRequest& request, const Survivor& survivor);
    /// Later jobs get ids above this one.
    void skip_ids_through(JobId id);

    /// What `submit` would say, without queueing the job.
    [[nodiscard]] std::variant<Admitted, Refusal> check(const JobRequest& request);
    /// What the job would get on an idle machine; the request must pass `check`.
    [[nodiscard]] Run rehearse(const JobRequest& request);

    // These take the id of a job that is pending or running.
    [[nodiscard]] Admitted admitted(JobId id) const;
    /// Slurm's word for why it waits, such as `Resources`, `Priority` or `QOSMaxCpuPerUserLimit`; else `None`.
    [[nodiscard]] std::string pending_reason(JobId id) const;
    /// 0 while it is held.
    [[nodiscard]] std::int64_t priority(JobId id) const;
    /// As Slurm prints those that it still waits for: `afterok:7(unfulfilled)`. Empty if there are none.
    [[nodiscard]] std::string open_dependencies(JobId id) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gemello
