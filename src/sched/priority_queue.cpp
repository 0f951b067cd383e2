#include "sched/priority_queue.h"

#include <algorithm>

namespace gemello {

PriorityQueue::Entry PriorityQueue::entry(Lane& lane, const Waiting& job) const {
    return {rank(lane, job), job.job, job.route, &lane, job.idle_nodes_needed, lane.limited};
}

PriorityQueue::Lane& PriorityQueue::lane_for(const Job& job, const Route& route) {
    const double fixed_points = priorities_.fixed_points(job, route);
    std::unique_ptr<Lane>& lane = lanes_[std::pair(route.terms->id, fixed_points)];
    if (!lane) {
        lane = std::make_unique<Lane>();
        lane->terms = route.terms;
        lane->fixed_points = fixed_points;
        lane->limited = std::ranges::any_of(route.terms->bounds, &Bound::spans_jobs);
    }
    return touch(*lane);
}

PriorityQueue::Lane& PriorityQueue::touch(Lane& lane) {
    if (merged_ && std::exchange(lane.merge, merge_) != merge_) {
        lane.points = lane.fixed_points + priorities_.share_points(lane.terms->association);
        lane.merged = 0;
        lane.has_cursor = !lane.jobs.empty();
    }
    return lane;
}

void PriorityQueue::update_head(Lane& lane, bool was_empty) {
    if (was_empty) {
        lane.head = heads_.size();
        heads_.emplace_back();
    }
    if (lane.jobs.empty()) {
        heads_.back().lane->head = lane.head;
        heads_[lane.head] = heads_.back();
        heads_.pop_back();
        return;
    }
    const Waiting& first = lane.jobs.front();
    heads_[lane.head] = {&lane, lane.fixed_points, first.eligible, lane.terms->association, first.sequence};
}

void PriorityQueue::push(Job& job, const Route& route) {
    Lane& lane = lane_for(job, route);
    const Waiting waiting{&job, &route, job.eligible, job.sequence, route.shape->idle_nodes_needed()};
    if (lane.jobs.empty() || lane.jobs.back().sequence < job.sequence) {
        lane.jobs.push_back(waiting);
    } else {
        // It comes back with the age that it had.
        lane.jobs.insert(std::ranges::lower_bound(lane.jobs, job.sequence, {}, &Waiting::sequence), waiting);
        reorder();
    }
    update_head(lane, lane.jobs.size() == 1);
    if (lane.limited && ++lane.shapes[route.shape.get()] == 1 && lane.set_aside) limits_loosened();
    if (!merged_ || lane.has_cursor || lane.set_aside) return;
    const Entry added = entry(lane, lane.jobs.back());
    if (front_.empty() || added.rank < front_.back().rank) return offer_next(lane);
    front_.insert(std::ranges::lower_bound(front_, added.rank, std::greater(), &Entry::rank), added);
    ++lane.merged;
}

void PriorityQueue::remove(const Job& job, const Route& route) {
    Lane& lane = lane_for(job, route);
    const auto found = std::ranges::lower_bound(lane.jobs, job.sequence, {}, &Waiting::sequence);
    if (merged_ && static_cast<std::size_t>(found - lane.jobs.begin()) < lane.merged) {
        front_.erase(std::ranges::lower_bound(front_, rank(lane, *found), std::greater(), &Entry::rank));
        --lane.merged;
    }
    lane.jobs.erase(found);
    update_head(lane, false);
    if (lane.limited && --lane.shapes[route.shape.get()] == 0) lane.shapes.erase(route.shape.get());
}

void PriorityQueue::restart_merge() {
    constexpr std::uint64_t leeway = std::uint64_t{8} << 32;
    cutoff_ = front_.empty() ? 0 : std::max(front_.back().rank, leeway) - leeway;
    front_.clear();
    heap_.clear();
    if (lanes_.size() > 2 * heads_.size() + 4096) {
        absl::erase_if(lanes_,
                       [](const auto& named) { return named.second->jobs.empty() && !named.second->set_aside; });
    }
    rest_.resize(heads_.size());
    Cursor* kept = rest_.data();
    for (const Head& head : heads_) {
        *kept = {rank(head.fixed_points + priorities_.share_points(head.association), head.eligible, head.sequence),
                 head.lane};
        kept->rank < cutoff_ ? void(++kept) : heap_.push_back(*kept);
    }
    rest_.resize(kept - rest_.data());
    std::make_heap(heap_.begin(), heap_.end());
    merged_ = true;
    ++merge_;
}

void PriorityQueue::lower_cutoff() {
    constexpr std::size_t batch = 64;
    const auto first = rest_.end() - static_cast<std::ptrdiff_t>(std::min(rest_.size(), batch + rest_.size() / 16));
    std::nth_element(rest_.begin(), first, rest_.end());
    cutoff_ = first == rest_.begin() ? 0 : first->rank;
    heap_.assign(first, rest_.end());
    rest_.erase(first, rest_.end());
    std::make_heap(heap_.begin(), heap_.end());
}

void PriorityQueue::offer_next(Lane& lane) {
    lane.has_cursor = lane.merged < lane.jobs.size() && !lane.set_aside;
    if (!lane.has_cursor) return;
    const Cursor cursor{rank(lane, lane.jobs[lane.merged]), &lane};
    if (cursor.rank < cutoff_) return rest_.push_back(cursor);
    heap_.push_back(cursor);
    std::push_heap(heap_.begin(), heap_.end());
}

const PriorityQueue::Entry* PriorityQueue::merge_through(std::size_t position) {
    if (!merged_) restart_merge();
    while (position >= front_.size() && !(heap_.empty() && rest_.empty())) {
        if (heap_.empty()) lower_cutoff();
        std::pop_heap(heap_.begin(), heap_.end());
        Lane& lane = touch(*heap_.back().lane);
        heap_.pop_back();
        // Jobs come in bursts, so a lane often stays ahead of all others for many jobs.
        const std::uint64_t rival = heap_.empty() ? cutoff_ : heap_.front().rank;
        const std::size_t enough = std::min(lane.jobs.size(), lane.merged + 16);
        for (; lane.merged < enough && !lane.set_aside; ++lane.merged) {
            const Entry next = entry(lane, lane.jobs[lane.merged]);
            if (next.rank < rival) break;
            front_.push_back(next);
        }
        offer_next(lane);
    }
    return position < front_.size() ? &front_[position] : nullptr;
}

bool PriorityQueue::all_held_back(const Lane& lane) {
    return std::ranges::none_of(
        lane.shapes, [&](const auto& counted) { return ledger_.stops(*lane.terms, *counted.first).empty(); });
}

bool PriorityQueue::test_limits(const Entry& entry) {
    Lane& lane = *entry.lane;
    if (lane.set_aside) return true;
    if (ledger_.stops(*lane.terms, *entry.route->shape).empty()) return false;
    if (all_held_back(lane)) {
        lane.set_aside = true;
        set_aside_.push_back(&lane);
    }
    return true;
}

void PriorityQueue::limits_loosened() {
    std::erase_if(set_aside_, [this](Lane* lane) {
        if (!lane->jobs.empty() && all_held_back(*lane)) return false;
        lane->set_aside = false;
        if (!touch(*lane).has_cursor && lane->merged < lane->jobs.size()) merged_ = false;
        return true;
    });
}

}  // namespace gemello
