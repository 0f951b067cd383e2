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

    GEMELLO_FIELDS(name, tasks, cpus, memory_mib, gpu_devices)
};

/// What processes have used.
struct Usage {
    std::int64_t user_ms = 0;
    std::int64_t system_ms = 0;
    std::int64_t max_rss_kib = 0;

    void add(const Usage& other);
    GEMELLO_FIELDS(user_ms, system_ms, max_rss_kib)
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

    GEMELLO_FIELDS(job, id, token, name, state, start, end, status, nodes, holds_cpus, holds_gpus, usage)
};

/// What a step asks of its job.
struct StepRequest {
    Geometry geometry;
    std::int32_t relative = 0;
    bool exact = false;
    bool overlap = false;
    bool no_gpus = false;

    GEMELLO_FIELDS(geometry, relative, exact, overlap, no_gpus)
};

/// Answered by `Step` when the job has room for it, with `StepWaits` before if it has none now; or by `Refused`.
struct StartStep {
    JobId job{};
    std::uint64_t token = 0;
    std::string name;
    StepRequest request;

    GEMELLO_FIELDS(job, token, name, request)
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

    GEMELLO_FIELDS(rank, variables, input, input_fd, output, error)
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

    GEMELLO_FIELDS(command, environment, directory, umask, append, whole_lines, label_width, tasks)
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
