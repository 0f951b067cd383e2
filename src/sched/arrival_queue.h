#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "sched/dispatcher.h"

namespace gemello {

/// Jobs in the order of their arrival. A job that leaves makes a gap, so positions hold until the next `push`.
class ArrivalQueue {
public:
    struct Entry {
        Job* job = nullptr;
        const Route* route = nullptr;
        std::uint32_t sequence = 0;
    };

    void push(Job& job, const Route& route);
    void remove(const Job& job);
    void remove_at(std::size_t at);

    /// The first position of a job from `at` on, or `end`.
    [[nodiscard]] std::size_t next(std::size_t at) const {
        at = std::max(at, first_);
        while (at < end() && sizes_[at].idle_nodes == gap) ++at;
        return at;
    }
    /// Likewise, of a job that needs no more than `idle` nodes, and leaves or fits beside the shadow.
    [[nodiscard]] std::size_t next_within(std::size_t at, NodeCount idle, const Shadow& shadow);

    [[nodiscard]] std::size_t end() const { return entries_.size(); }
    [[nodiscard]] const Entry& operator[](std::size_t at) const { return entries_[at]; }

private:
    static constexpr NodeCount gap = std::numeric_limits<NodeCount>::max();
    static constexpr std::size_t block_size = 128;

    struct Size {
        NodeCount idle_nodes = 0;
        Seconds time_limit{};
    };

    /// Of a full block's jobs, those than which no other is both narrower and shorter. If none of them can start, the
    /// search passes over the block. Empty until it is needed.
    const std::vector<Size>& smallest_of(std::size_t block);
    void close_gaps();

    std::vector<Entry> entries_;
    std::vector<Size> sizes_;
    std::vector<std::vector<Size>> smallest_;
    std::size_t first_ = 0;
    std::size_t gaps_ = 0;
};

}  // namespace gemello
