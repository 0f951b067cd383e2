#pragma once

#include <algorithm>
#include <vector>

#include "base/span_log.h"
#include "power/caps.h"
#include "power/tariff.h"

namespace gemello {

/// The machine at an instant.
struct PowerReading {
    Milliwatts power = 0;
    Milliwatts cap = no_cap;
    ClockStep ceiling = full_clock;
    NodeCount suspended_nodes = 0;
};

/// The machine over some time. Cost and carbon are its own, without the cooling.
struct PowerSpan {
    Seconds length{0};
    double joules = 0;
    double cost = 0;
    double carbon_g = 0;
    Milliwatts peak = 0;
    Milliwatts highest_cap = 0;
    Seconds slowed{0};   ///< The time with the ceiling below full clocks.
    double clock_s = 0;  ///< The ceiling, as a share, times the time.
    double suspended_node_s = 0;

    void add(const PowerSpan& other) {
        length += other.length;
        joules += other.joules;
        cost += other.cost;
        carbon_g += other.carbon_g;
        peak = std::max(peak, other.peak);
        highest_cap = std::max(highest_cap, other.highest_cap);
        slowed += other.slowed;
        clock_s += other.clock_s;
        suspended_node_s += other.suspended_node_s;
    }

    /// Of something that was summed over its seconds.
    [[nodiscard]] double mean(double sum) const {
        return length > Seconds(0) ? sum / static_cast<double>(length.count()) : 0;
    }
};

/// Power over time.
class PowerLog {
public:
    PowerLog(Tariff tariff, Instant start);
    PowerLog(const PowerLog&) = delete;
    PowerLog& operator=(const PowerLog&) = delete;

    /// The reading has held since the last.
    void add(const PowerReading& reading, Instant until);

    [[nodiscard]] Instant start() const { return log_.start(); }
    [[nodiscard]] const std::vector<PowerSpan>& spans() const { return log_.spans(); }
    [[nodiscard]] PowerSpan total() const;
    [[nodiscard]] Seconds unpriced() const { return tariff_.uncovered(log_.start(), log_.now()); }

private:
    Tariff tariff_;
    Tariff::Held held_;
    SpanLog<PowerSpan> log_;
};

}  // namespace gemello
