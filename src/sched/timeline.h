#pragma once

#include <span>
#include <vector>

#include "sched/releases.h"

namespace gemello {

/// From `start` up to, and without, `end`.
struct Interval {
    Instant start;
    Instant end;
};

/// A pool's idle nodes over time, as the running jobs' limits and the reservations leave them.
class Timeline {
public:
    /// Starts again from the running jobs alone. One that is past its limit is expected to end in a second.
    /// Their ends are rounded down to `resolution`.
    void reset(Instant now, NodeCount idle, std::span<const Release> releases, Seconds resolution = Seconds(1));

    /// The fewest idle nodes in an interval.
    [[nodiscard]] NodeCount lowest(Interval when) const;
    /// Likewise from now. Many jobs ask between two reservations, so it keeps the steps at which that falls.
    [[nodiscard]] NodeCount lowest_until(Instant end) const;
    /// The first instant at which `nodes` stay idle for `length`; `never` if that is after `latest`.
    [[nodiscard]] Instant earliest_fit(Seconds length, NodeCount nodes, Instant latest);
    /// Likewise, but not before `from`.
    [[nodiscard]] Instant next_fit(Instant from, Seconds length, NodeCount nodes, Instant latest) const;
    /// The first instant from which `nodes` stay idle up to `end`; `end` itself if they are not idle just before it.
    [[nodiscard]] Instant idle_since(Instant end, NodeCount nodes) const;

    /// Takes `nodes` for the part of the interval that is not past, or gives them back if negative.
    void reserve(Interval when, NodeCount nodes);

private:
    struct Fit {
        NodeCount nodes = 0;
        Seconds length{0};
        Instant start = Instant::min();
    };

    [[nodiscard]] std::size_t step_at(Instant when) const;
    std::size_t begin_step(Instant when);

    // Step i lasts from `at_[i]` to `at_[i + 1]`. The last of `at_` is `never`, and starts no step.
    std::vector<Instant> at_;
    std::vector<NodeCount> idle_;
    mutable std::vector<Release> falls_;  ///< Each has the fewest so far. Empty if they are not known.
    Fit last_fit_;
};

}  // namespace gemello
