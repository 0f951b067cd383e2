#pragma once

#include <vector>

#include "base/time.h"

namespace gemello {

/// What a kWh costs and emits, over time.
struct Tariff {
    struct Rate {
        Instant from;
        double price = 0;
        double carbon_g = 0;
    };

    /// In order, and at least one. The first holds before its time too.
    std::vector<Rate> rates;
    bool daily = false;  ///< Their times are times of day in UTC, and the last holds on past midnight.

    struct Held {
        const Rate* rate = nullptr;
        Instant until;
    };
    [[nodiscard]] Held at(Instant when) const;
    /// How much of a span lies before the first rate, or after the last has lasted as long as any before it.
    [[nodiscard]] Seconds uncovered(Instant from, Instant to) const;
};

}  // namespace gemello
