#include "live/twin.h"

#include <fmt/core.h>

#include <algorithm>

#include "live/administration.h"
#include "live/codec.h"
#include "live/complaints.h"
#include "live/job_space.h"
#include "live/node_view.h"

namespace gemello {
namespace {

/// How long jobs have to end when the twin stops, if the machine gives them longer.
constexpr Seconds stop_grace{2};

}  // namespace

void log_line(const std::string& text) {
    write_all(STDERR_FILENO, fmt::format("{} {}\n", format_local_time(wall_clock()), text));
}

Twin::Family::Family(Submission whole, std::int32_t jobs)
    : submission(std::move(whole)), unfinished(jobs), remembered(jobs) {
    std::vector<std::int32_t>& listed = submission.request.array.tasks;
    if (!listed.empty()) tasks = std::exchange(listed, {listed.back()});
}

Twin::Twin(StateFolder folder, TwinSettings settings, Watch watch, WallTime wall)
    : folder_(std::move(folder)),
      settings_(std::move(settings)),
      watch_(std::move(watch)),
      store_(folder_.store(), settings_.durable),
      operations_(store_.operations()),
      wall_(wall),
      now_(operations_.clock.at(wall)),
      started_(now_),
      machine_(machine_of(settings_, operations_)) {
    if (operations_.first_day == Instant()) {
        operations_.first_day = now_;
        adopt_planned_reservations(machine_, now_, operations_);
        adopt_lasting_outages(machine_, now_, operations_);
        store_.put(operations_);
    }
    operations_.clock.publish(folder_);
    meter_.emplace(machine_, operations_.first_day, now_);
    restore();
}

void Twin::handle(PeerId peer, Envelope envelope) {
    caller_ = std::move(envelope.caller);
    if (auto receipt = envelope.token != 0 ? store_.receipt(envelope.token) : std::nullopt) {
        outbox_.emplace_back(peer, std::move(*receipt));
        return;
    }
    std::visit([&](auto& held) { serve(peer, held); }, envelope.request);
    if (envelope.token == 0 || outbox_.empty() || outbox_.back().first != peer) return;
    if (const auto* reply = std::get_if<Reply>(&outbox_.back().second)) store_.put_receipt(envelope.token, *reply);
}

void Twin::schedule() {
    end_doomed();
    if (stopping_) return;
    for (bool again = true; again;) {
        const auto runs = controller_->schedule();
        const auto orders = controller_->interruptions();
        for (const Interruption& order : orders) interrupt(order);
        for (const Run* run : runs) start(*run);
        again = !orders.empty();
    }
}

Twin::Outbox Twin::settle() {
    do {
        schedule();
        jump();
        tell_followers();
        save();
        changed_.clear();
        if (operations_changed_) store_.put(operations_);
        store_.commit();
        if (std::exchange(operations_changed_, false)) operations_.clock.publish(folder_);
        // A job that was requeued may start again in the same folder.
        for (const JobId id : std::exchange(to_clean_, {})) remove_job_space(folder_, id);
        for (const JobId id : std::exchange(to_make_space_, {})) make_space(jobs_.at(id));
        for (const JobId id : std::exchange(to_launch_, {})) launch(jobs_.at(id));
    } while (!changed_.empty());
    for (const auto& [id, order] : std::exchange(to_order_, {})) {
        if (const LiveJob* live = find(id)) send_message(live->orders.get(), order);
    }
    if (has_stopped()) {
        for (const PeerId peer : stoppers_) outbox_.emplace_back(peer, Done{});
    }
    return std::exchange(outbox_, {});
}

void Twin::save() {
    for (const JobId id : changed_) store_.put(jobs_.at(id).job);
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
    feed_.reset();
    operations_.load = {};
    operations_.clock.set_speed(1, wall_);
    operations_changed_ = true;
    const Seconds grace = std::min(stop_grace, machine_.scheduling.kill_wait);
    for (auto& [id, live] : jobs_) {
        if (live.job.completing) order_end(live, grace);
        const Submission& submission = live.submission();
        if (live.job.is_active() || !submission.batch || submission.request.simulated)
            terminate(live, JobState::cancelled, grace);
    }
}

void Twin::serve(PeerId peer, const Stop& /*request*/) {
    stoppers_.push_back(peer);
    stop();
}

void Twin::serve(PeerId peer, const Follow& request) {
    ties_[peer] = {request, true};
    if (auto news = news_for(request)) {
        outbox_.emplace_back(peer, std::move(*news));
    } else if (!request.until_all_end) {
        outbox_.emplace_back(peer, Refused{complaint::no_such_job});
    }
}

void Twin::tell_followers() {
    if (ties_.empty()) return;
    std::set<JobId> families;
    for (const JobId id : changed_) families.insert(jobs_.at(id).job.submission);
    for (const auto& [peer, tie] : ties_) {
        if (!tie.listening || !(tie.follow.until_all_end ? families : changed_).contains(tie.follow.job)) continue;
        if (auto news = news_for(tie.follow)) outbox_.emplace_back(peer, std::move(*news));
    }
}

void Twin::tell_steps(const LiveJob& live, std::optional<std::int32_t> step, const std::function<void(News&)>& fill) {
    for (const auto& [peer, tie] : ties_) {
        if (tie.follow.job != live.job.id || !tie.follow.step || !tie.listening) continue;
        if (step && step != tie.follow.step) continue;
        if (auto news = news_for(tie.follow)) {
            fill(*news);
            outbox_.emplace_back(peer, std::move(*news));
        }
    }
}

std::optional<News> Twin::news_for(const Follow& follow) {
    const Seconds kill_wait = machine_.scheduling.kill_wait;
    News news{.cluster = machine_.name, .kill_wait = stopping_ ? std::min(stop_grace, kill_wait) : kill_wait};
    LiveJob* live = find(follow.job);
    if (live != nullptr && !follow.until_all_end) {
        news.submission = live->submission();
        news.submission.request.array.tasks = live->family->tasks;
        news.job = live->job;
        note_standing(news.job);
        news.node_views = live->job.holds_nodes() && node_view_fault().empty();
        news.site = site_terms(*live);
        if (live->job.holds_nodes()) news.topologies = topologies_of(machine_, live->job);
        if (news.submission.het_size == 0) return news;
        for (const LiveJob* component : components(*live)) {
            news.components.submissions.push_back(component->submission());
            news.components.jobs.push_back(component->job);
        }
        return news;
    }
    // The task with the array's id may be forgotten while others run.
    const auto kin = jobs_.lower_bound(follow.job);
    if (kin != jobs_.end() && kin->second.job.submission == follow.job && kin->second.family->unfinished > 0)
        return std::nullopt;
    save();
    Listing all = store_.history({.ids = {follow.job}});
    std::erase_if(all.jobs, [&](const JobRecord& job) { return job.submission != follow.job; });
    if (all.jobs.empty() || !std::ranges::all_of(all.jobs, &JobRecord::is_over)) return std::nullopt;
    news.job = std::ranges::max(all.jobs, {}, wait_status);
    return news;
}

const std::string& Twin::node_view_fault() {
    if (!node_view_fault_) node_view_fault_ = prepare_node_views(folder_);
    return *node_view_fault_;
}

Twin::LiveJob* Twin::find(JobId id) {
    const auto found = jobs_.find(id);
    return found == jobs_.end() ? nullptr : &found->second;
}

std::vector<Twin::LiveJob*> Twin::components(LiveJob& live) {
    const Submission& submission = live.submission();
    if (submission.het_size == 0) return {&live};
    std::vector<LiveJob*> all;
    for (std::int32_t offset = 0; offset < submission.het_size; ++offset) {
        if (LiveJob* component = find(static_cast<JobId>(index(submission.het_leader()) + offset)))
            all.push_back(component);
    }
    return all;
}

}  // namespace gemello
