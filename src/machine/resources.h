#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gemello {

/// Slurm's trackable resources, as positions in `Resources`. A machine's own counted resources follow `first_gres`.
struct Tres {
    static constexpr std::size_t cpu = 0;     ///< Slurm's CPUs: hardware threads.
    static constexpr std::size_t memory = 1;  ///< MiB.
    static constexpr std::size_t node = 2;
    static constexpr std::size_t gpu = 3;
    static constexpr std::size_t first_gres = 4;
    static constexpr std::size_t count = 8;
};

/// The value of a limit that is not set. Adding an amount to it does not overflow.
inline constexpr std::int64_t unlimited = std::int64_t{1} << 62;

/// An amount of each trackable resource.
struct Resources : std::array<std::int64_t, Tres::count> {
    constexpr Resources() : array{} {}

    [[nodiscard]] static constexpr Resources all(std::int64_t amount) {
        Resources result;
        result.fill(amount);
        return result;
    }

    constexpr Resources& operator+=(const Resources& other) {
        for (std::size_t tres = 0; tres < Tres::count; ++tres) (*this)[tres] += other[tres];
        return *this;
    }

    constexpr Resources& operator-=(const Resources& other) {
        for (std::size_t tres = 0; tres < Tres::count; ++tres) (*this)[tres] -= other[tres];
        return *this;
    }
};

}  // namespace gemello
