#include "fabric/fair_shares.h"

#include <algorithm>
#include <utility>

namespace gemello {
namespace {

/// Shares that differ by less are taken for equal, so that rounding opens no lane.
constexpr double same_share = 1 + 1e-12;
constexpr double horizon_step = 1.2;

}  // namespace

FairShares::FairShares(std::span<const double> capacities, std::span<const Demand> demands,
                       std::span<const std::size_t> lane_ends)
    : capacities_(capacities),
      demands_(demands),
      resources_(capacities.size()),
      crossing_(demands.size()),
      demand_at_(demands.size()),
      place_of_(demands.size()),
      picked_(lane_ends.size()) {
    for (std::size_t lane = 1; lane < lane_ends.size(); ++lane) {
        lanes_.push_back({.first = static_cast<std::uint32_t>(lane_ends[lane - 1]),
                          .end = static_cast<std::uint32_t>(lane_ends[lane])});
    }
    for (const Demand& demand : demands) ++resources_[demand.resource].end;
    std::uint32_t first = 0;
    for (std::size_t at = 0; at < resources_.size(); ++at) {
        const std::uint32_t room = resources_[at].end;
        resources_[at] = {.spare = capacities[at], .first = first, .end = first};
        first += room;
        if (room > 0) used_.push_back(static_cast<std::int32_t>(at));
    }
}

void FairShares::change(std::int32_t lane, std::int32_t flows) {
    Lane& changed = lanes_[lane];
    if (changed.bottleneck == is_idle) enlist(lane);
    if (changed.bottleneck != is_open) open(lane);
    changed.flows += flows;
    for (std::uint32_t at = changed.first; at < changed.end; ++at) {
        Resource& resource = resources_[demands_[at].resource];
        resource.open_weight += demands_[at].weight * flows;
        resource.weight += demands_[at].weight * flows;
    }
    if (changed.flows == 0) strike_off(changed);
}

void FairShares::enlist(std::int32_t lane) {
    ++active_;
    for (std::uint32_t at = lanes_[lane].first; at < lanes_[lane].end; ++at) {
        const std::uint32_t place = resources_[demands_[at].resource].end++;
        crossing_[place] = lane;
        demand_at_[place] = at;
        place_of_[at] = place;
    }
}

void FairShares::strike_off(Lane& lane) {
    lane.bottleneck = is_idle;
    lane.rate = 0;
    --active_;
    --still_open_;
    for (std::uint32_t at = lane.first; at < lane.end; ++at) {
        Resource& resource = resources_[demands_[at].resource];
        const std::uint32_t last = --resource.end;
        const std::uint32_t place = place_of_[at];
        crossing_[place] = crossing_[last];
        demand_at_[place] = demand_at_[last];
        place_of_[demand_at_[place]] = place;
        --resource.open_lanes;
        if (resource.end > resource.first) continue;
        resource.spare = capacities_[demands_[at].resource];
        resource.weight = 0;
    }
}

void FairShares::open(std::int32_t lane) {
    Lane& opened = lanes_[lane];
    opened.bottleneck = is_open;
    ++still_open_;
    for (std::uint32_t at = opened.first; at < opened.end; ++at) {
        Resource& resource = resources_[demands_[at].resource];
        const double weight = demands_[at].weight * opened.flows;
        resource.spare += weight * opened.rate;
        // What rounding has left of earlier weights is dropped.
        resource.open_weight = resource.open_weight * (resource.open_lanes++ > 0 ? 1.0 : 0.0) + weight;
        if (!resource.touched) touched_.push_back(demands_[at].resource);
        resource.touched = true;
    }
}

/// Then it queues the resources whose shares may have fallen.
void FairShares::open_dependants() {
    // Opening a lane makes the list longer.
    for (std::size_t next = 0; next < touched_.size();) {
        const std::int32_t id = touched_[next++];
        Resource& resource = resources_[id];
        if (!resource.is_bottleneck) continue;
        resource.is_bottleneck = false;
        for (std::uint32_t at = resource.first; at < resource.end; ++at) {
            if (lanes_[crossing_[at]].bottleneck == id) open(crossing_[at]);
        }
    }
    for (const std::int32_t id : touched_) {
        resources_[id].touched = false;
        queue(id);
    }
    touched_.clear();
}

void FairShares::open_all() {
    for (Lane& lane : lanes_) lane.bottleneck = lane.flows > 0 ? is_open : is_idle;
    still_open_ = active_;
    touched_.clear();
    for (const std::int32_t id : used_) {
        Resource& resource = resources_[id];
        resource = {capacities_[id], resource.weight,
                    resource.weight, static_cast<std::int32_t>(resource.end - resource.first),
                    resource.first,  resource.end};
        queue(id);
    }
}

void FairShares::queue(std::int32_t resource) {
    if (resources_[resource].open_lanes == 0) return;
    const double share = resources_[resource].share();
    if (share <= horizon_) return near_.push({share, resource});
    far_.push_back(resource);
    least_far_ = std::min(least_far_, share);
}

void FairShares::raise_horizon() {
    horizon_ = std::exchange(least_far_, FlowSolver::endless) * horizon_step;
    far_.swap(touched_);
    for (const std::int32_t id : touched_) queue(id);
    touched_.clear();
}

bool FairShares::open_faster(const Resource& resource, double share) {
    if (std::cmp_equal(resource.open_lanes, resource.end - resource.first)) return false;
    const std::size_t before = still_open_;
    for (std::uint32_t at = resource.first; at < resource.end; ++at) {
        const Lane& lane = lanes_[crossing_[at]];
        if (lane.bottleneck != is_open && lane.rate > share * same_share) open(crossing_[at]);
    }
    return still_open_ > before;
}

void FairShares::fix(std::int32_t resource, double share) {
    Resource& full = resources_[resource];
    full.is_bottleneck = true;
    // They are picked out first, and without a branch, since no processor can guess which are open.
    std::size_t count = 0;
    for (std::uint32_t place = full.first; place < full.end; ++place) {
        picked_[count] = crossing_[place];
        count += std::size_t{lanes_[crossing_[place]].bottleneck == is_open};
    }
    still_open_ -= count;
    for (const std::int32_t id : std::span(picked_).first(count)) {
        Lane& lane = lanes_[id];
        lane.bottleneck = resource;
        if (std::exchange(lane.rate, share) != share) settled_.push_back(id);
        const double flows = lane.flows;
        for (const Demand& demand : demands_.subspan(lane.first, lane.end - lane.first)) {
            Resource& crossed = resources_[demand.resource];
            crossed.spare -= demand.weight * flows * share;
            crossed.open_weight -= demand.weight * flows;
            --crossed.open_lanes;
        }
    }
}

std::span<const std::int32_t> FairShares::settle() {
    // After a change that reached most lanes, the next is likely to, and is cheaper to solve from nothing.
    const bool afresh = 2 * settled_.size() > active_ && 16 * settled_.size() > lanes_.size() + used_.size();
    settled_.clear();
    near_ = {};
    far_.clear();
    horizon_ = 0;
    least_far_ = FlowSolver::endless;
    afresh ? open_all() : open_dependants();
    double reached = 0;
    while (still_open_ > 0) {
        while (near_.empty()) raise_horizon();
        const Level level = near_.top();
        near_.pop();
        const Resource& resource = resources_[level.resource];
        if (resource.open_lanes == 0) continue;
        const double share = std::max(resource.share(), reached);
        if (share > reached && share > (near_.empty() ? horizon_ : near_.top().at)) {
            queue(level.resource);
            continue;
        }
        reached = share;
        open_faster(resource, share) ? open_dependants() : fix(level.resource, share);
    }
    return settled_;
}

}  // namespace gemello
