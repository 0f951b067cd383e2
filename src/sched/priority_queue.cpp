#include "sched/priority_queue.h"

#include <algorithm>

#include "sched/preempt_rules.h"

namespace gemello {
namespace {

std::pair<const Shape*, Seconds::rep> size_of(const Route& route) {
    return {route.shape.get(), route.terms->timed ? route.time_limit.count() : 0};
}

}  // namespace

PriorityQueue::Entry PriorityQueue::entry(Lane& lane, const Waiting& job) const {
    return {rank(lane, job),
            job.job,
            job.route,
            &lane,
            job.shape,
            job.time_limit,
            lane.terms_id,
            lane.clear_in,
            job.idle_nodes_needed,
            lane.limited,
            lane.plain && !job.may_shrink,
            job.has_other_routes,
            job.reserved,
            job.simulated};
}

PriorityQueue::Lane& PriorityQueue::lane_for(const Job& job, const Route& route, bool alone) {
    const double fixed_points = priorities_.fixed_points(job, route);
    std::unique_ptr<Lane>& lane = lanes_[std::tuple(route.terms->id, job.cohort, fixed_points, alone ? &job : nullptr)];
    if (!lane) {
        lane = std::make_unique<Lane>();
        lane->terms = route.terms;
        lane->terms_id = route.terms->id;
        lane->association = route.terms->association;
        lane->fixed_points = fixed_points;
        lane->limited = route.terms->queued_by_limits;
        const Machine& machine = *route.terms->machine;
        lane->plain = route.terms->min_priority_to_reserve <= 0 && !machine.qos[route.terms->qos].no_reserve &&
                      machine.scheduling.backfill_min_age == Seconds(0) && !preempts_any(*route.terms);
    }
    return touch(*lane);
}

PriorityQueue::Lane& PriorityQueue::touch(Lane& lane) {
    if (merged_ && std::exchange(lane.merge, merge_) != merge_) {
        lane.points = lane.fixed_points + priorities_.share_points(lane.association);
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
    heads_[lane.head] = {&lane, lane.fixed_points, first.age, lane.association};
}

std::deque<PriorityQueue::Waiting>::iterator PriorityQueue::place_in(Lane& lane, std::uint32_t turn) {
    if (lane.jobs.empty() || lane.jobs.back().age.turn < turn) return lane.jobs.end();
    return std::ranges::lower_bound(lane.jobs, turn, {}, [](const Waiting& job) { return job.age.turn; });
}

bool PriorityQueue::keeps_ahead(const Age& first, const Age& second) const {
    return (first.accrued <= second.accrued || priorities_.settings().weight_age == 0) &&
           first.least_priority >= second.least_priority;
}

void PriorityQueue::keep_priorities() {
    for (Head& head : heads_) {
        const double points = head.fixed_points + priorities_.share_points(head.association);
        for (Waiting& job : head.lane->jobs)
            job.route->highest_priority = job.age.least_priority =
                static_cast<std::uint32_t>(rank(points, job.age) >> 32);
        head.age = head.lane->jobs.front().age;
    }
}

void PriorityQueue::push(Job& job, Route& route) {
    const Waiting waiting{&job,
                          &route,
                          {job.accrued, job.turn, route.highest_priority},
                          route.shape.get(),
                          route.time_limit,
                          route.shape->idle_nodes_needed(),
                          (job.least_time < route.time_limit),
                          (job.routes.size() > 1),
                          route.reserved_until.has_value(),
                          job.is_simulated()};
    Lane& common = lane_for(job, route, false);
    const auto place = place_in(common, job.turn);
    const bool in_order = (place == common.jobs.begin() || keeps_ahead(std::prev(place)->age, waiting.age)) &&
                          (place == common.jobs.end() || keeps_ahead(waiting.age, place->age));
    Lane& lane = in_order ? common : lane_for(job, route, true);
    if (in_order && place != lane.jobs.end()) {
        lane.jobs.insert(place, waiting);
        reorder();
    } else {
        lane.jobs.push_back(waiting);
    }
    update_head(lane, lane.jobs.size() == 1);
    if (lane.limited && ++lane.shapes[size_of(route)] == 1) {
        lane.clear_in = 0;
        if (lane.set_aside && ledger_.stops(*lane.terms, *route.shape, route.time_limit).empty()) limits_loosened();
    }
    if (!merged_ || lane.has_cursor || lane.set_aside) return;
    const Entry added = entry(lane, lane.jobs.back());
    if (front_.empty() || added.rank < front_.back().rank) return offer_next(lane);
    const auto behind = std::ranges::lower_bound(front_, added.rank, std::greater(), &Entry::rank);
    if (!may_shift(front_.end() - behind)) return;
    front_.insert(behind, added);
    ++lane.merged;
}

void PriorityQueue::remove(const Job& job, const Route& route) {
    Lane& common = lane_for(job, route, false);
    auto found = place_in(common, job.turn);
    const bool alone = found == common.jobs.end() || found->job != &job;
    Lane& lane = alone ? lane_for(job, route, true) : common;
    if (alone) found = lane.jobs.begin();
    if (merged_ && static_cast<std::size_t>(found - lane.jobs.begin()) < lane.merged) {
        const auto merged = std::ranges::lower_bound(front_, rank(lane, *found), std::greater(), &Entry::rank);
        if (may_shift(front_.end() - merged)) front_.erase(merged);
        --lane.merged;
    }
    lane.jobs.erase(found);
    update_head(lane, false);
    if (lane.limited && --lane.shapes[size_of(route)] == 0) {
        lane.shapes.erase(size_of(route));
        lane.open_in = 0;
    }
}

bool PriorityQueue::may_shift(std::size_t entries) {
    constexpr std::size_t short_shift = 1024;
    constexpr std::size_t shifts_worth_a_merge = 64;
    if (entries > short_shift && (shifted_ += entries) > shifts_worth_a_merge * front_.size()) reorder();
    return merged_;
}

void PriorityQueue::restart_merge() {
    constexpr std::uint64_t leeway = std::uint64_t{8} << 32;
    cutoff_ = front_.empty() ? 0 : std::max(front_.back().rank, leeway) - leeway;
    front_.clear();
    shifted_ = 0;
    heap_.clear();
    if (lanes_.size() > 2 * heads_.size() + 4096) {
        absl::erase_if(lanes_,
                       [](const auto& named) { return named.second->jobs.empty() && !named.second->set_aside; });
    }
    rest_.resize(heads_.size());
    Cursor* kept = rest_.data();
    for (const Head& head : heads_) {
        *kept = {rank(head.fixed_points + priorities_.share_points(head.association), head.age), head.lane};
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

PriorityQueue::Entry* PriorityQueue::merge_through(std::size_t position) {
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
    return std::ranges::none_of(lane.shapes, [&](const auto& counted) {
        return ledger_.stops(*lane.terms, *counted.first.first, Seconds(counted.first.second)).empty();
    });
}

// For a lane of which one job has passed. A long list of shapes is not worth the look.
bool PriorityQueue::is_clear(const Lane& lane) {
    constexpr std::size_t few = 32;
    return lane.shapes.size() == 1 ||
           (lane.shapes.size() <= few && std::ranges::all_of(lane.shapes, [&](const auto& counted) {
                return ledger_.stops(*lane.terms, *counted.first.first, Seconds(counted.first.second)).empty();
            }));
}

bool PriorityQueue::test_limits(Entry& entry) {
    Lane& lane = *entry.lane;
    if (lane.set_aside) return true;
    const Ledger::Version version = ledger_.version(entry.terms);
    if (lane.clear_in == version || ledger_.stops(*lane.terms, *entry.shape, entry.time_limit).empty()) {
        entry.clear_in = version;
        if (lane.clear_in != version && is_clear(lane)) lane.clear_in = version;
        return false;
    }
    if (lane.open_in != version && all_held_back(lane)) {
        lane.set_aside = true;
        set_aside_.push_back(&lane);
    } else {
        lane.open_in = version;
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
