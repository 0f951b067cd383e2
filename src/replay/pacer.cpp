#include "replay/pacer.h"

#include <algorithm>
#include <cmath>

namespace gemello {

Pacer::Pacer(const Machine& machine, const PowerMeter& meter) : machine_(machine), meter_(meter) {
    if (machine.contention.enabled) interference_.emplace(machine);
}

void Pacer::start(JobTag job, const Allocation& allocation, PaceId pace, double work) {
    if (job >= jobs_.size()) jobs_.resize(job + 1);
    if (index(pace) >= finishes_.size()) finishes_.resize(index(pace) + 1);
    jobs_[job] = {.work_left = work, .pace = pace, .forecast = jobs_[job].forecast};
    resume(job, allocation);
}

void Pacer::resume(JobTag job, const Allocation& allocation) {
    if (!interference_) return set_stretch(job, 1);
    const NodeSet nodes = allocation.nodes();
    interference_->enter(job, nodes, share_of_nodes(machine_, allocation.total, nodes));
}

void Pacer::set_stretch(JobTag job, double stretch) {
    Progress& own = jobs_[job];
    const double now = meter_.work(own.pace);
    if (const double passed = now - own.since; own.stretch > 0) {
        own.work_left -= passed / own.stretch;
        own.lost_s += passed - passed / own.stretch;
    }
    own.since = now;
    own.stretch = stretch;
    ++own.forecast;
    if (stretch > 0) finishes_[own.pace].push({now + own.work_left * stretch, job, own.forecast});
}

void Pacer::suspend(JobTag job) {
    set_stretch(job, 0);
    if (interference_) interference_->leave(job);
}

double Pacer::stop(JobTag job) {
    suspend(job);
    return jobs_[job].lost_s;
}

void Pacer::settle() {
    if (!interference_) return;
    for (const JobTag job : interference_->settle()) set_stretch(job, interference_->stretch(job));
}

Seconds Pacer::until_next(MinHeap<Finish>& finishes) {
    while (!finishes.empty() && finishes.top().forecast != jobs_[finishes.top().job].forecast) finishes.pop();
    if (finishes.empty()) return forever;
    const PaceId pace = finishes_.id_of(finishes);
    const double seconds = (finishes.top().at - meter_.work(pace)) / meter_.speed(pace);
    return Seconds(std::llround(std::clamp(seconds, 0.0, static_cast<double>(forever.count() - 1))));
}

Seconds Pacer::until_next() {
    Seconds least = forever;
    for (MinHeap<Finish>& finishes : finishes_) least = std::min(least, until_next(finishes));
    return least;
}

std::optional<JobTag> Pacer::done() {
    for (MinHeap<Finish>& finishes : finishes_) {
        if (until_next(finishes) == Seconds(0)) return finishes.top().job;
    }
    return std::nullopt;
}

}  // namespace gemello
