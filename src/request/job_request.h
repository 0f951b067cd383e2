#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "base/time.h"
#include "machine/clock_wish.h"

namespace gemello {

/// The number that `sbatch` prints.
enum class JobId : std::uint32_t {};

enum class JobState : std::uint8_t {
    pending,
    running,
    completed,
    failed,
    cancelled,
    timeout,
    node_fail,
    preempted,
    out_of_memory,
    deadline,
    boot_fail,
    suspended,
    requeued,  ///< Of a run that ends so that the job can run again.
};

/// `COMPLETED`, as Slurm prints it.
[[nodiscard]] std::string_view state_name(JobState state);
/// `CD`.
[[nodiscard]] std::string_view state_code(JobState state);
/// From a name or a code, in any letter case.
[[nodiscard]] std::optional<JobState> parse_state(std::string_view text);

/// What an amount of memory is for: `--mem`, `--mem-per-cpu` or `--mem-per-gpu`.
enum class MemoryPer : std::uint8_t { unset, node, cpu, gpu };

/// One item of `--gres` other than GPUs, for each node.
struct GresRequest {
    std::string name;
    std::int64_t count = 1;

    bool operator==(const GresRequest&) const = default;
    GEMELLO_FIELDS(name, count)
};

/// The hardware that a job asks for, as the options give it. A count of 0, like an empty text, was not given.
struct Geometry {
    std::int32_t min_nodes = 0;
    std::int32_t max_nodes = 0;  ///< `-N 2` sets both.
    std::int32_t tasks = 0;
    std::int32_t cpus_per_task = 0;
    std::int32_t tasks_per_node = 0;
    std::int32_t tasks_per_socket = 0;
    std::int32_t tasks_per_core = 0;
    std::int32_t min_cpus_per_node = 0;
    std::int32_t sockets_per_node = 0;
    std::int32_t cores_per_socket = 0;
    std::int32_t threads_per_core = 0;
    std::int32_t gpus = 0;           ///< Over the whole job.
    std::int32_t gpus_per_node = 0;  ///< Also `--gres=gpu:N`.
    std::int32_t gpus_per_task = 0;
    std::int32_t cpus_per_gpu = 0;
    MemoryPer memory_per = MemoryPer::unset;
    bool exclusive = false;
    bool overcommit = false;
    bool spread_evenly = false;   ///< A trace gives totals: each node takes the same share of the tasks, if it can.
    std::int64_t memory_mib = 0;  ///< With `MemoryPer::node`, 0 is all that a node has.
    std::string gpu_type;
    std::vector<GresRequest> gres;
    std::string constraint;
    std::string nodelist;
    std::string exclude;
    std::int32_t gpus_per_socket = 0;
    std::int32_t tasks_per_gpu = 0;
    std::int32_t core_spec = 0;
    bool contiguous = false;
    bool spread_job = false;
    bool use_min_nodes = false;
    bool trial = false;  ///< For `--test-only`, which in Slurm skips some of the rules of a submission.
    std::int64_t tmp_mib = 0;
    std::string prefer;

    bool operator==(const Geometry&) const = default;
    GEMELLO_FIELDS(min_nodes, max_nodes, tasks, cpus_per_task, tasks_per_node, tasks_per_socket, tasks_per_core,
                   min_cpus_per_node, sockets_per_node, cores_per_socket, threads_per_core, gpus, gpus_per_node,
                   gpus_per_task, cpus_per_gpu, memory_per, exclusive, overcommit, memory_mib, gpu_type, gres,
                   constraint, nodelist, exclude, gpus_per_socket, tasks_per_gpu, core_spec, contiguous, spread_job,
                   use_min_nodes, tmp_mib, prefer, spread_evenly, trial)
};

/// One condition of `--dependency`.
struct Dependency {
    enum class Kind : std::uint8_t { after, after_any, after_ok, after_not_ok, after_corresponding, singleton };

    Kind kind = Kind::after_any;
    JobId job{};                       ///< An array's own id stands for all its tasks.
    std::optional<std::int32_t> task;  ///< `JOB_TASK`.
    Seconds delay{0};                  ///< `after:JOB+MINUTES`.

    GEMELLO_FIELDS(kind, job, task, delay)
};

/// The tasks of `--array`.
struct ArrayRequest {
    std::vector<std::int32_t> tasks;  ///< Ascending. Empty for a job that is no array.
    std::int32_t throttle = 0;        ///< How many may run at once; 0 for all.

    GEMELLO_FIELDS(tasks, throttle)
};

/// All of a job that bears on whether, when and where it runs. An empty name asks for the default.
struct JobRequest {
    std::string user;
    std::string account;
    std::string partition;  ///< One, or several with commas.
    std::string qos;
    std::string name;
    std::string reservation;
    std::string licenses;
    Geometry geometry;
    std::optional<Seconds> time_limit;  ///< Taken to the second: `--time` rounds up to minutes before this.
    std::optional<Instant> begin;
    std::int32_t nice = 0;
    bool held = false;
    std::vector<Dependency> dependencies;
    bool any_dependency = false;  ///< They were joined by `?`, not by `,`.
    ArrayRequest array;
    /// The job is from a trace, and ran somewhere: a partition, QOS or time limit that it lacks is unknown, rather than
    /// the default. It gets the largest partition and the first QOS that can run it, and their longest time.
    bool recorded = false;
    /// No process stands behind it, so it does not count towards the host's cap on running jobs.
    bool simulated = false;
    bool privileged = false;  ///< An administrator has submitted or changed it.
    std::optional<Instant> deadline;
    std::optional<Seconds> min_time_limit;  ///< `--time-min`.
    std::optional<std::int64_t> priority;   ///< Set directly, in place of the computed one.
    std::int32_t switches = 0;              ///< `--switches`: the most leaves to spread over, for a while.
    std::optional<Seconds> switch_wait;
    std::optional<bool> requeue;  ///< Whether it may be run again. None is the machine's default.
    ClockWish clocks;

    GEMELLO_FIELDS(user, account, partition, qos, name, reservation, licenses, geometry, time_limit, begin, nice, held,
                   dependencies, any_dependency, array, recorded, simulated, privileged, deadline, min_time_limit,
                   priority, switches, switch_wait, requeue, clocks)
};

}  // namespace gemello
