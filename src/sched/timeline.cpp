#include "sched/timeline.h"

namespace gemello {

void Timeline::reset(Instant now, NodeCount idle, std::span<const Release> releases) {
    const Instant soon = now + Seconds(1);
    NodeCount overdue = 0;
    for (; releases.size() > 1 && releases[1].at <= soon; releases = releases.subspan(1)) overdue += releases[0].nodes;
    at_.resize(releases.size() + 2);
    idle_.resize(releases.size() + 1);
    at_[0] = now;
    idle_[0] = idle;
    idle += overdue;
    for (std::size_t i = 0; i < releases.size(); ++i) {
        at_[i + 1] = releases[i].at;
        idle_[i + 1] = idle += releases[i].nodes;
    }
    at_.back() = never;
    at_[1] = std::max(at_[1], soon);
}

std::size_t Timeline::step_at(Instant when) const {
    if (when < at_[1]) return 0;
    return std::ranges::upper_bound(at_, when) - at_.begin() - 1;
}

Timeline::Low Timeline::lowest(Interval when) const {
    std::size_t low = step_at(when.start);
    for (std::size_t step = low + 1; at_[step] < when.end && idle_[low] > 0; ++step) {
        if (idle_[step] <= idle_[low]) low = step;
    }
    return {std::max(idle_[low], 0), at_[low + 1]};
}

Instant Timeline::earliest_fit(Seconds length, NodeCount nodes, Instant latest) const {
    for (std::size_t step = 0; step < idle_.size(); ++step) {
        if (idle_[step] < nodes) continue;
        const Instant start = at_[step];
        if (start > latest) break;
        const Instant end = start + length;
        for (++step; at_[step] < end && idle_[step] >= nodes;) ++step;
        if (at_[step] >= end) return start;
    }
    return never;
}

Instant Timeline::idle_since(Instant end, NodeCount nodes) const {
    std::size_t step = step_at(end - Seconds(1)) + 1;
    while (step > 0 && idle_[step - 1] >= nodes) --step;
    return std::min(at_[step], end);
}

std::size_t Timeline::begin_step(Instant when) {
    const std::size_t step = step_at(when);
    if (at_[step] >= when) return step;
    at_.insert(at_.begin() + static_cast<std::ptrdiff_t>(step) + 1, when);
    idle_.insert(idle_.begin() + static_cast<std::ptrdiff_t>(step) + 1, idle_[step]);
    return step + 1;
}

void Timeline::reserve(Interval when, NodeCount nodes) {
    if (when.end <= when.start) return;
    const std::size_t first = begin_step(when.start);
    const std::size_t last = begin_step(when.end);
    for (std::size_t step = first; step < last; ++step) idle_[step] -= nodes;
}

}  // namespace gemello
