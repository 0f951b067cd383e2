#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "request/admission.h"
#include "sched/controller.h"

namespace gemello {

/// A pending or running job. Its memory is used again for a later one, so that a job costs no allocation.
struct Job {
    enum class Phase : std::uint8_t { unused, gated, queued, running };

    Run run;  ///< Only its id counts before the job starts.
    std::vector<Route> routes;
    const Route* taken = nullptr;  ///< The route on which it runs.
    Phase phase = Phase::unused;
    std::int32_t nice = 0;
    Instant eligible;               ///< When it last joined the queue.
    std::uint32_t sequence = 0;     ///< Its place among all that joined the queue.
    std::string_view limit_passed;  ///< By the nodes that it was last offered.
    std::size_t place_among_running = 0;

    [[nodiscard]] Instant deadline() const { return run.start + run.time_limit; }
};

}  // namespace gemello
