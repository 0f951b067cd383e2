#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "replay/simulation_state.h"

namespace gemello {
namespace {

/// Those of a list such as `matlab:2,ansys:1` that the machine has.
std::string known_licenses(const Machine& machine, std::string_view list) {
    std::vector<std::string> known;
    for (const std::string_view item : split(list, ',')) {
        const std::size_t colon = item.rfind(':');
        const auto is_it = [&](const License& own) { return equal_ignoring_case(own.name, item.substr(0, colon)); };
        const auto found = std::ranges::find_if(machine.licenses, is_it);
        if (found != machine.licenses.end()) known.push_back(found->name + std::string(item.substr(colon)));
    }
    return join(known, ",");
}

NodeSet recorded_nodes(const Machine& machine, const std::string& hostlist) {
    try {
        return machine.nodes.parse(hostlist);
    } catch (const Error&) {
        // They are another machine's.
        return {};
    }
}

}  // namespace

/// Returns whether the row is a further run of a job in flight.
bool Simulation::add_later_run(const TraceJob& traced) {
    const auto found = may_run_again_.find(traced.id);
    if (found == may_run_again_.end()) return false;
    const JobTag tag = found->second;
    if (!traced.particulars || !traced.particulars->may_run_again) may_run_again_.erase(found);
    ++summary_.disruptions.recorded_requeues;
    jobs_[tag].extras->later_runs.push_back(traced);
    if (jobs_[tag].phase == Phase::dormant) {
        if (precedence_ && jobs_[tag].due == never) precedence_->add(tag, traced.id, true);
        clear_timer(jobs_[tag]);
        take_next_run(tag);
    }
    return true;
}

void Simulation::take_next_run(JobTag tag) {
    Flight& job = jobs_[tag];
    if (job.extras->later_runs.empty()) {
        if (std::exchange(job.phase, Phase::dormant) != Phase::dormant) ++dormant_;
        // Its dependents wait until any next run would have been submitted, which is as the recorded one ended.
        const Instant ended = recorded_end(*job.extras->traced);
        return set_timer(tag, ended != never ? ended + Seconds(5) : now_);
    }
    TraceJob traced = std::move(job.extras->later_runs.front());
    job.extras->later_runs.pop_front();
    if (traced.particulars) {
        // It has passed these before.
        auto particulars = std::make_shared<Particulars>(*traced.particulars);
        particulars->dependency.clear();
        particulars->throttle = 0;
        particulars->component = false;
        traced.particulars = std::move(particulars);
    }
    job.extras->partners.clear();
    load(job, traced);
    if (watcher_ != nullptr) watcher_->arrived(tag, traced, true);
    enter(tag, traced);
}

void Simulation::enter(JobTag tag, const TraceJob& traced) {
    Flight& job = jobs_[tag];
    TraceJob& kept = job.more().traced.emplace(traced);
    if (!kept.particulars) kept.particulars = std::make_shared<Particulars>();
    const Particulars& particulars = *kept.particulars;
    if (particulars.may_run_again && job.extras->later_runs.empty()) may_run_again_.try_emplace(traced.id, tag);
    job.record.recorded_eligible = std::max(job.record.recorded_eligible, particulars.eligible);
    if (!window_open_ && traced.ran() && traced.started <= window_ && traced.submit < window_) {
        if (recorded_end(traced) < window_) return skip(tag, "before_window");
        job.record.in_progress = true;
        job.record.eligible = std::max(job.record.submit, job.record.recorded_eligible);
        if (submit(tag, request_of(job, now_))) in_progress_.push_back(tag);
        return;
    }
    if (!traced.ran()) {
        if (particulars.eligible >= particulars.left || particulars.left <= now_) return skip(tag, "");
        if (particulars.left != never) set_timer(tag, particulars.left);
    }
    particulars.component ? components_.push_back(tag) : offer(tag);
}

void Simulation::close_components() {
    const std::vector<JobTag> all = std::exchange(components_, {});
    jobs_[all.front()].extras->partners.assign(all.begin() + 1, all.end());
    offer(all.front());
}

void Simulation::offer(JobTag tag) {
    const Particulars& particulars = *jobs_[tag].particulars();
    if (particulars.dependency.empty() && particulars.throttle == 0) return release(tag, particulars.eligible);
    if (!precedence_) {
        precedence_ = std::make_unique<Precedence>();
        for (JobTag other = 0; other < jobs_.size(); ++other) {
            const Flight& job = jobs_[other];
            if (job.phase != Phase::unused && (job.phase != Phase::dormant || job.due != never))
                precedence_->add(other, job.record.id(), job.phase >= Phase::running);
        }
    }
    // sacct may list a job before one of the same second that it depends on.
    to_hold_.push_back(tag);
}

void Simulation::release_all_due() {
    const std::vector<JobTag> newcomers = std::exchange(to_hold_, {});
    for (const JobTag tag : newcomers) {
        precedence_->hold(tag, *jobs_[tag].particulars(), now_);
        if (watcher_ == nullptr) continue;
        watcher_->held(tag, precedence_->reason(tag));
        for (const JobTag partner : jobs_[tag].extras->partners) watcher_->held(partner, precedence_->reason(tag));
    }
    for (auto& due = precedence_->released(); !due.empty();) {
        const Precedence::Release next = due.front();
        due.pop_front();
        if (!next.doomed) {
            release(next.job, next.eligible);
            continue;
        }
        std::vector<JobTag> all = jobs_[next.job].extras->partners;
        all.push_back(next.job);
        for (const JobTag tag : all) skip(tag, "dependency_never_satisfied", "DependencyNeverSatisfied");
    }
}

void Simulation::release(JobTag tag, Instant eligible) {
    eligible = std::max(eligible, now_);
    last_news_ = std::max(last_news_, eligible);
    std::vector<JobTag> all = std::exchange(jobs_[tag].extras->partners, {});
    all.insert(all.begin(), tag);
    const auto count = static_cast<std::int32_t>(all.size());
    for (std::int32_t offset = 0; offset < count; ++offset) {
        Flight& job = jobs_[all[offset]];
        job.record.eligible = eligible;
        if (submit(all[offset], request_of(job, eligible), count > 1 ? Component{offset, count} : Component{}))
            continue;
        for (std::int32_t other = 0; other < count; ++other) {
            if (other < offset) controller_.finish(jobs_[all[other]].id, JobState::cancelled);
            if (other != offset) skip(all[other], "component_refused");
        }
        return;
    }
}

JobRequest Simulation::request_of(Flight& job, Instant eligible) {
    const Particulars& particulars = *job.particulars();
    JobRequest request = job.extras->traced->request;
    if (eligible > now_) request.begin = eligible;
    request.nice = particulars.nice;
    request.privileged = particulars.nice < 0;
    request.switches = particulars.switches;
    request.switch_wait = particulars.switch_wait;
    request.requeue = particulars.requeue;
    request.clocks = particulars.clocks;
    request.geometry.exclusive |= particulars.exclusive;
    if (!job.record.in_progress && particulars.dependency.find("singleton") != std::string::npos)
        request.dependencies.push_back({Dependency::Kind::singleton});
    request.licenses = known_licenses(machine_, particulars.licenses);
    if (std::ranges::count(request.licenses, ':') < std::ranges::count(particulars.licenses, ':'))
        ++summary_.ignored["license"];
    if (std::ranges::count(machine_.reservations, particulars.reservation, &PlannedReservation::name) > 0) {
        request.reservation = particulars.reservation;
    } else if (!particulars.reservation.empty()) {
        ++summary_.ignored["reservation"];
    }
    return request;
}

void Simulation::withdraw(JobTag tag) {
    Flight& job = jobs_[tag];
    if (job.phase != Phase::held) controller_.finish(job.id, JobState::cancelled);
    const bool had_its_turn = job.phase >= Phase::running;
    if (job.phase == Phase::held) {
        // The components that are held with it go with it.
        for (Flight& other : jobs_) {
            if (other.extras && job.particulars()->component) std::erase(other.extras->partners, tag);
        }
        for (const JobTag partner : std::exchange(job.extras->partners, {})) skip(partner, "component_refused");
        std::erase_if(precedence_->released(), [&](const Precedence::Release& due) { return due.job == tag; });
    }
    skip(tag, "", had_its_turn ? "its turn came" : "");
}

void Simulation::open_window() {
    window_open_ = true;
    BusyStart& busy = summary_.busy_start.emplace(BusyStart{window_});
    // Those whose nodes are known go first, lest another be put there.
    std::vector<std::pair<JobTag, NodeSet>> jobs;
    jobs.reserve(in_progress_.size());
    for (const JobTag tag : in_progress_)
        jobs.emplace_back(tag, recorded_nodes(machine_, jobs_[tag].extras->traced->node_list));
    std::stable_partition(jobs.begin(), jobs.end(), [](const auto& job) { return !job.second.empty(); });
    for (const auto& [tag, nodes] : jobs) {
        Flight& job = jobs_[tag];
        const Instant began = std::max(job.record.recorded_start, job.record.submit);
        const Run* run = controller_.start_in_progress(job.id, began, nodes);
        if (run == nullptr) {
            job.record.eligible = job.record.submit;
            job.record.in_progress = false;
            ++busy.without_room;
            continue;
        }
        ++busy.running;
        if (run->allocation.nodes() == nodes) ++busy.on_recorded_nodes;
        start(*run, began);
    }
}

}  // namespace gemello
