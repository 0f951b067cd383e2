#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "request/admission.h"
#include "sched/controller.h"
#include "sched/timeline.h"

namespace gemello {

struct Job;

/// What the controller keeps of a job that may be changed, narrowed or started with others.
struct Dossier {
    std::shared_ptr<const JobRequest> request;
    std::vector<Route> admitted;  ///< Its routes before they were narrowed.
    JobId leader{};               ///< Its own id, unless it is a later component.
    std::int32_t components = 0;
    std::vector<Job*> partners;  ///< While a leader is queued, the components that start with it.
    Instant review = never;
};

/// A pending or running job. Its memory is used again for a later one, so that a job costs no allocation.
struct Job {
    /// A component that has passed its gates is `ready`. The first is `queued` for all, once all are.
    enum class Phase : std::uint8_t { unused, gated, ready, queued, running };

    Run run;  ///< Only its id counts before the job starts.
    std::vector<Route> routes;
    const Route* taken = nullptr;  ///< The route on which it runs.
    Phase phase = Phase::unused;
    std::int32_t nice = 0;
    Instant eligible;            ///< When it last joined the queue.
    std::uint32_t sequence = 0;  ///< Its place among all that joined the queue.
    std::uint32_t turn = 0;      ///< Its place among all that were submitted or requeued.
    Instant accrued;             ///< From when its age counts; `never` while a limit keeps it from ageing.
    std::int32_t switches = 0;   ///< The most leaves that it may spread over, until `switch_wait` has passed.
    Seconds switch_wait{};
    Seconds least_time = forever;  ///< `--time-min`.
    ClockWish clocks;
    std::int64_t milliwatts = 0;  ///< That it has booked of the cap.
    bool may_requeue = true;
    bool restarted = false;
    bool doomed = false;        ///< The driver has been told to end it.
    Instant suspended = never;  ///< Since when. It is `running` meanwhile, but holds no nodes.
    Seconds paused{};           ///< In earlier suspensions.
    Instant release;            ///< When it must leave its nodes: at its limit, or the end of its grace time.
    Instant restart = never;    ///< When it may run again, after a requeue.
    bool announced = false;     ///< The driver knows that it has started.
    Interval booked;            ///< From when the ledger counts it, up to its limit.
    std::int64_t start_priority = 0;
    std::string_view limit_passed;  ///< By the nodes that it was last offered.
    std::size_t place_among_running = 0;
    std::unique_ptr<Dossier> dossier;
    std::optional<JobId> array;  ///< Known once it has passed its gates, if it had any.
    std::uint32_t cohort = 0;    ///< Jobs of different cohorts share no lane of the queue.

    void forget_run() {
        phase = Phase::gated;
        taken = nullptr;
        limit_passed = {};
        doomed = announced = false;
        suspended = restart = never;
        paused = {};
        start_priority = 0;
    }

    [[nodiscard]] bool is_eligible() const { return phase == Phase::ready || phase == Phase::queued; }
    [[nodiscard]] bool is_simulated() const { return dossier && dossier->request->simulated; }
    [[nodiscard]] bool follows_leader() const { return dossier && dossier->leader != run.id; }
    [[nodiscard]] Instant deadline() const { return run.start + paused + run.time_limit; }
    /// 0 if it has waited long enough for them.
    [[nodiscard]] std::int32_t switches_at(Instant now) const { return now < eligible + switch_wait ? switches : 0; }
};

}  // namespace gemello
