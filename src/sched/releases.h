#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "base/time.h"
#include "machine/node_set.h"

namespace gemello {

/// So many nodes are idle again by then, if their jobs run to their limits.
struct Release {
    Instant at;
    NodeCount nodes = 0;
};

/// When a pool's nodes in use come back. While no job waits nobody asks, so a long list is sorted only on demand.
class Releases {
public:
    void count(Instant at, NodeCount change);

    /// Ascending.
    [[nodiscard]] std::span<const Release> sorted() const {
        if (!unsorted_.empty()) sort_in();
        return sorted_;
    }

private:
    void count_sorted(Instant at, NodeCount change) const;
    void sort_in() const;

    mutable std::vector<Release> sorted_;
    mutable absl::flat_hash_map<Seconds::rep, NodeCount> unsorted_;
};

}  // namespace gemello
