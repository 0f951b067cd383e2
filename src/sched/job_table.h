#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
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
        job.forget_run();
        job.restarted = false;
        job.dossier.reset();
        job.array.reset();
        Job*& place = recent_[index(id) % recent_.size()];
        if (place != nullptr) older_.emplace(place->run.id, place);
        place = &job;
        return job;
    }

    void remove(Job& job) {
        Job*& place = recent_[index(job.run.id) % recent_.size()];
        place == &job ? void(place = nullptr) : void(older_.erase(job.run.id));
        job.phase = Job::Phase::unused;
        unused_.push_back(&job);
    }

    [[nodiscard]] std::int64_t size() const { return std::ssize(storage_) - std::ssize(unused_); }

    [[nodiscard]] Job& at(JobId id) const {
        Job* job = recent_[index(id) % recent_.size()];
        return job != nullptr && job->run.id == id ? *job : *older_.at(id);
    }

    /// Null if there is none.
    [[nodiscard]] Job* find(JobId id) const {
        Job* job = recent_[index(id) % recent_.size()];
        if (job != nullptr && job->run.id == id) return job;
        const auto found = older_.find(id);
        return found != older_.end() ? found->second : nullptr;
    }

    [[nodiscard]] std::vector<Job*> all() {
        std::vector<Job*> jobs;
        for (Job& job : storage_) {
            if (job.phase != Job::Phase::unused) jobs.push_back(&job);
        }
        return jobs;
    }

private:
    std::deque<Job> storage_;
    std::vector<Job*> unused_;
    // Ids count up, and most jobs end before the id that would take their place in `recent_` is given out.
    std::array<Job*, 4096> recent_{};
    absl::flat_hash_map<JobId, Job*> older_;
};

}  // namespace gemello
