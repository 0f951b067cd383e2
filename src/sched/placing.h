#pragma once

#include <span>

#include "sched/cluster.h"

namespace gemello {

/// Turns the taken offers into nodes, tasks and devices. Of a pool's idle nodes it picks the first run that holds all
/// that it needs, or else the lowest. Each node gets the fewest tasks allowed, and the rest fill the nodes in order
/// unless the shape spreads them. A total of GPUs always fills them in order.
void place(const Cluster& cluster, const Shape& shape, std::span<const Offer> offers, Allocation& allocation);

}  // namespace gemello
