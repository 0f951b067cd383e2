#pragma once

#include <string_view>

#include "replay/replayed_job.h"
#include "sched/controller.h"
#include "trace/trace.h"

namespace gemello {

/// Follows a replay without changing it. Events are of the instant that `advanced` last gave.
class Watcher {
public:
    virtual ~Watcher() = default;

    /// The replay's files count from `origin`, the machine's calendar from `start`, and jobs start from `window` on.
    virtual void began(Instant origin, Instant start, Instant window) = 0;
    virtual void advanced(Instant now) = 0;
    /// A job's tag is another's only after `left`. A requeued job of the trace arrives `again` for each run.
    virtual void arrived(JobTag job, const TraceJob& traced, bool again) = 0;
    /// The replay itself holds the job back, for Slurm's `reason`.
    virtual void held(JobTag job, std::string_view reason) = 0;
    virtual void queued(JobTag job, JobId id) = 0;
    virtual void started(JobTag job, const Run& run, const ReplayedJob& record) = 0;
    virtual void interrupted(const Interruption& interruption) = 0;
    /// A run has ended.
    virtual void stopped(JobTag job, JobState state, bool requeued) = 0;
    virtual void nodes_changed(const NodeSet& gone, const NodeSet& repaired) = 0;
    /// With its row of `jobs.csv`, or else the reason for which it is skipped and any words of Slurm's on that.
    virtual void left(JobTag job, const ReplayedJob* row, std::string_view reason, std::string_view cause) = 0;
    /// Nothing more happens at this instant. False ends the replay.
    [[nodiscard]] virtual bool settled(const Controller& controller) = 0;
};

}  // namespace gemello
