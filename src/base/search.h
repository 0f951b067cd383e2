#pragma once

#include <cstddef>
#include <iterator>

namespace gemello {

/// As `std::partition_point`, but it gives a position, and has no branch on the data for the processor to mispredict.
template <class Range, class Before>
[[nodiscard]] inline std::size_t partition_index(const Range& range, Before before) {
    const auto* first = std::data(range);
    std::size_t size = std::size(range);
    if (size == 0) return 0;
    for (; size > 1; size -= size / 2) first += size / 2 & -static_cast<std::size_t>(before(first[size / 2 - 1]));
    return static_cast<std::size_t>(first - std::data(range)) + (before(*first) ? 1 : 0);
}

}  // namespace gemello
