#include "sched/priority_queue.h"

#include <algorithm>

namespace gemello {

std::uint64_t PriorityQueue::rank(const Lane& lane, const Waiting& job) const {
    return std::uint64_t{priorities_.priority(lane.points, job.eligible)} << 32 | ~job.sequence;
}

PriorityQueue::Entry PriorityQueue::entry(Lane& lane, const Waiting& job) const {
    return {rank(lane, job), job.job, job.route, &lane, job.idle_nodes_needed, lane.limited};
}

void PriorityQueue::push(Job& job, const Route& route) {
    const double fixed_points = priorities_.fixed_points(job, route);
    Lane*& known = lane_index_[std::pair(route.terms->id, fixed_points)];
    if (known == nullptr) {
        known = lanes_.emplace_back(std::make_unique<Lane>()).get();
        known->terms = route.terms;
        known->fixed_points = fixed_points;
        known->points = fixed_points + priorities_.share_points(route.terms->association);
        known->limited = std::ranges::any_of(route.terms->bounds, &Bound::spans_jobs);
    }
    Lane& lane = *known;
    lane.jobs.push_back({&job, &route, job.eligible, job.sequence, route.shape->idle_nodes_needed()});
    ++size_;
    if (lane.limited && ++lane.shapes[route.shape.get()] == 1 && lane.set_aside) limits_loosened();
    if (!merged_ || lane.in_heap || lane.set_aside) return;
    const Entry added = entry(lane, lane.jobs.back());
    if (front_.empty() || added.rank < front_.back().rank) return offer_next(lane);
    front_.insert(std::ranges::lower_bound(front_, added.rank, std::greater(), &Entry::rank), added);
    ++lane.merged;
}

void PriorityQueue::remove(const Job& job, const Route& route) {
    Lane& lane = *lane_index_.at(std::pair(route.terms->id, priorities_.fixed_points(job, route)));
    const auto found = std::ranges::lower_bound(lane.jobs, job.sequence, {}, &Waiting::sequence);
    if (merged_ && static_cast<std::size_t>(found - lane.jobs.begin()) < lane.merged) {
        front_.erase(std::ranges::lower_bound(front_, rank(lane, *found), std::greater(), &Entry::rank));
        --lane.merged;
    }
    lane.jobs.erase(found);
    --size_;
    if (lane.limited && --lane.shapes[route.shape.get()] == 0) lane.shapes.erase(route.shape.get());
}

void PriorityQueue::restart_merge() {
    front_.clear();
    heap_.clear();
    std::erase_if(lanes_, [this](const std::unique_ptr<Lane>& lane) {
        lane->merged = 0;
        lane->points = lane->fixed_points + priorities_.share_points(lane->terms->association);
        lane->in_heap = !lane->jobs.empty() && !lane->set_aside;
        if (lane->in_heap) heap_.push_back({rank(*lane, lane->jobs.front()), lane.get()});
        const bool unused = lane->jobs.empty() && !lane->set_aside;
        if (unused) lane_index_.erase(std::pair(lane->terms->id, lane->fixed_points));
        return unused;
    });
    std::make_heap(heap_.begin(), heap_.end());
    merged_ = true;
}

void PriorityQueue::offer_next(Lane& lane) {
    lane.in_heap = lane.merged < lane.jobs.size() && !lane.set_aside;
    if (!lane.in_heap) return;
    heap_.push_back({rank(lane, lane.jobs[lane.merged]), &lane});
    std::push_heap(heap_.begin(), heap_.end());
}

const PriorityQueue::Entry* PriorityQueue::merge_through(std::size_t position) {
    if (!merged_) restart_merge();
    while (position >= front_.size() && !heap_.empty()) {
        std::pop_heap(heap_.begin(), heap_.end());
        Lane& lane = *heap_.back().lane;
        heap_.pop_back();
        // Jobs come in bursts, so a lane often stays ahead of all others for many jobs.
        const std::uint64_t rival = heap_.empty() ? 0 : heap_.front().rank;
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
        if (!lane->in_heap && lane->merged < lane->jobs.size()) merged_ = false;
        return true;
    });
}

}  // namespace gemello
