#include "study/run_metrics.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/si.h"
#include "base/text.h"
#include "base/time.h"

namespace gemello {
namespace {

using Unit = Metric::Unit;

constexpr std::array<Metric, 19> all_metrics{{
    {"mean_wait_s", "mean wait", Unit::seconds},
    {"median_wait_s", "median wait", Unit::seconds},
    {"p95_wait_s", "95% wait", Unit::seconds},
    {"max_wait_s", "longest wait", Unit::seconds},
    {"mean_bounded_slowdown", "slowdown", Unit::factor},
    {"utilization", "CPUs used", Unit::share, 0},
    {"gpu_utilization", "GPUs used", Unit::share, 0},
    {"makespan_s", "makespan", Unit::seconds},
    {"jobs_run", "jobs run", Unit::count, 1},
    {"preemptions", "preemptions", Unit::count},
    {"lost_cpu_s", "CPU time lost", Unit::seconds},
    {"contention_share", "lost to contention", Unit::share},
    {"contention_timeouts", "timed out by it", Unit::count},
    {"energy_mwh", "energy", Unit::megawatt_hours},
    {"mean_power_w", "mean power", Unit::watts},
    {"peak_power_w", "peak power", Unit::watts},
    {"energy_cost", "cost, with cooling", Unit::count},
    {"co2_kg", "kg of CO2", Unit::count},
    {"clock_timeouts", "timed out by low clocks", Unit::count},
}};

}  // namespace

std::string Metric::text(double value) const {
    switch (unit) {
        case Unit::seconds: return format_duration(Seconds(std::llround(value)));
        case Unit::share: return fmt::format("{:.1f}%", 100 * value);
        case Unit::count: return with_commas(std::llround(value));
        case Unit::watts: return with_prefix(value, "W");
        case Unit::megawatt_hours: return with_prefix(1e6 * value, "Wh");
        default: return fmt::format("{:.2f}", value);
    }
}

std::string Metric::change(double difference) const {
    const std::string size = text(std::abs(difference));
    return size == text(0) ? "0" : (difference < 0 ? '-' : '+') + size;
}

std::span<const Metric> run_metrics() {
    return all_metrics;
}

const Metric& wait_metric() {
    return all_metrics.front();
}

}  // namespace gemello
