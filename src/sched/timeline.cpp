#include "sched/timeline.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/search.h"

namespace gemello {
namespace {

/// Searches test so many steps at once, with the vector instructions that every 64-bit processor has.
constexpr std::size_t block = 16;
using Four = NodeCount __attribute__((vector_size(16)));

template <class Test>
inline bool any_in_block(const NodeCount* first, Test test) {
    const auto four = [&](std::size_t which) {
        Four values;
        std::memcpy(&values, first + 4 * which, sizeof values);
        return test(values);
    };
    const auto found = std::bit_cast<std::array<std::uint64_t, 2>>(four(0) | four(1) | four(2) | four(3));
    return (found[0] | found[1]) != 0;
}

/// The first position in [`from`, `to`) that passes, or `to`.
template <class Test>
inline std::size_t find_step(const std::vector<NodeCount>& idle, std::size_t from, std::size_t to, Test test) {
    while (from + block <= to && !any_in_block(&idle[from], test)) from += block;
    while (from < to && !test(idle[from])) ++from;
    return from;
}

auto below(NodeCount nodes) {
    return [nodes](auto idle) { return idle < nodes; };
}

auto at_least(NodeCount nodes) {
    return [nodes](auto idle) { return idle >= nodes; };
}

}  // namespace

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
    last_fit_ = {};
    at_[1] = std::max(at_[1], soon);
}

std::size_t Timeline::step_at(Instant when) const {
    if (when < at_[1]) return 0;
    return partition_index(at_, [when](Instant at) { return at <= when; }) - 1;
}

Timeline::Low Timeline::lowest(Interval when) const {
    const std::size_t end = step_at(when.end - Seconds(1)) + 1;
    std::size_t low = step_at(when.start);
    while (idle_[low] > 0) {
        const std::size_t lower = find_step(idle_, low + 1, end, below(idle_[low]));
        if (lower >= end) break;
        low = lower;
    }
    return {std::max(idle_[low], 0), at_[low + 1]};
}

Instant Timeline::earliest_fit(Seconds length, NodeCount nodes, Instant latest) {
    // Like jobs come in bursts, and none starts before the last.
    const bool resumes = nodes >= last_fit_.nodes && length >= last_fit_.length;
    const std::size_t steps = idle_.size();
    std::size_t step = resumes ? step_at(last_fit_.start) : 0;
    while ((step = find_step(idle_, step, steps, at_least(nodes))) < steps && at_[step] <= latest) {
        const Instant start = at_[step];
        step = find_step(idle_, step + 1, steps, below(nodes));
        if (at_[step] < start + length) continue;
        last_fit_ = {nodes, length, start};
        return start;
    }
    return never;
}

Instant Timeline::idle_since(Instant end, NodeCount nodes) const {
    std::size_t step = step_at(end - Seconds(1)) + 1;
    while (step >= block && !any_in_block(&idle_[step - block], below(nodes))) step -= block;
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
    if (nodes < 0) last_fit_ = {};
    NodeCount* step = &idle_[first];
    std::size_t left = last - first;
    for (; left >= block; left -= block, step += block) {
        for (std::size_t i = 0; i < block; ++i) step[i] -= nodes;
    }
    for (; left > 0; --left) *step++ -= nodes;
}

}  // namespace gemello
