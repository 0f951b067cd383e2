#include "replay/pacer.h"

#include <algorithm>
#include <cmath>

namespace gemello {
namespace {

/// Of its nodes' CPUs or GPUs, whichever is more. It is taken to use as much of their adapters.
double share_of_nodes(const Machine& machine, const Allocation& allocation, const NodeSet& nodes) {
    const Resources all = capacity(machine, nodes);
    double share = 0;
    for (const std::size_t tres : {Tres::cpu, Tres::gpu}) {
        if (all[tres] > 0)
            share = std::max(share, static_cast<double>(allocation.total[tres]) / static_cast<double>(all[tres]));
    }
    return std::min(share, 1.0);
}

}  // namespace

void Pacer::start(JobTag job, const Allocation& allocation, Seconds work, Instant now) {
    if (job >= paces_.size()) paces_.resize(job + 1);
    paces_[job] = {static_cast<double>(work.count())};
    resume(job, allocation, now);
}

void Pacer::resume(JobTag job, const Allocation& allocation, Instant now) {
    const NodeSet nodes = allocation.nodes();
    paces_[job].since = now;
    interference_.enter(job, nodes, share_of_nodes(machine_, allocation, nodes));
}

void Pacer::catch_up(JobTag job, Instant now) {
    Pace& pace = paces_[job];
    const auto passed = static_cast<double>((now - pace.since).count());
    pace.since = now;
    if (pace.stretch == 0) return;
    pace.work_left -= passed / pace.stretch;
    pace.lost_s += passed - passed / pace.stretch;
}

void Pacer::suspend(JobTag job, Instant now) {
    catch_up(job, now);
    paces_[job].stretch = 0;
    interference_.leave(job);
}

double Pacer::stop(JobTag job, Instant now) {
    suspend(job, now);
    return paces_[job].lost_s;
}

const std::vector<Pacer::Forecast>& Pacer::settle(Instant now) {
    forecasts_.clear();
    for (const JobTag job : interference_.settle()) {
        catch_up(job, now);
        Pace& pace = paces_[job];
        pace.stretch = interference_.stretch(job);
        const double left_s = std::clamp(pace.work_left * pace.stretch, 0.0,
                                         static_cast<double>(std::numeric_limits<std::int32_t>::max()));
        forecasts_.push_back({job, now + Seconds(std::llround(left_s))});
    }
    return forecasts_;
}

}  // namespace gemello
