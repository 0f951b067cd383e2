#include "power/power_log.h"

#include <algorithm>
#include <array>

namespace gemello {

PowerLog::PowerLog(Tariff tariff, Instant start)
    : tariff_(std::move(tariff)), held_(tariff_.at(start)), start_(start), now_(start) {}

void PowerLog::add(const PowerReading& reading, Instant until) {
    while (until - start_ > width_ * std::int64_t{most_spans}) widen();
    while (now_ < until) {
        if (spans_.empty() || spans_.back().length == width_) spans_.emplace_back();
        if (now_ == held_.until) held_ = tariff_.at(now_);
        const Seconds length = std::min(std::min(until, held_.until) - now_, width_ - spans_.back().length);
        const auto seconds = static_cast<double>(length.count());
        const double joules = to_watts(reading.power) * seconds;
        const double kwh = joules * (1 / 3.6e6);
        spans_.back().add({length, joules, kwh * held_.rate->price, kwh * held_.rate->carbon_g, reading.power,
                           reading.cap, reading.ceiling < full_clock ? length : Seconds(0),
                           seconds * reading.ceiling * (1.0 / full_clock), seconds * reading.suspended_nodes});
        now_ += length;
    }
}

void PowerLog::widen() {
    constexpr std::array<std::int64_t, 8> round_widths{5, 15, 60, 300, 900, 3600, 21'600, 86'400};
    const auto* wider = std::ranges::upper_bound(round_widths, width_.count());
    const std::size_t together = wider != round_widths.end() ? *wider / width_.count() : 2;
    std::vector<PowerSpan> merged((spans_.size() + together - 1) / together);
    for (std::size_t at = 0; at < spans_.size(); ++at) merged[at / together].add(spans_[at]);
    spans_ = std::move(merged);
    width_ *= static_cast<std::int64_t>(together);
}

PowerSpan PowerLog::total() const {
    PowerSpan sum;
    for (const PowerSpan& span : spans_) sum.add(span);
    return sum;
}

}  // namespace gemello
