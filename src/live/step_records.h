#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "request/job_request.h"

namespace gemello {

// What is stored of steps, and what `srun`, the daemon and shepherds say of them. See `records.h` for the rules.

/// A job's or a step's part of one node.
struct NodePart {
    std::string name;
    std::int32_t tasks = 0;
    std::int32_t cpus = 0;
    std::int64_t memory_mib = 0;
    std::uint64_t gpu_devices = 0;
    std::string cpu_ids;  ///< As `0-3,32-35`. Empty stands for the node's first `cpus`.

    GEMELLO_FIELDS(name, tasks, cpus, memory_mib, gpu_devices, cpu_ids)
};

/// One quantity over the tasks of a step: its extremes, where they were, and its sum.
struct Measure {
    std::int64_t most = 0;
    std::int32_t most_task = 0;
    std::string most_node;
    std::int64_t least = 0;
    std::int32_t least_task = 0;
    std::string least_node;
    std::int64_t total = 0;

    GEMELLO_FIELDS(most, most_task, most_node, least, least_task, least_node, total)
};

/// What processes have used.
struct Usage {
    std::int64_t user_ms = 0;
    std::int64_t system_ms = 0;
    std::int64_t max_rss_kib = 0;

    std::int32_t tasks = 0;  ///< How many the measures cover. Each task counts with its descendants.
    Measure cpu_ms;
    Measure rss_kib;
    Measure vm_kib;
    Measure pages;  ///< Faults that had to read a page.
    Measure read_bytes;
    Measure written_bytes;

    /// Only the three totals.
    void add(const Usage& other);
    /// The measures too.
    void add_tasks(const Usage& other);
    [[nodiscard]] std::int64_t average(const Measure& measure) const { return tasks > 0 ? measure.total / tasks : 0; }
    GEMELLO_FIELDS(user_ms, system_ms, max_rss_kib, tasks, cpu_ms, rss_kib, vm_kib, pages, read_bytes, written_bytes)
};

inline constexpr std::int32_t batch_step = -1;
/// Slurm's status for a task that ran out of memory. It reads as signal 125.
inline constexpr int out_of_memory_status = 253;

/// What Slurm's commands show of how a step was asked for. All is empty for a batch script.
struct StepDetails {
    std::string submit_line;
    std::optional<Seconds> time_limit;
    std::string distribution;  ///< `Block`, `Cyclic`, `Plane` or `Arbitrary`.
    std::string host;          ///< Of its `srun`, as is the next.
    std::int32_t pid = 0;
    std::string tres_per_step;  ///< As Slurm prints them: `gres:gpu:4`.
    std::string tres_per_node;
    std::string tres_per_task;
    ClockWish clocks;
    std::string cpu_freq;  ///< As in `LaunchOptions`.

    GEMELLO_FIELDS(submit_line, time_limit, distribution, host, pid, tres_per_step, tres_per_node, tres_per_task,
                   clocks, cpu_freq)
};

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
    bool holds_memory = false;
    StepDetails details;
    std::string cancelled_by;  ///< The user who cancelled this step alone.
    double job_joules_at_start = 0;
    std::optional<double> job_joules_at_end;

    [[nodiscard]] std::int64_t task_count() const {
        std::int64_t tasks = 0;
        for (const NodePart& node : nodes) tasks += node.tasks;
        return tasks;
    }
    GEMELLO_FIELDS(job, id, token, name, state, start, end, status, nodes, holds_cpus, holds_gpus, usage, holds_memory,
                   details, cancelled_by, job_joules_at_start, job_joules_at_end)
};

/// What a step asks of its job.
struct StepRequest {
    Geometry geometry;
    std::int32_t relative = 0;
    bool exact = false;
    bool overlap = false;
    bool no_gpus = false;
    bool pack = false;                         ///< Fill each node before the next.
    std::vector<std::string> arbitrary_nodes;  ///< The node of each task.
    std::string distribution;                  ///< As given.

    GEMELLO_FIELDS(geometry, relative, exact, overlap, no_gpus, pack, arbitrary_nodes, distribution)
};

/// Answered by `Step` when the job has room for it, with `StepWaits` before if it has none now; or by `Refused`.
struct StartStep {
    JobId job{};
    std::uint64_t token = 0;
    std::string name;
    StepRequest request;
    StepDetails details;
    std::optional<std::int32_t> id;  ///< The later parts of a heterogeneous step have that of the first.

    GEMELLO_FIELDS(job, token, name, request, details, id)
};

/// Answered by `Done`.
struct EndStep {
    JobId job{};
    std::int32_t step = 0;
    std::int32_t status = 0;
    Usage usage;
    bool out_of_memory = false;

    GEMELLO_FIELDS(job, step, status, usage, out_of_memory)
};

/// One process for a shepherd to start. An empty file name keeps the shepherd's own stream.
struct TaskLaunch {
    std::int32_t rank = 0;
    std::vector<std::string> variables;
    std::string input;
    std::int32_t input_fd = 0;  ///< The shepherd's descriptor to read when `input` is empty.
    std::string output;
    std::string error;
    std::vector<std::string> command;  ///< If it has one of its own.
    std::string preamble;              ///< For its standard error, before it starts. `%p` stands for its process id.
    bool direct = false;               ///< It writes to its files itself, even if the launch is `relayed`.
    std::int32_t pmi_fd = 0;           ///< The shepherd's descriptor that becomes its `task_pmi_fd`; 0 for none.

    GEMELLO_FIELDS(rank, variables, input, input_fd, output, error, command, preamble, direct, pmi_fd)
};

/// All that a shepherd runs: a batch script, or a step's tasks on one node.
struct NodeLaunch {
    std::vector<std::string> command;
    std::vector<std::string> environment;
    std::string directory;
    std::optional<std::uint32_t> umask;
    bool append = false;
    bool whole_lines = false;  ///< Keep the tasks' lines from mixing.
    std::int32_t label_width = 0;
    std::vector<TaskLaunch> tasks;
    std::string node;
    std::string step;             ///< `7.0` or `7.batch`.
    std::int64_t memory_mib = 0;  ///< For all the tasks together; 0 for no limit.
    std::string task_prolog;
    std::string task_epilog;
    std::string gauges;               ///< The folder where the job's shepherds on this node keep their readings.
    std::int64_t job_memory_mib = 0;  ///< For all of those together.
    bool relayed = false;             ///< The tasks write to pipes, not to the shepherd's streams.
    bool unbuffered = false;  ///< Their standard output is a terminal, so that their C library holds no line back.

    GEMELLO_FIELDS(command, environment, directory, umask, append, whole_lines, label_width, tasks, node, step,
                   memory_mib, task_prolog, task_epilog, gauges, job_memory_mib, relayed, unbuffered)
};

/// To a shepherd.
struct Order {
    std::int32_t signal = 0;
    bool descendants = true;  ///< Or only the tasks themselves.
    std::optional<Seconds> kill_after;
    std::string notice;          ///< For the first task's standard error.
    bool out_of_memory = false;  ///< End the tasks as if they had passed their memory.

    GEMELLO_FIELDS(signal, descendants, kill_after, notice, out_of_memory)
};

/// From a shepherd.
struct Report {
    std::optional<std::int32_t> rank;  ///< The task that has ended. None says that the tasks are about to start.
    std::int32_t status = 0;
    Usage usage;
    Instant time;
    bool out_of_memory = false;

    GEMELLO_FIELDS(rank, status, usage, time, out_of_memory)
};

}  // namespace gemello
