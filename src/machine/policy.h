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
    std::int64_t accruing_jobs = unlimited;   ///< Pending, and gaining priority with age.
};

/// A limit that `Resources` cannot hold: one on a resource over time, or on a resource that is no part of a node.
struct Allowance {
    enum class Kind : std::uint8_t {
        per_user,
        per_account,
        group,
        max_per_job,
        max_per_node,
        min_per_job,
        group_minutes,      ///< Those used so far, as they have decayed.
        group_run_minutes,  ///< Those that the running jobs' limits have left.
        per_user_run_minutes,
        per_account_run_minutes,
        max_minutes_per_job,
    };

    Kind kind{};
    /// Slurm's name: `cpu`, `billing`, `license/NAME`, `gres/gpu:TYPE`. GrpWall is `group_minutes` of `wall`.
    std::string tres;
    std::int64_t amount = 0;

    bool operator==(const Allowance&) const = default;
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
    std::vector<Allowance> allowances;
    std::int64_t min_priority_to_reserve = 0;  ///< MinPrioThreshold: backfill reserves nothing for a job below it.
};

/// What becomes of a job that is preempted.
enum class PreemptMode : std::uint8_t { off, cancel, requeue, suspend };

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
    bool over_partition_min_nodes = false;
    bool no_reserve = false;  ///< Backfill reserves nothing for its jobs.
    bool no_decay = false;    ///< Of the usage that its limits on minutes count.
    bool requires_reservation = false;
    double usage_factor = 1;
    double limit_factor = 1;  ///< Scales the association's limits on resources.
    std::vector<QosId> preempts;
    std::optional<PreemptMode> preempt_mode;     ///< Of its own jobs. None is the machine's.
    std::optional<Seconds> preempt_exempt_time;  ///< Likewise.
    Seconds grace_time{0};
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

/// Whether a partition takes jobs and starts them: both, only the first, only the second, neither.
enum class PartitionMode : std::uint8_t { up, down, drain, inactive };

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
    PartitionMode state = PartitionMode::up;
    bool hidden = false;
    bool least_loaded_first = false;  ///< LLN.
    std::int64_t priority_tier = 1;
    std::optional<PreemptMode> preempt_mode;  ///< Of its own jobs. None is the machine's.
    Seconds grace_time{0};
    std::vector<QosId> deny_qos;
    std::vector<std::string> deny_accounts;
    std::int64_t default_memory_per_node_mib = 0;
    std::int64_t max_memory_per_node_mib = 0;
    std::int64_t default_memory_per_gpu_mib = 0;
    std::int32_t default_cpus_per_gpu = 0;
    std::int32_t max_cpus_per_node = 0;  ///< Of one job; 0 for all.
    /// Slurm's commands show these three, which keep no job out and let none share a CPU.
    std::string oversubscribe;  ///< Such as `FORCE:2`; empty for none.
    std::vector<std::string> allow_groups;
    bool root_only = false;
};

/// As an association's shares, Fairshare=parent: it has no share of its own, and stands with the account above.
inline constexpr std::int64_t parents_shares = -1;

/// A bank account. Its users inherit its limits, but for `group`, which they and its descendants share.
struct Account {
    std::string name;
    std::string parent;  ///< Empty for the root. A parent comes before its children.
    std::int64_t shares = 1;
    Limits limits;
    std::vector<QosId> qos;            ///< Empty inherits; the root has `Accounting::qos`.
    std::vector<std::string> adopts;   ///< An unknown account whose name starts with one of these becomes a child.
    std::optional<QosId> default_qos;  ///< None inherits.
    std::int64_t priority = 0;         ///< 0 inherits.
};

/// A user's place in an account. A user's first one is the default.
struct Membership {
    std::string user;
    std::string account;
    std::int64_t shares = 1;
    Limits limits;
    std::vector<QosId> qos;            ///< Empty inherits.
    std::optional<QosId> default_qos;  ///< None inherits.
    std::int64_t priority = 0;         ///< 0 inherits.
    std::int64_t usage = 0;            ///< RawUsage at the start, in billed seconds.
    std::string partition;             ///< If it is set, the membership is for that partition's jobs alone.
};

/// Who may run. A user with no membership belongs to `default_account`, which `accounts` has.
struct Accounting {
    std::vector<Account> accounts;
    std::vector<Membership> memberships;
    std::string default_account = "project";
    QosId default_qos{};
    std::vector<QosId> qos;                  ///< Those that users may ask for. Empty allows all.
    Limits limits;                           ///< The root's.
    std::vector<std::string> removed_users;  ///< On a strict machine, these do not belong to `default_account`.
    bool enforce_limits = true;
    /// `safe`: a job starts only if the limits on minutes hold all of it. Otherwise it is ended when they are reached.
    bool safe_limits = false;
};

enum class ShareAlgorithm : std::uint8_t { fair_tree, classic, depth_oblivious };
enum class UsageReset : std::uint8_t { none, daily, weekly, monthly, quarterly, yearly };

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
    std::int64_t weight_association = 0;
    std::vector<std::pair<std::string, double>> weight_tres;  ///< By Slurm's names, as in `Allowance`.
    ShareAlgorithm fair_share = ShareAlgorithm::fair_tree;
    std::int64_t dampening = 1;
    UsageReset usage_reset = UsageReset::none;
    bool favor_small = false;
    bool small_relative_to_time = false;
    bool accrue_always = false;
    bool increase_only = false;
    bool calculate_running = false;
    bool normalize_association = true;
    bool normalize_partition = true;
    bool normalize_qos = true;
    bool normalize_tres = true;
};

/// What lets one job preempt another.
enum class PreemptBy : std::uint8_t { none, partition, qos };

struct Preemption {
    PreemptBy by = PreemptBy::none;
    PreemptMode mode = PreemptMode::off;
    Seconds exempt_time{0};
    bool youngest_first = false;
};

struct License {
    std::string name;
    std::int64_t count = 0;
};

/// A switch of Slurm's topology/tree. Its children come before it.
struct TreeSwitch {
    std::string name;
    NodeSet nodes;                      ///< All below it.
    std::vector<std::size_t> children;  ///< Empty for a leaf.
    std::int32_t level = 0;             ///< A leaf's is 0.
};

/// A date and time, or else a time after the start of the replay or the twin.
struct Moment {
    std::optional<Instant> date;  ///< Read as UTC, like a trace's.
    Seconds after{0};

    [[nodiscard]] Instant from(Instant start) const { return date.value_or(start + after); }
};

/// A reservation that the machine has from the start.
struct PlannedReservation {
    std::string name;
    NodeSet nodes;
    Moment start;
    Seconds duration{};
    Seconds every{0};  ///< It comes again after so long; 0 for once.
    bool maintenance = false;
    std::vector<std::string> users;  ///< An empty list admits all. A name after `-` is kept out.
    std::vector<std::string> accounts;
};

/// Nodes that fail at a known time.
struct Outage {
    std::string name;
    NodeSet nodes;
    Moment start;
    Seconds duration = forever;
    bool drain = false;  ///< Slurm's commands show the nodes as drained, not as down.
    std::string reason;
};

/// The failures of nodes in a replay.
struct Failures {
    Seconds node_mtbf = forever;  ///< The mean time for which one node works.
    Seconds repair_time = std::chrono::hours(4);
    std::int64_t seed = 1;
    std::vector<Outage> outages;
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
    Seconds backfill_resolution{60};
    /// The most jobs that one pass tests of a user, a partition, an association, and a user in a partition; 0 for all.
    std::int64_t backfill_per_user = 0;
    std::int64_t backfill_per_partition = 0;
    std::int64_t backfill_per_association = 0;
    std::int64_t backfill_per_user_partition = 0;
    std::int64_t backfill_starts = 0;  ///< The most jobs that one pass starts; 0 for all.
    Seconds backfill_min_age{0};       ///< Nothing is reserved for a job that has waited less.
    std::int64_t backfill_min_priority = 0;
    /// So many of a pass's reservations are of named nodes, and later ones of counted nodes. None suits the machine.
    std::optional<std::int64_t> backfill_named;
    bool requeue = true;             ///< JobRequeue.
    bool topology = false;           ///< Nodes are chosen by `Machine::switches`.
    bool topology_optional = false;  ///< TopoOptional: only for jobs that give `--switches`.
    Seconds max_switch_wait{300};
    bool whole_nodes = false;  ///< select/linear: no two jobs share a node.
    bool count_memory = true;  ///< Without it, as with CR_Core, a job's memory need only fit the node.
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
