#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "request/allocation.h"
#include "request/shape.h"
#include "request/terms.h"
#include "sched/rule_ledger.h"

namespace gemello {

/// Counts jobs against the limits that span jobs. Each test returns Slurm's word for the limit in the way, if any.
/// As in Slurm, a node counts once however many of the counted jobs share it.
class Ledger {
public:
    using Version = std::uint32_t;

    Ledger(const Machine& machine, Instant now) : machine_(machine), rules_(machine, now) {}

    [[nodiscard]] RuleLedger& rules() { return rules_; }
    /// These two are as `RuleLedger` has them.
    bool advance(Instant now);
    void recall(const Terms& terms, const Allocation& allocation, Interval ran);
    /// While this stays the same, no limit comes to stop a job with these terms.
    [[nodiscard]] Version version(TermsId terms) const {
        return version_ + (index(terms) < versions_.size() ? versions_[terms] : 0);
    }

    [[nodiscard]] std::string_view stops_submission(const Terms& terms, std::int64_t jobs);
    /// Counts jobs in as they are submitted, or out if negative.
    void count_submitted(const Terms& terms, std::int64_t jobs) {
        if (terms.bounds.empty()) return;
        for (const Cap& cap : caps(terms)) cap.counter->submitted += jobs;
    }

    /// Whether any allocation of this shape would pass a limit. Only the end of a job, or of a priority period, can
    /// change a yes.
    [[nodiscard]] std::string_view stops(const Terms& terms, const Shape& shape, Seconds time_limit) {
        return terms.queued_by_limits ? test_shape(terms, shape, time_limit) : std::string_view();
    }
    /// Also tests the limits on one job.
    [[nodiscard]] std::string_view stops(const Terms& terms, const Allocation& allocation, Seconds time_limit);
    /// Counts a job in as it starts (1), or out as it ends (-1). `booked` is from then up to its time limit.
    void count_running(const Terms& terms, const Allocation& allocation, Interval booked, int sign);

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
        std::vector<Cap> all;                              ///< In the order in which Slurm tests a start.
        std::vector<const std::vector<TermsId>*> sharers;  ///< Of each count that its jobs change.
    };

    const std::vector<Cap>& caps(const Terms& terms) {
        return index(terms.id) < caps_.size() && caps_[terms.id].known ? caps_[terms.id].all : add_caps(terms);
    }
    const std::vector<Cap>& add_caps(const Terms& terms);
    [[nodiscard]] static std::string_view test_job_counts(const std::vector<Cap>& caps);
    void note_change(const Terms& terms);
    std::string_view test_shape(const Terms& terms, const Shape& shape, Seconds time_limit);
    template <class Visit>
    void for_each_shared_node(const Allocation& allocation, Visit visit) const;

    const Machine& machine_;
    RuleLedger rules_;
    std::deque<Counter> counters_;
    absl::flat_hash_map<std::tuple<Scope, std::uint32_t, std::uint32_t>, Counter*> counter_index_;
    IdVector<TermsId, Caps> caps_;
    std::map<const void*, std::vector<TermsId>> sharers_;
    Version version_ = 1;
    IdVector<TermsId, Version> versions_;
};

}  // namespace gemello
