#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "request/admission.h"
#include "sched/controller.h"

namespace gemello {

struct Job;

/// What an interactive controller keeps of a job beside its place in the queue.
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
    Instant eligible;               ///< When it last joined the queue.
    std::uint32_t sequence = 0;     ///< Its place among all that joined the queue.
    std::string_view limit_passed;  ///< By the nodes that it was last offered.
    std::size_t place_among_running = 0;
    std::unique_ptr<Dossier> dossier;

    [[nodiscard]] bool is_eligible() const { return phase == Phase::ready || phase == Phase::queued; }
    [[nodiscard]] bool is_simulated() const { return dossier && dossier->request->simulated; }
    [[nodiscard]] bool follows_leader() const { return dossier && dossier->leader != run.id; }
    [[nodiscard]] Instant deadline() const { return run.start + run.time_limit; }
};

}  // namespace gemello
