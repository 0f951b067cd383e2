#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "request/job_request.h"

namespace gemello {

/// A task's place in its array.
struct ArrayTask {
    JobId array{};
    std::int32_t index = 0;
};

/// When jobs started and how they ended: what dependencies are judged by.
class History {
public:
    enum class Verdict : std::uint8_t { met, open, failed };

    struct Judgement {
        Verdict verdict = Verdict::met;
        Instant due = never;  ///< When an open one will be met by time alone.
    };

    void add(JobId id, std::optional<ArrayTask> task);
    /// These two return whether the job is the last of its array to start, or to end.
    bool started(JobId id, Instant when);
    bool ended(JobId id, JobState outcome, Instant when);
    /// As if it had never started.
    void reopen(JobId id);
    /// Keeps the tasks of arrays.
    void forget(JobId id) {
        if (!task_of(id)) jobs_.erase(id);
    }

    [[nodiscard]] bool knows(JobId id) const { return jobs_.contains(id) || is_array(id); }
    [[nodiscard]] bool is_array(JobId id) const { return arrays_.contains(id); }
    [[nodiscard]] std::optional<ArrayTask> task_of(JobId id) const;
    [[nodiscard]] JobId highest_id(JobId array) const { return arrays_.at(array).highest_id; }
    /// The job whose start or end bears on the dependency of `dependent`; for a whole array, the array's id.
    [[nodiscard]] JobId target(const Dependency& dependency, JobId dependent) const;
    /// Not for `singleton`.
    [[nodiscard]] Judgement judge(const Dependency& dependency, JobId dependent, Instant now) const;

private:
    /// Of one job, or of all the tasks of an array.
    struct Progress {
        std::int32_t jobs = 0;
        std::int32_t started = 0;  ///< Or cancelled before that.
        std::int32_t ended = 0;
        std::int32_t completed = 0;
        Instant last_start;
    };

    struct Record {
        Progress progress{.jobs = 1};
        std::optional<ArrayTask> task;
    };

    struct Array {
        Progress progress;
        JobId highest_id{};
        absl::flat_hash_map<std::int32_t, JobId> tasks;
    };

    [[nodiscard]] std::optional<JobId> named_task(const Dependency& dependency, JobId dependent) const;
    /// Returns the progress of the job's array, or null.
    template <class Change>
    const Progress* update(JobId id, Change change);

    absl::flat_hash_map<JobId, Record> jobs_;
    absl::flat_hash_map<JobId, Array> arrays_;
};

}  // namespace gemello
