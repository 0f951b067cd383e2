#include "sched/multifactor.h"

namespace gemello {
namespace {

double ratio(std::int64_t part, std::int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

}  // namespace

Multifactor::Multifactor(const Machine& machine, const Associations& associations, Instant now)
    : machine_(machine),
      associations_(associations),
      weights_(machine.priority),
      points_a_second_(ratio(weights_.weight_age, weights_.max_age.count())),
      whole_machine_(capacity(machine, scheduled_nodes(machine))),
      fair_share_(associations, weights_.decay_half_life, now) {
    for (const Qos& qos : machine.qos) top_qos_ = std::max(top_qos_, qos.priority);
    for (const Partition& partition : machine.partitions)
        top_partition_ = std::max(top_partition_, partition.priority_factor);
    advance(now);
}

bool Multifactor::advance(Instant now) {
    if (now < next_period()) return false;
    period_start_ = now - now.time_since_epoch() % weights_.period;
    if (weights_.weight_fair_share > 0) fair_share_.snapshot(period_start_);
    return true;
}

void Multifactor::charge(const Terms& terms, const Run& run, int jobs, Instant when) {
    if (weights_.weight_fair_share == 0) return;
    fair_share_.charge(terms.association, billing(machine_, machine_.partitions[run.partition], run.allocation.total),
                       jobs, when);
}

double Multifactor::size_factor(const Route& route) const {
    const Resources& asked = route.shape->asked.tres;
    return (ratio(asked[Tres::node], whole_machine_[Tres::node]) + ratio(asked[Tres::cpu], whole_machine_[Tres::cpu])) /
           2;
}

double Multifactor::partition_factor(const Route& route) const {
    return ratio(machine_.partitions[route.terms->partition].priority_factor, top_partition_);
}

double Multifactor::qos_factor(const Route& route) const {
    return ratio(machine_.qos[route.terms->qos].priority, top_qos_);
}

double Multifactor::fixed_points(const Job& job, const Route& route) const {
    return static_cast<double>(weights_.weight_qos) * qos_factor(route) +
           static_cast<double>(weights_.weight_partition) * partition_factor(route) +
           static_cast<double>(weights_.weight_job_size) * size_factor(route) - job.nice;
}

std::vector<ShareRow> Multifactor::shares(Instant now) {
    std::vector<ShareRow> rows{{.account = associations_[Associations::root].account}};
    for (std::size_t position = 1; position < associations_.size(); ++position) {
        const auto id = static_cast<AssociationId>(position);
        const Association& association = associations_[id];
        rows.push_back({association.account, association.user ? associations_.name_of(*association.user) : "",
                        static_cast<std::int32_t>(association.parent), association.shares, fair_share_.usage(id, now),
                        fair_share_.ranked_usage(id), fair_share_.factor(id)});
        if (association.parent != Associations::root) continue;
        rows.front().usage += rows.back().usage;
        rows.front().ranked_usage += rows.back().ranked_usage;
    }
    return rows;
}

PriorityFactors Multifactor::factors(const Job& /*job*/, const Route& route, Instant eligible) {
    const Seconds age = std::clamp(period_start_ - eligible, Seconds(0), weights_.max_age);
    return {.age = ratio(age.count(), weights_.max_age.count()),
            .fair_share = fair_share_.factor(route.terms->association),
            .job_size = size_factor(route),
            .partition_rank = partition_factor(route),
            .qos = qos_factor(route)};
}

}  // namespace gemello
