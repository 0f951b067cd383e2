#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "request/allocation.h"
#include "request/shape.h"
#include "request/terms.h"

namespace gemello {

/// Counts jobs against the limits that span jobs. Each test returns Slurm's word for the limit in the way, if any.
/// As in Slurm, a node counts once however many of the counted jobs share it.
class Ledger {
public:
    explicit Ledger(const Machine& machine) : machine_(machine) {}

    [[nodiscard]] std::string_view stops_submission(const Terms& terms, std::int64_t jobs);
    /// Counts jobs in as they are submitted, or out if negative.
    void count_submitted(const Terms& terms, std::int64_t jobs) {
        if (terms.bounds.empty()) return;
        for (const Cap& cap : caps(terms)) cap.counter->submitted += jobs;
    }

    /// Whether any allocation of this shape would pass a limit. Only the end of a job can change a yes.
    [[nodiscard]] std::string_view stops(const Terms& terms, const Shape& shape) {
        return terms.bounds.empty() ? std::string_view() : test_shape(terms, shape);
    }
    [[nodiscard]] std::string_view stops(const Terms& terms, const Allocation& allocation);
    /// Counts a job in as it starts (1), or out as it ends (-1).
    void count_running(const Terms& terms, const Allocation& allocation, std::int64_t sign);

private:
    struct Counter {
        std::int64_t running = 0;
        Resources used;
        std::int64_t submitted = 0;
        absl::flat_hash_map<NodeIndex, std::int64_t> jobs_on_shared_node;
    };

    struct Limit {
        std::size_t tres = 0;
        std::int64_t most = 0;
    };

    struct Cap {
        Counter* counter = nullptr;
        const Bound* bound = nullptr;
        /// The bound's limits, at hand: a pass tests hundreds of jobs.
        std::int64_t max_running = unlimited;
        std::size_t limit_count = 0;
        std::array<Limit, Tres::count> limits;

        /// With `extra` more, of which `nodes_held` nodes are counted already.
        [[nodiscard]] std::string_view test(const Resources& extra, std::int64_t nodes_held) const;
    };

    struct Caps {
        bool known = false;
        std::vector<Cap> all;
    };

    const std::vector<Cap>& caps(const Terms& terms) {
        return index(terms.id) < caps_.size() && caps_[terms.id].known ? caps_[terms.id].all : add_caps(terms);
    }
    const std::vector<Cap>& add_caps(const Terms& terms);
    std::string_view test_shape(const Terms& terms, const Shape& shape);
    template <class Visit>
    void for_each_shared_node(const Allocation& allocation, Visit visit) const;

    const Machine& machine_;
    std::deque<Counter> counters_;
    absl::flat_hash_map<std::tuple<Scope, std::uint32_t, std::uint32_t>, Counter*> counter_index_;
    IdVector<TermsId, Caps> caps_;
};

}  // namespace gemello
