#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "machine/load.h"
#include "request/job_options.h"

namespace gemello {

// What a twin stores and its commands show. Records name nodes, partitions and resources rather than number them, so
// they keep their meaning when the machine file changes. A field at its default is not stored: never change a default.

/// What a twin was started with.
struct TwinSettings {
    std::string name;    ///< The machine's own.
    std::string choice;  ///< A built-in name or an absolute path, by which to find the machine again.
    MachineSource source;
    std::int64_t max_jobs = 64;
    std::int64_t max_tasks = 512;
    bool durable = true;  ///< Whether a commit waits for the disk.
};

/// Amounts by Slurm's names: `cpu`, `mem` (MiB), `node`, `billing`, `gres/gpu`.
using TresCounts = std::map<std::string, std::int64_t>;

[[nodiscard]] std::int64_t amount(const TresCounts& counts, const std::string& name);

/// A request with the defaults that admission filled in.
struct JobTerms {
    std::string account;
    std::string qos;
    std::string partitions;
    Seconds time_limit{0};
    TresCounts tres;
    std::int32_t tasks = 1;
    std::int32_t cpus_per_task = 1;
    std::int32_t min_cpus_per_node = 1;
    MemoryPer memory_per = MemoryPer::cpu;
    std::int64_t memory_mib = 0;
    bool exclusive = false;
};

/// One call of `sbatch`, `srun` or `salloc`: what all the tasks of an array share.
struct Submission {
    JobId id{};
    std::uint64_t token = 0;  ///< Chosen by the client, so that a request that is sent again is not done again.
    bool batch = true;
    bool owned = false;  ///< The job ends when the command that submitted it does.
    JobRequest request;
    LaunchOptions launch;
    JobTerms terms;
    Instant time;
    std::string command;
    std::string command_line;
    std::string directory;  ///< Where it was submitted.
    std::string host;
    std::vector<std::string> variables;   ///< Those that repeat its options.
    std::vector<std::string> shared_tmp;  ///< What it must still see of the host's /tmp.
};

/// What a batch job runs.
struct Script {
    std::string text;
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    std::uint32_t umask = 0;
};

/// What a job holds on each of some nodes.
struct Holding {
    std::string nodes;
    std::int32_t tasks = 0;
    std::int32_t cpus = 0;
    std::int64_t memory_mib = 0;
    std::uint64_t gpu_devices = 0;
};

/// A job, or one task of an array.
struct JobRecord {
    JobId id{};
    JobId submission{};
    std::optional<std::int32_t> task;
    JobState state = JobState::pending;
    bool completing = false;  ///< It has its final state, but its processes are not all gone.
    bool held = false;
    bool warned = false;  ///< It has had its `--signal`.
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::int32_t status = 0;  ///< As from `waitpid`.
    std::string partition;
    std::string qos;
    Seconds time_limit{0};
    std::string nodelist;
    std::vector<Holding> holdings;
    TresCounts tres;
    std::int32_t steps = 0;  ///< How many it has started.
    std::string reason;
    std::int64_t priority = 0;
    std::string dependencies;

    [[nodiscard]] bool holds_nodes() const { return state == JobState::running || completing; }
    [[nodiscard]] bool is_over() const { return state != JobState::pending && !holds_nodes(); }
};

/// What `sbatch --wait` exits with: the script's own status, or 1 if a signal ended it.
[[nodiscard]] int wait_status(const JobRecord& job);

/// A job's or a step's part of one node.
struct NodePart {
    std::string name;
    std::int32_t tasks = 0;
    std::int32_t cpus = 0;
    std::int64_t memory_mib = 0;
    std::uint64_t gpu_devices = 0;
};

/// One for each node of the job.
[[nodiscard]] std::vector<NodePart> node_parts(const JobRecord& job);

/// What processes have used.
struct Usage {
    std::int64_t user_ms = 0;
    std::int64_t system_ms = 0;
    std::int64_t max_rss_kib = 0;

    void add(const Usage& other);
};

inline constexpr std::int32_t batch_step = -1;

/// One `srun` in a job, or its batch script.
struct Step {
    JobId job{};
    std::int32_t id = batch_step;
    std::uint64_t token = 0;
    std::string name;
    JobState state = JobState::running;
    Instant start;
    std::optional<Instant> end;
    std::int32_t status = 0;
    std::vector<NodePart> nodes;
    bool holds_cpus = false;  ///< Other steps must wait for them.
    bool holds_gpus = false;
    Usage usage;
};

/// Jobs in the order of their ids, with what they refer to.
struct Listing {
    std::vector<Submission> submissions;  ///< In the order of their ids.
    std::vector<JobRecord> jobs;
    std::vector<Step> steps;  ///< In the order of their jobs, and then of their ids.

    [[nodiscard]] const Submission& submission_of(const JobRecord& job) const;
};

[[nodiscard]] Instant wall_clock();

}  // namespace gemello
