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
    [[nodiscard]] bool empty() const { return size_ == 0; }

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
        double points = 0;       ///< With fair share.
        std::size_t merged = 0;  ///< How many of its jobs are in `front_`.
        bool in_heap = false;
        bool limited = false;
        bool set_aside = false;
        std::deque<Waiting> jobs;
        absl::flat_hash_map<const Shape*, std::int64_t> shapes;  ///< How many jobs have each, if `limited`.
    };

    /// A lane, with a rank that is at least that of its next job.
    struct Cursor {
        std::uint64_t rank = 0;
        Lane* lane = nullptr;

        bool operator<(const Cursor& other) const { return rank < other.rank; }
    };

    [[nodiscard]] std::uint64_t rank(const Lane& lane, const Waiting& job) const;
    [[nodiscard]] Entry entry(Lane& lane, const Waiting& job) const;
    void restart_merge();
    const Entry* merge_through(std::size_t position);
    void offer_next(Lane& lane);
    bool test_limits(const Entry& entry);
    bool all_held_back(const Lane& lane);

    Multifactor& priorities_;
    Ledger& ledger_;
    std::size_t size_ = 0;
    std::vector<std::unique_ptr<Lane>> lanes_;
    absl::flat_hash_map<std::pair<TermsId, double>, Lane*> lane_index_;
    std::vector<Lane*> set_aside_;
    bool merged_ = false;
    std::vector<Entry> front_;  ///< All of it ranks above every job that the heap leads to.
    std::vector<Cursor> heap_;
};

}  // namespace gemello
