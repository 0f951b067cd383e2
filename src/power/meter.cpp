#include "power/meter.h"

#include <algorithm>

namespace gemello {

PowerMeter::PowerMeter(const Machine& machine, Instant origin, Instant start, PowerLog* log)
    : machine_(machine),
      model_(machine),
      origin_(origin),
      now_(start),
      log_(log),
      caps_(machine.power, origin, start),
      power_(model_.idle()) {
    if (machine.power.suspend_after < forever) sleepers_.emplace(machine, start);
}

void PowerMeter::advance(Instant now) {
    while (now_ < now) {
        settle();
        now_ = std::min({now, caps_.next_change, sleepers_ ? sleepers_->next() : never});
        if (log_ != nullptr) log_->add(reading(), now_);
        if (now_ == caps_.next_change) caps_ = CapOutlook(machine_.power, origin_, now_);
        if (sleepers_) sleepers_->advance(now_);
    }
}

inline Milliwatts PowerMeter::power_under(ClockStep ceiling) const {
    Milliwatts power = model_.idle() - (sleepers_ ? sleepers_->saved() : 0);
    for (const Pace& pace : paces_) power += static_cast<Milliwatts>(pace.sum.above_idle(ceiling));
    return power;
}

void PowerMeter::settle() {
    if (ceiling_ == full_clock) {
        // The paces have their swings at hand.
        power_ = model_.idle() - (sleepers_ ? sleepers_->saved() : 0);
        for (const Pace& pace : paces_) {
            power_ += static_cast<Milliwatts>(static_cast<double>(pace.sum.cpus) * pace.per_second.cpus +
                                              static_cast<double>(pace.sum.gpus) * pace.per_second.gpus);
        }
        if (power_ <= caps_.cap) return;
    }
    const ClockStep before = ceiling_;
    while (ceiling_ < full_clock && power_under(ceiling_ + 1) <= caps_.cap) ++ceiling_;
    while ((power_ = power_under(ceiling_)) > caps_.cap && ceiling_ > 1) --ceiling_;
    if (ceiling_ == before) return;
    for (Pace& pace : paces_) set_rates(pace);
}

void PowerMeter::set_rates(Pace& pace) const {
    const Clocks clocks = pace.sum.clocks.at_most(ceiling_);
    pace.then = read(pace);
    pace.since = now_;
    pace.per_second = {1 / clocks.stretch(machine_.power.clock_bound),
                       swing_at(static_cast<double>(clocks.cpu) / full_clock),
                       swing_at(static_cast<double>(clocks.gpu) / full_clock)};
}

PowerMeter::Tab PowerMeter::open(const Allocation& allocation, ClockWish wish) {
    const Draw draw = model_.of(allocation, wish);
    const auto like = std::ranges::find(paces_, draw.clocks, [](const Pace& pace) { return pace.sum.clocks; });
    const auto id = static_cast<PaceId>(like - paces_.begin());
    if (like == paces_.end()) set_rates(paces_.emplace_back(Pace{{.clocks = draw.clocks}, now_}));
    Pace& pace = paces_[id];
    pace.sum.cpus += draw.cpus;
    pace.sum.gpus += draw.gpus;
    return {draw, id, now_, read(pace)};
}

double PowerMeter::close(const Tab& tab) {
    Draw& sum = paces_[tab.pace].sum;
    sum.cpus -= tab.draw.cpus;
    sum.gpus -= tab.draw.gpus;
    return joules(tab);
}

double PowerMeter::joules(const Tab& tab) const {
    const Odometers now = read(paces_[tab.pace]);
    return to_watts(tab.draw.idle) * static_cast<double>((now_ - tab.since).count()) +
           to_watts(tab.draw.cpus) * (now.cpus - tab.at_start.cpus) +
           to_watts(tab.draw.gpus) * (now.gpus - tab.at_start.gpus);
}

}  // namespace gemello
