#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "machine/node_set.h"
#include "machine/resources.h"

namespace gemello {

enum class PartitionId : std::uint32_t {};
enum class QosId : std::uint32_t {};

/// What a set of jobs may hold together.
struct Quota {
    Resources tres = Resources::all(unlimited);  ///< Of the running jobs.
    std::int64_t running_jobs = unlimited;
    std::int64_t submitted_jobs = unlimited;  ///< Pending or running.
};

/// The limits of a QOS or of an association. An association has no `min_per_job` or `per_account`, and its `per_user`
/// counts only jobs: those are Slurm's MaxJobs and MaxSubmitJobs.
struct Limits {
    Seconds max_wall = forever;
    Resources max_per_job = Resources::all(unlimited);
    Resources min_per_job;
    Resources max_per_node = Resources::all(unlimited);
    Quota per_user;
    Quota per_account;
    Quota group;
};

/// A quality of service, with the flags that Slurm gives it.
struct Qos {
    std::string name;
    std::int64_t priority = 0;
    Limits limits;
    bool deny_on_limit = false;  ///< A job that passes a limit by itself is refused, rather than left pending.
    bool over_partition_qos = false;
    bool over_partition_time = false;
    bool over_partition_max_nodes = false;
    std::string source;  ///< Where its limits come from: a citation, `assumed`, or empty.
};

/// What a job is charged for each second: its resources times these weights, memory's being for a MiB.
struct Billing {
    std::array<double, Tres::count> weights{1};
    std::string text;  ///< As TRESBillingWeights; empty if the machine file gives no weights.
};

/// A job's temporary space on each of its nodes.
struct TmpRule {
    std::string path;           ///< `$TMPDIR`: /tmp or a folder in it, which may have `{job}`. Empty for no rule.
    std::int64_t size_mib = 0;  ///< 0 for no limit.
    std::string gres;           ///< By which a job asks for another size, in bytes.
    bool private_shm = false;   ///< The job has a /dev/shm of its own.
};

/// A queue, and the nodes that it feeds. A memory figure of 0 is not set.
struct Partition {
    std::string name;
    NodeSet nodes;
    Seconds max_time = forever;
    std::optional<Seconds> default_time;
    NodeCount min_nodes = 0;
    std::optional<NodeCount> max_nodes;
    std::int64_t default_memory_per_cpu_mib = 0;  ///< Without it, a job gets all the memory of its nodes.
    std::int64_t max_memory_per_cpu_mib = 0;
    bool exclusive = false;  ///< Jobs get whole nodes.
    std::int64_t priority_factor = 1;
    std::optional<QosId> qos;
    std::vector<QosId> allow_qos;             ///< Empty allows all.
    std::vector<std::string> allow_accounts;  ///< With their descendants. Empty allows all.
    Billing billing;
    std::string source;  ///< Where its limits come from: a citation, `assumed`, or empty.
    TmpRule tmp;
};

/// A bank account. Its users inherit its limits, but for `group`, which they and its descendants share.
struct Account {
    std::string name;
    std::string parent;  ///< Empty for the root. A parent comes before its children.
    std::int64_t shares = 1;
    Limits limits;
    std::vector<QosId> qos;            ///< Empty inherits; the root has `Accounting::qos`.
    std::vector<std::string> adopts;   ///< An unknown account whose name starts with one of these becomes a child.
    std::optional<QosId> default_qos;  ///< None inherits.
};

/// A user's place in an account. A user's first one is the default.
struct Membership {
    std::string user;
    std::string account;
    std::int64_t shares = 1;
    Limits limits;
    std::vector<QosId> qos;            ///< Empty inherits.
    std::optional<QosId> default_qos;  ///< None inherits.
};

/// Who may run. A user with no membership belongs to `default_account`, which `accounts` has.
struct Accounting {
    std::vector<Account> accounts;
    std::vector<Membership> memberships;
    std::string default_account = "project";
    QosId default_qos{};
    std::vector<QosId> qos;                  ///< Those that users may ask for. Empty allows all.
    Limits limits;                           ///< The root's, which has no `group`.
    std::vector<std::string> removed_users;  ///< On a strict machine, these do not belong to `default_account`.
};

/// The multifactor priority. The defaults, here and in `Scheduling`, are Slurm's.
struct Priority {
    std::int64_t weight_age = 0;
    std::int64_t weight_fair_share = 0;
    std::int64_t weight_job_size = 0;
    std::int64_t weight_partition = 0;
    std::int64_t weight_qos = 0;
    Seconds max_age = std::chrono::days(7);
    Seconds decay_half_life = std::chrono::days(7);  ///< 0 keeps usage for good.
    Seconds period = std::chrono::minutes(5);        ///< Priorities change at its multiples. Positive.
    bool bill_largest_tres = false;                  ///< MAX_TRES: the largest weighted resource, not their sum.
};

struct Scheduling {
    std::int64_t first_job_id = 1;
    std::int64_t max_array_size = 1001;
    Seconds min_job_age{300};
    Seconds kill_wait{30};
    bool backfill = true;
    Seconds backfill_interval{30};
    Seconds backfill_window = std::chrono::days(1);
    std::int64_t backfill_depth = 500;  ///< bf_max_job_test.
};

/// What a site's submit filter adds to plain Slurm. A strict machine has none of it.
struct SiteRules {
    /// A job that names no partition goes to the first of these that admits it.
    std::vector<PartitionId> route;
    /// A job without GPUs must leave this many cores for each GPU of a node.
    std::int64_t cores_kept_per_gpu = 0;
    /// A job that takes all the cores of a node, and names no memory, gets all of it.
    bool whole_node_gets_all_memory = false;
    /// Said, followed by the account's name, to a job that names no account.
    std::string default_account_notice;
    /// Said to a job whose account is unknown, or has spent its budget.
    std::string account_refusal;
    /// The MPI bootstraps that a step without `--mpi` is offered: `pmi2`, `pmix`.
    std::vector<std::string> mpi_default;
    /// As with Slurm's task/affinity, tasks are told their CPUs even if they ask for no binding.
    bool binds_tasks = false;
    bool offline_nodes = false;  ///< Compute nodes cannot reach the internet.
};

}  // namespace gemello
