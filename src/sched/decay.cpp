#include "sched/decay.h"

#include <chrono>

namespace gemello {

Instant last_usage_reset(UsageReset period, Instant now) {
    using namespace std::chrono;
    if (period == UsageReset::none) return Instant::min();
    const sys_days today = floor<days>(now);
    if (period == UsageReset::daily) return today;
    if (period == UsageReset::weekly) return today - (weekday(today) - Sunday);
    const year_month_day date(today);
    const unsigned span = period == UsageReset::monthly ? 1 : period == UsageReset::quarterly ? 3 : 12;
    return sys_days(date.year() / month((static_cast<unsigned>(date.month()) - 1) / span * span + 1) / 1);
}

}  // namespace gemello
