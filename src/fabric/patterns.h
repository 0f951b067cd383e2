#pragma once

#include <cstdint>
#include <functional>

#include "machine/workings.h"

namespace gemello {

/// Gets two ranks, and what the first sends to the second, in units of the pattern's size.
using ExchangeVisitor = std::function<void(std::int32_t from, std::int32_t to, double share)>;

/// Visits who sends to whom, but for an all-to-all, which has too many pairs. Only a permutation depends on the seed.
///
/// - permutation: each sends to one other, and gets from one other.
/// - halo: each sends to its six neighbours on a grid that is as near a cube as can be, and closes on itself.
/// - ring: an allreduce in which each passes on n - 1 pieces, twice.
/// - tree: an allreduce that flows up a binary tree and down again, both at once.
void for_each_exchange(Pattern pattern, std::int32_t ranks, std::uint64_t seed, const ExchangeVisitor& visit);

/// How many messages must follow one another.
[[nodiscard]] std::int64_t steps_of(Pattern pattern, std::int32_t ranks);

}  // namespace gemello
