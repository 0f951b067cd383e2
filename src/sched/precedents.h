#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <utility>

#include "request/shape.h"

namespace gemello {

/// The jobs of a main pass that neither started nor closed their partition, and whose like must fare the same if they
/// come later. They spare the pass a test of each job that names a busy node, is in a full reservation, or waits only
/// for the host's cap on running jobs.
class Precedents {
public:
    /// A shape, and whether the job is in a reservation.
    using Likeness = std::pair<const Shape*, bool>;

    struct Precedent {
        std::uint64_t rank = 0;
        PartitionId partition{};
        bool makes_heads = false;  ///< Its like wait for resources too.
    };

    void clear() {
        forget_room();
        if (!without_room_.empty()) without_room_.clear();
    }
    /// For a job that has room, but is kept back by the host's cap.
    void add_with_room(Likeness like, std::uint64_t rank) { with_room_.try_emplace(like, Precedent{rank}); }
    /// Call it when nodes may be taken or closed.
    void forget_room() {
        if (!with_room_.empty()) with_room_.clear();
    }
    /// For one that has closed the nodes which it needs.
    void add_without_room(Likeness like, Precedent precedent) { without_room_.try_emplace(like, precedent); }

    /// Null if there is none.
    [[nodiscard]] const Precedent* find(Likeness like, bool simulated) const {
        const Precedent* found = simulated ? nullptr : find_in(with_room_, like);
        return found != nullptr ? found : find_in(without_room_, like);
    }

private:
    using Map = absl::flat_hash_map<Likeness, Precedent>;

    [[nodiscard]] static const Precedent* find_in(const Map& map, Likeness like) {
        if (map.empty()) return nullptr;
        const auto found = map.find(like);
        return found != map.end() ? &found->second : nullptr;
    }

    Map with_room_;
    Map without_room_;
};

}  // namespace gemello
