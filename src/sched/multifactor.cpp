#include "sched/multifactor.h"

#include "sched/decay.h"

namespace gemello {
namespace {

double ratio(std::int64_t part, std::int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

}  // namespace

Multifactor::Multifactor(const Machine& machine, const Associations& associations, Instant now, bool shown)
    : machine_(machine),
      associations_(associations),
      weights_(machine.priority),
      keeps_usage_(shown || weights_.weight_fair_share > 0),
      points_a_second_(ratio(weights_.weight_age, weights_.max_age.count())),
      whole_machine_(capacity(machine, scheduled_nodes(machine))),
      period_start_(round_down(now, weights_.period)),
      last_reset_(last_usage_reset(weights_.usage_reset, now)),
      fair_share_(associations, weights_, now) {
    for (const Qos& qos : machine.qos) {
        if (weights_.normalize_qos) top_qos_ = std::max(top_qos_, qos.priority);
    }
    for (const Partition& partition : machine.partitions) {
        if (weights_.normalize_partition) top_partition_ = std::max(top_partition_, partition.priority_factor);
    }
    for (std::size_t id = 0; id < associations.size() && weights_.normalize_association; ++id)
        top_association_ = std::max(top_association_, associations[static_cast<AssociationId>(id)].priority);
    for (const auto& [tres, weight] : weights_.weight_tres) tres_.push_back(weigh(tres, weight));
    if (keeps_usage_) fair_share_.snapshot(now);
}

Multifactor::TresWeight Multifactor::weigh(const std::string& tres, double weight) const {
    TresWeight weighed{find_meter(machine_, tres).value_or(Meter()), weight};
    Extras all{.gpu_type = weighed.meter.gpu_type};
    for (const License& license : machine_.licenses) all.licenses.push_back(license.count);
    for (const Partition& partition : machine_.partitions) {
        NodeSet nodes = partition.nodes;
        for (const NodeType& type : machine_.node_types) {
            if (!all.gpu_type.empty() && type.slurm.gpu_type != all.gpu_type) nodes.remove(type.nodes);
        }
        const std::int64_t whole =
            measure(weighed.meter, machine_, machine_.partitions.id_of(partition), capacity(machine_, nodes), all);
        weighed.whole.push_back(weights_.normalize_tres ? static_cast<double>(whole) : 1);
    }
    return weighed;
}

bool Multifactor::advance(Instant now) {
    if (now < next_period()) return false;
    period_start_ = round_down(now, weights_.period);
    if (const Instant reset = last_usage_reset(weights_.usage_reset, period_start_); reset > last_reset_)
        fair_share_.reset(last_reset_ = reset);
    if (keeps_usage_) fair_share_.snapshot(period_start_);
    return true;
}

void Multifactor::charge(const Terms& terms, const Run& run, int jobs, Instant when) {
    if (!keeps_usage_) return;
    const double rate = billing(machine_, machine_.partitions[run.partition], run.allocation.total);
    fair_share_.charge(terms.association, rate * machine_.qos[terms.qos].usage_factor, jobs,
                       std::max(when, last_reset_));
}

double Multifactor::size_factor(const Route& route) const {
    const Resources& asked = route.shape->asked.tres;
    const double nodes = ratio(asked[Tres::node], whole_machine_[Tres::node]);
    const double cpus = ratio(asked[Tres::cpu], whole_machine_[Tres::cpu]);
    const std::int64_t minutes = std::chrono::ceil<std::chrono::minutes>(route.time_limit).count();
    const double size =
        weights_.small_relative_to_time ? std::max(nodes, cpus) * ratio(1, minutes) : (nodes + cpus) / 2;
    return std::clamp(weights_.favor_small ? 1 - size : size, 0.0, 1.0);
}

double Multifactor::partition_factor(const Route& route) const {
    return ratio(machine_.partitions[route.terms->partition].priority_factor, top_partition_);
}

double Multifactor::qos_factor(const Route& route) const {
    return ratio(machine_.qos[route.terms->qos].priority, top_qos_);
}

double Multifactor::association_factor(const Route& route) const {
    return ratio(associations_[route.terms->association].priority, top_association_);
}

double Multifactor::tres_factor(const TresWeight& tres, const Route& route) {
    const double whole = tres.whole[route.terms->partition];
    return whole > 0 ? static_cast<double>(route.terms->amount(tres.meter, route.shape->asked.tres)) / whole : 0;
}

double Multifactor::fixed_points(const Job& job, const Route& route) const {
    double points = static_cast<double>(weights_.weight_qos) * qos_factor(route) +
                    static_cast<double>(weights_.weight_partition) * partition_factor(route) +
                    static_cast<double>(weights_.weight_job_size) * size_factor(route) - job.nice;
    if (weights_.weight_association > 0)
        points += static_cast<double>(weights_.weight_association) * association_factor(route);
    for (const TresWeight& tres : tres_) points += tres.weight * tres_factor(tres, route);
    return points;
}

std::vector<ShareRow> Multifactor::shares(Instant now) {
    FairShare whole = fair_share_;
    whole.include_newcomers();
    const auto figures = whole.tree().figures();
    std::vector<ShareRow> rows;
    for (std::size_t position = 0; position < associations_.size(); ++position) {
        const auto id = static_cast<AssociationId>(position);
        const Association& association = associations_[id];
        rows.push_back({association.account, association.user ? associations_.name_of(*association.user) : "",
                        static_cast<std::int32_t>(association.parent), association.shares, whole.usage(id, now),
                        whole.factor(id), association.partition, figures[id].norm_shares, figures[id].effective_usage,
                        figures[id].level});
    }
    return rows;
}

PriorityFactors Multifactor::factors(const Job& job, const Route& route) {
    PriorityFactors factors{.priority = priority(job, route),
                            .age = ratio(age(job.accrued).count(), weights_.max_age.count()),
                            .fair_share = fair_share_.factor(route.terms->association),
                            .job_size = size_factor(route),
                            .partition_rank = partition_factor(route),
                            .qos = qos_factor(route),
                            .association = association_factor(route)};
    for (const TresWeight& tres : tres_) factors.tres.push_back(tres_factor(tres, route));
    return factors;
}

}  // namespace gemello
