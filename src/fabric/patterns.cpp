#include "fabric/patterns.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/scramble.h"

namespace gemello {
namespace {

/// Sattolo's shuffle, which leaves no rank in its place.
void visit_permutation(std::int32_t ranks, std::uint64_t seed, const ExchangeVisitor& visit) {
    std::vector<std::int32_t> partners(ranks);
    std::iota(partners.begin(), partners.end(), 0);
    for (std::int32_t at = ranks - 1; at > 0; --at) std::swap(partners[at], partners[scramble(seed, at) % at]);
    for (std::int32_t rank = 0; rank < ranks; ++rank) visit(rank, partners[rank], 1);
}

/// The end of each row joins the start of the next, so that any number of ranks makes a grid.
void visit_halo(std::int32_t ranks, const ExchangeVisitor& visit) {
    const double side = std::cbrt(ranks);
    for (const double length : {1.0, side, side * side}) {
        const auto stride = static_cast<std::int32_t>(std::lround(length)) % ranks;
        for (std::int32_t rank = 0; rank < ranks && stride > 0; ++rank) {
            visit(rank, (rank + stride) % ranks, 1);
            visit((rank + stride) % ranks, rank, 1);
        }
    }
}

}  // namespace

void for_each_exchange(Pattern pattern, std::int32_t ranks, std::uint64_t seed, const ExchangeVisitor& visit) {
    if (ranks < 2) return;
    if (pattern == Pattern::permutation) visit_permutation(ranks, seed, visit);
    if (pattern == Pattern::halo) visit_halo(ranks, visit);
    for (std::int32_t rank = 0; rank < ranks && pattern == Pattern::ring; ++rank)
        visit(rank, (rank + 1) % ranks, 2.0 * (ranks - 1) / ranks);
    for (std::int32_t rank = 1; rank < ranks && pattern == Pattern::tree; ++rank) {
        visit(rank, (rank - 1) / 2, 1);
        visit((rank - 1) / 2, rank, 1);
    }
}

std::int64_t steps_of(Pattern pattern, std::int32_t ranks) {
    if (ranks < 2) return 0;
    if (pattern == Pattern::ring) return 2 * std::int64_t{ranks - 1};
    if (pattern == Pattern::tree) return 2 * std::int64_t{std::bit_width(static_cast<std::uint32_t>(ranks)) - 1};
    return 1;
}

}  // namespace gemello
