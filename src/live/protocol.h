#pragma once

#include <cstddef>
#include <variant>

#include "live/operations.h"
#include "live/records.h"
#include "placement/node_topology.h"
#include "sched/standing.h"

namespace gemello {

// The messages between commands, the daemon and shepherds. A request may be sent again after the daemon restarts, so
// none does harm twice. A daemon can outlive the release that started it: add alternatives only at a variant's end.

inline constexpr std::size_t max_request_bytes = std::size_t{16} << 20;

/// Answered by `Accepted` or `Refused`.
struct Submit {
    Submission submission;
    Script script;
    bool test_only = false;
    std::vector<Submission> components;  ///< Of a heterogeneous job, those after the first.

    GEMELLO_FIELDS(submission, script, test_only, components)
};

/// Answered by `Listing`.
struct ListJobs {
    std::vector<JobId> ids;  ///< Empty is all. An array's id stands for its tasks, a leader's for its components.
    bool history = false;    ///< Also jobs that `squeue` has forgotten, and steps that have ended.
    bool only_running = false;
    Instant since;          ///< In history, leave out what ended before.
    bool forecast = false;  ///< Fill in when and where pending jobs are expected to start.

    GEMELLO_FIELDS(ids, history, only_running, since, forecast)
};

/// Answered by `News`, and again whenever there is more.
struct Follow {
    JobId job{};
    bool until_all_end = false;  ///< Of an array's tasks. Nothing is said before.
    bool owns_job = false;
    std::optional<std::int32_t> step;  ///< The one that the sender runs.

    GEMELLO_FIELDS(job, until_all_end, owns_job, step)
};

/// Gives up a job of `srun` or `salloc`. Answered by `Done`.
struct Relinquish {
    JobId job{};
    std::int32_t status = 0;

    GEMELLO_FIELDS(job, status)
};

/// Answered by `Outcomes`, as are the next two.
struct Signal {
    enum class Target : std::uint8_t { steps, batch_shell, everything };

    std::vector<JobId> jobs;
    std::optional<std::int32_t> step;
    std::int32_t number = 0;  ///< 0 cancels.
    Target target = Target::steps;

    GEMELLO_FIELDS(jobs, step, number, target)
};

struct ActOnJobs {
    enum class Action : std::uint8_t {
        hold,
        user_hold,
        release,
        requeue,
        requeue_hold,
        suspend,
        resume,
        top,
        notify,
        fail_node,  ///< These three are `gemello fail`.
        preempt,
        exhaust_memory,
    };

    std::vector<JobId> jobs;
    Action action = Action::hold;
    std::string text;
    bool requeue = false;  ///< After `fail_node` or `preempt`.

    GEMELLO_FIELDS(jobs, action, text, requeue)
};

struct UpdateJobs {
    std::vector<JobId> jobs;
    std::vector<std::string> settings;  ///< `KEY=VALUE`, as `scontrol update` takes them.

    GEMELLO_FIELDS(jobs, settings)
};

/// Answered by `Done` or `Refused`, as is the next.
struct Administer {
    enum class Verb : std::uint8_t { create, update, remove };
    enum class Entity : std::uint8_t { node, partition, reservation };

    Verb verb = Verb::update;
    Entity entity = Entity::node;
    std::string name;
    std::vector<std::string> settings;
    bool on_demand = false;  ///< From `gemello fail`: the jobs that it requeues may start again at once.

    GEMELLO_FIELDS(verb, entity, name, settings, on_demand)
};

/// All or none of them take effect.
struct EditAccounting {
    std::vector<AccountingEdit> edits;

    GEMELLO_FIELDS(edits)
};

/// Answered by `Status` once the clock is there, and the trace's first jobs are in.
struct SetScene {
    std::optional<Instant> advance_to;
    std::optional<double> speed;
    std::string trace;
    bool hurry = false;  ///< The jump does not pause for jobs that have just started.

    GEMELLO_FIELDS(advance_to, speed, trace, hurry)
};

/// Answered by `Script`, without its environment, or by `Refused`.
struct GetScript {
    JobId job{};

    GEMELLO_FIELDS(job)
};

/// Answered by `Shares`.
struct ListShares {};

/// Answered by `Priorities`.
struct ListPriorities {};

/// Answered by `Spending`.
struct ListSpending {};

/// Makes the caller's folders on the site. Answered by `Welcome`.
struct LogIn {};

/// Answered by `Status`.
struct Describe {
    bool probe_host = false;  ///< Fill in `node_view_fault`, which takes some milliseconds the first time.

    GEMELLO_FIELDS(probe_host)
};

/// Answered by `Done` when the jobs have ended.
struct Stop {};

using Request = std::variant<Describe, Submit, ListJobs, Follow, StartStep, EndStep, Relinquish, Signal, ActOnJobs,
                             Stop, UpdateJobs, Administer, EditAccounting, SetScene, GetScript, ListShares,
                             ListPriorities, ListSpending, LogIn>;

/// What a command sends.
struct Envelope {
    Request request;
    Caller caller;
    std::uint64_t token = 0;  ///< Unless it is 0, the reply is stored, and is all that the same request gets again.

    GEMELLO_FIELDS(request, caller, token)
};

struct Done {
    std::string name;  ///< Of what was created.

    GEMELLO_FIELDS(name)
};

struct Outcome {
    JobId job{};
    std::string error;  ///< In Slurm's words, such as `Access/permission denied`.

    GEMELLO_FIELDS(job, error)
};

struct Outcomes {
    std::vector<Outcome> failures;  ///< All other jobs were served.

    GEMELLO_FIELDS(failures)
};

struct Shares {
    std::vector<ShareRow> rows;

    GEMELLO_FIELDS(rows)
};

struct Priorities {
    std::vector<PriorityFactors> rows;  ///< Of the pending jobs that are not held, in the order of their ids.

    GEMELLO_FIELDS(rows)
};

/// The billed hours that one account has spent of one budget.
struct Spent {
    std::string account;
    std::string budget;
    double in_all = 0;
    double this_month = 0;

    GEMELLO_FIELDS(account, budget, in_all, this_month)
};

struct Spending {
    std::vector<Spent> rows;       ///< For each budget, of the accounts that have spent any or that are the caller's.
    std::vector<std::string> own;  ///< The caller's accounts, the default one first.
    Instant since;                 ///< When the budgets first began.

    GEMELLO_FIELDS(rows, own, since)
};

struct Welcome {
    std::int32_t view = 0;               ///< A process that is in the site's view; 0 if the host allows none.
    std::vector<std::string> variables;  ///< `NAME=FOLDER`, by the site's own paths.

    GEMELLO_FIELDS(view, variables)
};

/// The twin could not do it, for a reason that Slurm has no words for.
struct Failure {
    std::string message;

    GEMELLO_FIELDS(message)
};

/// In Slurm's words.
struct Refused {
    std::string message;
    std::string detail;        ///< The line before it.
    bool by_client = false;    ///< Slurm's commands find this one themselves, and word it otherwise.
    std::optional<JobId> job;  ///< The id that Slurm gives a job before it finds that no node suits it.

    GEMELLO_FIELDS(message, detail, by_client, job)
};

struct Accepted {
    JobRecord job;  ///< The first of an array. For `test_only`, as it would run.
    std::string cluster;
    std::string notice;  ///< From the site's submit filter.

    GEMELLO_FIELDS(job, cluster, notice)
};

/// What the site gives a running job.
struct SiteTerms {
    std::vector<std::string> variables;  ///< Those of a login, as `NAME=VALUE`, for a job that lacks them.
    std::string tmpdir;                  ///< Empty if its partition has no rule.
    std::vector<std::string> mpi_default;
    bool binds_tasks = false;
    std::string node_type;  ///< Of its first node.

    GEMELLO_FIELDS(variables, tmpdir, mpi_default, binds_tasks, node_type)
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
    bool out_of_memory = false;  ///< The step must end as if it had passed its memory.
    Listing components;          ///< All those of a heterogeneous job, without their steps.
    std::string message;         ///< From `scontrol notify`.
    SiteTerms site;
    std::vector<NodeTopology> topologies;  ///< Of the nodes of each of the job's holdings.

    GEMELLO_FIELDS(submission, job, cluster, kill_wait, node_views, signal, step_cancelled, out_of_memory, components,
                   message, site, topologies)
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
    Operations operations;
    double watts = 0;
    std::optional<double> cap_watts;
    double clock = 1;  ///< The share of full clocks that the cap allows.
    std::string suspended_nodes;

    GEMELLO_FIELDS(settings, pid, time, started, pending, running, node_view_fault, operations, watts, cap_watts, clock,
                   suspended_nodes)
};

using Reply = std::variant<Done, Failure, Refused, Accepted, Listing, News, Step, StepWaits, Status, Outcomes, Script,
                           Shares, Priorities, Spending, Welcome>;

}  // namespace gemello
