#pragma once

#include <vector>

#include "replay/replayed_job.h"
#include "request/allocation.h"
#include "storage/interference.h"

namespace gemello {

/// Keeps the work that each running job has left, as placement and neighbours change its pace. Work is in the seconds
/// of the trace.
class Pacer {
public:
    struct Forecast {
        JobTag job = 0;
        Instant end;
    };

    explicit Pacer(const Machine& machine) : machine_(machine), interference_(machine) {}

    void start(JobTag job, const Allocation& allocation, Seconds work, Instant now);
    void suspend(JobTag job, Instant now);
    void resume(JobTag job, const Allocation& allocation, Instant now);
    /// Returns by how many seconds the run fell behind the trace.
    double stop(JobTag job, Instant now);
    /// The new ends of the jobs whose pace has changed.
    [[nodiscard]] const std::vector<Forecast>& settle(Instant now);

private:
    struct Pace {
        double work_left = 0;
        double lost_s = 0;
        Instant since;
        double stretch = 0;  ///< 0 while it stands still.
    };

    void catch_up(JobTag job, Instant now);

    const Machine& machine_;
    Interference interference_;
    std::vector<Pace> paces_;
    std::vector<Forecast> forecasts_;
};

}  // namespace gemello
