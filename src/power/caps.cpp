#include "power/caps.h"

#include <algorithm>

namespace gemello {

CapOutlook::CapOutlook(const PowerSettings& power, Instant origin, Instant now) {
    if (power.cap_w) cap = to_milliwatts(*power.cap_w);
    std::vector<Coming> coming;
    for (const TimedCap& timed : power.caps) {
        Instant start = timed.start.from(origin);
        if (timed.every > Seconds(0) && now >= start + timed.duration)
            start += ((now - start - timed.duration) / timed.every + 1) * timed.every;
        const Instant end = timed.duration < forever ? start + timed.duration : never;
        if (end <= now) continue;
        next_change = std::min(next_change, start > now ? start : end);
        if (start > now) {
            coming.push_back({start, to_milliwatts(timed.watts)});
        } else {
            cap = std::min(cap, to_milliwatts(timed.watts));
        }
    }
    std::ranges::sort(coming, {}, &Coming::start);
    for (const Coming& next : coming) {
        if (next.cap < (lower.empty() ? cap : lower.back().cap)) lower.push_back(next);
    }
}

}  // namespace gemello
