#pragma once

#include <algorithm>
#include <vector>

#include "base/min_heap.h"
#include "sched/job.h"

namespace gemello {

/// The running jobs' time limits. Most jobs end long before theirs, so a limit is sorted in only when one of the
/// unsorted ones comes due, and those of ended jobs are dropped in bulk.
class Deadlines {
public:
    void add(const Job& job) {
        if (job.run.time_limit >= forever) return;
        if (unsorted_.size() + heap_.size() >= sweep_at_) sweep();
        unsorted_.push_back({job.deadline(), &job, job.run.id});
        next_ = std::min(next_, job.deadline());
    }

    /// No job reaches its limit before this.
    [[nodiscard]] Instant next() const { return next_; }

    /// Takes out the jobs that have reached their limits.
    void take_due(Instant now, std::vector<JobId>& due) {
        if (now < next_) return;
        for (const Entry& entry : unsorted_) {
            if (!is_stale(entry)) heap_.push(entry);
        }
        unsorted_.clear();
        for (; !heap_.empty() && heap_.top().at <= now; heap_.pop()) {
            if (!is_stale(heap_.top())) due.push_back(heap_.top().id);
        }
        while (!heap_.empty() && is_stale(heap_.top())) heap_.pop();
        next_ = heap_.empty() ? never : heap_.top().at;
    }

    void clear() {
        unsorted_.clear();
        heap_.clear();
        next_ = never;
    }

private:
    struct Entry {
        Instant at;
        const Job* job = nullptr;
        JobId id{};
    };

    static bool is_stale(const Entry& entry) {
        return entry.job->run.id != entry.id || entry.job->phase != Job::Phase::running;
    }

    void sweep() {
        std::erase_if(unsorted_, is_stale);
        heap_.erase_if(is_stale);
        sweep_at_ = 2 * (unsorted_.size() + heap_.size()) + 256;
    }

    Instant next_ = never;
    std::vector<Entry> unsorted_;
    MinHeap<Entry> heap_;
    std::size_t sweep_at_ = 0;
};

}  // namespace gemello
