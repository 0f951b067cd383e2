#include <algorithm>

#include "live/translate.h"
#include "live/twin.h"

namespace gemello {

void Twin::read_energy(LiveJob& live) {
    if (!live.metered || !live.metered->tab || !machine_.power.accounting) return;
    const Metered& own = *live.metered;
    const PowerMeter::Tab& tab = *own.tab;
    JobRecord& job = live.job;
    const Instant until = std::clamp(job.end.value_or(now_), own.read_at, std::max(now_, own.read_at));
    job.watts_above_idle = meter_->watts_above_idle(tab);
    // The tab misses the time without a daemon, and runs on while the processes of an ended job go.
    const auto missed = static_cast<double>(((until - own.read_at) - (now_ - tab.since)).count());
    job.joules =
        own.joules + std::max(0.0, meter_->joules(tab) + missed * (to_watts(tab.draw.idle) + job.watts_above_idle));
    job.joules_until = until;
}

void Twin::meter(LiveJob& live) {
    JobRecord& job = live.job;
    read_energy(live);
    Instant from = now_;
    if (!live.metered) {
        auto run = job.holds_nodes() ? run_of(machine_, job) : std::nullopt;
        if (!run) return;
        meter_->occupy(live.metered.emplace(Metered{std::move(run->allocation)}).allocation);
        metered_.insert(job.id);
        from = job.joules_until.value_or(run->start);
    }
    Metered& own = *live.metered;
    if (own.tab) meter_->close(*std::exchange(own.tab, std::nullopt));
    job.watts_above_idle = 0;
    if (!job.holds_nodes()) {
        meter_->vacate(own.allocation);
        live.metered.reset();
        metered_.erase(job.id);
    } else if (job.state != JobState::suspended) {
        // A step sets the clocks of its processors until it ends.
        ClockWish wish = live.submission().request.clocks;
        for (const Step& step : live.steps) wish = step.details.clocks.or_else(wish);
        own.tab = meter_->open(own.allocation, wish);
        own.joules = job.joules;
        own.read_at = from;
    }
    meter_->settle();
    read_energy(live);
}

}  // namespace gemello
