#pragma once

#include <cstdint>
#include <vector>

#include "sched/job.h"
#include "sched/ledger.h"
#include "sched/plan.h"
#include "sched/power_budget.h"
#include "sched/selector.h"

namespace gemello {

/// Partitions that share nodes, directly or through others. Jobs of different domains never compete for a node.
enum class DomainId : std::uint32_t {};

/// When a waiting job's nodes will be idle, and how many more will be idle then.
struct Shadow {
    Seconds after = Seconds::max();
    NodeCount spare_nodes = 0;
};

/// A running job, by the time when it must leave its nodes.
struct Leaving {
    Instant at;
    DomainId domain{};
    const Job* job = nullptr;
};

/// What every policy does to start a job: find room that the plan allows, test the limits, and book both.
class Dispatcher {
public:
    enum class Attempt : std::uint8_t { started, no_room, over_limit, no_power };

    Dispatcher(const Machine& machine, std::int64_t max_running, Instant now);

    /// Otherwise a job takes the first nodes that will do, which is quicker.
    void select_as_slurm() { selects_ = true; }
    /// Starts a pass, with an empty plan.
    void begin_pass(Seconds resolution = Seconds(1)) {
        plan_.reset(now_, resolution);
        power_.begin_pass();
    }
    [[nodiscard]] bool over_limit(const Route& route) {
        return !ledger_.stops(*route.terms, *route.shape, route.time_limit).empty();
    }
    /// For what the job needs at least. Only for a budget that binds.
    [[nodiscard]] PowerBudget::Answer ask_power(const Job& job, const Route& route) {
        return power_.ask(route.least_milliwatts, now_ + route.time_limit, !job.follows_leader());
    }
    /// The job must not be `over_limit`; what its very nodes come to may still be.
    Attempt try_start(Job& job, const Route& route) { return try_start(job, route, route.time_limit, no_nodes_); }
    /// Likewise, if it is taken to last for `length`, and may not have some nodes.
    Attempt try_start(Job& job, const Route& route, Seconds length, const NodeSet& avoided) {
        if (power_.binds()) {
            if (const auto answer = ask_power(job, route); answer != PowerBudget::Answer::granted)
                return refusal_of(answer);
        }
        const bool room =
            route.shape->idle_nodes_needed() <= idle_[domain(route)] && plan_.find_room(*route.shape, now_ + length);
        return room ? start_in_room(job, route, length, avoided) : Attempt::no_room;
    }

    // dispatcher_nodes.cpp: the choice of nodes.
    /// For a job that has no room and an empty plan. It is `Shadow{}` unless one pool makes up the job's domain.
    [[nodiscard]] Shadow shadow(const Route& route) const;
    /// When and where a job would start behind the plan's promises.
    [[nodiscard]] Run rehearse(const Route& route);
    /// Whether the switches let the job have nodes enough on the idle machine.
    [[nodiscard]] bool is_connected(const Route& route);
    /// Its eligible nodes but for those `avoided`, and those kept for suspended jobs that it could not preempt.
    [[nodiscard]] const NodeSet& open_to(const Route& route, const NodeSet& avoided);
    /// Whether the nodes that are free now, and not `avoided`, could hold the job. The plan has no say.
    [[nodiscard]] bool could_hold(const Route& route, const NodeSet& avoided);
    /// The cluster as it is now, for the caller to let jobs go from.
    [[nodiscard]] Outlook& outlook();
    /// Chooses nodes for the job, as that outlook has them. The plan has no say.
    [[nodiscard]] bool select(const Job& job, const Route& route, const NodeSet& among);
    [[nodiscard]] NodeSet selected() const;
    [[nodiscard]] bool selection_is_within_limits(const Route& route);
    /// Gives `job` a run from now, on some of these nodes if they are free, whatever the plan and the limits.
    [[nodiscard]] bool allocate(Job& job, const Route& route, const NodeSet& among);

    // dispatcher.cpp: the jobs on the nodes.
    /// Books the run that `job` has already.
    void occupy(Job& job, const Route& route);
    void vacate(Job& job);
    void set_time_limit(Job& job, Seconds limit);
    /// Has the driver end a job within `grace`, unless it has been told to.
    void doom(Job& job, Interruption::Kind kind, JobId by, Seconds grace);
    void suspend(Job& job, JobId by);
    void resume(Job& job);
    /// Whether all that the run of a suspended job holds is free, and its power too.
    [[nodiscard]] bool is_free(const Job& job) const {
        return cluster_.is_free(*job.taken->shape, job.run.allocation) &&
               has_power(job, job.deadline() + (now_ - job.suspended));
    }
    /// For the job's allocation, whatever other jobs claim.
    [[nodiscard]] bool has_power(const Job& job, Instant end) const {
        return !power_.binds() || power_.has_room(power_.need(job.run.allocation, job.clocks), end);
    }
    /// Running and suspended ones, by id.
    [[nodiscard]] std::vector<Job*> jobs_on(const NodeSet& nodes) const;
    /// No job may hold nodes that fail.
    void set_failed(const NodeSet& nodes, bool failed);
    /// Makes sure that pools end where this route's nodes do.
    void prepare_for(const Route& route);
    /// Goes up whenever pools are split or nodes fail, which makes promises stale.
    [[nodiscard]] std::uint64_t layout() const { return layout_; }

    [[nodiscard]] DomainId domain(const Route& route) const { return domain_of_[route.terms->partition]; }
    [[nodiscard]] std::size_t domain_count() const { return idle_.size(); }
    [[nodiscard]] NodeCount idle_nodes(DomainId domain) const { return idle_[domain]; }

    /// Whether the host's cap on running jobs is reached. Simulated jobs do not count towards it.
    [[nodiscard]] bool host_is_full() const { return running() - simulated_running_ >= max_running_; }
    /// Whether no job at all can start for that.
    [[nodiscard]] bool full() const { return !simulates_ && running() >= max_running_; }
    void expect_simulated_jobs() { simulates_ = true; }
    [[nodiscard]] std::int64_t running() const { return static_cast<std::int64_t>(running_.size()); }
    [[nodiscard]] const std::vector<Job*>& running_jobs() const { return running_; }
    [[nodiscard]] const std::vector<Job*>& suspended() const { return suspended_; }
    /// Call it before any job starts, or `by_release` stays empty.
    void keep_release_order() { keeps_order_ = true; }
    [[nodiscard]] std::span<const Leaving> by_release() const { return by_release_; }
    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] Instant now() const { return now_; }
    void set_now(Instant now) { now_ = now; }
    [[nodiscard]] Plan& plan() { return plan_; }
    [[nodiscard]] Ledger& ledger() { return ledger_; }
    [[nodiscard]] PowerBudget& power() { return power_; }
    /// The jobs started since the caller last emptied it, and likewise those interrupted.
    [[nodiscard]] std::vector<Job*>& started() { return started_; }
    [[nodiscard]] std::vector<Interruption>& interruptions() { return interruptions_; }

private:
    /// A job that is out of reach is passed over, like one that a limit holds back.
    [[nodiscard]] static Attempt refusal_of(PowerBudget::Answer answer) {
        return answer == PowerBudget::Answer::out_of_reach ? Attempt::over_limit : Attempt::no_power;
    }
    Attempt start_in_room(Job& job, const Route& route, Seconds length, const NodeSet& avoided);
    /// Starts all the other components of a job that has just started, or takes its start back.
    Attempt start_partners(Job& leader);
    /// Chooses among the nodes that the plan leaves to a job which ends by `end`.
    [[nodiscard]] bool select_in_plan(const Route& route, std::int32_t switches, Instant end, const NodeSet& among);
    void begin_run(Job& job, const Route& route) const;
    void count_in(Job& job);
    void count_out(const Job& job);
    void seat(Job& job);
    void unseat(const Job& job);

    const Machine& machine_;
    std::int64_t max_running_;
    std::int64_t simulated_running_ = 0;
    bool simulates_ = false;
    bool selects_ = false;
    bool keeps_order_ = false;
    Instant now_;
    Cluster cluster_;
    Plan plan_;
    Ledger ledger_;
    PowerBudget power_;
    Outlook outlook_;
    Selector selector_;
    std::uint64_t layout_ = 0;
    IdVector<PartitionId, std::uint8_t> partition_prepared_;
    IdVector<PartitionId, DomainId> domain_of_;
    IdVector<DomainId, NodeSet> nodes_;
    IdVector<DomainId, NodeCount> idle_;
    NodeSet failed_;
    NodeSet no_nodes_;
    NodeSet open_;
    std::vector<Vacancy> vacancies_;
    std::vector<Job*> running_;
    std::vector<Job*> suspended_;
    std::vector<Leaving> by_release_;
    std::vector<Job*> started_;
    std::vector<Interruption> interruptions_;
};

/// What a job that the machine can run would get if it were alone.
[[nodiscard]] Allocation place_on_idle_machine(const Machine& machine, const Shape& shape);

}  // namespace gemello
