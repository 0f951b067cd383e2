#pragma once

#include "fabric/bundles.h"

namespace gemello {

/// What one half of the compute nodes can send to the other at best, in Gbit/s, for the worst of up to 24 ways to cut
/// the ring of nodes in two. The worst of all halves can only be less. `bundles` has whole hosts.
[[nodiscard]] double bisection_gbit_s(const Network& network, const Bundles& bundles);

}  // namespace gemello
