#include "power/tariff.h"

#include <algorithm>

namespace gemello {

Tariff::Held Tariff::at(Instant when) const {
    const Seconds days = daily ? std::chrono::floor<std::chrono::days>(when).time_since_epoch() : Seconds(0);
    const auto next = std::ranges::upper_bound(rates, when - days, {}, &Rate::from);
    const Rate& rate = next != rates.begin() ? *(next - 1) : daily ? rates.back() : rates.front();
    if (next != rates.end()) return {&rate, next->from + days};
    return {&rate, daily ? rates.front().from + days + std::chrono::days(1) : never};
}

Seconds Tariff::uncovered(Instant from, Instant to) const {
    if (daily || rates.size() < 2) return Seconds(0);
    Seconds longest{0};
    for (std::size_t at = 1; at < rates.size(); ++at) longest = std::max(longest, rates[at].from - rates[at - 1].from);
    const Seconds covered = std::min(to, rates.back().from + longest) - std::max(from, rates.front().from);
    return to - from - std::max(covered, Seconds(0));
}

}  // namespace gemello
