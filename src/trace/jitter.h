#pragma once

#include <cstdint>
#include <memory>

#include "trace/trace.h"

namespace gemello {

/// The same trace with each submission put off by up to `most`. A user's jobs keep their order, and those of one second
/// stay together, so arrays, heterogeneous jobs and chains of dependencies stay whole.
[[nodiscard]] std::unique_ptr<Trace> jitter_trace(std::unique_ptr<Trace> trace, Seconds most, std::uint64_t seed);

}  // namespace gemello
