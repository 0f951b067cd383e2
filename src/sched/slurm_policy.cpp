#include <algorithm>

#include "sched/backfill.h"
#include "sched/policy.h"
#include "sched/priority_queue.h"

namespace gemello {
namespace {

/// After every change, jobs start in the order of priority until one in each partition finds no room. Backfill
/// follows at once, or when its interval has passed.
class SlurmPolicy final : public Policy {
public:
    SlurmPolicy(Dispatcher& dispatcher, const Associations& associations)
        : dispatcher_(dispatcher),
          settings_(dispatcher.machine().scheduling),
          priorities_(dispatcher.machine(), associations, dispatcher.now()),
          backfill_(dispatcher),
          next_backfill_(dispatcher.now()) {
        queues_.reserve(dispatcher.machine().partitions.size());
        while (queues_.size() < dispatcher.machine().partitions.size())
            queues_.emplace_back(priorities_, dispatcher.ledger());
    }

    void enqueue(Job& job) override {
        for (const Route& route : job.routes) {
            if (!route.barred.empty()) continue;
            queues_[route.terms->partition].push(job, route);
            ++waiting_;
        }
        note_change();
    }

    void withdraw(Job& job) override {
        remove(job);
        note_change();
    }

    void ended(const Job& job) override {
        priorities_.charge(*job.taken->terms, job.run, -1, dispatcher_.now());
        limits_loosened_ = true;
        note_change();
    }

    void advanced() override {
        if (priorities_.advance(dispatcher_.now())) reorder();
    }

    void recall(const Terms& terms, const Run& run, Instant end) override {
        priorities_.charge(terms, run, 1, run.start);
        if (end != never) priorities_.charge(terms, run, -1, end);
        recalled_ = true;
    }

    void run() override {
        if (std::exchange(recalled_, false)) {
            priorities_.settle(dispatcher_.now());
            reorder();
        }
        if (waiting_ == 0 || (!changed_ && !backfill_due())) return;
        changed_ = false;
        if (std::exchange(limits_loosened_, false)) {
            for (PriorityQueue& queue : queues_) queue.limits_loosened();
        }
        start_in_order();
        if (backfill_due()) backfill();
    }

    [[nodiscard]] bool is_first(const Job& job) const override { return std::ranges::count(heads_, job.run.id) > 0; }

    [[nodiscard]] Instant next_wake() const override {
        if (!contended()) return never;
        return std::min(priorities_.next_period(),
                        settings_.backfill && changed_since_backfill_ ? next_backfill_ : never);
    }

    [[nodiscard]] std::int64_t priority(const Job& job) override {
        const Route& route = job.taken != nullptr ? *job.taken : job.routes.front();
        const double points = priorities_.fixed_points(job, route) + priorities_.share_points(route.terms->association);
        return priorities_.priority(points, job.is_eligible() ? job.eligible : dispatcher_.now());
    }

    [[nodiscard]] std::vector<Forecast> forecast() override {
        dispatcher_.begin_pass();
        std::vector<Forecast> all;
        std::int64_t tests_left = settings_.backfill_depth;
        walk([&](const Entry& entry, DomainId /*domain*/) {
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
    using Entry = PriorityQueue::Entry;

    /// A partition's next job in a walk.
    struct Walker {
        PriorityQueue* queue = nullptr;
        const Entry* entry = nullptr;
        std::size_t position = 0;
        DomainId domain{};
    };

    enum class Step : std::uint8_t { next_job, next_partition, stop };

    void note_change() { changed_ = changed_since_backfill_ = true; }

    void reorder() {
        for (PriorityQueue& queue : queues_) queue.reorder();
        note_change();
    }

    /// On an idle machine, a job that waits is held by a limit, and no order or backfill helps it.
    [[nodiscard]] bool contended() const { return waiting_ > 0 && dispatcher_.running() > 0 && !dispatcher_.full(); }

    [[nodiscard]] bool backfill_due() const {
        return settings_.backfill && changed_since_backfill_ && dispatcher_.now() >= next_backfill_ && contended();
    }

    void remove(const Job& job) {
        for (const Route& route : job.routes) {
            if (!route.barred.empty()) continue;
            queues_[route.terms->partition].remove(job, route);
            --waiting_;
        }
    }

    /// Visits the jobs of all partitions that no limit holds back, best first. Returns whether any started.
    template <class Visit>
    bool walk(Visit visit) {
        walkers_.clear();
        for (PriorityQueue& queue : queues_) {
            const Entry* first = queue.empty() ? nullptr : queue.at(0);
            if (first != nullptr) walkers_.push_back({&queue, first, 0, dispatcher_.domain(*first->route)});
        }
        const std::vector<Job*>& started = dispatcher_.started();
        const std::size_t started_before = started.size();
        while (!walkers_.empty() && !dispatcher_.full()) {
            // Only the routes of one job can tie. The last is the partition that its user named first.
            const auto best = std::ranges::max_element(
                walkers_, {}, [](const Walker& walker) { return std::pair(walker.entry->rank, walker.entry->route); });
            const Entry& entry = *best->entry;
            // A job for several partitions may have started in another.
            const bool gone = started.size() > started_before && entry.job->phase != Job::Phase::queued;
            const Step step = gone || best->queue->held_back(entry) ? Step::next_job : visit(entry, best->domain);
            if (step == Step::stop) break;
            best->entry = step == Step::next_job ? best->queue->at(++best->position) : nullptr;
            if (best->entry == nullptr) walkers_.erase(best);
        }
        for (const Job* job : std::span(started).subspan(started_before)) {
            if (!job->follows_leader()) remove(*job);
            priorities_.charge(*job->taken->terms, job->run, 1, dispatcher_.now());
        }
        return started.size() > started_before;
    }

    void start_in_order() {
        dispatcher_.begin_pass();
        heads_.clear();
        walk([this](const Entry& entry, DomainId /*domain*/) {
            const Route& route = *entry.route;
            if (dispatcher_.try_start(*entry.job, route) != Dispatcher::Attempt::no_room) return Step::next_job;
            heads_.push_back(entry.job->run.id);
            // A job that names all its nodes keeps only those; any other keeps its partition's.
            const bool pinned = route.shape->required.size() >= route.shape->least[Tres::node];
            dispatcher_.plan().close(pinned ? route.shape->required
                                            : dispatcher_.machine().partitions[route.terms->partition].nodes);
            return pinned ? Step::next_job : Step::next_partition;
        });
    }

    void backfill() {
        next_backfill_ = dispatcher_.now() + settings_.backfill_interval;
        backfill_.begin(dispatcher_.now() + settings_.backfill_window);
        std::int64_t tests_left = settings_.backfill_depth;
        changed_since_backfill_ = walk([&](const Entry& entry, DomainId domain) {
            backfill_.consider(*entry.job, *entry.route, domain, entry.idle_nodes_needed);
            return --tests_left > 0 ? Step::next_job : Step::stop;
        });
    }

    Dispatcher& dispatcher_;
    const Scheduling& settings_;
    Multifactor priorities_;
    IdVector<PartitionId, PriorityQueue> queues_;
    Backfill backfill_;
    std::int64_t waiting_ = 0;
    bool changed_ = false;
    bool changed_since_backfill_ = false;
    bool limits_loosened_ = false;
    bool recalled_ = false;
    Instant next_backfill_;
    std::vector<Walker> walkers_;
    std::vector<JobId> heads_;
};

}  // namespace

std::unique_ptr<Policy> make_slurm_policy(Dispatcher& dispatcher, const Associations& associations) {
    return std::make_unique<SlurmPolicy>(dispatcher, associations);
}

}  // namespace gemello
