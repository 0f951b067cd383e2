#include "power/power_log.h"

#include <algorithm>

namespace gemello {

PowerLog::PowerLog(Tariff tariff, Instant start) : tariff_(std::move(tariff)), held_(tariff_.at(start)), log_(start) {}

void PowerLog::add(const PowerReading& reading, Instant until) {
    while (log_.now() < until) {
        if (log_.now() == held_.until) held_ = tariff_.at(log_.now());
        log_.extend(std::min(until, held_.until), [&](Seconds length) {
            const auto seconds = static_cast<double>(length.count());
            const double joules = to_watts(reading.power) * seconds;
            const double kwh = joules * (1 / 3.6e6);
            return PowerSpan{length,
                             joules,
                             kwh * held_.rate->price,
                             kwh * held_.rate->carbon_g,
                             reading.power,
                             reading.cap,
                             reading.ceiling < full_clock ? length : Seconds(0),
                             seconds * reading.ceiling * (1.0 / full_clock),
                             seconds * reading.suspended_nodes};
        });
    }
}

PowerSpan PowerLog::total() const {
    PowerSpan sum;
    for (const PowerSpan& span : spans()) sum.add(span);
    return sum;
}

}  // namespace gemello
