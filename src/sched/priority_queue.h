#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "sched/ledger.h"
#include "sched/multifactor.h"

namespace gemello {

/// One partition's waiting jobs in the order of priority, then of submission, worked out only as far as it is read.
///
/// Jobs with the same terms, cohort and fixed points form a lane, in which the older always comes first. A change of
/// priorities therefore sorts nothing: the lanes are merged again, into `front_`, as far as a pass looks. A job that is
/// younger than one submitted after it, as after a hold, has a lane of its own.
class PriorityQueue {
    struct Lane;

public:
    /// A job, with what a pass needs to dismiss it without looking further.
    struct Entry {
        std::uint64_t rank = 0;  ///< Higher goes first.
        Job* job = nullptr;
        const Route* route = nullptr;
        Lane* lane = nullptr;
        const Shape* shape = nullptr;
        Seconds time_limit{};
        TermsId terms{};
        Ledger::Version clear_in = 0;  ///< In which no limit holds it back.
        NodeCount idle_nodes_needed = 0;
        bool limited = false;  ///< Whether other jobs can hold it back through a limit.
        bool plain = false;    ///< It reserves nodes for its whole limit, and preempts none.
        bool has_other_routes : 1 = false;
        bool reserved : 1 = false;  ///< It is in a reservation.
        bool simulated : 1 = false;

        [[nodiscard]] std::uint32_t turn() const { return ~static_cast<std::uint32_t>(rank); }
        [[nodiscard]] std::int64_t priority() const { return static_cast<std::int64_t>(rank >> 32); }
    };

    PriorityQueue(Multifactor& priorities, Ledger& ledger) : priorities_(priorities), ledger_(ledger) {}

    [[nodiscard]] static std::uint64_t rank_of(std::uint32_t priority, std::uint32_t turn) {
        return std::uint64_t{priority} << 32 | ~turn;
    }

    void push(Job& job, Route& route);
    void remove(const Job& job, const Route& route);
    [[nodiscard]] bool empty() const { return heads_.empty(); }

    /// Priorities have changed.
    void reorder() { merged_ = false; }
    /// No job's priority will fall below what it is now.
    void keep_priorities();
    /// A job has ended, so limits may no longer hold some back.
    void limits_loosened();

    /// The entry at a position, or null past the end. It lasts until the next call. Jobs that a limit holds back may
    /// be left out.
    [[nodiscard]] Entry* at(std::size_t position) {
        return merged_ && position < front_.size() ? &front_[position] : merge_through(position);
    }
    /// Whether a limit holds the job back. If it holds back the whole lane, the lane is set aside until a job ends.
    [[nodiscard]] bool held_back(Entry& entry) {
        return entry.limited && entry.clear_in != ledger_.version(entry.terms) && test_limits(entry);
    }

private:
    /// What orders a lane's jobs.
    struct Age {
        Instant accrued;
        std::uint32_t turn = 0;
        std::uint32_t least_priority = 0;
    };

    struct Waiting {
        Job* job = nullptr;
        Route* route = nullptr;
        Age age;
        const Shape* shape = nullptr;
        Seconds time_limit{};
        NodeCount idle_nodes_needed = 0;
        bool may_shrink = false;
        bool has_other_routes = false;
        bool reserved = false;
        bool simulated = false;
    };

    /// What a merge reads comes first, in one line of the processor's cache.
    struct alignas(64) Lane {
        // These hold for the merge `merge`; `touch` brings them up to date.
        std::uint64_t merge = 0;
        double points = 0;       ///< With fair share.
        std::size_t merged = 0;  ///< How many of its jobs are in `front_`.
        bool has_cursor = false;

        bool limited = false;
        bool plain = false;
        bool set_aside = false;
        Ledger::Version clear_in = 0;  ///< In which no limit holds any of its jobs back.
        TermsId terms_id{};
        AssociationId association{};
        const Terms* terms = nullptr;
        double fixed_points = 0;
        std::size_t head = 0;         ///< Its place in `heads_`, while it has jobs.
        Ledger::Version open_in = 0;  ///< In which some of its jobs are not held back.
        std::deque<Waiting> jobs;
        /// If `limited`, how many jobs have each shape and, where it matters, time limit.
        absl::flat_hash_map<std::pair<const Shape*, Seconds::rep>, std::int64_t> shapes;
    };

    /// All that ranks a lane's first job, side by side with the others': a new merge reads thousands.
    struct Head {
        Lane* lane = nullptr;
        double fixed_points = 0;
        Age age;
        AssociationId association{};
    };

    /// A lane, with a rank that is at least that of its next job.
    struct Cursor {
        std::uint64_t rank = 0;
        Lane* lane = nullptr;

        bool operator<(const Cursor& other) const { return rank < other.rank; }
    };

    [[nodiscard]] std::uint64_t rank(double points, const Age& age) const {
        return rank_of(std::max(priorities_.priority(points, age.accrued), age.least_priority), age.turn);
    }
    [[nodiscard]] std::uint64_t rank(const Lane& lane, const Waiting& job) const { return rank(lane.points, job.age); }
    Lane& lane_for(const Job& job, const Route& route, bool alone);
    [[nodiscard]] static std::deque<Waiting>::iterator place_in(Lane& lane, std::uint32_t turn);
    [[nodiscard]] bool keeps_ahead(const Age& first, const Age& second) const;
    Lane& touch(Lane& lane);
    void update_head(Lane& lane, bool was_empty);
    void lower_cutoff();
    [[nodiscard]] Entry entry(Lane& lane, const Waiting& job) const;
    void restart_merge();
    /// Whether to put an entry into `front_`, or take one out. If that is no longer worth it, the merge is dropped.
    bool may_shift(std::size_t entries);
    Entry* merge_through(std::size_t position);
    void offer_next(Lane& lane);
    bool test_limits(Entry& entry);
    bool is_clear(const Lane& lane);
    bool all_held_back(const Lane& lane);

    Multifactor& priorities_;
    Ledger& ledger_;
    absl::flat_hash_map<std::tuple<TermsId, std::uint32_t, double, const Job*>, std::unique_ptr<Lane>> lanes_;
    std::vector<Head> heads_;
    std::vector<Lane*> set_aside_;
    bool merged_ = false;
    std::uint64_t merge_ = 0;
    std::vector<Entry> front_;  ///< All of it ranks above every job that a cursor leads to.
    std::size_t shifted_ = 0;   ///< Entries of it that were moved, in this merge.
    // A long queue is read about as far as last time, so cursors below `cutoff_` wait unsorted in `rest_`.
    std::uint64_t cutoff_ = 0;
    std::vector<Cursor> heap_;
    std::vector<Cursor> rest_;
};

}  // namespace gemello
