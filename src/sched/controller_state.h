#pragma once

#include <set>

#include "sched/deadlines.h"
#include "sched/gates.h"
#include "sched/job_table.h"
#include "sched/narrowing.h"
#include "sched/policy.h"

namespace gemello {

/// A job passes its gates, is narrowed to what is available, and joins the policy's queue. A replay's jobs have no
/// `Dossier`, and go straight to the queue.
struct Controller::State {
    State(const Machine& machine, const ControllerSettings& settings, Instant start);

    // controller.cpp
    /// Leaves the job's routes in `routes`.
    std::optional<Refusal> admit(const JobRequest& request);
    /// The `last` job of a submission takes `routes` with it.
    Job& add(JobId id, const JobRequest& request, bool last);
    void enqueue(Job& job, Instant eligible);
    void enqueue_all_opened(Instant eligible);
    /// Takes the job out of everything but its gates.
    void remove(Job& job);

    void enqueue_opened(Instant eligible) {
        if (!gates.opened().empty()) enqueue_all_opened(eligible);
    }
    [[nodiscard]] bool is_gated(JobId id) const { return interactive || gates.knows(id); }
    [[nodiscard]] Instant now() const { return dispatcher.now(); }

    // controller_changes.cpp, for jobs with a dossier.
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
    Instant last_eligible = Instant::min();
    Admission admission;
    Narrowing narrowing;
    Dispatcher dispatcher;
    std::unique_ptr<Policy> policy;
    Gates gates;
    JobTable jobs;
    Deadlines deadlines;
    std::set<std::pair<Instant, JobId>> reviews;
    std::set<JobId> overdue;
    std::vector<Route> routes;
    std::vector<JobId> expired;
    std::vector<const Run*> started;
};

}  // namespace gemello
