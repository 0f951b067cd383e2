#pragma once

#include "request/shape.h"

namespace gemello {

/// Fills in a geometry's defaults, and tries it on the idle partition, of which it may use `node_cap` nodes.
[[nodiscard]] Shape make_shape(const Machine& machine, const Partition& partition, const Geometry& geometry,
                               NodeCount node_cap);

}  // namespace gemello
