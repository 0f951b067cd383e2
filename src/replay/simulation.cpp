#include <fmt/core.h>

#include "base/progress_bar.h"
#include "base/text.h"
#include "replay/simulation_state.h"
#include "replay/tariff_file.h"
#include "sched/power_budget.h"

namespace gemello {
namespace {

/// After the last submission, so that a job which no node outlasts gets to its end.
constexpr Seconds failures_go_on = std::chrono::days(30);
/// With nothing running. Only a reservation that comes again and again can keep a clock going for so long.
constexpr Seconds hopeless_wait = std::chrono::days(800);

Instant end_of_calendar(const Machine& machine, Instant start) {
    Instant last = start;
    for (const PlannedReservation& reservation : machine.reservations)
        last = std::max(last, reservation.start.from(start) + reservation.duration % forever);
    for (const Outage& outage : machine.failures.outages)
        last = std::max(last, outage.start.from(start) + outage.duration % forever);
    for (const TimedCap& cap : machine.power.caps)
        last = std::max(last, cap.start.from(start) + cap.duration % forever);
    return last;
}

Instant origin_of(const Arrivals& arrivals, Instant first_submit) {
    return arrivals.trace().format() == TraceFormat::swf ? Instant() : first_submit;
}

/// For a job that still waits on the idle machine, by Slurm's reason.
std::string_view leftover_reason(std::string_view reason) {
    if (reason.starts_with("Dependency")) return "dependency_never_satisfied";
    if (reason == power_not_available) return "power_cap";
    if (reason == "PartitionDown" || reason == "PartitionInactive") return "partition_unavailable";
    for (const std::string_view start : {"ReqNodeNotAvail", "Nodes required", "Reservation", "Resources", "Priority"}) {
        if (reason.starts_with(start)) return "nodes_unavailable";
    }
    return "held_by_limit";
}

/// Of a run that something broke into.
JobState state_after(Flight::Ending ending) {
    using enum Flight::Ending;
    return ending == spent ? JobState::timeout : ending == failure ? JobState::node_fail : JobState::preempted;
}

}  // namespace

Simulation::Simulation(const Machine& machine, const SimulationSettings& settings, Arrivals& arrivals, JobLog& log)
    : machine_(machine),
      show_progress_(settings.show_progress),
      for_report_(settings.for_report),
      arrivals_(arrivals),
      log_(log),
      watcher_(settings.watcher),
      now_(arrivals.front() != nullptr ? arrivals.next() : Instant()),
      window_(arrivals.window().value_or(now_)),
      window_open_(!arrivals.window()),
      last_news_(end_of_calendar(machine, now_)),
      controller_(machine, {.policy = settings.policy, .interactive = false}, now_),
      breakdowns_(machine, now_, window_),
      power_log_(read_tariff(machine.power, origin_of(arrivals, now_)), window_),
      meter_(machine, now_, window_, &power_log_),
      load_(window_),
      occupancy_(machine, (window_ - origin_of(arrivals, now_)).count()) {
    if (Pacer::is_needed(machine)) pacer_ = std::make_unique<Pacer>(machine, meter_);
    summary_.partitions.resize(machine.partitions.size());
    summary_.origin = origin_of(arrivals, now_);
    log.count_from(summary_.origin);
    if (watcher_ != nullptr) watcher_->began(summary_.origin, now_, window_);
}

Summary Simulation::run() && {
    ProgressBar bar;
    for (std::uint64_t steps = 1;; ++steps) {
        const Instant next = next_instant();
        if (watcher_ != nullptr && next != now_ && !watcher_->settled(controller_)) return std::move(summary_);
        if (next == never) break;
        if (for_report_) load_.pass_to(next, runs_, in_flight() - runs_ - dormant_);
        now_ = next;
        step();
        if (steps % 4096 != 0 || !show_progress_) continue;
        bar.show(
            arrivals_.trace().progress() * static_cast<double>(rows_) / static_cast<double>(rows_ + in_flight() + 1),
            fmt::format("{} jobs ended, {} waiting or running", with_commas(rows_), with_commas(in_flight())));
    }
    close();
    return std::move(summary_);
}

inline Instant Simulation::next_instant() {
    for (; void_timers_ > 0 && timers_.top().number != jobs_[timers_.top().job].timer; timers_.pop()) --void_timers_;
    if (unsettled_) return now_;
    Instant certain = std::min(arrivals_.next(), timers_.empty() ? never : timers_.top().at);
    if (const Seconds left = pacer_ ? pacer_->until_next() : forever; left < forever)
        certain = std::min({certain, now_ + left, meter_.next_change()});
    const Instant wake = controller_.next_wake();
    if (!window_open_) return std::min({certain, window_, wake > now_ ? wake : never});
    const Instant next = std::min({certain, wake, breakdowns_.next()});
    if (certain != never) return next;
    const auto waits = [](const Flight& job) { return job.phase != Phase::unused && job.phase != Phase::dormant; };
    return next <= last_news_ + hopeless_wait && std::ranges::any_of(jobs_, waits) ? next : never;
}

inline void Simulation::step() {
    unsettled_ = false;
    controller_.advance(now_);
    if (watcher_ != nullptr) watcher_->advanced(now_);
    if (pacer_ && runs_ > 0) stop_paced_jobs();
    while (!timers_.empty() && timers_.top().at == now_) {
        const Timer timer = timers_.top();
        timers_.pop();
        Flight& job = jobs_[timer.job];
        if (timer.number != job.timer) {
            --void_timers_;
            continue;
        }
        job.due = never;
        if (job.phase != Phase::dormant) {
            job.only_queues() ? withdraw(timer.job) : stop(timer.job);
        } else if (precedence_) {
            precedence_->ended(timer.job, true, now_);
        }
    }
    if (breakdowns_.next() == now_) apply_breakdowns();
    if (!draining_.empty()) take_out_idle_nodes();
    if (arrivals_.next() == now_) {
        for (; arrivals_.next() == now_; arrivals_.pop()) arrive(*arrivals_.front());
        if (!components_.empty()) close_components();
        if (arrivals_.next() == never) breakdowns_.calm_from(now_ + failures_go_on);
        last_news_ = std::max(last_news_, now_);
    }
    if (!window_open_ && now_ == window_) open_window();
    if (precedence_) release_all_due();
    if (!window_open_) return;
    for (const Run* run : controller_.schedule()) start(*run, now_);
    for (const Interruption& interruption : controller_.interruptions()) interrupt(interruption);
    if (pacer_) {
        meter_.settle();
        pacer_->settle();
    }
    if (precedence_ && !precedence_->released().empty()) unsettled_ = true;
}

void Simulation::set_timer(JobTag tag, Instant when) {
    Flight& job = jobs_[tag];
    clear_timer(job);
    // A paced job without a limit needs none.
    if (pacer_ && when >= now_ + forever / 2 && job.phase == Phase::running) return;
    job.due = std::max(when, now_);
    timers_.push({tag, job.timer, job.due});
}

void Simulation::clear_timer(Flight& job) {
    if (job.due == never) return;
    job.due = never;
    ++job.timer;
    ++void_timers_;
}

inline void Simulation::arrive(const TraceJob& traced) {
    if (!components_.empty() && base_id(traced.id) != base_id(jobs_[components_.front()].record.id()))
        close_components();
    if (!may_run_again_.empty() && add_later_run(traced)) return;
    if (unused_.empty()) {
        unused_.push_back(static_cast<JobTag>(jobs_.size()));
        jobs_.emplace_back();
    }
    const JobTag tag = unused_.back();
    unused_.pop_back();
    Flight& job = jobs_[tag];
    log_.begin_row(traced, job.record);
    job.record.submit = now_;
    job.record.restarts = 0;
    job.record.joules = 0;
    load(job, traced);
    if (watcher_ != nullptr) watcher_->arrived(tag, traced, false);
    if (precedence_) precedence_->add(tag, job.record.id(), false);
    if (traced.particulars || !window_open_) return enter(tag, traced);
    if (!components_.empty()) close_components();
    static_cast<void>(submit(tag, traced.request));
}

void Simulation::load(Flight& job, const TraceJob& traced) {
    if (job.phase == Phase::dormant) --dormant_;
    job.phase = Phase::held;
    job.record.eligible = now_;
    job.record.recorded_eligible = std::min(traced.submit, traced.started);
    job.record.recorded_start = traced.started;
    job.record.in_progress = false;
    job.duration = traced.run;
    job.outcome = traced.outcome;
    job.line = traced.line;
}

bool Simulation::submit(JobTag tag, const JobRequest& request, Component component) {
    const auto answer = controller_.submit(request, tag, component);
    if (const auto* refusal = std::get_if<Refusal>(&answer)) {
        skip(tag, refusal->name(), refusal->detail.empty() ? refusal->message() : refusal->detail);
        return false;
    }
    Flight& job = jobs_[tag];
    job.id = std::get<Submitted>(answer).first;
    job.phase = Phase::queued;
    if (watcher_ != nullptr) watcher_->queued(tag, job.id);
    return true;
}

void Simulation::start(const Run& run, Instant began) {
    Flight& job = jobs_[run.tag];
    job.phase = Phase::running;
    job.run = &run;
    last_news_ = std::max(last_news_, now_);
    if (job.extras) {
        if (job.only_queues()) return set_timer(run.tag, now_);
        if (job.extras->last_run) ++job.record.restarts;
    }
    job.ending = Ending::natural;
    job.record.start = began;
    job.record.suspended = Seconds(0);
    start_metering(job, began);
    job.record.state = pacer_ || job.duration > run.time_limit ? JobState::timeout : job.outcome;
    set_timer(run.tag, began + job.waking + (pacer_ ? run.time_limit : std::min(job.duration, run.time_limit)));
    if (precedence_) precedence_->started(run.tag, now_);
    if (watcher_ != nullptr) watcher_->started(run.tag, run, job.record);
}

void Simulation::interrupt(const Interruption& interruption) {
    using Kind = Interruption::Kind;
    Flight& job = jobs_[interruption.tag];
    unsettled_ = true;
    if (job.only_queues()) return;
    if (interruption.kind == Kind::suspend) {
        job.phase = Phase::suspended;
        job.more().suspended_at = now_;
        job.more().left = job.due - now_;
        clear_timer(job);
        end_draw(job);
        if (pacer_) pacer_->suspend(interruption.tag);
        ++summary_.disruptions.preemptions;
        ++summary_.disruptions.suspensions;
    } else if (interruption.kind == Kind::resume) {
        job.phase = Phase::running;
        job.record.suspended += now_ - job.extras->suspended_at;
        if (job.due == never) set_timer(interruption.tag, now_ + job.extras->left);
        begin_draw(job);
        if (pacer_) pacer_->resume(interruption.tag, job.run->allocation);
    } else {
        const Instant deadline = interruption.kind == Kind::spent ? now_ : interruption.deadline;
        // A job that ends by itself within its grace time has lost nothing.
        if (job.due <= deadline) return;
        job.ending = interruption.kind == Kind::cancel    ? Ending::cancel
                     : interruption.kind == Kind::requeue ? Ending::requeue
                                                          : Ending::spent;
        set_timer(interruption.tag, deadline);
    }
    if (watcher_ != nullptr) watcher_->interrupted(interruption);
}

void Simulation::stop_paced_jobs() {
    meter_.advance(now_);
    while (const auto tag = pacer_->done()) {
        Flight& job = jobs_[*tag];
        job.ending = Ending::natural;
        job.record.state = job.outcome;
        clear_timer(job);
        stop(*tag);
    }
}

void Simulation::apply_breakdowns() {
    auto [gone, failed, repaired] = breakdowns_.take();
    if (watcher_ != nullptr) watcher_->nodes_changed(gone, repaired);
    const NodeSet never_out = repaired.intersection(draining_);
    draining_.remove_all(never_out);
    repaired.remove_all(never_out);
    if (!repaired.empty()) controller_.repair_nodes(repaired);
    draining_.add_all(gone);
    if (failed.empty()) return;
    summary_.disruptions.node_failures += failed.size();
    std::vector<JobTag> struck;
    for (const Run* run : controller_.runs_on(failed)) struck.push_back(run->tag);
    for (const JobTag tag : struck) {
        jobs_[tag].ending = Ending::failure;
        clear_timer(jobs_[tag]);
        stop(tag);
    }
}

void Simulation::take_out_idle_nodes() {
    NodeSet idle = draining_;
    for (const Run* run : controller_.runs_on(draining_)) idle.remove_all(run->allocation.nodes());
    draining_.remove_all(idle);
    if (!idle.empty()) controller_.fail_nodes(idle);
}

void Simulation::stop(JobTag tag) {
    Flight& job = jobs_[tag];
    ReplayedJob& record = job.record;
    record.end = now_;
    if (job.phase == Phase::suspended) record.suspended += now_ - job.extras->suspended_at;
    const Seconds ran = now_ - std::max(record.start, window_) - record.suspended;
    summary_.partitions[job.run->partition].add_use(ran, job.run->allocation.total);
    summary_.last_end = now_;
    stop_metering(tag, ran);
    if (job.ending != Ending::natural) record.state = state_after(job.ending);
    if (for_report_) chart(record, *job.run);
    if (job.ending != Ending::natural && count_disruption(job, ran)) {
        if (watcher_ != nullptr) watcher_->stopped(tag, record.state, true);
        return;
    }
    if (watcher_ != nullptr) watcher_->stopped(tag, record.state, false);
    const bool as_recorded = record.state == job.outcome;
    const Particulars* particulars = job.particulars();
    const bool goes_on = particulars != nullptr && particulars->may_run_again;
    goes_on ? void(job.extras->last_run.emplace(record, *job.run)) : write_row(tag, record, *job.run);
    const bool unended = record.state == JobState::running || record.state == JobState::requeued;
    controller_.finish(job.id, unended ? JobState::completed : record.state);
    goes_on ? take_next_run(tag) : retire(tag, as_recorded);
}

inline void Simulation::chart(const ReplayedJob& record, const Run& run) {
    const auto seconds = [this](Instant when) { return (when - summary_.origin).count(); };
    const Resources& total = run.allocation.total;
    occupancy_.add({{record.id(), record.user(), record.account(), machine_.partitions[run.partition].name,
                     machine_.qos[run.qos].name, state_name(record.state)},
                    seconds(record.submit),
                    seconds(record.start),
                    seconds(record.end),
                    total[Tres::cpu],
                    total[Tres::gpu]},
                   run.allocation.shares);
}

/// Returns whether the job is back in the queue.
bool Simulation::count_disruption(Flight& job, Seconds ran) {
    Disruptions& counts = summary_.disruptions;
    if (job.ending == Ending::spent) {
        ++counts.out_of_minutes;
        return false;
    }
    const bool failure = job.ending == Ending::failure;
    ++(failure ? counts.runs_failed : counts.preemptions);
    counts.lost_cpu_s += static_cast<double>(ran.count()) * static_cast<double>(job.run->allocation.total[Tres::cpu]);
    if (job.ending == Ending::cancel) return false;
    Run lost = *job.run;
    if (!controller_.requeue(job.id)) return false;
    ++counts.requeues;
    job.more().last_run.emplace(job.record, std::move(lost));
    job.phase = Phase::queued;
    job.record.in_progress = false;
    return true;
}

/// For a job that the controller no longer has. If it ever ran, that run is its row.
void Simulation::skip(JobTag tag, std::string_view reason, std::string_view cause) {
    Flight& job = jobs_[tag];
    const Particulars* particulars = job.particulars();
    if (particulars != nullptr && particulars->may_run_again &&
        (!job.extras->later_runs.empty() || arrivals_.next() != never)) {
        // It is counted when the trace has shown whether it has another run.
        job.extras->skipped_as = {std::string(reason), std::string(cause)};
        return take_next_run(tag);
    }
    if (job.extras && job.extras->last_run) {
        write_row(tag, job.extras->last_run->first, job.extras->last_run->second);
    } else {
        if (job.only_queues()) reason = fate_name(particulars->fate);
        Skipped& skipped = summary_.skipped[std::string(reason)];
        if (skipped.jobs == 0 && !job.only_queues())
            skipped.example = fmt::format("line {}{}{:.100}", job.line, cause.empty() ? "" : ": ", cause);
        skipped.jobs += particulars != nullptr ? particulars->jobs : 1;
        if (watcher_ != nullptr) watcher_->left(tag, nullptr, reason, cause);
    }
    retire(tag, job.only_queues() || reason != "dependency_never_satisfied");
}

void Simulation::write_row(JobTag tag, const ReplayedJob& record, const Run& run) {
    log_.add(record, run);
    ++rows_;
    summary_.partitions[run.partition].add_job(record);
    summary_.first_submit = std::min(summary_.first_submit, record.submit);
    if (record.state == JobState::running) ++summary_.still_running;
    if (watcher_ != nullptr) watcher_->left(tag, &record, "", "");
}

void Simulation::retire(JobTag tag, bool as_recorded) {
    Flight& job = jobs_[tag];
    if (precedence_) precedence_->ended(tag, as_recorded, now_);
    if (job.extras) {
        clear_timer(job);
        const auto found = may_run_again_.find(std::string(job.record.id()));
        if (found != may_run_again_.end() && found->second == tag) may_run_again_.erase(found);
        job.extras.reset();
    }
    if (job.phase == Phase::dormant) --dormant_;
    job.phase = Phase::unused;
    unused_.push_back(tag);
}

void Simulation::close() {
    // The reasons come first, since each job that leaves may change those of others.
    std::vector<std::pair<JobTag, std::string>> left;
    for (JobTag tag = 0; tag < jobs_.size(); ++tag) {
        const Flight& job = jobs_[tag];
        if (job.phase == Phase::unused) continue;
        left.emplace_back(tag, job.phase == Phase::queued ? controller_.pending_reason(job.id) : "Dependency");
    }
    precedence_.reset();
    for (const auto& [tag, reason] : left) {
        Flight& job = jobs_[tag];
        if (job.extras) job.extras->later_runs.clear();
        if (job.phase == Phase::suspended) {
            job.ending = Ending::cancel;
            stop(tag);
        }
        if (job.phase == Phase::dormant) {
            const auto [skipped, cause] = job.extras->skipped_as;
            skip(tag, skipped, cause);
        } else if (job.phase != Phase::unused) {
            skip(tag, leftover_reason(reason), reason);
        }
    }
    summary_.load = load_.spans_before(summary_.last_end);
    if (for_report_) summary_.occupancy = std::move(occupancy_).json();
    EnergyUse& energy = summary_.energy;
    energy.start = power_log_.start();
    energy.spans = power_log_.spans();
    energy.total = power_log_.total();
    energy.unpriced = power_log_.unpriced();
    for (const auto& [reason, jobs] : arrivals_.trace().skipped()) summary_.skipped[reason].jobs += jobs;
}

Summary simulate(const Machine& machine, const SimulationSettings& settings, Arrivals& arrivals, JobLog& log) {
    return Simulation(machine, settings, arrivals, log).run();
}

}  // namespace gemello
