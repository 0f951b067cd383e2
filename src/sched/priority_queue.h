#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "sched/ledger.h"
#include "sched/multifactor.h"

namespace gemello {

/// One partition's waiting jobs in the order of priority, then of arrival, worked out only as far as it is read.
///
/// Jobs with the same terms and fixed points form a lane, in which the older always comes first. A change of
/// priorities therefore sorts nothing: the lanes are merged again, into `front_`, as far as a pass looks.
class PriorityQueue {
    struct Lane;

public:
    /// A job, with what a pass needs to dismiss it without looking further.
    struct Entry {
        std::uint64_t rank = 0;  ///< Higher goes first.
        Job* job = nullptr;
        const Route* route = nullptr;
        Lane* lane = nullptr;
        NodeCount idle_nodes_needed = 0;
        bool limited = false;  ///< Whether other jobs can hold it back through a limit.
    };

    PriorityQueue(Multifactor& priorities, Ledger& ledger) : priorities_(priorities), ledger_(ledger) {}

    void push(Job& job, const Route& route);
    void remove(const Job& job, const Route& route);
    [[nodiscard]] bool empty() const { return heads_.empty(); }

    /// Priorities have changed.
    void reorder() { merged_ = false; }
    /// A job has ended, so limits may no longer hold some back.
    void limits_loosened();

    /// The entry at a position, or null past the end. It lasts until the next call. Jobs that a limit holds back may
    /// be left out.
    [[nodiscard]] const Entry* at(std::size_t position) {
        return merged_ && position < front_.size() ? &front_[position] : merge_through(position);
    }
    /// Whether a limit holds the job back. If it holds back the whole lane, the lane is set aside until a job ends.
    [[nodiscard]] bool held_back(const Entry& entry) { return entry.limited && test_limits(entry); }

private:
    struct Waiting {
        Job* job = nullptr;
        const Route* route = nullptr;
        Instant eligible;
        std::uint32_t sequence = 0;
        NodeCount idle_nodes_needed = 0;
    };

    struct Lane {
        const Terms* terms = nullptr;
        double fixed_points = 0;
        bool limited = false;
        bool set_aside = false;
        std::size_t head = 0;  ///< Its place in `heads_`, while it has jobs.
        std::deque<Waiting> jobs;
        absl::flat_hash_map<const Shape*, std::int64_t> shapes;  ///< How many jobs have each, if `limited`.

        // These hold for the merge `merge`; `touch` brings them up to date.
        std::uint64_t merge = 0;
        double points = 0;       ///< With fair share.
        std::size_t merged = 0;  ///< How many of its jobs are in `front_`.
        bool has_cursor = false;
    };

    /// All that ranks a lane's first job, side by side with the others': a new merge reads thousands.
    struct Head {
        Lane* lane = nullptr;
        double fixed_points = 0;
        Instant eligible;
        AssociationId association{};
        std::uint32_t sequence = 0;
    };

    /// A lane, with a rank that is at least that of its next job.
    struct Cursor {
        std::uint64_t rank = 0;
        Lane* lane = nullptr;

        bool operator<(const Cursor& other) const { return rank < other.rank; }
    };

    [[nodiscard]] std::uint64_t rank(double points, Instant eligible, std::uint32_t sequence) const {
        return std::uint64_t{priorities_.priority(points, eligible)} << 32 | ~sequence;
    }
    [[nodiscard]] std::uint64_t rank(const Lane& lane, const Waiting& job) const {
        return rank(lane.points, job.eligible, job.sequence);
    }
    Lane& lane_for(const Job& job, const Route& route);
    Lane& touch(Lane& lane);
    void update_head(Lane& lane, bool was_empty);
    void lower_cutoff();
    [[nodiscard]] Entry entry(Lane& lane, const Waiting& job) const;
    void restart_merge();
    const Entry* merge_through(std::size_t position);
    void offer_next(Lane& lane);
    bool test_limits(const Entry& entry);
    bool all_held_back(const Lane& lane);

    Multifactor& priorities_;
    Ledger& ledger_;
    absl::flat_hash_map<std::pair<TermsId, double>, std::unique_ptr<Lane>> lanes_;
    std::vector<Head> heads_;
    std::vector<Lane*> set_aside_;
    bool merged_ = false;
    std::uint64_t merge_ = 0;
    std::vector<Entry> front_;  ///< All of it ranks above every job that a cursor leads to.
    // A long queue is read about as far as last time, so cursors below `cutoff_` wait unsorted in `rest_`.
    std::uint64_t cutoff_ = 0;
    std::vector<Cursor> heap_;
    std::vector<Cursor> rest_;
};

}  // namespace gemello
