#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// When the machine's nodes fail and come back. It depends on the machine's `failures` alone, never on the jobs, so
/// replays with one seed meet the same failures.
class Breakdowns {
public:
    struct Change {
        NodeSet gone;    ///< They were in service until now.
        NodeSet failed;  ///< Their jobs end, as those of nodes that are drained do not.
        NodeSet repaired;
    };

    /// Outages count from `start`. Nothing happens before `first`.
    Breakdowns(const Machine& machine, Instant start, Instant first);

    [[nodiscard]] Instant next() const { return next_; }
    /// What changes at `next`. A node that is down for two reasons is back when both are over.
    [[nodiscard]] Change take();
    /// From then on, no node fails by chance.
    void calm_from(Instant when) { calm_ = when; }

private:
    enum class Kind : std::uint8_t { repair, outage_ends, failure, outage_begins };
    /// Of a node or an outage.
    using Event = std::tuple<Instant, Kind, std::int32_t>;

    void plan_failure(NodeIndex node, Instant from);

    const Failures& settings_;
    NodeSet scheduled_;
    std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
    std::vector<std::int32_t> reasons_;  ///< For each node to be down.
    std::vector<std::uint64_t> draws_;
    Instant next_ = never;
    Instant calm_ = never;
};

}  // namespace gemello
