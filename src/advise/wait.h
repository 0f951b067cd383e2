#pragma once

#include <span>

#include "advise/examiner.h"
#include "trace/queue_snapshot.h"

namespace gemello {

/// When a job would start, counted from a snapshot of the queue.
struct WaitForecast {
    /// With a shorter limit or fewer nodes.
    struct Variant {
        std::string options;
        std::optional<Seconds> wait;
    };

    std::optional<Seconds> wait;  ///< Nothing if it does not start within the horizon.
    std::int64_t running = 0;     ///< These two count the jobs that want the same nodes.
    std::int64_t ahead = 0;
    std::int64_t left_out = 0;  ///< Jobs of the snapshot that the machine file has no place for.
    std::vector<Variant> variants;
};

inline constexpr Seconds forecast_horizon = std::chrono::days(90);

/// Runs the controller forward from a snapshot, with each job lasting to its limit and no new one coming.
class Forecaster {
public:
    /// Throws `Error`.
    Forecaster(Examiner& examiner, const std::string& snapshot);

    /// For components that all start.
    [[nodiscard]] WaitForecast forecast(std::span<const Trial> components);

private:
    struct Running {
        JobRequest request;
        Run run;
    };

    struct Waiting {
        JobRequest request;
        std::int64_t count = 1;
        QosId qos{};
        NodeSet nodes;  ///< Of its partitions.
    };

    void seat(const std::vector<QueuedJob>& jobs);
    void line_up(std::vector<QueuedJob> jobs);
    [[nodiscard]] WaitForecast simulate(std::span<const Trial> components) const;

    Examiner& examiner_;
    Machine machine_;  ///< Without its priorities, for the snapshot gives the order.
    std::vector<Running> running_;
    std::vector<Waiting> waiting_;
    std::int64_t left_out_ = 0;
};

}  // namespace gemello
