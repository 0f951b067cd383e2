#include "sched/timeline.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/search.h"
#include "sched/decay.h"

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

void Timeline::reset(Instant now, NodeCount idle, std::span<const Release> releases, Seconds resolution) {
    const Instant soon = now + Seconds(1);
    at_.resize(releases.size() + 2);
    idle_.resize(releases.size() + 1);
    at_[0] = now;
    idle_[0] = idle;
    std::size_t last = 0;
    Instant next_slot = Instant::min();
    for (const Release& release : releases) {
        if (release.at >= next_slot) {
            const Instant at = std::max(release.at, soon);
            const Instant slot = resolution == Seconds(1) ? at : round_down(at, resolution);
            at_[++last] = std::max(slot, soon);
            next_slot = slot + resolution;
        }
        idle_[last] = idle += release.nodes;
    }
    at_.resize(last + 2);
    idle_.resize(last + 1);
    at_.back() = never;
    falls_.clear();
    last_fit_ = {};
}

std::size_t Timeline::step_at(Instant when) const {
    if (when < at_[1]) return 0;
    return partition_index(at_, [when](Instant at) { return at <= when; }) - 1;
}

NodeCount Timeline::lowest(Interval when) const {
    const std::size_t end = step_at(when.end - Seconds(1)) + 1;
    std::size_t step = step_at(when.start);
    NodeCount low = idle_[step];
    while (low > 0 && (step = find_step(idle_, step + 1, end, below(low))) < end) low = idle_[step];
    return std::max(low, 0);
}

NodeCount Timeline::lowest_until(Instant end) const {
    if (falls_.empty()) {
        for (std::size_t step = 0; step < idle_.size();
             step = find_step(idle_, step + 1, idle_.size(), below(idle_[step]))) {
            falls_.push_back({at_[step], std::max(idle_[step], 0)});
            if (idle_[step] <= 0) break;
        }
    }
    const std::size_t before = partition_index(falls_, [end](const Release& fall) { return fall.at < end; });
    return falls_[std::max<std::size_t>(before, 1) - 1].nodes;
}

Instant Timeline::earliest_fit(Seconds length, NodeCount nodes, Instant latest) {
    // Like jobs come in bursts, and none starts before the last.
    const bool resumes = nodes >= last_fit_.nodes && length >= last_fit_.length;
    const Instant start = next_fit(resumes ? last_fit_.start : Instant::min(), length, nodes, latest);
    if (start != never) last_fit_ = {nodes, length, start};
    return start;
}

Instant Timeline::next_fit(Instant from, Seconds length, NodeCount nodes, Instant latest) const {
    const std::size_t steps = idle_.size();
    std::size_t step = step_at(from);
    while ((step = find_step(idle_, step, steps, at_least(nodes))) < steps && at_[step] <= latest) {
        const Instant start = std::max(at_[step], from);
        step = find_step(idle_, step + 1, steps, below(nodes));
        if (at_[step] >= start + length) return start;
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
    falls_.clear();
    NodeCount* step = &idle_[first];
    std::size_t left = last - first;
    for (; left >= block; left -= block, step += block) {
        for (std::size_t i = 0; i < block; ++i) step[i] -= nodes;
    }
    for (; left > 0; --left) *step++ -= nodes;
}

}  // namespace gemello
