#pragma once

#include <cstdint>
#include <vector>

#include "sched/job.h"
#include "sched/ledger.h"
#include "sched/plan.h"

namespace gemello {

/// Partitions that share nodes, directly or through others. Jobs of different domains never compete for a node.
enum class DomainId : std::uint32_t {};

/// When a waiting job's nodes will be idle, and how many more will be idle then.
struct Shadow {
    Seconds after = Seconds::max();
    NodeCount spare_nodes = 0;
};

/// What every policy does to start a job: find room that the plan allows, test the limits, and book both.
class Dispatcher {
public:
    enum class Attempt : std::uint8_t { started, no_room, over_limit };

    Dispatcher(const Machine& machine, std::int64_t max_running, Instant now);

    /// Starts a pass, with an empty plan.
    void begin_pass() { plan_.reset(now_); }
    [[nodiscard]] bool over_limit(const Route& route) { return !ledger_.stops(*route.terms, *route.shape).empty(); }
    [[nodiscard]] bool has_room(const Route& route) { return plan_.find_room(*route.shape, now_ + route.time_limit); }
    /// The job must not be `over_limit`; what its very nodes come to may still be.
    Attempt try_start(Job& job, const Route& route) {
        const bool room = route.shape->idle_nodes_needed() <= idle_[domain(route)] && has_room(route);
        return room ? start_in_room(job, route) : Attempt::no_room;
    }

    /// For a job that has no room and an empty plan. It is `Shadow{}` unless one pool makes up the job's domain.
    [[nodiscard]] Shadow shadow(const Route& route) const;

    /// When and where a job would start behind the plan's promises.
    [[nodiscard]] Run rehearse(const Route& route);

    /// Books the run that `job` has already.
    void occupy(Job& job, const Route& route);
    void vacate(Job& job);
    /// Makes sure that pools end where this route's nodes do.
    void prepare_for(const Route& route);
    /// Goes up whenever pools are split, which makes their indices stale.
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
    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] Instant now() const { return now_; }
    void set_now(Instant now) { now_ = now; }
    [[nodiscard]] Plan& plan() { return plan_; }
    [[nodiscard]] Ledger& ledger() { return ledger_; }
    /// The jobs started since the caller last emptied it.
    [[nodiscard]] std::vector<Job*>& started() { return started_; }

private:
    Attempt start_in_room(Job& job, const Route& route);
    /// Starts all the other components of a job that has just started, or takes its start back.
    Attempt start_partners(Job& leader);

    const Machine& machine_;
    std::int64_t max_running_;
    std::int64_t simulated_running_ = 0;
    bool simulates_ = false;
    Instant now_;
    Cluster cluster_;
    Plan plan_;
    Ledger ledger_;
    std::uint64_t layout_ = 0;
    IdVector<PartitionId, std::uint8_t> partition_prepared_;
    IdVector<PartitionId, DomainId> domain_of_;
    IdVector<DomainId, NodeCount> size_;
    IdVector<DomainId, NodeCount> idle_;
    std::vector<Job*> running_;
    std::vector<Job*> started_;
};

/// What a job that the machine can run would get if it were alone.
[[nodiscard]] Allocation place_on_idle_machine(const Machine& machine, const Shape& shape);

}  // namespace gemello
