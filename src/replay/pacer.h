#pragma once

#include <optional>
#include <vector>

#include "base/min_heap.h"
#include "power/meter.h"
#include "replay/replayed_job.h"
#include "storage/interference.h"

namespace gemello {

/// Says when each running job has done its work, as its clocks, its placement and its neighbours change its pace. Work
/// is in seconds at full clocks on an idle machine. Ends are kept as readings of the meter's odometer of work, so a
/// change of the clocks moves none.
class Pacer {
public:
    /// Whether any job can take longer than its trace says.
    [[nodiscard]] static bool is_needed(const Machine& machine) {
        return machine.contention.enabled || machine.power.is_capped() || machine.power.clocks != ClockWish{};
    }

    /// All calls are of the instant that `meter` is at.
    Pacer(const Machine& machine, const PowerMeter& meter);

    void start(JobTag job, const Allocation& allocation, PaceId pace, double work);
    void suspend(JobTag job);
    void resume(JobTag job, const Allocation& allocation);
    /// Returns the seconds that the run has lost to contention.
    double stop(JobTag job);
    /// After jobs have come or gone.
    void settle();

    /// How long until the next job is done; `forever` if none runs.
    [[nodiscard]] Seconds until_next();
    /// One that is done, until it is stopped.
    [[nodiscard]] std::optional<JobTag> done();

private:
    struct Progress {
        double work_left = 0;
        double lost_s = 0;
        double since = 0;    ///< On the odometer.
        double stretch = 0;  ///< By contention; 0 while it stands still.
        PaceId pace{};
        std::uint32_t forecast = 0;  ///< Counts up, so that earlier ones are void.
    };

    struct Finish {
        double at = 0;
        JobTag job = 0;
        std::uint32_t forecast = 0;
    };

    void set_stretch(JobTag job, double stretch);
    [[nodiscard]] Seconds until_next(MinHeap<Finish>& finishes);

    const Machine& machine_;
    const PowerMeter& meter_;
    std::optional<Interference> interference_;
    std::vector<Progress> jobs_;
    IdVector<PaceId, MinHeap<Finish>> finishes_;
};

}  // namespace gemello
