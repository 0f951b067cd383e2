#include "sched/plan.h"

namespace gemello {

void Plan::reset(Instant now) {
    now_ = now;
    ++pass_;
    if (pools_.size() != cluster_.pools().size()) pools_.resize(cluster_.pools().size());
}

void Plan::close(const NodeSet& nodes) {
    cluster_.for_each_pool(nodes, [this](std::uint32_t pool) { pools_[pool].closed_in = pass_; });
}

Timeline& Plan::timeline(std::uint32_t pool) {
    PoolPlan& plan = pools_[pool];
    if (plan.planned_in != pass_) {
        plan.planned_in = pass_;
        plan.timeline.reset(now_, cluster_.pools()[pool].idle.size(), cluster_.pools()[pool].releases.sorted());
    }
    return plan.timeline;
}

bool Plan::find_room(const Shape& shape, Instant end) {
    offers_.clear();
    if (shape.fits_beside_others) {
        cluster_.for_each_pool(shape.eligible, [&](std::uint32_t pool) {
            if (pools_[pool].closed_in != pass_) offer_shared_nodes(shape, pool, end);
        });
    }
    cluster_.for_each_pool(shape.eligible, [&](std::uint32_t pool) {
        const PoolPlan& plan = pools_[pool];
        const NodeCount idle = cluster_.pools()[pool].idle.size();
        if (plan.closed_in == pass_ || idle == 0) return;
        offer_idle_nodes(shape, pool, plan.planned_in == pass_ ? plan.timeline.lowest({now_, end}).nodes : idle);
    });
    return !offers_.empty() && choose(shape, offers_);
}

void Plan::offer_shared_nodes(const Shape& shape, std::uint32_t index, Instant end) {
    const Pool& pool = cluster_.pools()[index];
    if (pool.open.empty()) return;
    const bool required = shape.required.contains(pool.nodes.first);
    const Resources least = shape.demand(*pool.node, shape.min_tasks_per_node);
    // Were all the job's nodes to be kept busy for longer, the promises must still hold.
    const NodeCount most_nodes = std::min(shape.max_nodes, pool.nodes.size());
    Instant busy_until = pools_[index].planned_in == pass_ ? never : Instant::min();
    for (const NodeIndex node : pool.open) {
        if (shape.max_nodes == 1 && shape.required.empty() && !offers_.empty() && shape.fits_in(offers_.back().each))
            return;
        const SharedNode& state = *cluster_.shared(node);
        if (state.free[Tres::cpu] < least[Tres::cpu] || state.free[Tres::memory] < least[Tres::memory]) continue;
        if (state.release() < end) {
            if (busy_until == never) busy_until = pools_[index].timeline.idle_since(end, most_nodes);
            if (std::max(state.release(), now_ + Seconds(1)) < busy_until) continue;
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

void Plan::take_room(Instant end) {
    for (const Offer& offer : offers_) {
        PoolPlan& plan = pools_[offer.source];
        if (offer.taken == 0 || plan.planned_in != pass_) continue;
        const bool idle = offer.node == Offer::any_idle;
        const Instant from = idle ? now_ : std::max(cluster_.shared(offer.node)->release(), now_ + Seconds(1));
        plan.timeline.reserve({from, end}, offer.taken);
    }
}

const Promise& Plan::reserve(const Shape& shape, Seconds length, Instant latest) {
    candidates_.clear();
    cluster_.for_each_pool(shape.eligible, [this](std::uint32_t pool) { candidates_.push_back(pool); });
    const auto fewest = static_cast<NodeCount>(shape.least[Tres::node]);
    const bool simple = candidates_.size() == 1 && shape.is_rigid();
    const Instant start =
        simple ? timeline(candidates_[0]).earliest_fit(length, fewest, latest) : earliest_fit(shape, length, latest);
    last_.parts.clear();
    last_.when = {start, start + length};
    if (start == never) return last_;
    if (simple) {
        last_.parts.push_back({candidates_[0], fewest});
    } else {
        for (const Offer& offer : offers_) {
            if (offer.taken > 0) last_.parts.push_back({offer.source, offer.taken});
        }
    }
    renew(last_);
    return last_;
}

Instant Plan::earliest_fit(const Shape& shape, Seconds length, Instant latest) {
    Instant next = never;
    const auto fits = [&](Interval when) {
        offers_.clear();
        next = never;
        for (const std::uint32_t pool : candidates_) {
            const Timeline::Low low = timeline(pool).lowest(when);
            offer_idle_nodes(shape, pool, low.nodes);
            next = std::min(next, low.until);
        }
        return choose(shape, offers_);
    };
    for (Instant start = now_; start != never && start <= latest; start = next) {
        // Most starts fail in their first second, which is far cheaper to test.
        if (fits({start, start + Seconds(1)}) && fits({start, start + length})) return start;
    }
    return never;
}

void Plan::change(const Promise& reservation, NodeCount sign) {
    for (const auto [pool, nodes] : reservation.parts) timeline(pool).reserve(reservation.when, sign * nodes);
}

}  // namespace gemello
