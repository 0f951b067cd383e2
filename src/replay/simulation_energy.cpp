#include "replay/simulation_state.h"

namespace gemello {

void Simulation::begin_draw(Flight& job) {
    meter_.advance(now_);
    job.tab = meter_.open(job.run->allocation, job.clocks());
    load_.hold(job.run->allocation.total, 1);
}

void Simulation::end_draw(Flight& job) {
    meter_.advance(now_);
    load_.hold(job.run->allocation.total, -1);
    const double joules = meter_.close(job.tab);
    job.record.joules += joules;
    summary_.energy.jobs_joules += joules;
}

void Simulation::start_metering(Flight& job, Instant began) {
    const Allocation& allocation = job.run->allocation;
    ++runs_;
    meter_.advance(now_);
    const bool wakes = meter_.occupy(allocation) > 0;
    summary_.energy.wakings += wakes ? 1 : 0;
    job.waking = wakes ? machine_.power.resume_time : Seconds(0);
    begin_draw(job);
    const Draw& draw = job.tab.draw;
    // What it drew before the replay began is the job's, but not the machine's.
    if (began < now_)
        job.record.joules +=
            (to_watts(draw.idle) + draw.above_idle(full_clock) / 1000) * static_cast<double>((now_ - began).count());
    if (!pacer_) return;
    const Hardware& node = machine_.type_of(allocation.shares.front().nodes.first).hardware;
    const double recorded_stretch =
        clocks_for(node, job.clocks(), draw.clocks.on_gpus).stretch(machine_.power.clock_bound);
    const double work = static_cast<double>((job.duration - (now_ - began)).count()) / recorded_stretch;
    pacer_->start(job.run->tag, allocation, job.tab.pace,
                  work + static_cast<double>(job.waking.count()) * meter_.speed(job.tab.pace));
}

void Simulation::stop_metering(JobTag tag, Seconds ran) {
    Flight& job = jobs_[tag];
    job.phase == Phase::suspended ? meter_.advance(now_) : end_draw(job);
    meter_.vacate(job.run->allocation);
    --runs_;
    if (!pacer_) return;
    const bool cut =
        job.ending == Ending::natural && job.record.state != job.outcome && job.duration <= job.run->time_limit;
    const double lost_s = pacer_->stop(tag);
    // A run that both have slowed is put down to contention if that alone would have cut it.
    const bool by_contention = lost_s > static_cast<double>((job.run->time_limit - job.duration).count());
    const bool by_clocks = !by_contention && (machine_.power.is_capped() || machine_.power.clocks != ClockWish{});
    summary_.energy.timeouts += cut && by_clocks ? 1 : 0;
    summary_.stretches.add(ran, lost_s, job.run->allocation.total, cut && !by_clocks);
}

}  // namespace gemello
