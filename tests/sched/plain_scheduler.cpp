#include "sched/plain_scheduler.h"

#include <set>

#include "sched/multifactor.h"
#include "sched/plain_cluster.h"

namespace gemello::testing {
namespace {

class PlainScheduler {
public:
    PlainScheduler(const Machine& machine, const ControllerSettings& settings, const Workload& workload)
        : machine_(machine),
          settings_(settings),
          workload_(workload),
          admission_(machine, false),
          priorities_(machine, admission_.associations(), at(0)),
          cluster_(machine),
          jobs_(workload.size()) {}

    Schedule run() {
        for (; now_ <= workload_.back().submit || !cluster_.running.empty() || anything_ahead(); now_ += Seconds(1)) {
            if (priorities_.advance(now_) && settings_.policy == PolicyKind::slurm) changed_ = unexplored_ = true;
            for (std::size_t job = 0; job < jobs_.size(); ++job) leave_if_due(job);
            for (std::size_t job = 0; job < jobs_.size(); ++job) {
                if (workload_[job].submit == now_) submit(job);
            }
            if (settings_.policy == PolicyKind::slurm) {
                run_slurm();
            } else if (settings_.policy == PolicyKind::conservative) {
                run_conservative();
            } else if (changed_) {
                run_in_arrival_order();
            }
            changed_ = any_ended_ = false;
            loosened_.clear();
            std::erase_if(queue_, [](const Entry& entry) { return entry.job->phase != Job::Phase::queued; });
        }
        return schedule_;
    }

private:
    struct Entry {
        Job* job;
        const Route* route;
        std::vector<PlainCluster::Promise> promises;
        bool placed = false;
    };

    enum class Attempt { passed_over, started, no_room };

    /// In the small machine, only `far` shares no node with the others.
    [[nodiscard]] bool domain(const Route& route) const {
        return machine_.partitions[route.terms->partition].name == "far";
    }
    [[nodiscard]] bool full() const { return std::ssize(cluster_.running) >= settings_.max_running_jobs; }

    [[nodiscard]] bool anything_ahead() const {
        return std::ranges::any_of(queue_, [&](const Entry& entry) {
            return workload_[entry.job->run.tag].cancel != never || (!entry.promises.empty() && !full());
        });
    }

    void submit(std::size_t index) {
        Job& job = jobs_[index];
        if (admission_.admit(workload_[index].request, job.routes)) return;
        job.phase = Job::Phase::queued;
        job.nice = workload_[index].request.nice;
        job.eligible = job.accrued = now_;
        job.run.tag = static_cast<std::uint32_t>(index);
        changed_ = unexplored_ = true;
        const std::size_t pools = cluster_.pool_count();
        for (const Route& route : job.routes) {
            if (!route.barred.empty()) continue;
            cluster_.tell_apart(route);
            queue_.push_back({&job, &route});
        }
        if (cluster_.pool_count() == pools) return;
        for (Entry& entry : queue_) entry = {entry.job, entry.route};
    }

    void leave_if_due(std::size_t index) {
        Job& job = jobs_[index];
        if (job.phase == Job::Phase::running &&
            job.run.start + std::min(workload_[index].run, job.run.time_limit) == now_) {
            std::erase(cluster_.running, &job);
            priorities_.charge(*job.taken->terms, job.run, -1, now_);
            loosened_.insert(domain(*job.taken));
            any_ended_ = true;
        } else if (job.phase == Job::Phase::queued && workload_[index].cancel == now_) {
            for (const Entry& entry : queue_) {
                if (entry.job == &job) loosened_.insert(domain(*entry.route));
            }
            std::erase_if(queue_, [&](const Entry& entry) { return entry.job == &job; });
        } else {
            return;
        }
        job.phase = Job::Phase::unused;
        changed_ = unexplored_ = true;
    }

    [[nodiscard]] bool considered(const Entry& entry) const {
        return !full() && entry.job->phase == Job::Phase::queued && !cluster_.over_limit(*entry.route, nullptr);
    }

    Attempt try_start(const Entry& entry) {
        if (!considered(entry)) return Attempt::passed_over;
        const auto allocation = cluster_.find_room(*entry.route, settings_.policy == PolicyKind::slurm);
        if (!allocation) return Attempt::no_room;
        if (cluster_.over_limit(*entry.route, &*allocation)) return Attempt::passed_over;
        Job& job = *entry.job;
        job.phase = Job::Phase::running;
        job.taken = entry.route;
        job.run = {{},         entry.route->terms->partition, entry.route->terms->qos,
                   now_,       entry.route->time_limit,       *allocation,
                   job.run.tag};
        cluster_.running.push_back(&job);
        priorities_.charge(*job.taken->terms, job.run, 1, now_);
        schedule_.emplace(job.run.tag, Start(now_, allocation->shares));
        return Attempt::started;
    }

    void run_in_arrival_order() {
        cluster_.begin_pass(now_);
        for (const bool far : {false, true}) {
            bool head_found = false;
            for (const Entry& entry : queue_) {
                if (domain(*entry.route) != far || try_start(entry) != Attempt::no_room || head_found) continue;
                if (settings_.policy == PolicyKind::fcfs) break;
                head_found = true;
                cluster_.reserve(*entry.route, never);
            }
        }
    }

    void run_conservative() {
        cluster_.begin_pass(now_);
        for (const Entry& entry : queue_) cluster_.keep(entry.promises);
        for (const bool far : {false, true}) {
            for (Entry& entry : queue_) {
                const bool ripe =
                    entry.promises.empty() ? any_ended_ || !entry.placed : entry.promises[0].start <= now_;
                if (domain(*entry.route) != far || full() || !(ripe || loosened_.contains(far))) continue;
                cluster_.drop(std::exchange(entry.promises, {}));
                entry.placed = true;
                if (try_start(entry) == Attempt::no_room) entry.promises = cluster_.reserve(*entry.route, never);
            }
        }
    }

    void run_slurm() {
        const auto backfill_due = [&] {
            const bool waiting =
                std::ranges::any_of(queue_, [](const Entry& entry) { return entry.job->phase == Job::Phase::queued; });
            return machine_.scheduling.backfill && unexplored_ && now_ >= next_backfill_ && waiting &&
                   !cluster_.running.empty() && !full();
        };
        if (!changed_ && !backfill_due()) return;
        std::ranges::sort(queue_, {}, [&](const Entry& entry) {
            const Partition& partition = machine_.partitions[entry.route->terms->partition];
            return std::tuple(-partition.priority_tier, -std::int64_t{priorities_.priority(*entry.job, *entry.route)},
                              entry.job->run.tag, entry.job->routes.data() - entry.route);
        });

        cluster_.begin_pass(now_);
        std::set<PartitionId> blocked;
        for (const Entry& entry : queue_) {
            const PartitionId partition = entry.route->terms->partition;
            if (blocked.contains(partition) || try_start(entry) != Attempt::no_room) continue;
            const Shape& shape = *entry.route->shape;
            const bool pinned = shape.required.size() >= shape.least[Tres::node];
            cluster_.close(pinned ? shape.required : machine_.partitions[partition].nodes);
            if (!pinned) blocked.insert(partition);
        }
        if (!backfill_due()) return;

        cluster_.begin_pass(now_, machine_.scheduling.backfill_resolution);
        next_backfill_ = now_ + machine_.scheduling.backfill_interval;
        unexplored_ = false;
        backfill();
    }

    void backfill() {
        const Scheduling& settings = machine_.scheduling;
        const Instant latest = now_ + settings.backfill_window;
        std::int64_t tests_left = settings.backfill_depth;
        std::map<std::string, std::int64_t> tested;
        std::map<bool, std::vector<const Route*>> uncounted;
        std::map<bool, std::int64_t> behind;
        for (const Entry& entry : queue_) {
            if (!considered(entry)) continue;
            const std::string& user = workload_[entry.job->run.tag].request.user;
            if ((settings.backfill_per_user > 0 && tested[user]++ >= settings.backfill_per_user) || tests_left-- <= 0)
                continue;
            const bool far = domain(*entry.route);
            const std::int64_t named = settings.backfill_named.value();
            if (behind[far] > named) {
                for (const Route* earlier : std::exchange(uncounted[far], {})) cluster_.reserve(*earlier, latest);
            }
            const Attempt attempt = try_start(entry);
            if (attempt == Attempt::started) unexplored_ = true;
            if (attempt != Attempt::no_room) continue;
            uncounted[far].push_back(entry.route);
            if (behind[far]++ < named) cluster_.reserve_by_name(*entry.route, latest);
        }
    }

    const Machine& machine_;
    const ControllerSettings& settings_;
    const Workload& workload_;
    Admission admission_;
    Multifactor priorities_;
    PlainCluster cluster_;
    std::vector<Job> jobs_;
    std::vector<Entry> queue_;
    Schedule schedule_;
    Instant now_ = at(0);
    Instant next_backfill_ = at(0);
    bool changed_ = false;
    bool unexplored_ = false;
    bool any_ended_ = false;
    std::set<bool> loosened_;
};

}  // namespace

Schedule run_plainly(const Machine& machine, const ControllerSettings& settings, const Workload& jobs) {
    return PlainScheduler(machine, settings, jobs).run();
}

}  // namespace gemello::testing
