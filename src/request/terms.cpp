#include "request/terms.h"

#include <algorithm>
#include <array>

#include "base/units.h"

namespace gemello {
namespace {

constexpr std::array<ScopeWords, 10> scope_words{{
    {"QOSMaxCpuPerUserLimit", "QOSMaxMemoryPerUser", "QOSMaxNodePerUserLimit", "QOSMaxGRESPerUser",
     "QOSMaxJobsPerUserLimit", "QOSMaxSubmitJobPerUserLimit"},
    {"MaxCpuPerAccount", "MaxMemoryPerAccount", "MaxNodePerAccount", "MaxGRESPerAccount", "MaxJobsPerAccount",
     "MaxSubmitJobsPerAccount"},
    {"QOSGrpCpuLimit", "QOSGrpMemLimit", "QOSGrpNodeLimit", "QOSGrpGRES", "QOSGrpJobsLimit", "QOSGrpSubmitJobsLimit"},
    {"QOSMaxCpuPerJobLimit", "QOSMaxMemoryPerJob", "QOSMaxNodePerJobLimit", "QOSMaxGRESPerJob", "", "",
     "QOSMaxWallDurationPerJobLimit"},
    {"QOSMaxCpuPerNode", "QOSMaxMemoryPerNode", "QOSMaxNodePerJobLimit", "QOSMaxGRESPerNode"},
    {"QOSMinCpuNotSatisfied", "QOSMinMemory", "QOSMinNode", "QOSMinGRES"},
    {"AssocGrpCpuLimit", "AssocGrpMemLimit", "AssocGrpNodeLimit", "AssocGrpGRES", "AssocGrpJobsLimit",
     "AssocGrpSubmitJobsLimit"},
    {"", "", "", "", "AssocMaxJobsLimit", "AssocMaxSubmitJobLimit"},
    {"AssocMaxCpuPerJobLimit", "AssocMaxMemPerJob", "AssocMaxNodePerJobLimit", "AssocMaxGRESPerJob", "", "",
     "AssocMaxWallDurationPerJobLimit"},
    {"AssocMaxCpuPerNode", "AssocMaxMemPerNode", "AssocMaxNodePerJobLimit", "AssocMaxGRESPerNode"},
}};

/// The scope of a QOS whose limits take the place of this one's.
Scope overridden_by(Scope scope) {
    switch (scope) {
        case Scope::association_group: return Scope::qos_group;
        case Scope::association_per_user: return Scope::qos_per_user;
        case Scope::association_per_job: return Scope::qos_per_job;
        case Scope::association_per_node: return Scope::qos_per_node;
        default: return scope;
    }
}

/// Adds the bound if it has a limit, without those of its limits that an earlier bound overrides.
void add(std::vector<Bound>& bounds, Bound bound) {
    Quota& quota = bound.quota;
    if (quota.tres == Resources::all(unlimited) && quota.running_jobs == unlimited &&
        quota.submitted_jobs == unlimited && quota.accruing_jobs == unlimited && bound.max_wall == forever) {
        return;
    }
    const auto yield = [](std::int64_t& own, std::int64_t earlier) {
        if (earlier != unlimited) own = unlimited;
    };
    for (const Bound& earlier : bounds) {
        if (earlier.scope != overridden_by(bound.scope)) continue;
        for (std::size_t tres = 0; tres < Tres::count; ++tres) yield(quota.tres[tres], earlier.quota.tres[tres]);
        yield(quota.running_jobs, earlier.quota.running_jobs);
        yield(quota.submitted_jobs, earlier.quota.submitted_jobs);
        yield(quota.accruing_jobs, earlier.quota.accruing_jobs);
        if (earlier.max_wall != forever) bound.max_wall = forever;
    }
    bounds.push_back(bound);
}

void add_qos(Terms& terms, const Limits& limits, QosId id, const Association& association) {
    using enum Allowance::Kind;
    std::vector<Bound>& bounds = terms.bounds;
    const auto qos = static_cast<std::uint32_t>(id);
    const auto user = static_cast<std::uint32_t>(association.user.value_or(UserId{}));
    const auto account = static_cast<std::uint32_t>(association.parent);
    for (const Allowance& allowance : limits.allowances) {
        const bool by_user = allowance.kind == per_user || allowance.kind == per_user_run_minutes;
        const bool by_account = allowance.kind == per_account || allowance.kind == per_account_run_minutes;
        add_rule(terms.rules, *terms.machine, allowance, id, by_user ? user : by_account ? account : 0);
    }
    if (terms.min_priority_to_reserve == 0) terms.min_priority_to_reserve = limits.min_priority_to_reserve;
    Resources minimum = limits.min_per_job;
    std::ranges::replace(minimum, 0, unlimited);
    add(bounds, {Scope::qos_per_user, qos, user, limits.per_user});
    add(bounds, {Scope::qos_per_account, qos, account, limits.per_account});
    add(bounds, {Scope::qos_group, qos, 0, limits.group});
    add(bounds, {Scope::qos_per_job, qos, 0, {limits.max_per_job}, limits.max_wall});
    add(bounds, {Scope::qos_per_node, qos, 0, {limits.max_per_node}});
    add(bounds, {Scope::qos_min_per_job, qos, 0, {minimum}});
}

void add_association(Terms& terms, const Associations& associations) {
    const double factor = terms.machine->qos[terms.qos].limit_factor;
    const auto scale = [factor](std::int64_t& limit) {
        if (factor != 1 && factor > 0 && limit != unlimited)
            limit = static_cast<std::int64_t>(std::min(static_cast<double>(limit) * factor, 1e18));
    };
    const auto scaled = [&](Quota quota) {
        std::ranges::for_each(quota.tres, scale);
        return quota;
    };
    for (AssociationId above = terms.association;; above = associations[above].parent) {
        const Limits& limits = associations[above].limits;
        const auto holder = static_cast<std::uint32_t>(above);
        add(terms.bounds, {Scope::association_group, 0, holder, scaled(limits.group)});
        for (Allowance allowance : limits.allowances) {
            if (allowance.kind < Allowance::Kind::group_minutes) scale(allowance.amount);
            add_rule(terms.rules, *terms.machine, allowance, std::nullopt, holder);
        }
        if (terms.min_priority_to_reserve == 0) terms.min_priority_to_reserve = limits.min_priority_to_reserve;
        if (above == Associations::root) break;
    }
    const Limits& limits = associations[terms.association].limits;
    Quota jobs = limits.per_user;
    jobs.tres = Resources::all(unlimited);
    add(terms.bounds, {Scope::association_per_user, 0, static_cast<std::uint32_t>(terms.association), jobs});
    add(terms.bounds, {Scope::association_per_job, 0, 0, scaled({limits.max_per_job}), limits.max_wall});
    add(terms.bounds, {Scope::association_per_node, 0, 0, scaled({limits.max_per_node})});
}

bool passes(const Rule& rule, std::int64_t amount, std::int64_t nodes, Seconds time_limit) {
    if (rule.kind == Allowance::Kind::min_per_job) return amount < rule.amount;
    if (rule.kind == Allowance::Kind::max_per_node) return divide_rounding_up(amount, nodes) > rule.amount;
    const double minutes = rule.in_minutes() ? static_cast<double>(time_limit.count()) / 60 : 1;
    return static_cast<double>(amount) * minutes > static_cast<double>(rule.amount);
}

bool passes(Scope scope, std::int64_t limit, std::int64_t amount, std::int64_t nodes) {
    if (scope == Scope::qos_min_per_job) return amount < limit;
    const bool per_node = scope == Scope::qos_per_node || scope == Scope::association_per_node;
    return (per_node ? divide_rounding_up(amount, nodes) : amount) > limit;
}

}  // namespace

bool allows(const std::vector<QosId>& allowed, QosId qos) {
    return allowed.empty() || std::ranges::count(allowed, qos) > 0;
}

const ScopeWords& words(Scope scope) {
    return scope_words[index(scope)];
}

std::string_view Terms::breach(const Resources& job, Seconds time_limit, bool starting) const {
    for (const Bound& bound : bounds) {
        if (starting && bound.spans_jobs()) continue;
        if (time_limit > bound.max_wall) return words(bound.scope).wall;
        for (std::size_t tres = 0; tres < Tres::count; ++tres) {
            const std::int64_t limit = bound.quota.tres[tres];
            if (limit != unlimited && passes(bound.scope, limit, job[tres], job[Tres::node])) {
                return words(bound.scope).tres(tres);
            }
        }
    }
    for (const Rule& rule : rules) {
        if (rule.amount == unlimited || (starting && rule.spans_jobs())) continue;
        if (passes(rule, amount(rule.meter, job), job[Tres::node], time_limit)) return rule.word;
    }
    return {};
}

Terms make_terms(const Machine& machine, const Associations& associations, AssociationId association,
                 PartitionId partition, QosId qos, Extras extras) {
    const Partition& rules = machine.partitions[partition];
    std::vector<QosId> order{qos};
    if (rules.qos && *rules.qos != qos) {
        order.insert(machine.qos[qos].over_partition_qos ? order.end() : order.begin(), *rules.qos);
    }
    Terms terms{.association = association,
                .partition = partition,
                .qos = qos,
                .machine = &machine,
                .extras = std::move(extras)};
    // As in Slurm, a list of those that are allowed makes that of the denied void.
    terms.account_allowed = rules.allow_accounts.empty() ? !associations.belongs_to(association, rules.deny_accounts)
                                                         : associations.belongs_to(association, rules.allow_accounts);
    terms.qos_allowed =
        rules.allow_qos.empty() ? std::ranges::count(rules.deny_qos, qos) == 0 : allows(rules.allow_qos, qos);
    if (machine.accounting.enforce_limits) {
        for (const QosId id : order) {
            add_qos(terms, machine.qos[id].limits, id, associations[association]);
            terms.deny_on_limit |= machine.qos[id].deny_on_limit;
        }
        add_association(terms, associations);
    }
    if (terms.min_priority_to_reserve == 0) terms.min_priority_to_reserve = machine.scheduling.backfill_min_priority;
    terms.limited = !terms.bounds.empty() || !terms.rules.empty() || !terms.extras.licenses.empty();
    terms.queued_by_limits = std::ranges::any_of(terms.bounds, &Bound::spans_jobs) ||
                             std::ranges::any_of(terms.rules, &Rule::spans_jobs) || !terms.extras.licenses.empty();
    terms.timed = std::ranges::any_of(terms.rules, &Rule::in_minutes);

    std::int64_t nodes = rules.nodes.size();
    if (rules.max_nodes && !machine.qos[qos].over_partition_max_nodes)
        nodes = std::min<std::int64_t>(nodes, *rules.max_nodes);
    for (const Bound& bound : terms.bounds) {
        terms.max_wall = std::min(terms.max_wall, bound.max_wall);
        terms.limits_accrual |= bound.quota.accruing_jobs != unlimited;
        // Where a job that is too wide is left pending, its reason must be the limit, not a lack of nodes.
        const bool caps =
            terms.deny_on_limit && (bound.spans_jobs() || overridden_by(bound.scope) == Scope::qos_per_job);
        if (caps) nodes = std::min(nodes, bound.quota.tres[Tres::node]);
    }
    terms.node_cap = static_cast<NodeCount>(nodes);
    return terms;
}

}  // namespace gemello
