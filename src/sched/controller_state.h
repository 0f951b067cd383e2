#pragma once

#include <set>

#include "sched/accrual.h"
#include "sched/deadlines.h"
#include "sched/gates.h"
#include "sched/job_table.h"
#include "sched/narrowing.h"
#include "sched/policy.h"

namespace gemello {

/// A job passes its gates, is narrowed to what is available, and joins the policy's queue. Most jobs of a replay
/// have no `Dossier`, and go straight to the queue.
struct Controller::State {
    State(const Machine& machine, const ControllerSettings& settings, Instant start);

    // controller.cpp
    /// Leaves the job's routes in `routes`.
    std::optional<Refusal> admit(const JobRequest& request);
    /// Puts what the job needs of the cap into `routes`.
    void note_power(const JobRequest& request);
    /// The `last` job of a submission takes `routes` with it.
    Job& add(JobId id, const JobRequest& request, bool last);
    /// What the job's dossier keeps, if it needs one.
    [[nodiscard]] std::shared_ptr<const JobRequest> to_keep(const JobRequest& request, Component component) const;
    /// A replay's gates know only the jobs that wait at them, until another depends on one.
    void introduce(const std::vector<Dependency>& dependencies);
    void enqueue(Job& job, Instant eligible);
    void enqueue_all_opened(Instant eligible);
    /// Takes a running job off its nodes.
    void stop(Job& job);
    /// Takes the job out of everything but its gates.
    void remove(Job& job);

    void enqueue_opened(Instant eligible) {
        if (!gates.opened().empty()) enqueue_all_opened(eligible);
    }
    [[nodiscard]] bool is_gated(JobId id) const { return interactive || gates.knows(id); }
    [[nodiscard]] Instant now() const { return dispatcher.now(); }

    // controller_runs.cpp
    void announce_starts();
    void announce_interruptions();
    void end_spent_jobs();
    /// Counts a run that began before the controller knew of it. `end` is `never` while it lasts.
    void recall(const Terms& terms, const Run& run, Instant end);

    // controller_changes.cpp
    /// Sets what the job has of its request beside its routes.
    void take_wishes(Job& job, const JobRequest& request) const;
    /// For a job that is no longer eligible. Others may now begin to age.
    void leave_accrual(Job& job);
    void lose_age(Job& job);
    void keep(Job& job, std::shared_ptr<const JobRequest> request, Component component);
    /// For a job that has passed its gates. It keeps its age.
    void offer(Job& job);
    void queue_if_whole(JobId leader_id);
    /// Leaves a waiting job `gated`.
    void withdraw(Job& job);
    void review_due();

    bool interactive;
    std::uint32_t next_id;
    std::uint32_t next_sequence = 0;
    std::uint32_t next_turn = 0;
    Admission admission;
    Narrowing narrowing;
    Dispatcher dispatcher;
    std::unique_ptr<Policy> policy;
    Gates gates;
    JobTable jobs;
    Deadlines deadlines;
    std::set<std::pair<Instant, JobId>> reviews;
    std::set<std::pair<Instant, JobId>> restarts;
    std::set<JobId> overdue;
    Accrual accrual;
    std::vector<Job*> promoted;
    std::shared_ptr<const JobRequest> plain_request = std::make_shared<JobRequest>();
    std::vector<Route> routes;
    std::vector<JobId> expired;
    std::vector<const Run*> started;
    std::vector<Job*> fresh;  ///< Their jobs.
    std::vector<Interruption> interruptions;
};

}  // namespace gemello
