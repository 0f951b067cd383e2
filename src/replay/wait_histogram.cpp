#include "replay/wait_histogram.h"

#include <cmath>

namespace gemello {

void WaitHistogram::add_all(const WaitHistogram& other) {
    bins_.resize(std::max(bins_.size(), other.bins_.size()));
    for (std::size_t at = 0; at < other.bins_.size(); ++at) {
        bins_[at].count += other.bins_[at].count;
        bins_[at].sum += other.bins_[at].sum;
    }
}

std::int64_t WaitHistogram::count() const {
    std::int64_t all = 0;
    for (const Bin& bin : bins_) all += bin.count;
    return all;
}

double WaitHistogram::mean() const {
    double sum = 0;
    for (const Bin& bin : bins_) sum += static_cast<double>(bin.sum);
    return bins_.empty() ? 0 : sum / static_cast<double>(count());
}

double WaitHistogram::quantile(double share) const {
    if (bins_.empty()) return 0;
    const double rank = share * static_cast<double>(count() - 1);
    const double below = ranked(static_cast<std::int64_t>(rank));
    return below + (rank - std::floor(rank)) * (ranked(static_cast<std::int64_t>(std::ceil(rank))) - below);
}

double WaitHistogram::ranked(std::int64_t rank) const {
    const Bin* bin = bins_.data();
    for (; rank >= bin->count; ++bin) rank -= bin->count;
    return static_cast<double>(bin->sum) / static_cast<double>(bin->count);
}

}  // namespace gemello
