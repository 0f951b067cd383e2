#pragma once

#include <absl/container/flat_hash_map.h>

#include <list>
#include <memory>

#include "base/min_heap.h"
#include "replay/breakdowns.h"
#include "replay/occupancy.h"
#include "replay/pacer.h"
#include "replay/precedence.h"
#include "replay/simulation.h"

namespace gemello {

/// A job of a replay, from its arrival until its row is written or it is skipped.
struct Flight {
    enum class Phase : std::uint8_t {
        unused,
        held,  ///< The controller does not have it yet.
        queued,
        running,
        suspended,
        dormant,  ///< Its run is over, but the trace may have another.
    };

    /// What ends the run when its timer is due.
    enum class Ending : std::uint8_t { natural, cancel, requeue, spent, failure };

    /// What few jobs need.
    struct Baggage {
        std::optional<TraceJob> traced;  ///< Unless it is an ordinary job.
        std::list<TraceJob> later_runs;
        std::vector<JobTag> partners;  ///< The other components, if it is the first of a heterogeneous job.
        std::optional<std::pair<ReplayedJob, Run>> last_run;
        std::pair<std::string, std::string> skipped_as;  ///< The reason and cause, if it is dormant and has not run.
        Instant suspended_at;
        Seconds left{};  ///< Until its timer, while it is suspended.
    };

    ReplayedJob record;
    Phase phase = Phase::unused;
    Ending ending = Ending::natural;
    JobState outcome = JobState::completed;  ///< These two are the trace's.
    Seconds duration{};
    JobId id{};
    std::uint32_t timer = 0;  ///< Counts up, so that timers which were set before are void.
    Instant due = never;
    const Run* run = nullptr;
    PowerMeter::Tab tab;  ///< While it runs.
    Seconds waking{};     ///< The start of its run, which its nodes took to wake.
    std::int64_t line = 0;
    std::unique_ptr<Baggage> extras;

    [[nodiscard]] Baggage& more() { return *(extras ? extras : extras = std::make_unique<Baggage>()); }
    [[nodiscard]] const Particulars* particulars() const {
        return extras && extras->traced ? extras->traced->particulars.get() : nullptr;
    }
    [[nodiscard]] ClockWish clocks() const { return particulars() != nullptr ? particulars()->clocks : ClockWish(); }
    /// One that never started in the trace holds its place in the queue, and leaves when its turn comes.
    [[nodiscard]] bool only_queues() const { return extras && extras->traced && !extras->traced->ran(); }
};

class Simulation {
public:
    Simulation(const Machine& machine, const SimulationSettings& settings, Arrivals& arrivals, JobLog& log);
    [[nodiscard]] Summary run() &&;

private:
    using Phase = Flight::Phase;
    using Ending = Flight::Ending;

    struct Timer {
        JobTag job = 0;
        std::uint32_t number = 0;
        Instant at;
    };

    // simulation.cpp: the clock, and a job's way from the queue to its end.
    [[nodiscard]] Instant next_instant();
    [[nodiscard]] std::int64_t in_flight() const { return std::ssize(jobs_) - std::ssize(unused_); }
    void step();
    void set_timer(JobTag tag, Instant when);
    void clear_timer(Flight& job);
    void arrive(const TraceJob& traced);
    void load(Flight& job, const TraceJob& traced);
    [[nodiscard]] bool submit(JobTag tag, const JobRequest& request, Component component = {});
    void start(const Run& run, Instant began);
    void interrupt(const Interruption& interruption);
    void stop_paced_jobs();
    void apply_breakdowns();
    void take_out_idle_nodes();
    void stop(JobTag tag);
    void chart(const ReplayedJob& record, const Run& run);
    [[nodiscard]] bool count_disruption(Flight& job, Seconds ran);
    void skip(JobTag tag, std::string_view reason, std::string_view cause = "");
    void write_row(JobTag tag, const ReplayedJob& record, const Run& run);
    void retire(JobTag tag, bool as_recorded);
    void close();

    // simulation_energy.cpp: what the runs draw, and what their clocks cost them.
    void begin_draw(Flight& job);
    void end_draw(Flight& job);
    void start_metering(Flight& job, Instant began);
    void stop_metering(JobTag tag, Seconds ran);

    // simulation_entry.cpp: the jobs that are more than a size and a duration.
    [[nodiscard]] bool add_later_run(const TraceJob& traced);
    void take_next_run(JobTag tag);
    void enter(JobTag tag, const TraceJob& traced);
    void close_components();
    void offer(JobTag tag);
    void release(JobTag tag, Instant eligible);
    void release_all_due();
    [[nodiscard]] JobRequest request_of(Flight& job, Instant eligible);
    void withdraw(JobTag tag);
    void open_window();

    const Machine& machine_;
    bool show_progress_;
    bool for_report_;
    Arrivals& arrivals_;
    JobLog& log_;
    Watcher* watcher_;
    Instant now_;
    Instant window_;  ///< No job starts before it.
    bool window_open_;
    bool unsettled_ = false;  ///< The policy must run again at this instant.
    Instant last_news_;       ///< The last arrival or start, or a later instant that something is known to wait for.
    Controller controller_;
    Breakdowns breakdowns_;
    PowerLog power_log_;
    PowerMeter meter_;  ///< Only runs move it on, so it ends with the last.
    LoadLog load_;
    Occupancy occupancy_;
    std::int64_t runs_ = 0;
    std::int64_t dormant_ = 0;
    NodeSet draining_;  ///< Out of service, but for the jobs that they still have.
    std::vector<Flight> jobs_;
    std::vector<JobTag> unused_;
    MinHeap<Timer> timers_;
    std::int64_t void_timers_ = 0;
    std::int64_t rows_ = 0;
    std::unique_ptr<Precedence> precedence_;  ///< From the first job that needs it.
    std::unique_ptr<Pacer> pacer_;  ///< If it is needed, it ends the jobs, and their timers are for their limits.
    absl::flat_hash_map<std::string, JobTag> may_run_again_;
    std::vector<JobTag> components_;  ///< Of the heterogeneous job that is arriving.
    std::vector<JobTag> to_hold_;
    std::vector<JobTag> in_progress_;
    Summary summary_;
};

}  // namespace gemello
