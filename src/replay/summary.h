#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>

#include "power/power_log.h"
#include "replay/load_log.h"
#include "replay/replayed_job.h"
#include "replay/wait_histogram.h"
#include "sched/controller.h"

namespace gemello {

/// Of a job that ran for `run` of the time from its submission to its end.
[[nodiscard]] inline double slowdown_of(Seconds turnaround, Seconds run) {
    return std::max(1.0, static_cast<double>(turnaround.count()) / std::max(static_cast<double>(run.count()), 10.0));
}

/// Sums over the jobs whose real start is known, and which the replay was free to start.
struct Agreement {
    WaitHistogram recorded;
    WaitHistogram replayed;
    double recorded_from_eligible_s = 0;
    double replayed_from_eligible_s = 0;
    double absolute_error_s = 0;
    double recorded_squares = 0;
    double replayed_squares = 0;
    double products = 0;

    void add(const ReplayedJob& job) {
        recorded.add(job.recorded_start - job.submit);
        replayed.add(job.start - job.submit);
        const auto real = static_cast<double>((job.recorded_start - job.submit).count());
        const auto ours = static_cast<double>((job.start - job.submit).count());
        recorded_from_eligible_s += static_cast<double>((job.recorded_start - job.recorded_eligible).count());
        replayed_from_eligible_s += static_cast<double>((job.start - job.eligible).count());
        absolute_error_s += std::abs(real - ours);
        recorded_squares += real * real;
        replayed_squares += ours * ours;
        products += real * ours;
    }

    void add_all(const Agreement& other);
};

/// Sums over jobs that ran.
struct Tally {
    WaitHistogram waits;
    double from_eligible_s = 0;
    double bounded_slowdown = 0;
    double cpu_s = 0;  ///< These two count every run, and the others only a job's last.
    double gpu_s = 0;
    Seconds max_wait{0};
    Agreement agreement;

    void add_job(const ReplayedJob& job) {
        const Seconds wait = job.start - job.submit;
        waits.add(wait);
        from_eligible_s += static_cast<double>((job.start - job.eligible).count());
        bounded_slowdown += slowdown_of(job.end - job.submit, job.end - job.start - job.suspended);
        max_wait = std::max(max_wait, wait);
        if (job.recorded_start != never && job.recorded_start >= job.submit && !job.in_progress) agreement.add(job);
    }

    void add_use(Seconds run, const Resources& held) {
        cpu_s += static_cast<double>(run.count()) * static_cast<double>(held[Tres::cpu]);
        gpu_s += static_cast<double>(run.count()) * static_cast<double>(held[Tres::gpu]);
    }

    void add_all(const Tally& other);
};

/// The jobs that did not run for one reason.
struct Skipped {
    std::int64_t jobs = 0;
    std::string example;  ///< The line of one of them, and what the machine said to it.
};

/// What broke into the jobs' runs.
struct Disruptions {
    std::int64_t preemptions = 0;  ///< With the suspensions.
    std::int64_t suspensions = 0;
    std::int64_t node_failures = 0;
    std::int64_t runs_failed = 0;  ///< With a node.
    std::int64_t requeues = 0;
    std::int64_t out_of_minutes = 0;
    double lost_cpu_s = 0;
    std::int64_t recorded_requeues = 0;
};

/// What contention did to the runs.
struct Stretches {
    std::int64_t runs = 0;
    double sum = 0;
    double most = 1;
    double lost_cpu_s = 0;
    std::int64_t timeouts = 0;  ///< Of runs that would have kept their time limits.

    void add(Seconds run, double lost_s, const Resources& held, bool timed_out) {
        const auto seconds = static_cast<double>(run.count());
        const double stretch = seconds > lost_s ? seconds / (seconds - lost_s) : 1;
        ++runs;
        sum += stretch;
        most = std::max(most, stretch);
        lost_cpu_s += lost_s * static_cast<double>(held[Tres::cpu]);
        timeouts += timed_out ? 1 : 0;
    }

    [[nodiscard]] double mean() const { return runs > 0 ? sum / static_cast<double>(runs) : 1; }
};

/// What the machine drew, from the start of the replay to the end of the last job.
struct EnergyUse {
    Instant start;
    std::vector<PowerSpan> spans;
    PowerSpan total;
    Seconds unpriced{0};
    double jobs_joules = 0;
    std::int64_t timeouts = 0;  ///< Of runs that would have kept their time limits at their own clocks.
    std::int64_t wakings = 0;   ///< Runs that waited for suspended nodes.
};

/// The machine as the replay found it, if it was busy already.
struct BusyStart {
    Instant at;
    std::int64_t running = 0;
    std::int64_t on_recorded_nodes = 0;
    std::int64_t without_room = 0;
};

/// What came of a replay.
struct Summary {
    std::string policy;
    IdVector<PartitionId, Tally> partitions;
    std::map<std::string, Skipped> skipped;
    std::map<std::string, std::int64_t> ignored;  ///< The jobs that ran without something that the machine lacks.
    Disruptions disruptions;
    Stretches stretches;
    EnergyUse energy;
    std::vector<LoadSpan> load;  ///< From the start of `energy`.
    std::string occupancy;       ///< As `Occupancy` writes it.
    std::optional<BusyStart> busy_start;
    std::int64_t still_running = 0;  ///< When the trace was made.
    Instant origin;                  ///< The 0 of the output's times.
    Instant first_submit = never;
    Instant last_end = Instant::min();

    [[nodiscard]] Tally all() const;
};

/// The text of `summary.json`.
[[nodiscard]] std::string summary_json(const Machine& machine, const Summary& summary);
/// The same for a person to read.
[[nodiscard]] std::string summary_table(const Machine& machine, const Summary& summary);
/// Its last lines, which are sentences.
[[nodiscard]] std::string summary_remarks(const Machine& machine, const Summary& summary);

}  // namespace gemello
