#include "sched/multifactor.h"

namespace gemello {
namespace {

double ratio(std::int64_t part, std::int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

}  // namespace

Multifactor::Multifactor(const Machine& machine, const Associations& associations, Instant now)
    : machine_(machine),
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

double Multifactor::fixed_points(const Job& job, const Route& route) const {
    const Resources& asked = route.shape->asked.tres;
    const double size =
        (ratio(asked[Tres::node], whole_machine_[Tres::node]) + ratio(asked[Tres::cpu], whole_machine_[Tres::cpu])) / 2;
    return static_cast<double>(weights_.weight_qos) * ratio(machine_.qos[route.terms->qos].priority, top_qos_) +
           static_cast<double>(weights_.weight_partition) *
               ratio(machine_.partitions[route.terms->partition].priority_factor, top_partition_) +
           static_cast<double>(weights_.weight_job_size) * size - job.nice;
}

std::vector<ShareRow> Multifactor::shares(Instant /*now*/) {
    return {};
}

PriorityFactors Multifactor::factors(const Job& /*job*/, const Route& /*route*/, Instant /*eligible*/) {
    return {};
}

}  // namespace gemello
