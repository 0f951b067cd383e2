#include "trace/job_mix.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "trace/job_sizes.h"

namespace gemello {
namespace {

constexpr std::size_t size_classes = 5;
/// How the work divides among the classes of size. Most jobs are small, but most of the work is in the large ones.
constexpr std::array<double, size_classes> work_shares{4, 10, 26, 40, 20};
constexpr std::array<std::int64_t, size_classes> longest_bursts{40, 16, 4, 1, 1};

/// A limit that counts many jobs together.
struct Ceiling {
    std::tuple<Scope, std::uint32_t, std::uint32_t> quota;
    double cpus = 0;  ///< Those that one kind of job could keep busy, if it had the quota to itself.
};

/// A kind of job, and the limits that it shares with others.
struct BoundKind : JobKind {
    std::vector<Ceiling> ceilings;
};

/// The nodes of one type in one partition, and the jobs for them.
struct Pool {
    const Partition* partition = nullptr;
    NodeSet nodes;
    std::int64_t node_cpus = 0;
    std::vector<BoundKind> kinds;
    double claim = 0;  ///< On the nodes that other pools have too.
    double cpus = 0;   ///< What the claim comes to.

    [[nodiscard]] double cpus_of_kinds() const {
        double sum = 0;
        for (const JobKind& kind : kinds) sum += kind.cpus;
        return sum;
    }
};

std::vector<std::string> new_names(std::string_view stem, std::int64_t count, const std::set<std::string>& taken) {
    std::vector<std::string> names;
    for (std::int64_t number = 1; std::ssize(names) < count; ++number) {
        if (auto name = fmt::format("{}{:03}", stem, number); !taken.contains(name)) names.push_back(std::move(name));
    }
    return names;
}

SizeClass class_of(const JobSize& size, std::int64_t node_cpus) {
    const std::int64_t nodes = size.asked[Tres::node];
    if (nodes == 1) return size.asked[Tres::cpu] < node_cpus ? SizeClass::part_of_a_node : SizeClass::one_node;
    return nodes <= 8 ? SizeClass::few_nodes : nodes <= 64 ? SizeClass::many_nodes : SizeClass::capability;
}

/// Queues for short jobs get much less of the work: a full share from a day on.
double length_weight(const JobKind& kind) {
    const double days = std::min(1.0, static_cast<double>(kind.sizes.front().longest.count()) / 86400);
    return days * (0.25 + 0.75 * days);
}

std::string distinct_feature(const Machine& machine, const Partition& partition, const NodeType& type) {
    std::set<std::string> of_others;
    bool has_others = false;
    for (const NodeType& other : machine.node_types) {
        if (&other == &type || NodeSet(other.nodes).intersection(partition.nodes).empty()) continue;
        has_others = true;
        of_others.insert(other.slurm.features.begin(), other.slurm.features.end());
    }
    for (const std::string& feature : type.slurm.features) {
        if (has_others && !of_others.contains(feature)) return feature;
    }
    return "";
}

/// Makes the pools' kinds of job.
class PoolSurvey {
public:
    PoolSurvey(const Machine& machine, const Population& population)
        : machine_(machine), population_(population), survey_(machine) {}

    Pool pool(const Partition& partition, const NodeType& type) {
        Pool pool{&partition, NodeSet(type.nodes).intersection(partition.nodes), type.slurm.tres[Tres::cpu]};
        if (pool.nodes.empty()) return pool;
        JobRequest request{population_.users.front(), machine_.accounting.default_account, partition.name};
        request.geometry.constraint = distinct_feature(machine_, partition, type);
        for (const Qos& qos : machine_.qos) {
            request.qos = qos.name;
            std::array<BoundKind, size_classes> kinds;
            for (const JobSize& size : survey_.sizes(request, partition, qos, type.slurm, pool.nodes.size())) {
                kinds[index(class_of(size, pool.node_cpus))].sizes.push_back(size);
            }
            for (BoundKind& kind : kinds) {
                kind.default_qos = machine_.qos.id_of(qos) == machine_.accounting.default_qos;
                if (!kind.sizes.empty()) add(pool, std::move(kind), request);
            }
        }
        return pool;
    }

private:
    void add(Pool& pool, BoundKind kind, JobRequest request) {
        kind.partition = request.partition;
        kind.qos = request.qos;
        kind.constraint = request.geometry.constraint;
        kind.size_class = class_of(kind.sizes.front(), pool.node_cpus);
        request.account = population_.accounts.front();
        if (!std::ranges::all_of(kind.sizes,
                                 [&](const JobSize& size) { return survey_.route(request, size).has_value(); })) {
            request.account = kind.account = machine_.accounting.default_account;
        }
        const std::int64_t quarter = pool.nodes.size() * pool.node_cpus / 4;
        kind.max_burst = std::min(longest_bursts[index(kind.size_class)], quarter / kind.sizes.back().held_cpus);
        heed_quotas(kind, survey_.route(request, kind.sizes[(kind.sizes.size() - 1) / 2]).value());
        kind.max_burst = std::max<std::int64_t>(1, kind.max_burst);
        if (std::ranges::count(kind.ceilings, 0.0, &Ceiling::cpus) == 0) pool.kinds.push_back(std::move(kind));
    }

    /// Admission sees one job at a time. This notes the limits on many, and shortens bursts to suit them.
    void heed_quotas(BoundKind& kind, const Route& typical) const {
        const Resources& job = typical.shape->least;
        for (const Bound& bound : typical.terms->bounds) {
            if (!bound.spans_jobs()) continue;
            // A job past MaxSubmitJobs is lost, rather than late, so that limit gets a wide berth.
            double jobs = std::min(static_cast<double>(bound.quota.running_jobs),
                                   static_cast<double>(bound.quota.submitted_jobs) / 8);
            for (std::size_t tres = 0; tres < Tres::count; ++tres) {
                if (job[tres] == 0) continue;
                jobs = std::min(jobs, static_cast<double>(bound.quota.tres[tres]) / static_cast<double>(job[tres]));
            }
            if (jobs < static_cast<double>(kind.max_burst)) kind.max_burst = static_cast<std::int64_t>(jobs);
            const double cpus = jobs * holders(bound.scope, kind) * static_cast<double>(job[Tres::cpu]);
            kind.ceilings.push_back({{bound.scope, bound.qos, bound.holder}, cpus});
        }
    }

    /// How many have a quota of their own, less an allowance, since some are busier than others.
    [[nodiscard]] double holders(Scope scope, const JobKind& kind) const {
        std::size_t count = 1;
        if (scope == Scope::qos_per_user || scope == Scope::association_per_user) count = population_.users.size();
        if (scope == Scope::qos_per_account && kind.account.empty()) count = population_.accounts.size();
        return std::max(1.0, static_cast<double>(count) / 3);
    }

    const Machine& machine_;
    const Population& population_;
    SizeSurvey survey_;
};

/// Divides each node among the pools that have it, by their claims.
void divide_nodes(std::vector<Pool>& pools) {
    std::set<NodeIndex> edges;
    for (Pool& pool : pools) {
        for (const NodeRange range : pool.nodes.ranges()) edges.insert({range.first, range.end});
        pool.cpus = 0;
    }
    for (auto first = edges.begin(), end = std::next(first); end != edges.end(); first = end++) {
        double claims = 0;
        for (const Pool& pool : pools) claims += pool.nodes.contains(*first) ? pool.claim : 0;
        for (Pool& pool : pools) {
            if (!pool.nodes.contains(*first)) continue;
            pool.cpus += static_cast<double>((*end - *first) * pool.node_cpus) * pool.claim / claims;
        }
    }
}

/// Sets the claims and the kinds' proportions, as they would be without quotas.
void weigh(Pool& pool) {
    for (JobKind& kind : pool.kinds) {
        const bool has_default = std::ranges::any_of(
            pool.kinds, [&](const JobKind& other) { return other.default_qos && other.size_class == kind.size_class; });
        const double qos_weight = kind.default_qos ? 1 : has_default ? 0.1 : 0.5;
        kind.cpus = work_shares[index(kind.size_class)] * qos_weight * length_weight(kind);
        pool.claim = std::max(pool.claim, length_weight(kind) * pool.partition->nodes.size());
    }
}

/// Shrinks the kinds that would together pass a quota, and with them their pools' claims.
void keep_within_quotas(std::vector<Pool>& pools) {
    std::map<decltype(Ceiling::quota), double> pressure;
    for (const Pool& pool : pools) {
        for (const BoundKind& kind : pool.kinds) {
            for (const Ceiling& ceiling : kind.ceilings) pressure[ceiling.quota] += kind.cpus / ceiling.cpus;
        }
    }
    for (Pool& pool : pools) {
        for (BoundKind& kind : pool.kinds) {
            double worst = 1;
            for (const Ceiling& ceiling : kind.ceilings) worst = std::max(worst, pressure[ceiling.quota]);
            kind.cpus /= worst;
        }
        pool.claim *= pool.cpus_of_kinds() / pool.cpus;
    }
}

/// In each round, what the quotas took from some kinds goes to all, so it ends up with those that have room.
void share_work(std::vector<Pool>& pools) {
    std::ranges::for_each(pools, weigh);
    for (int round = 0; round < 10; ++round) {
        divide_nodes(pools);
        for (Pool& pool : pools) {
            const double factor = pool.cpus / pool.cpus_of_kinds();
            for (JobKind& kind : pool.kinds) kind.cpus *= factor;
        }
        keep_within_quotas(pools);
    }
}

}  // namespace

Population::Population(const Machine& machine, std::int64_t user_count) {
    std::set<std::string> taken;
    for (const Membership& membership : machine.accounting.memberships) taken.insert(membership.user);
    for (const Account& account : machine.accounting.accounts) taken.insert(account.name);
    users = new_names("user", user_count, taken);
    accounts = new_names("group", (user_count + 2) / 3, taken);
}

double JobMix::coverage() const {
    double taken = 0;
    for (const JobKind& kind : kinds) taken += kind.cpus;
    return taken / static_cast<double>(cpus);
}

JobMix derive_job_mix(const Machine& machine, const Population& population) {
    PoolSurvey survey(machine, population);
    std::vector<Pool> pools;
    for (const Partition& partition : machine.partitions) {
        for (const NodeType& type : machine.node_types) {
            if (Pool pool = survey.pool(partition, type); !pool.kinds.empty()) pools.push_back(std::move(pool));
        }
    }
    if (pools.empty()) {
        throw Error(fmt::format("no partition of {} admits a job of the account '{}'", machine.name,
                                machine.accounting.default_account));
    }
    share_work(pools);
    JobMix mix;
    NodeSet nodes;
    for (Pool& pool : pools) {
        nodes.add_all(pool.nodes);
        std::ranges::move(pool.kinds, std::back_inserter(mix.kinds));
    }
    mix.cpus = capacity(machine, nodes)[Tres::cpu];
    return mix;
}

}  // namespace gemello
