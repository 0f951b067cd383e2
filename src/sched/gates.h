#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "request/refusal.h"
#include "sched/history.h"

namespace gemello {

/// Keeps jobs out of the queue while they are held, early, dependent on others or past their array's throttle.
class Gates {
public:
    using Turn = std::pair<std::uint64_t, JobId>;

    explicit Gates(Instant now) : now_(now) {}

    /// Whether the request has anything to wait for.
    [[nodiscard]] static bool concerns(const JobRequest& request) {
        return request.held || request.begin || !request.dependencies.empty() || request.array.throttle > 0;
    }

    /// `started` is for a job from before a restart, which passed its gates then.
    void add(JobId id, const JobRequest& request, std::optional<ArrayTask> task, bool started);
    [[nodiscard]] bool knows(JobId id) const { return jobs_.contains(id); }
    /// A job that is held leaves the queue; the caller sees to that.
    void set_held(JobId id, bool held);
    /// Whether a job may be given these dependencies: none may lead back to it.
    [[nodiscard]] std::optional<Refusal> check_dependencies(JobId id,
                                                            const std::vector<Dependency>& dependencies) const;
    /// Likewise, for a pending job whose request has changed.
    void revise(JobId id, const JobRequest& request);
    /// For a job that has started or ended, and is pending again.
    void reopen(JobId id, const JobRequest& request);
    void started(JobId id, Instant when);
    void ended(JobId id, JobState outcome, Instant when);
    /// Drops the history of a job that has ended, unless another depends on it.
    void forget(JobId id) {
        if (!dependents_.contains(id)) history_.forget(id);
    }
    void advance(Instant now);

    /// The jobs that may join the queue, since the caller last emptied it.
    [[nodiscard]] std::vector<JobId>& opened() { return opened_; }
    /// Those whose dependencies have been found to fail, since the last call.
    [[nodiscard]] std::set<JobId> take_stranded() { return std::exchange(stranded_, {}); }
    [[nodiscard]] Instant next_wake() const { return timers_.empty() ? never : timers_.begin()->first; }
    [[nodiscard]] std::string_view reason(JobId id) const { return jobs_.at(id).reason; }
    /// Jobs that open together queue in this order: that of their ids, but an array's own comes last of its tasks.
    [[nodiscard]] Turn turn(JobId id) const { return jobs_.at(id).turn; }
    [[nodiscard]] std::optional<JobId> array_of(JobId id) const {
        return knows(id) ? jobs_.at(id).array : std::nullopt;
    }
    [[nodiscard]] bool held(JobId id) const { return jobs_.at(id).held; }
    [[nodiscard]] std::string open_dependencies(JobId id) const;

private:
    using Namesakes = std::map<std::pair<std::string, std::string>, std::set<Turn>>;

    struct Gate {
        Turn turn;
        bool held = false;
        bool open = false;
        bool any_dependency = false;
        Instant begin;
        Instant timer = never;
        std::vector<Dependency> dependencies;
        std::vector<Dependency> unexamined;  ///< On unknown jobs. Slurm finds them met only when the job is released.
        Namesakes::iterator namesakes;
        std::optional<JobId> array;
        std::string_view reason;
    };

    /// The places of an array, which are few if it has `%N`.
    struct Throttle {
        std::int32_t places = 0;
        std::int32_t taken = 0;
        std::set<Turn> waiting;
    };

    void enter(JobId id, const JobRequest& request, bool started);
    void leave(JobId id);
    void review(JobId id);
    /// Those of the job, and perhaps those of its whole array.
    void review_dependents(JobId id, bool of_array_too);
    void review_first_named(const Namesakes::key_type& name);
    void leave_throttle(Gate& gate);
    void set_timer(JobId id, Gate& gate, Instant when);
    [[nodiscard]] History::Judgement judge(JobId id, const Gate& gate, const Dependency& dependency) const;
    [[nodiscard]] History::Judgement judge(JobId id, const Gate& gate) const;

    Instant now_;
    History history_;
    absl::flat_hash_map<JobId, Gate> jobs_;
    absl::flat_hash_map<JobId, std::vector<JobId>> dependents_;
    absl::flat_hash_map<JobId, Throttle> throttles_;
    Namesakes namesakes_;  ///< Unfinished jobs by user and name, for `singleton`.
    std::set<std::pair<Instant, JobId>> timers_;
    std::vector<JobId> opened_;
    std::set<JobId> stranded_;
};

}  // namespace gemello
