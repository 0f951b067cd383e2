#pragma once

#include <set>

#include "sched/job.h"

namespace gemello {

/// The running jobs' time limits, soonest first.
class Deadlines {
public:
    void add(const Job& job) {
        if (job.run.time_limit < forever) due_.emplace(job.deadline(), job.run.id);
    }
    void remove(const Job& job) {
        if (!due_.empty()) due_.erase({job.deadline(), job.run.id});
    }

    [[nodiscard]] Instant next() const { return due_.empty() ? never : due_.begin()->first; }
    /// Takes out the job that `next` is for.
    JobId pop() { return due_.extract(due_.begin()).value().second; }

private:
    std::set<std::pair<Instant, JobId>> due_;
};

}  // namespace gemello
