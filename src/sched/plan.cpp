#include "sched/plan.h"

#include "base/units.h"

namespace gemello {

void Plan::reset(Instant now, Seconds resolution) {
    now_ = now;
    resolution_ = resolution;
    ++pass_;
    if (pools_.size() != cluster_.pools().size()) pools_.resize(cluster_.pools().size());
}

void Plan::close(const NodeSet& nodes) {
    cluster_.for_each_pool(nodes, [this](std::uint32_t pool) { pools_[pool].closed_in = pass_; });
}

NodeSet Plan::closed() const {
    NodeSet nodes;
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
        if (pools_[pool].closed_in == pass_) nodes.add(cluster_.pools()[pool].nodes);
    }
    return nodes;
}

Timeline& Plan::timeline(std::uint32_t pool) {
    PoolPlan& plan = pools_[pool];
    if (plan.planned_in != pass_) {
        plan.planned_in = pass_;
        plan.timeline.reset(now_, cluster_.pools()[pool].idle.size(), cluster_.pools()[pool].releases.sorted(),
                            resolution_);
    }
    return plan.timeline;
}

bool Plan::find_room(const Shape& shape, Instant end) {
    // Each node that a job names is a pool, so where such jobs wait there are many.
    if (!shape.required.empty()) {
        offer_all(shape, shape.required, end);
        NodeCount lacking = shape.required.size();
        for (const Offer& each : offers_) lacking -= each.nodes;
        if (lacking > 0) return false;
    }
    offer_all(shape, shape.eligible, end);
    return !offers_.empty() && choose(shape, offers_);
}

void Plan::offer_all(const Shape& shape, const NodeSet& nodes, Instant end) {
    offers_.clear();
    if (shape.fits_beside_others) {
        cluster_.for_each_pool(nodes, [&](std::uint32_t pool) {
            if (pools_[pool].closed_in != pass_) offer_shared_nodes(shape, pool, end);
        });
    }
    cluster_.for_each_pool(nodes, [&](std::uint32_t pool) {
        const PoolPlan& plan = pools_[pool];
        const NodeCount idle = cluster_.pools()[pool].idle.size();
        if (plan.closed_in == pass_ || idle == 0) return;
        offer_idle_nodes(shape, pool, plan.planned_in == pass_ ? plan.timeline.lowest_until(end) : idle);
    });
}

// Were all the job's nodes to be kept busy for longer, the promises must still hold.
Instant Plan::joinable_from(const Shape& shape, std::uint32_t index, Instant end) const {
    if (pools_[index].planned_in != pass_ || !shape.fits_beside_others) return Instant::min();
    const NodeCount most_nodes = std::min(shape.max_nodes, cluster_.pools()[index].nodes.size());
    const Instant busy_until = pools_[index].timeline.idle_since(end, most_nodes);
    return busy_until <= now_ + Seconds(1) ? Instant::min() : busy_until;
}

void Plan::offer_shared_nodes(const Shape& shape, std::uint32_t index, Instant end) {
    const Pool& pool = cluster_.pools()[index];
    if (pool.open.empty()) return;
    const bool required = shape.required.contains(pool.nodes.first);
    const Resources least = shape.demand(*pool.node, shape.min_tasks_per_node);
    Instant joinable = never;
    for (const NodeIndex node : pool.open) {
        if (shape.max_nodes == 1 && shape.required.empty() && !offers_.empty() && shape.fits_in(offers_.back().each))
            return;
        const SharedNode& state = *cluster_.shared(node);
        if (state.free[Tres::cpu] < least[Tres::cpu] || state.free[Tres::memory] < least[Tres::memory]) continue;
        if (state.release() < end) {
            if (joinable == never) joinable = joinable_from(shape, index, end);
            if (state.release() < joinable) continue;
        }
        const Room room = shape.room(*pool.node, state.free);
        if (room.tasks > 0) offers_.push_back({index, node, 1, room, required});
    }
}

void Plan::offer_idle_nodes(const Shape& shape, std::uint32_t index, NodeCount nodes) {
    const Pool& pool = cluster_.pools()[index];
    const bool required = !shape.required.empty() && shape.required.contains(pool.nodes.first);
    if (nodes > 0)
        offers_.push_back({index, Offer::any_idle, nodes, shape.room_on_idle_node[pool.type], required,
                           shape.rank_of(pool.nodes.first)});
}

void Plan::leave_allowed(const Shape& shape, Instant end, bool strictly, std::vector<Vacancy>& vacancies) const {
    auto kept = vacancies.begin();
    for (auto next = vacancies.begin(); next != vacancies.end();) {
        const std::uint32_t pool = next->pool;
        const PoolPlan& plan = pools_[pool];
        const Instant joinable = joinable_from(shape, pool, end);
        NodeCount idle =
            plan.planned_in == pass_ ? plan.timeline.lowest_until(end) : cluster_.pools()[pool].idle.size();
        for (; next != vacancies.end() && next->pool == pool; ++next) {
            if (plan.closed_in == pass_ || (next->shared != nullptr ? next->shared->release() < joinable : idle == 0))
                continue;
            if (strictly && next->shared == nullptr) {
                next->nodes.end = std::min(next->nodes.end, next->nodes.first + idle);
                idle -= next->nodes.size();
            }
            *kept++ = *next;
        }
    }
    vacancies.erase(kept, vacancies.end());
}

bool Plan::allows(std::span<const Offer> room, Instant end) const {
    for (auto offer = room.begin(); offer != room.end(); ++offer) {
        const PoolPlan& plan = pools_[offer->source];
        if (plan.planned_in != pass_ || (offer != room.begin() && (offer - 1)->source == offer->source)) continue;
        NodeCount taken = 0;
        for (const Offer& other : room) taken += other.source == offer->source && is_idle(other) ? other.taken : 0;
        if (taken > 0 && taken > plan.timeline.lowest_until(end)) return false;
    }
    return true;
}

void Plan::take(std::span<const Offer> room, Instant end) {
    for (const Offer& offer : room) {
        PoolPlan& plan = pools_[offer.source];
        if (offer.taken == 0 || plan.planned_in != pass_) continue;
        plan.timeline.reserve({is_idle(offer) ? now_ : rounded(cluster_.shared(offer.node)->release()), rounded(end)},
                              offer.taken);
    }
}

const Promise& Plan::reserve(const Shape& shape, Seconds length, Instant latest, std::int32_t jobs) {
    candidates_.clear();
    cluster_.for_each_pool(shape.eligible, [this](std::uint32_t pool) { candidates_.push_back(pool); });
    const auto fewest = static_cast<NodeCount>(shape.least[Tres::node]);
    const bool simple = candidates_.size() == 1 && shape.is_rigid();
    const Instant start =
        simple ? timeline(candidates_[0]).earliest_fit(length, fewest, latest) : earliest_fit(shape, length, latest);
    last_.parts.clear();
    last_.jobs = 1;
    last_.when = {start, start + length};
    if (start == never) return last_;
    if (const Instant end = rounded(start + length); end > start) last_.when.end = end;
    if (simple) {
        if (jobs > 1) last_.jobs = std::clamp(timeline(candidates_[0]).lowest(last_.when) / fewest, 1, jobs);
        last_.parts.push_back({candidates_[0], last_.jobs * fewest});
    } else {
        for (const Offer& offer : offers_) {
            if (offer.taken > 0) last_.parts.push_back({offer.source, offer.taken});
        }
    }
    renew(last_);
    return last_;
}

Instant Plan::earliest_fit(const Shape& shape, Seconds length, Instant latest) {
    const auto fewest = static_cast<NodeCount>(shape.least[Tres::node]);
    NodeCount spare = -fewest;
    for (const std::uint32_t pool : candidates_) spare += cluster_.pools()[pool].nodes.size();
    for (Instant start = now_; start != never;) {
        offers_.clear();
        lows_.clear();
        NodeCount lacking = fewest;
        for (const std::uint32_t pool : candidates_) {
            lacking -= lows_.emplace_back(timeline(pool).lowest({start, start + length}));
            offer_idle_nodes(shape, pool, lows_.back());
        }
        if (lacking <= 0 && choose(shape, offers_)) return start;
        // At any start that will do, some pool has made up its part of what is lacking, and none lacks more than is
        // spare.
        const NodeCount part = divide_rounding_up(std::max(lacking, 1), static_cast<NodeCount>(candidates_.size()));
        Instant next = never;
        for (std::size_t at = 0; at < candidates_.size(); ++at) {
            const NodeCount size = cluster_.pools()[candidates_[at]].nodes.size();
            const NodeCount wanted = std::max(lows_[at] + part, size - spare);
            if (wanted <= size)
                next =
                    std::min(next, timeline(candidates_[at]).next_fit(start, length, wanted, std::min(next, latest)));
        }
        start = next;
    }
    return never;
}

void Plan::change(const Promise& reservation, NodeCount sign) {
    for (const auto [pool, nodes] : reservation.parts) timeline(pool).reserve(reservation.when, sign * nodes);
}

}  // namespace gemello
