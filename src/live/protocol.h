#pragma once

#include <cstddef>
#include <variant>

#include "live/records.h"

namespace gemello {

// The messages between commands, the daemon and shepherds. A request may be sent again after the daemon restarts, so
// none does harm twice. A daemon can outlive the release that started it: add alternatives only at a variant's end.

inline constexpr std::size_t max_request_bytes = std::size_t{16} << 20;

/// Answered by `Accepted` or `Refused`.
struct Submit {
    Submission submission;
    Script script;
    bool test_only = false;
};

/// Answered by `Listing`.
struct ListJobs {
    std::vector<JobId> ids;  ///< An array's id stands for its tasks. Empty is all.
    bool history = false;    ///< Also jobs that `squeue` has forgotten, and steps that have ended.
    bool only_running = false;
    Instant since;  ///< In history, leave out what ended before.
};

/// Answered by `News`, and again whenever there is more.
struct Follow {
    JobId job{};
    bool until_all_end = false;  ///< Of an array's tasks. Nothing is said before.
    bool owns_job = false;
    std::optional<std::int32_t> step;  ///< The one that the sender runs.
};

/// What a step asks of its job.
struct StepRequest {
    Geometry geometry;
    std::int32_t relative = 0;
    bool exact = false;
    bool overlap = false;
    bool no_gpus = false;
};

/// Answered by `Step` when the job has room for it, with `StepWaits` before if it has none now; or by `Refused`.
struct StartStep {
    JobId job{};
    std::uint64_t token = 0;
    std::string name;
    StepRequest request;
};

/// Answered by `Done`, as are the next three.
struct EndStep {
    JobId job{};
    std::int32_t step = 0;
    std::int32_t status = 0;
    Usage usage;
};

/// Gives up a job of `srun` or `salloc`.
struct Relinquish {
    JobId job{};
    std::int32_t status = 0;
};

struct Signal {
    enum class Target : std::uint8_t { steps, batch_shell, everything };

    std::vector<JobId> jobs;
    std::optional<std::int32_t> step;
    std::int32_t number = 0;  ///< 0 cancels.
    Target target = Target::steps;
};

struct Hold {
    std::vector<JobId> jobs;
    bool held = true;
};

/// Answered by `Status`.
struct Describe {
    bool probe_host = false;  ///< Fill in `node_view_fault`, which takes some milliseconds the first time.
};

/// Answered by `Done` when the jobs have ended.
struct Stop {};

using Request = std::variant<Describe, Submit, ListJobs, Follow, StartStep, EndStep, Relinquish, Signal, Hold, Stop>;

struct Done {};

/// The twin could not do it, for a reason that Slurm has no words for.
struct Failure {
    std::string message;
};

/// In Slurm's words.
struct Refused {
    std::string message;
    std::string detail;      ///< The line before it.
    bool by_client = false;  ///< Slurm's commands find this one themselves, and word it otherwise.
};

struct Accepted {
    JobRecord job;  ///< The first of an array. For `test_only`, as it would run.
    std::string cluster;
    std::string notice;  ///< From the site's submit filter.
};

/// A job as it is now.
struct News {
    Submission submission;
    JobRecord job;  ///< Of an array that has ended, the task that did worst.
    std::string cluster;
    Seconds kill_wait{0};
    bool node_views = false;  ///< Tasks can have their node's host name.
    std::int32_t signal = 0;  ///< To pass on to the step's tasks.
    bool step_cancelled = false;
};

struct StepWaits {};

struct Status {
    TwinSettings settings;
    std::int32_t pid = 0;
    Instant time;
    Instant started;
    std::int64_t pending = 0;
    std::int64_t running = 0;
    std::string node_view_fault;  ///< Why tasks cannot have their node's host name; empty if they can.
};

using Reply = std::variant<Done, Failure, Refused, Accepted, Listing, News, Step, StepWaits, Status>;

/// One process for a shepherd to start. An empty file name keeps the shepherd's own stream.
struct TaskLaunch {
    std::int32_t rank = 0;
    std::vector<std::string> variables;
    std::string input;
    std::int32_t input_fd = 0;  ///< The shepherd's descriptor to read when `input` is empty.
    std::string output;
    std::string error;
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
};

/// To a shepherd.
struct Order {
    std::int32_t signal = 0;
    bool descendants = true;  ///< Or only the tasks themselves.
    std::optional<Seconds> kill_after;
    std::string notice;  ///< For the first task's standard error.
};

/// From a shepherd.
struct Report {
    std::optional<std::int32_t> rank;  ///< The task that has ended. None says that the tasks are about to start.
    std::int32_t status = 0;
    Usage usage;
    Instant time;
};

}  // namespace gemello
