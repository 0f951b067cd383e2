#pragma once

#include <deque>
#include <vector>

#include "power/draw.h"

namespace gemello {

/// Suspends the compute nodes that have had no job for `power.suspend_after`.
class Sleepers {
public:
    /// All are awake and idle at `start`.
    Sleepers(const Machine& machine, Instant start);

    /// Returns how many of the nodes had to be woken.
    NodeCount occupy(const Allocation& allocation);
    void vacate(const Allocation& allocation, Instant now);
    void advance(Instant now);
    [[nodiscard]] Instant next() const { return dozing_.empty() ? never : dozing_.front().due; }

    [[nodiscard]] NodeCount count() const { return count_; }
    [[nodiscard]] NodeSet nodes() const;
    /// Against the same nodes awake.
    [[nodiscard]] Milliwatts saved() const { return saved_; }

private:
    struct Bed {
        Instant due = never;  ///< When it falls asleep, if no job comes.
        Milliwatts saves = 0;
        std::int32_t jobs = 0;
        bool asleep = false;
        bool may_sleep = false;
    };

    struct Dozing {
        NodeRange nodes;
        Instant due;
    };

    Seconds after_;
    std::vector<Bed> beds_;
    std::deque<Dozing> dozing_;
    NodeCount count_ = 0;
    Milliwatts saved_ = 0;
};

}  // namespace gemello
