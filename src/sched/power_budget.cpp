#include "sched/power_budget.h"

#include <algorithm>
#include <ranges>

namespace gemello {

PowerBudget::PowerBudget(const Machine& machine, Instant start)
    : settings_(machine.power),
      model_(machine),
      origin_(start),
      lowest_(settings_.keep_cap_by == CapMethod::delay
                  ? full_clock
                  : std::max(1, static_cast<ClockStep>(std::lround(settings_.lowest_clock * full_clock)))) {
    if (!settings_.is_capped()) return;
    if (settings_.cap_w) most_room_ = to_milliwatts(*settings_.cap_w) - model_.idle();
    Milliwatts least_room = most_room_;
    for (const TimedCap& cap : settings_.caps)
        least_room = std::min(least_room, to_milliwatts(cap.watts) - model_.idle());
    binds_ = model_.most_above_idle(lowest_) > static_cast<double>(least_room);
    if (binds_) look_ahead(start);
}

bool PowerBudget::look_ahead(Instant now) {
    const CapOutlook caps(settings_, origin_, now);
    next_change_ = caps.next_change;
    stretches_ = {{Instant::min(), caps.cap - model_.idle()}};
    for (const CapOutlook::Coming& coming : caps.lower)
        stretches_.push_back({coming.start, coming.cap - model_.idle()});
    auto end = ends_.rbegin();
    Milliwatts booked = 0;
    for (Stretch& stretch : std::views::reverse(stretches_)) {
        for (; end != ends_.rend() && end->first > stretch.start; ++end) booked += end->second;
        stretch.booked = booked;
    }
    return true;
}

Milliwatts PowerBudget::need(const Allocation& allocation, ClockWish wish) const {
    return static_cast<Milliwatts>(std::ceil(model_.of(allocation, wish).above_idle(lowest_)));
}

Milliwatts PowerBudget::least_need(const Shape& shape, ClockWish wish) const {
    return static_cast<Milliwatts>(std::ceil(model_.least_above_idle(shape, wish, lowest_)));
}

bool PowerBudget::has_room(Milliwatts need, Instant end) const {
    return std::ranges::all_of(
        stretches_, [&](const Stretch& each) { return each.start >= end || each.booked + need <= each.room; });
}

PowerBudget::Answer PowerBudget::ask(Milliwatts need, Instant end, bool may_claim) {
    bool fits = !claim_ || end <= claim_->met || need <= claim_->spare;
    for (const Stretch& each : stretches_) {
        if (each.start >= end) break;
        if (need > each.room) return Answer::out_of_reach;
        const bool claimed = claim_ && &each != stretches_.data() && each.start < claim_->end;
        fits = fits && each.booked + need + (claimed ? claim_->need : 0) <= each.room;
    }
    if (fits) return Answer::granted;
    if (claim_ || !may_claim) return Answer::refused;
    claim_ = claim_for(need, end);
    return Answer::claimed;
}

PowerBudget::Claim PowerBudget::claim_for(Milliwatts need, Instant end) const {
    Claim claim{need, end, Instant::min(), stretches_.front().room - stretches_.front().booked - need};
    // A job that waits only for a cap to come would not use the present power.
    if (claim.spare >= 0) return {need, end, never};
    for (auto next = ends_.begin(); claim.spare < 0 && next != ends_.end(); ++next) {
        claim.met = next->first;
        claim.spare += next->second;
    }
    return claim;
}

void PowerBudget::book(Milliwatts need, Instant end) {
    if ((ends_[end] += need) == 0) ends_.erase(end);
    for (Stretch& each : stretches_) {
        if (each.start >= end) break;
        each.booked += need;
    }
    if (claim_ && end > claim_->met) claim_->spare -= need;
}

}  // namespace gemello
