#pragma once

#include <algorithm>
#include <vector>

#include "sched/job.h"

namespace gemello {

/// The running jobs' time limits, soonest first. Most jobs end earlier, so theirs are dropped in bulk.
class Deadlines {
public:
    void add(const Job& job) {
        if (job.run.time_limit >= forever) return;
        if (heap_.size() >= sweep_at_) {
            std::erase_if(heap_, is_stale);
            std::ranges::make_heap(heap_, later);
            sweep_at_ = 2 * heap_.size() + 64;
        }
        heap_.push_back({job.deadline(), &job, job.run.id});
        std::ranges::push_heap(heap_, later);
    }

    [[nodiscard]] Instant next() {
        while (!heap_.empty() && is_stale(heap_.front())) pop();
        return heap_.empty() ? never : heap_.front().at;
    }

    /// Takes out the job that `next` is for.
    JobId pop() {
        std::ranges::pop_heap(heap_, later);
        const JobId id = heap_.back().id;
        heap_.pop_back();
        return id;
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

    std::vector<Entry> heap_;
    std::size_t sweep_at_ = 0;
};

}  // namespace gemello
