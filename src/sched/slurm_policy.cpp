#include <algorithm>
#include <set>

#include "sched/backfill.h"
#include "sched/backfill_quota.h"
#include "sched/heads.h"
#include "sched/policy.h"
#include "sched/precedents.h"
#include "sched/waiting_lines.h"

namespace gemello {
namespace {

/// After every change, jobs start in order until one in each partition finds no room. Backfill follows at once, or
/// when its interval has passed.
class SlurmPolicy final : public Policy {
public:
    SlurmPolicy(Dispatcher& dispatcher, const Associations& associations, bool interactive)
        : dispatcher_(dispatcher),
          machine_(dispatcher.machine()),
          settings_(machine_.scheduling),
          interactive_(interactive),
          priorities_(machine_, associations, dispatcher.now(), interactive),
          lines_(dispatcher, priorities_),
          preemptor_(dispatcher, priorities_),
          backfill_(dispatcher, preemptor_),
          quota_(settings_, associations),
          next_backfill_(dispatcher.now()) {
        dispatcher.select_as_slurm();
    }

    void enqueue(Job& job) override {
        lines_.add(job);
        for (const Route& route : job.routes) quota_.expect(*route.terms);
        if (job.switches_at(dispatcher_.now()) > 0) wakes_.insert(job.eligible + job.switch_wait);
        joins_last_pass(job) ? void(changed_since_backfill_ = true) : note_change();
    }

    void withdraw(Job& job) override {
        lines_.remove(job);
        note_change();
    }

    void ended(Job& job) override {
        if (job.suspended == never) priorities_.charge(*job.taken->terms, job.run, -1, dispatcher_.now());
        preemptor_.ended(job);
        loosened();
    }

    void loosened() override {
        loosened_ = true;
        note_change();
    }

    void advanced() override {
        const Instant now = dispatcher_.now();
        for (; !wakes_.empty() && *wakes_.begin() <= now; wakes_.erase(wakes_.begin())) note_change();
        if (now < priorities_.next_period()) return;
        if (machine_.priority.increase_only) lines_.for_each_queue(&PriorityQueue::keep_priorities);
        priorities_.advance(now);
        reorder();
    }

    void recall(const Terms& terms, const Run& run, Instant end) override {
        priorities_.charge(terms, run, 1, run.start);
        if (end != never) priorities_.charge(terms, run, -1, end);
        recalled_ = true;
    }

    void adopt(Job& job, const Route& route) override {
        dispatcher_.occupy(job, route);
        if (job.suspended == never) return note_start(job);
        priorities_.charge(*route.terms, job.run, -1, dispatcher_.now());
        loosened();
    }

    void run() override {
        if (std::exchange(recalled_, false)) {
            priorities_.settle(dispatcher_.now());
            reorder();
        }
        if (loosened_ && !dispatcher_.suspended().empty()) preemptor_.resume();
        if (lines_.empty() || (!changed_ && !backfill_due())) return;
        changed_ = false;
        if (std::exchange(loosened_, false)) lines_.for_each_queue(&PriorityQueue::limits_loosened);
        start_in_order();
        // What preempted jobs leave is for the main pass first.
        if (backfill_due() && dispatcher_.interruptions().empty()) backfill();
    }

    [[nodiscard]] bool is_first(const Job& job) const override { return heads_.has(job); }
    [[nodiscard]] bool has_first_task(JobId array) const override { return heads_.has_task_of(array); }
    [[nodiscard]] bool is_shut_out(const Job& job) const override { return heads_.is_shut_out(job, machine_); }

    [[nodiscard]] Instant next_wake() const override {
        if (!contended()) return never;
        return std::min(
            {dispatcher_.running() > 0 ? priorities_.next_period() : never, wakes_.empty() ? never : *wakes_.begin(),
             settings_.backfill && changed_since_backfill_ ? std::max(next_backfill_, dispatcher_.now()) : never});
    }

    [[nodiscard]] std::int64_t priority(const Job& job) override {
        if (job.start_priority > 0 && !machine_.priority.calculate_running) return job.start_priority;
        return priorities_.priority(job, job.taken != nullptr ? *job.taken : job.routes.front());
    }

    [[nodiscard]] std::vector<Forecast> forecast() override {
        dispatcher_.begin_pass();
        std::vector<Forecast> all;
        std::int64_t tests_left = settings_.backfill_depth;
        lines_.walk([&](const Entry& entry, DomainId /*domain*/) {
            const JobId id = entry.job->run.id;
            if (std::ranges::count(all, id, &Forecast::job) > 0) return Step::next_job;
            const Route& route = *entry.route;
            const Instant start = dispatcher_.plan().reserve(*route.shape, route.time_limit, never).when.start;
            if (start < dispatcher_.now() + forever / 2) all.push_back({id, start});
            return --tests_left > 0 ? Step::next_job : Step::stop;
        });
        return all;
    }

    [[nodiscard]] Multifactor* multifactor() override { return &priorities_; }

private:
    using Entry = WaitingLines::Entry;
    using Step = WaitingLines::Step;

    void note_change() { changed_ = changed_since_backfill_ = true; }

    void note_start(Job& job) {
        if (interactive_) job.start_priority = priorities_.priority(job, *job.taken);
        if (const Instant exposed = preemptor_.started(job); exposed != never) wakes_.insert(exposed);
    }

    void reorder() {
        lines_.for_each_queue(&PriorityQueue::reorder);
        note_change();
    }

    /// On an idle machine, no order or backfill helps a job that a limit holds back.
    [[nodiscard]] bool contended() const {
        return !lines_.empty() && (dispatcher_.running() > 0 || !heads_.empty()) && !dispatcher_.full();
    }

    [[nodiscard]] bool backfill_due() const {
        return settings_.backfill && changed_since_backfill_ && dispatcher_.now() >= next_backfill_ && contended();
    }

    /// Whether the job is important and old enough to keep others from nodes.
    [[nodiscard]] bool stands_in_line(const Entry& entry) const {
        return entry.priority() >= entry.route->terms->min_priority_to_reserve &&
               (settings_.backfill_min_age == Seconds(0) ||
                dispatcher_.now() >= entry.job->eligible + settings_.backfill_min_age);
    }

    /// Returns whether any job started.
    template <class Visit>
    bool pass(Visit visit) {
        const std::vector<Job*>& started = dispatcher_.started();
        const std::size_t before = started.size();
        lines_.walk(visit);
        for (Job* job : std::span(started).subspan(before)) {
            if (!job->follows_leader()) lines_.remove(*job);
            priorities_.charge(*job->taken->terms, job->run, 1, dispatcher_.now());
            note_start(*job);
        }
        return started.size() > before;
    }

    bool finds_room(const Entry& entry) {
        using Attempt = Dispatcher::Attempt;
        Job& job = *entry.job;
        const Route& route = *entry.route;
        const Attempt first = dispatcher_.try_start(job, route);
        if (first == Attempt::over_limit && dispatcher_.host_is_full() && !entry.simulated && has_precedents()) {
            precedents_.add_with_room({entry.shape, entry.reserved}, entry.rank);
            return true;
        }
        precedents_.forget_room();
        const bool made =
            first == Attempt::no_room && preemptor_.may_preempt(route) && preemptor_.make_room(job, route);
        const Attempt attempt = made ? dispatcher_.try_start(job, route) : first;
        return attempt != Attempt::no_room && attempt != Attempt::no_power;
    }

    /// Under a cap, even a job without room may claim power.
    [[nodiscard]] bool has_precedents() const { return !dispatcher_.power().binds(); }

    bool follows_precedent(const Entry& entry) {
        const auto* precedent = precedents_.find({entry.shape, entry.reserved}, entry.simulated);
        if (precedent != nullptr && precedent->makes_heads) heads_.add(entry.job, entry.turn(), precedent->partition);
        return precedent != nullptr;
    }

    /// Adds a new job to the last main pass, if another would go just as that did, and only pass over it too.
    bool joins_last_pass(const Job& job) {
        const Route& route = job.routes.front();
        if (changed_ || !settled_ || job.routes.size() > 1 || !route.barred.empty()) return false;
        const auto* precedent =
            precedents_.find({route.shape.get(), route.reserved_until.has_value()}, job.is_simulated());
        if (precedent == nullptr ||
            PriorityQueue::rank_of(priorities_.priority(job, route), job.turn) > precedent->rank)
            return false;
        if (!precedent->makes_heads) return true;
        if (heads_.closes_any() || dispatcher_.over_limit(route)) return false;
        heads_.add(&job, job.turn, precedent->partition);
        return true;
    }

    Step keep_nodes_for(const Entry& entry) {
        const Route& route = *entry.route;
        const Shape& shape = *route.shape;
        const PartitionId partition = route.terms->partition;
        Plan& plan = dispatcher_.plan();
        if (!entry.reserved || !overlap(shape.eligible, plan.closed())) heads_.add(entry.job, entry.turn(), partition);
        // A job that names all its nodes keeps only those, and one in a reservation only its nodes.
        if (const bool pinned = shape.required.size() >= shape.least[Tres::node]; pinned || entry.reserved) {
            plan.close(pinned ? shape.required : shape.eligible);
            if (has_precedents())
                precedents_.add_without_room({&shape, entry.reserved}, {entry.rank, partition, !entry.reserved});
            return Step::next_job;
        }
        if (!stands_in_line(entry)) return Step::next_job;
        heads_.close_partition();
        plan.close(machine_.partitions[partition].nodes);
        return Step::next_partition;
    }

    void start_in_order() {
        dispatcher_.begin_pass();
        heads_.clear();
        precedents_.clear();
        const bool started = pass([this](const Entry& entry, DomainId /*domain*/) {
            return follows_precedent(entry) || finds_room(entry) ? Step::next_job : keep_nodes_for(entry);
        });
        // Time alone can make a job old enough to stand in line, or to be preempted.
        settled_ = !started && settings_.backfill_min_age == Seconds(0) && machine_.preemption.by == PreemptBy::none;
    }

    void backfill() {
        next_backfill_ = dispatcher_.now() + settings_.backfill_interval;
        backfill_.begin();
        quota_.begin();
        std::int64_t tests_left = settings_.backfill_depth;
        const std::vector<Job*>& started = dispatcher_.started();
        const std::size_t most_started =
            settings_.backfill_starts > 0 ? started.size() + settings_.backfill_starts : SIZE_MAX;
        changed_since_backfill_ = pass([&](const Entry& entry, DomainId domain) {
            if (!quota_.admits(entry.terms)) return Step::next_job;
            const bool reserves =
                entry.plain || (!machine_.qos[entry.route->terms->qos].no_reserve && stands_in_line(entry));
            backfill_.consider(entry, domain, reserves);
            return --tests_left > 0 && started.size() < most_started ? Step::next_job : Step::stop;
        });
        if (changed_since_backfill_) settled_ = false;
    }

    Dispatcher& dispatcher_;
    const Machine& machine_;
    const Scheduling& settings_;
    bool interactive_;
    Multifactor priorities_;
    WaitingLines lines_;
    Preemptor preemptor_;
    Backfill backfill_;
    BackfillQuota quota_;
    bool changed_ = false;
    bool changed_since_backfill_ = false;
    bool loosened_ = false;
    bool recalled_ = false;
    Instant next_backfill_;
    std::set<Instant> wakes_;  ///< When a job stops waiting for its switches, or can first be preempted.
    Heads heads_;
    Precedents precedents_;
    bool settled_ = false;  ///< Unless `changed_`, another main pass would go as the last one did.
};

}  // namespace

std::unique_ptr<Policy> make_slurm_policy(Dispatcher& dispatcher, const Associations& associations, bool interactive) {
    return std::make_unique<SlurmPolicy>(dispatcher, associations, interactive);
}

}  // namespace gemello
