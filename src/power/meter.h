#pragma once

#include <optional>
#include <vector>

#include "power/caps.h"
#include "power/power_log.h"
#include "power/sleepers.h"

namespace gemello {

/// Jobs that ask for the same clocks, and so speed up and slow down together.
enum class PaceId : std::uint32_t {};

/// Adds up what the machine and each job draw, and holds all clocks under the highest ceiling that keeps the cap.
///
/// A change of the ceiling touches no job. Each pace has odometers, of the work that its jobs have got through and of
/// the energy that they have drawn for a watt at full clocks, and a job keeps only their readings at its start.
class PowerMeter {
public:
    struct Odometers {
        double work = 0;  ///< All three are in seconds at full clocks.
        double cpus = 0;
        double gpus = 0;
    };

    /// A job, for as long as it draws.
    struct Tab {
        Draw draw;
        PaceId pace{};
        Instant since;
        Odometers at_start;
    };

    /// `origin` is what the caps' times count from. All that passes is added to `log`, if there is one.
    PowerMeter(const Machine& machine, Instant origin, Instant start, PowerLog* log = nullptr);

    void advance(Instant now);
    /// Sets the ceiling, after jobs have come or gone.
    void settle();
    /// When time alone may next move the ceiling.
    [[nodiscard]] Instant next_change() const {
        return std::min(caps_.next_change, sleepers_ && ceiling_ < full_clock ? sleepers_->next() : never);
    }

    [[nodiscard]] Tab open(const Allocation& allocation, ClockWish wish);
    /// Returns its joules.
    double close(const Tab& tab);
    [[nodiscard]] double joules(const Tab& tab) const;
    [[nodiscard]] double watts_above_idle(const Tab& tab) const { return tab.draw.above_idle(ceiling_) / 1000; }

    /// A job keeps its nodes awake also while it is suspended. Returns how many it wakes.
    NodeCount occupy(const Allocation& allocation) { return sleepers_ ? sleepers_->occupy(allocation) : 0; }
    void vacate(const Allocation& allocation) {
        if (sleepers_) sleepers_->vacate(allocation, now_);
    }

    [[nodiscard]] double work(PaceId pace) const { return read(paces_[pace]).work; }
    /// The work that a second now adds.
    [[nodiscard]] double speed(PaceId pace) const { return paces_[pace].per_second.work; }
    /// As of the last `settle`.
    [[nodiscard]] PowerReading reading() const {
        return {power_, caps_.cap, ceiling_, sleepers_ ? sleepers_->count() : 0};
    }
    [[nodiscard]] NodeSet suspended_nodes() const { return sleepers_ ? sleepers_->nodes() : NodeSet(); }
    [[nodiscard]] const DrawModel& model() const { return model_; }

private:
    struct Pace {
        Draw sum;
        Instant since;
        Odometers then;
        Odometers per_second;
    };

    [[nodiscard]] Odometers read(const Pace& pace) const {
        const auto passed = static_cast<double>((now_ - pace.since).count());
        return {pace.then.work + passed * pace.per_second.work, pace.then.cpus + passed * pace.per_second.cpus,
                pace.then.gpus + passed * pace.per_second.gpus};
    }
    void set_rates(Pace& pace) const;
    [[nodiscard]] Milliwatts power_under(ClockStep ceiling) const;

    const Machine& machine_;
    DrawModel model_;
    Instant origin_;
    Instant now_;
    PowerLog* log_;
    CapOutlook caps_;
    std::optional<Sleepers> sleepers_;
    IdVector<PaceId, Pace> paces_;
    ClockStep ceiling_ = full_clock;
    Milliwatts power_;
};

}  // namespace gemello
