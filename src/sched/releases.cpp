#include "sched/releases.h"

#include "base/search.h"

namespace gemello {

void Releases::count(Instant at, NodeCount change) {
    constexpr std::size_t short_list = 64;
    if (sorted_.size() < short_list && unsorted_.empty()) return count_sorted(at, change);
    const auto counted = unsorted_.try_emplace(at.time_since_epoch().count(), 0).first;
    if ((counted->second += change) == 0) unsorted_.erase(counted);
}

void Releases::count_sorted(Instant at, NodeCount change) const {
    const auto found = sorted_.begin() + partition_index(sorted_, [at](const Release& other) { return other.at < at; });
    if (found == sorted_.end() || found->at != at) {
        sorted_.insert(found, {at, change});
    } else if ((found->nodes += change) == 0) {
        sorted_.erase(found);
    }
}

void Releases::sort_in() const {
    for (const auto& [at, change] : unsorted_) count_sorted(Instant(Seconds(at)), change);
    unsorted_.clear();
}

}  // namespace gemello
