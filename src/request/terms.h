#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "request/associations.h"
#include "request/rules.h"

namespace gemello {

/// Whose limit it is and what it counts, in the order in which Slurm tests a submission.
enum class Scope : std::uint8_t {
    qos_per_user,
    qos_per_account,
    qos_group,
    qos_per_job,
    qos_per_node,
    qos_min_per_job,
    association_group,
    association_per_user,
    association_per_job,
    association_per_node,
};

/// Slurm's words for passing a limit, such as `QOSMaxNodePerUserLimit`.
struct ScopeWords {
    std::string_view cpu, memory, node, gres, running_jobs, submitted_jobs, wall;

    [[nodiscard]] std::string_view tres(std::size_t which) const {
        return which == Tres::cpu ? cpu : which == Tres::memory ? memory : which == Tres::node ? node : gres;
    }
};

[[nodiscard]] const ScopeWords& words(Scope scope);

/// The limits of one scope.
struct Bound {
    Scope scope{};
    /// With `scope`, names the jobs that are counted together: the QOS, and the user or association, if any.
    std::uint32_t qos = 0;
    std::uint32_t holder = 0;
    /// A limit that another QOS overrides is not here, but the job still counts towards it.
    Quota quota;
    Seconds max_wall = forever;

    [[nodiscard]] bool spans_jobs() const {
        return scope <= Scope::qos_group || scope == Scope::association_group || scope == Scope::association_per_user;
    }
};

enum class TermsId : std::uint32_t {};

/// The limits on one association's jobs in one partition and QOS, that ask for the same `Extras`.
struct Terms {
    TermsId id{};
    AssociationId association{};
    PartitionId partition{};
    QosId qos{};
    std::vector<Bound> bounds;    ///< Only scopes that have a limit.
    bool account_allowed = true;  ///< By the partition.
    bool qos_allowed = true;
    bool deny_on_limit = false;
    NodeCount node_cap = 0;  ///< No job may spread over more nodes.
    Seconds max_wall = forever;
    const Machine* machine = nullptr;
    Extras extras;
    std::vector<Rule> rules;
    bool limited = false;           ///< Whether it has any bound, rule or licence.
    bool queued_by_limits = false;  ///< Whether other jobs can hold it back through one.
    bool timed = false;             ///< Whether that depends on a job's time limit.
    bool limits_accrual = false;
    std::int64_t min_priority_to_reserve = 0;

    [[nodiscard]] std::int64_t amount(const Meter& meter, const Resources& job) const {
        return measure(meter, *machine, partition, job, extras);
    }
    /// The limit that a job passes with no other job running, if any. `starting` tests the job's real size, and
    /// leaves out what counts other jobs too.
    [[nodiscard]] std::string_view breach(const Resources& job, Seconds time_limit, bool starting) const;
};

/// An empty list allows every QOS.
[[nodiscard]] bool allows(const std::vector<QosId>& allowed, QosId qos);

/// Merges the limits: the partition's QOS overrides the job's, unless that says otherwise, and both override the
/// association's.
[[nodiscard]] Terms make_terms(const Machine& machine, const Associations& associations, AssociationId association,
                               PartitionId partition, QosId qos, Extras extras = {});

}  // namespace gemello
