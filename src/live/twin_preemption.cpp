#include <algorithm>
#include <csignal>

#include "live/twin.h"

namespace gemello {

void Twin::interrupt(const Interruption& order) {
    using Kind = Interruption::Kind;
    LiveJob* live = find(order.job);
    if (live == nullptr || !live->job.is_active()) return;
    switch (order.kind) {
        case Kind::cancel:
        case Kind::requeue:
            for (LiveJob* component : components(*live))
                give_notice(*component, order.deadline, order.kind == Kind::requeue);
            evict_if_due(*live);
            break;
        case Kind::suspend: set_displaced(*live, true); break;
        case Kind::resume: set_displaced(*live, false); break;
        case Kind::spent:
            terminate(*components(*live).front(), JobState::timeout, machine_.scheduling.kill_wait);
            break;
    }
}

void Twin::give_notice(LiveJob& live, Instant deadline, bool requeues) {
    JobRecord& job = live.job;
    // A new controller does not know whom the last one had chosen.
    if (!job.is_active() || job.eviction) return;
    job.preempt_time = now_;
    job.eviction = std::max(deadline, now_);
    job.eviction_requeues = requeues;
    changed_.insert(job.id);
    if (deadline <= now_) return;
    set_run_alarms(live);
    // As in Slurm, the script itself is not told.
    signal(live, {.number = SIGCONT});
    signal(live, {.number = SIGTERM});
    if (job.steps > 0) wait_for(live, signal_patience);
}

void Twin::evict_if_due(LiveJob& live) {
    if (!live.job.is_active() || live.job.eviction.value_or(never) > now_) return;
    if (live.job.eviction_requeues && live.submission().may_requeue()) {
        requeue(live, JobState::preempted, now_ + requeue_delay);
    } else {
        terminate(*components(live).front(), JobState::preempted, machine_.scheduling.kill_wait);
    }
}

void Twin::set_displaced(LiveJob& live, bool displaced) {
    JobRecord& job = live.job;
    if (std::exchange(job.displaced, displaced) == displaced) return;
    displaced ? cores_.release(job) : cores_.restore(machine_, job);
    if (displaced) job.preempt_time = now_;
    if (!displaced) live.displaced_for += now_ - live.displaced_since;
    live.displaced_since = now_;
    note_suspension(live, displaced);
}

void Twin::note_suspension(LiveJob& live, bool suspended) {
    JobRecord& job = live.job;
    job.suspended_for = job.time_suspended(now_);
    job.suspend_time = now_;
    job.state = suspended ? JobState::suspended : JobState::running;
    job.priority = suspended && !job.displaced ? 0 : controller_->priority(job.id);
    renew_limit(live);
    meter(live);
    signal(live, {.number = suspended ? SIGSTOP : SIGCONT, .target = Signal::Target::everything});
    changed_.insert(job.id);
}

}  // namespace gemello
