#pragma once

#include <algorithm>
#include <vector>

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
            if (is_stale(entry)) continue;
            heap_.push_back(entry);
            std::ranges::push_heap(heap_, later);
        }
        unsorted_.clear();
        for (; !heap_.empty() && (heap_.front().at <= now || is_stale(heap_.front())); heap_.pop_back()) {
            if (!is_stale(heap_.front())) due.push_back(heap_.front().id);
            std::ranges::pop_heap(heap_, later);
        }
        next_ = heap_.empty() ? never : heap_.front().at;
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

    static constexpr auto later = [](const Entry& a, const Entry& b) {
        return a.at > b.at || (a.at == b.at && a.id > b.id);
    };
    static bool is_stale(const Entry& entry) {
        return entry.job->run.id != entry.id || entry.job->phase != Job::Phase::running;
    }

    void sweep() {
        std::erase_if(unsorted_, is_stale);
        std::erase_if(heap_, is_stale);
        std::ranges::make_heap(heap_, later);
        sweep_at_ = 2 * (unsorted_.size() + heap_.size()) + 256;
    }

    Instant next_ = never;
    std::vector<Entry> unsorted_;
    std::vector<Entry> heap_;
    std::size_t sweep_at_ = 0;
};

}  // namespace gemello
