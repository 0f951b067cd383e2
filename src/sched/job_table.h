#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <vector>

#include "sched/job.h"

namespace gemello {

/// The pending and running jobs by id. A job keeps its address until it is removed.
class JobTable {
public:
    Job& add(JobId id) {
        if (unused_.empty()) unused_.push_back(&storage_.emplace_back());
        Job& job = *unused_.back();
        unused_.pop_back();
        job.run.id = id;
        job.phase = Job::Phase::gated;
        job.taken = nullptr;
        job.limit_passed = {};
        index_.emplace(id, &job);
        return job;
    }

    void remove(Job& job) {
        index_.erase(job.run.id);
        job.phase = Job::Phase::unused;
        unused_.push_back(&job);
    }

    [[nodiscard]] Job& at(JobId id) const { return *index_.at(id); }

private:
    std::deque<Job> storage_;
    std::vector<Job*> unused_;
    absl::flat_hash_map<JobId, Job*> index_;
};

}  // namespace gemello
