#include "live/twin.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "live/batch_run.h"
#include "live/codec.h"
#include "live/node_view.h"
#include "live/process.h"
#include "live/shepherd.h"
#include "live/translate.h"

namespace gemello {
namespace {

/// How long jobs have to end when the twin stops, if the machine gives them longer.
constexpr Seconds stop_grace{2};
/// How long after its SIGKILL a step may stay unreported.
constexpr Seconds report_grace{3};

}  // namespace

void log_line(const std::string& text) {
    write_all(STDERR_FILENO, fmt::format("{} {}\n", format_local_time(wall_clock()), text));
}

Twin::Twin(StateFolder folder, const TwinSettings& settings, Watch watch, Instant now)
    : folder_(std::move(folder)),
      settings_(settings),
      watch_(std::move(watch)),
      now_(now),
      started_(now),
      machine_(parse_machine(settings.source)),
      controller_(machine_, {.strict = settings.source.strict, .max_running_jobs = settings.max_jobs}, now),
      store_(folder_.store(), settings.durable) {
    restore();
}

void Twin::advance(Instant now) {
    now_ = std::max(now_, now);
    const auto span = controller_.advance(now_);
    for (const JobId id : std::vector(span.begin(), span.end())) {
        terminate(jobs_.at(id), JobState::timeout, machine_.scheduling.kill_wait);
    }
    while (!alarms_.empty() && alarms_.begin()->first <= now_) {
        const auto [alarm, id] = alarms_.extract(alarms_.begin()).mapped();
        if (LiveJob* live = find(id); live != nullptr && !live->job.is_over()) ring(alarm, *live);
    }
    for (; !ended_.empty() && ended_.front().first + machine_.scheduling.min_job_age < now_; ended_.pop_front()) {
        const LiveJob& live = jobs_.at(ended_.front().second);
        if (changed_.contains(live.job.id)) break;
        if (live.job.id == live.job.submission) by_token_.erase(live.submission().token);
        jobs_.erase(ended_.front().second);
    }
}

Instant Twin::next_wake() const {
    if (!changed_.empty()) return now_;
    const Instant alarm = alarms_.empty() ? never : alarms_.begin()->first;
    return stopping_ ? alarm : std::min(alarm, controller_.next_wake());
}

Twin::Outbox Twin::settle() {
    do {
        cancel_doomed();
        if (!stopping_) {
            for (const Run* run : controller_.schedule()) start(*run);
        }
        tell_followers();
        save();
        changed_.clear();
        store_.commit();
        for (const JobId id : std::exchange(to_launch_, {})) launch(jobs_.at(id));
    } while (!changed_.empty());
    for (const auto& [id, order] : std::exchange(to_order_, {})) {
        if (const LiveJob* live = find(id)) send_message(live->orders.get(), order);
    }
    for (const JobId id : std::exchange(to_clean_, {})) remove_tree(folder_.job(id));
    if (has_stopped()) {
        for (const PeerId peer : stoppers_) outbox_.emplace_back(peer, Done{});
    }
    return std::exchange(outbox_, {});
}

void Twin::save() {
    for (const JobId id : changed_) store_.put(jobs_.at(id).job);
}

void Twin::start(const Run& run) {
    LiveJob& live = jobs_.at(run.id);
    note_run(machine_, run, live.job);
    live.job.priority = controller_.priority(run.id);
    changed_.insert(run.id);
    --pending_;
    ++running_;
    set_warning(live);
    if (!live.submission().batch) return;
    NodePart node = node_parts(live.job).front();
    node.tasks = 1;
    store_.put(live.steps.emplace_back(Step{.job = run.id, .name = "batch", .start = run.start, .nodes = {node}}));
    to_launch_.push_back(run.id);
}

void Twin::launch(LiveJob& live) {
    // Its time can run out while no daemon is there to launch it.
    if (live.job.completing) return shepherd_ended(live.job.id);
    try {
        live.orders = start_batch(folder_, *news_for({live.job.id}), store_.script(live.job.submission));
        watch_(live.job.id, live.orders.get());
    } catch (const std::exception& error) {
        log_line(fmt::format("job {}: {}", index(live.job.id), error.what()));
        shepherd_ended(live.job.id);
    }
}

void Twin::shepherd_ended(JobId id) {
    LiveJob* live = find(id);
    if (live == nullptr || !live->job.holds_nodes()) return;
    live->orders = Fd();
    Report report = last_report(folder_, id).value_or(Report{});
    const bool lost = !report.rank;
    if (lost) report = {.status = SIGKILL, .time = now_};
    JobRecord& job = live->job;
    job.status = report.status;
    if (!job.completing) job.end = std::max(report.time, job.start.value_or(now_));
    terminate(*live,
              lost                 ? JobState::node_fail
              : report.status == 0 ? JobState::completed
                                   : JobState::failed,
              Seconds(0));
    end_step(*live, {id, batch_step, report.status, report.usage}, report.time);
}

void Twin::terminate(LiveJob& live, JobState outcome, Seconds grace) {
    JobRecord& job = live.job;
    if (job.state != JobState::pending && job.state != JobState::running) return;
    if (job.state == JobState::pending) note_standing(job);
    job.completing = job.state == JobState::running;
    job.state = outcome;
    if (!job.end) job.end = now_;
    if (outcome == JobState::timeout) job.reason = "TimeLimit";
    if (outcome == JobState::failed) job.reason = WIFSIGNALED(job.status) ? "JobLaunchFailure" : "NonZeroExitCode";
    changed_.insert(job.id);
    if (!job.completing) {
        finish(live);
        return;
    }
    for (const auto& [peer, step] : std::exchange(live.waiting_steps, {})) {
        outbox_.emplace_back(peer, start_step(peer, live, step));
    }
    order_end(live, grace);
    finish_if_idle(live);
}

void Twin::order_end(LiveJob& live, Seconds grace) {
    if (live.orders) {
        const auto notice = cancellation_notice(fmt::format("JOB {}", index(live.job.id)),
                                                node_parts(live.job).front().name, live.job.state);
        to_order_.emplace_back(live.job.id, Order{SIGTERM, true, grace, notice});
    }
    if (live.steps.size() > (live.submission().batch ? 1 : 0)) {
        alarms_.emplace(now_ + grace + report_grace, std::pair(Alarm::abandon_steps, live.job.id));
    }
}

void Twin::finish_if_idle(LiveJob& live) {
    if (live.job.completing && live.steps.empty()) finish(live);
}

void Twin::finish(LiveJob& live) {
    JobRecord& job = live.job;
    --(job.completing ? running_ : pending_);
    if (job.completing) to_clean_.push_back(job.id);
    job.completing = false;
    controller_.finish(job.id, job.state);
    changed_.insert(job.id);
    ended_.emplace_back(now_, job.id);
    if (--live.family->unfinished == 0) store_.drop_script(job.submission);
}

void Twin::signal(LiveJob& live, const Signal& request) {
    using Target = Signal::Target;
    const bool cancels = request.number == 0;
    const bool to_script = request.step ? request.step == batch_step : request.target != Target::steps;
    if (to_script) {
        to_order_.emplace_back(live.job.id,
                               Order{cancels ? SIGKILL : request.number, request.target == Target::everything});
    }
    if (request.target == Target::batch_shell) return;
    for (const auto& [peer, tie] : ties_) {
        if (tie.follow.job != live.job.id || !tie.follow.step || !tie.listening) continue;
        if (request.step && request.step != tie.follow.step) continue;
        if (auto news = news_for(tie.follow)) {
            news->signal = request.number;
            news->step_cancelled = cancels;
            outbox_.emplace_back(peer, std::move(*news));
        }
    }
}

void Twin::set_warning(const LiveJob& live) {
    const WarningSignal& warning = live.submission().launch.warning;
    const JobRecord& job = live.job;
    if (warning.number == 0 || job.warned || job.time_limit >= forever) return;
    // A script gets a moment to set its trap, even if the whole limit is shorter than the lead.
    const Seconds after = std::max(job.time_limit - warning.lead, Seconds(2));
    alarms_.emplace(job.start.value_or(now_) + after, std::pair(Alarm::warn, job.id));
}

void Twin::ring(Alarm alarm, LiveJob& live) {
    const auto is_tied = [&](auto&& test) {
        return std::ranges::any_of(
            ties_, [&](const auto& tie) { return tie.second.follow.job == live.job.id && test(tie.second.follow); });
    };
    switch (alarm) {
        case Alarm::warn: {
            const WarningSignal& warning = live.submission().launch.warning;
            signal(live, {.number = warning.number,
                          .target = warning.batch_only ? Signal::Target::batch_shell : Signal::Target::steps});
            live.job.warned = true;
            changed_.insert(live.job.id);
            break;
        }
        case Alarm::abandon_steps: abandon_steps(live, [](const Step&) { return true; }); break;
        case Alarm::check_owners:
            abandon_steps(live, [&](const Step& step) {
                return !is_tied([&](const Follow& tie) { return tie.step == step.id; });
            });
            if (live.submission().owned && !is_tied(std::mem_fn(&Follow::owns_job))) {
                terminate(live, JobState::cancelled, machine_.scheduling.kill_wait);
            }
            break;
    }
}

void Twin::cancel_doomed() {
    for (bool again = true; std::exchange(again, false);) {
        std::erase_if(watched_dependents_, [&](JobId id) {
            LiveJob* live = find(id);
            if (live == nullptr || live->job.state != JobState::pending) return true;
            if (controller_.pending_reason(id) != "DependencyNeverSatisfied") return false;
            terminate(*live, JobState::cancelled, Seconds(0));
            return again = true;
        });
    }
}

void Twin::disconnect(PeerId peer) {
    const auto tie = ties_.extract(peer);
    LiveJob* live = tie ? find(tie.mapped().follow.job) : nullptr;
    if (live == nullptr) return;
    const Follow& follow = tie.mapped().follow;
    std::erase_if(live->waiting_steps, [&](const auto& waiting) { return waiting.first == peer; });
    if (follow.owns_job) terminate(*live, JobState::cancelled, machine_.scheduling.kill_wait);
    abandon_steps(*live, [&](const Step& step) { return follow.step == step.id; });
}

void Twin::stop() {
    stopping_ = true;
    const Seconds grace = std::min(stop_grace, machine_.scheduling.kill_wait);
    for (auto& [id, live] : jobs_) {
        if (live.job.completing) order_end(live, grace);
        if (live.job.state == JobState::running || !live.submission().batch)
            terminate(live, JobState::cancelled, grace);
    }
}

void Twin::tell_followers() {
    std::set<JobId> families;
    for (const JobId id : changed_) families.insert(jobs_.at(id).job.submission);
    for (const auto& [peer, tie] : ties_) {
        if (!tie.listening || !(tie.follow.until_all_end ? families : changed_).contains(tie.follow.job)) continue;
        if (auto news = news_for(tie.follow)) outbox_.emplace_back(peer, std::move(*news));
    }
}

std::optional<News> Twin::news_for(const Follow& follow) {
    const Seconds kill_wait = machine_.scheduling.kill_wait;
    News news{.cluster = machine_.name, .kill_wait = stopping_ ? std::min(stop_grace, kill_wait) : kill_wait};
    const LiveJob* live = find(follow.job);
    if (live != nullptr && !follow.until_all_end) {
        news.submission = live->submission();
        news.job = live->job;
        note_standing(news.job);
        news.node_views = live->job.holds_nodes() && node_view_fault().empty();
        return news;
    }
    // The array's first task may be forgotten while others run.
    const auto kin = jobs_.lower_bound(follow.job);
    if (kin != jobs_.end() && kin->second.job.submission == follow.job && kin->second.family->unfinished > 0)
        return std::nullopt;
    save();
    const Listing all = store_.history({.ids = {follow.job}});
    if (all.jobs.empty() || !std::ranges::all_of(all.jobs, &JobRecord::is_over)) return std::nullopt;
    news.job = std::ranges::max(all.jobs, {}, wait_status);
    return news;
}

const std::string& Twin::node_view_fault() {
    if (!node_view_fault_) node_view_fault_ = prepare_node_views(folder_, machine_.nodes);
    return *node_view_fault_;
}

Twin::LiveJob* Twin::find(JobId id) {
    const auto found = jobs_.find(id);
    return found == jobs_.end() ? nullptr : &found->second;
}

}  // namespace gemello
