#pragma once

#include <cstdint>

namespace gemello {

/// A number that looks random, and depends only on these two. This is SplitMix64's output for a `step` of a `stream`.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t stream, std::uint64_t step) {
    std::uint64_t bits = stream + (step + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

}  // namespace gemello
