#pragma once

#include <deque>
#include <map>
#include <vector>

#include "live/pmix_records.h"

namespace gemello {

/// Decides what passes between the PMIx servers of a step's nodes, which libpmix leaves to the launcher.
class PmixExchange {
public:
    struct Delivery {
        std::int32_t node = 0;
        PmixMessage message;
    };

    explicit PmixExchange(const MpiWorld& world);

    /// A fence, a fetch or an answer. Its ranks must be the world's.
    [[nodiscard]] std::vector<Delivery> receive(PmixMessage message);

private:
    [[nodiscard]] std::vector<Delivery> join_fence(PmixMessage message);

    std::vector<std::int32_t> nodes_;  ///< Of each rank.
    /// By their ranks, and then by node, the arrivals at fences that are not complete.
    std::map<std::vector<std::int32_t>, std::map<std::int32_t, std::deque<PmixMessage>>> fences_;
};

}  // namespace gemello
