#include "fabric/fair_shares.h"

#include <algorithm>
#include <utility>

namespace gemello {
namespace {

/// Shares that differ by less are taken for equal, so that rounding opens no lane.
constexpr double same_share = 1 + 1e-12;

}  // namespace

FairShares::FairShares(std::span<const double> capacities, std::span<const Demand> demands,
                       std::span<const std::size_t> lane_ends)
    : capacities_(capacities),
      demands_(demands),
      resources_(capacities.size()),
      crossing_(demands.size()),
      demand_at_(demands.size()),
      place_of_(demands.size()) {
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
    }
}

void FairShares::change(std::int32_t lane, std::int32_t flows) {
    Lane& changed = lanes_[lane];
    if (changed.bottleneck == is_idle) enlist(lane);
    if (changed.bottleneck != is_open) open(lane);
    changed.flows += flows;
    for (std::uint32_t at = changed.first; at < changed.end; ++at)
        resources_[demands_[at].resource].open_weight += demands_[at].weight * flows;
    if (changed.flows == 0) strike_off(changed);
}

void FairShares::enlist(std::int32_t lane) {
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
    --still_open_;
    for (std::uint32_t at = lane.first; at < lane.end; ++at) {
        Resource& resource = resources_[demands_[at].resource];
        const std::uint32_t last = --resource.end;
        const std::uint32_t place = place_of_[at];
        crossing_[place] = crossing_[last];
        demand_at_[place] = demand_at_[last];
        place_of_[demand_at_[place]] = place;
        if (--resource.open_lanes == 0) resource.open_weight = 0;
        if (resource.end == resource.first) resource.spare = capacities_[demands_[at].resource];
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
        resource.open_weight += weight;
        ++resource.open_lanes;
        if (!resource.touched) touched_.push_back(demands_[at].resource);
        resource.touched = true;
    }
}

/// Then it queues the resources whose shares may have fallen.
void FairShares::open_dependants() {
    for (std::size_t next = 0; next < touched_.size(); ++next) {
        const std::int32_t id = touched_[next];
        Resource& resource = resources_[id];
        if (!resource.is_bottleneck) continue;
        resource.is_bottleneck = false;
        for (std::uint32_t at = resource.first; at < resource.end; ++at) {
            if (lanes_[crossing_[at]].bottleneck == id) open(crossing_[at]);
        }
    }
    const bool afresh = levels_.empty();
    for (const std::int32_t id : touched_) {
        Resource& resource = resources_[id];
        resource.touched = false;
        if (resource.open_lanes == 0) continue;
        levels_.push_back({resource.share(), id});
        if (!afresh) std::push_heap(levels_.begin(), levels_.end());
    }
    if (afresh) std::make_heap(levels_.begin(), levels_.end());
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
    for (std::uint32_t place = full.first; full.open_lanes > 0; ++place) {
        Lane& lane = lanes_[crossing_[place]];
        if (lane.bottleneck != is_open) continue;
        lane.bottleneck = resource;
        --still_open_;
        if (lane.rate != share) settled_.push_back(crossing_[place]);
        lane.rate = share;
        for (std::uint32_t at = lane.first; at < lane.end; ++at) {
            Resource& crossed = resources_[demands_[at].resource];
            const double weight = demands_[at].weight * lane.flows;
            crossed.spare -= weight * share;
            crossed.open_weight = --crossed.open_lanes == 0 ? 0 : crossed.open_weight - weight;
        }
    }
}

std::span<const std::int32_t> FairShares::settle() {
    settled_.clear();
    levels_.clear();
    open_dependants();
    double reached = 0;
    while (still_open_ > 0) {
        std::pop_heap(levels_.begin(), levels_.end());
        const Level level = levels_.back();
        levels_.pop_back();
        const Resource& resource = resources_[level.resource];
        if (resource.open_lanes == 0) continue;
        const double share = std::max(resource.share(), reached);
        if (share > level.share && !levels_.empty() && share > levels_.front().share && share > reached) {
            levels_.push_back({share, level.resource});
            std::push_heap(levels_.begin(), levels_.end());
            continue;
        }
        reached = share;
        open_faster(resource, share) ? open_dependants() : fix(level.resource, share);
    }
    return settled_;
}

}  // namespace gemello
