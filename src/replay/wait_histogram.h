#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/time.h"

namespace gemello {

/// Quantiles of any number of waits in bounded memory. Waits whose first bits are alike are taken at their mean: with
/// 10 bits, those that differ by less than 1 part in 512.
class WaitHistogram {
public:
    WaitHistogram() = default;
    explicit WaitHistogram(int bits) : bits_(bits) {}

    [[gnu::always_inline]] void add(Seconds wait) {
        const auto seconds = static_cast<std::uint64_t>(wait.count());
        const auto dropped =
            static_cast<std::uint64_t>(std::max<int>(static_cast<int>(std::bit_width(seconds)), bits_) - bits_);
        const std::size_t at = (dropped << (bits_ - 1)) + (seconds >> dropped);
        if (at >= bins_.size()) bins_.resize(at + 1);
        ++bins_[at].count;
        bins_[at].sum += wait.count();
    }

    /// It must have as many bits.
    void add_all(const WaitHistogram& other);

    [[nodiscard]] std::int64_t count() const;
    /// These are 0 if there are none.
    [[nodiscard]] double mean() const;
    /// Between the two nearest ranks, in proportion, as spreadsheets have it.
    [[nodiscard]] double quantile(double share) const;

private:
    struct Bin {
        std::int64_t count = 0;
        std::int64_t sum = 0;
    };

    [[nodiscard]] double ranked(std::int64_t rank) const;

    int bits_ = 10;
    std::vector<Bin> bins_;
};

}  // namespace gemello
