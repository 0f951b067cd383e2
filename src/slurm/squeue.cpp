#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/ids.h"
#include "base/text.h"
#include "base/units.h"
#include "live/batch_run.h"
#include "live/client.h"
#include "live/environment.h"
#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

using Text = std::string;
using V = const JobView&;
using std::to_string;

constexpr QueryOption squeue_options[] = {
    {{"account", 'A', "NAMES", "only jobs of these accounts"}, "SQUEUE_ACCOUNT"},
    {{"all", 'a', "", "no effect: no partition is hidden"}},
    {{"array", 'r', "", "a line for each task of an array"}, "SQUEUE_ARRAY"},
    {{"Format", 'O', "FIELDS", "fields by name, such as JobID:12,Name"}, "SQUEUE_FORMAT2"},
    {{"format", 'o', "FORMAT", "fields by letter, such as '%.18i %j'"}, "SQUEUE_FORMAT"},
    {{"hide", 0, "", "no effect: no partition is hidden"}},
    {{"jobs", 'j', "[JOBS]", "only these jobs"}},
    {{"long", 'l', "", "more fields"}},
    {{"me", 0, "", "only your jobs"}},
    {{"name", 'n', "NAMES", "only jobs of these names"}, "SQUEUE_NAMES"},
    {{"nodelist", 'w', "NODES", "only jobs on these nodes"}},
    {{"noheader", 'h', "", "no line of titles"}},
    {{"partition", 'p', "NAMES", "only jobs in these partitions"}, "SQUEUE_PARTITION"},
    {{"qos", 'q', "NAMES", "only jobs of these QOS"}, "SQUEUE_QOS"},
    {{"reservation", 'R', "NAME", "only jobs in this reservation"}},
    {{"sort", 'S', "FIELDS", "the order, such as P,-i"}, "SQUEUE_SORT"},
    {{"start", 0, "", "pending jobs, with their --begin times"}},
    {{"states", 't', "STATES", "only jobs in these states, or all"}, "SQUEUE_STATES"},
    {{"steps", 's', "[STEPS]", "steps in place of jobs"}},
    {{"user", 'u', "NAMES", "only jobs of these users"}, "SQUEUE_USERS"},
    {{"verbose", 'v', "", "no effect"}},
    {{"array-unique"}},
    {{"federation"}},
    {{"iterate", 'i', "X"}},
    {{"json"}},
    {{"licenses", 'L', "X"}},
    {{"noconvert"}},
    {{"priority", 'P'}},
    {{"sibling"}},
    {{"yaml"}},
};

Text reason_or_nodes(V v) {
    const JobState state = v.job->state;
    const bool explained = state == JobState::pending || state == JobState::failed || state == JobState::timeout;
    return explained && !v.job->completing ? '(' + v.reason() + ')' : v.nodelist();
}

Text time_left(V v) {
    return format_short_duration(v.time_limit() >= forever ? forever
                                                           : std::max(v.time_limit() - v.elapsed(), Seconds(0)));
}

Text count_or_any(std::int32_t count) {
    return count > 0 ? to_string(count) : "*";
}

Text batch_host(V v) {
    return v.job->start ? node_parts(*v.job).front().name : "n/a";
}

// clang-format off
constexpr Field<JobView> squeue_fields[] = {
    {{'a', "Account", "ACCOUNT"}, [](V v) { return v.terms().account; }},
    {{'b', "tres-per-node", "TRES_PER_NODE"}, [](V v) { return or_else(v.submission->launch.tres_per_node, "N/A"); }},
    {{'c', "MinCpus", "MIN_CPUS"}, [](V v) { return to_string(v.terms().min_cpus_per_node); }},
    {{'d', "MinTmpDisk", "MIN_TMP_DISK"}, always<"0">},
    {{'e', "EndTime", "END_TIME"}, [](V v) { return format_time(v.expected_end(), "N/A"); }},
    {{'f', "Feature", "FEATURES"}, [](V v) { return or_else(v.request().geometry.constraint); }},
    {{'g', "GroupName", "GROUP"}, [](V) { return group_name(); }},
    {{'h', "OverSubscribe", "OVER_SUBSCRIBE"}, [](V v) { return Text(v.terms().exclusive ? "NO" : "OK"); }},
    {{'i', "JobArrayID", "JOBID"}, [](V v) { return v.id(); }},
    {{'j', "Name", "NAME"}, [](V v) { return v.name(); }},
    {{'k', "Comment", "COMMENT"}, [](V v) { return or_else(v.submission->launch.comment); }},
    {{'l', "TimeLimit", "TIME_LIMIT"}, [](V v) { return format_short_duration(v.time_limit()); }},
    {{'m', "MinMemory", "MIN_MEMORY"}, [](V v) { return format_memory_mib(v.terms().memory_mib); }},
    {{'n', "ReqNodes", "REQ_NODES"}, [](V v) { return v.request().geometry.nodelist; }},
    {{'o', "Command", "COMMAND"}, [](V v) { return or_else(v.submission->command); }},
    {{'p', "Priority", "PRIORITY"}, [](V v) { return fmt::format("{:.14f}", static_cast<double>(v.job->priority) / UINT32_MAX); }},
    {{'q', "QOS", "QOS"}, [](V v) { return v.qos(); }},
    {{'r', "Reason", "REASON"}, [](V v) { return v.reason(); }},
    {{'t', "StateCompact", "ST"}, [](V v) { return Text(v.job->completing ? "CG" : state_code(v.job->state)); }},
    {{'u', "UserName", "USER"}, [](V v) { return v.request().user; }},
    {{'v', "Reservation", "RESERVATION"}, [](V v) { return or_else(v.request().reservation); }},
    {{'w', "WCKey", "WCKEY"}, always<"(null)">},
    {{'x', "ExcNodes", "EXC_NODES"}, [](V v) { return v.request().geometry.exclude; }},
    {{'y', "Nice", "NICE"}, [](V v) { return to_string(v.request().nice); }},
    {{'A', "JobID", "JOBID"}, [](V v) { return v.raw_id(); }},
    {{'B', "BatchHost", "EXEC_HOST"}, batch_host},
    {{'C', "NumCPUs", "CPUS"}, [](V v) { return to_string(v.count("cpu")); }},
    {{'D', "NumNodes", "NODES"}, [](V v) { return to_string(v.count("node")); }},
    {{'E', "Dependency", "DEPENDENCY"}, [](V v) { return or_else(v.job->dependencies); }},
    {{'F', "ArrayJobID", "ARRAY_JOB_ID"}, [](V v) { return to_string(index(v.job->submission)); }},
    {{'G', "GroupID", "GROUP"}, [](V) { return to_string(getegid()); }},
    {{'H', "Sockets", "SOCKETS_PER_NODE"}, [](V v) { return count_or_any(v.request().geometry.sockets_per_node); }},
    {{'I', "Cores", "CORES_PER_SOCKET"}, [](V v) { return count_or_any(v.request().geometry.cores_per_socket); }},
    {{'J', "Threads", "THREADS_PER_CORE"}, [](V v) { return count_or_any(v.request().geometry.threads_per_core); }},
    {{'K', "ArrayTaskID", "ARRAY_TASK_ID"}, [](V v) { return or_else(v.task_text(), "N/A"); }},
    {{'L', "TimeLeft", "TIME_LEFT"}, time_left},
    {{'M', "TimeUsed", "TIME"}, [](V v) { return format_short_duration(v.elapsed()); }},
    {{'N', "NodeList", "NODELIST"}, [](V v) { return v.nodelist(); }},
    {{'O', "Contiguous", "CONTIGUOUS"}, always<"0">},
    {{'P', "Partition", "PARTITION"}, [](V v) { return v.partition(); }},
    {{'Q', "PriorityLong", "PRIORITY"}, [](V v) { return to_string(v.job->priority); }},
    {{'R', "ReasonList", "NODELIST(REASON)"}, reason_or_nodes},
    {{'S', "StartTime", "START_TIME"}, [](V v) { return format_time(v.expected_start(), "N/A"); }},
    {{'T', "State", "STATE"}, [](V v) { return v.state(); }},
    {{'U', "UserID", "UID"}, [](V) { return to_string(geteuid()); }},
    {{'V', "SubmitTime", "SUBMIT_TIME"}, [](V v) { return format_time(v.submission->time, ""); }},
    {{'W', "Licenses", "LICENSES"}, [](V v) { return or_else(v.request().licenses); }},
    {{'X', "CoreSpec", "CORE_SPEC"}, always<"N/A">},
    {{'Y', "SchedNodes", "SCHEDNODES"}, always<"(null)">},
    {{'Z', "WorkDir", "WORK_DIR"}, [](V v) { return v.submission->launch.directory; }},
    {{0, "BatchFlag", "BATCH_FLAG"}, [](V v) { return Text(v.submission->batch ? "1" : "0"); }},
    {{0, "cpus-per-task", "CPUS_PER_TASK"}, [](V v) { return to_string(v.terms().cpus_per_task); }},
    {{0, "EligibleTime", "ELIGIBLE_TIME"}, [](V v) { return format_time(v.eligible(), "N/A"); }},
    {{0, "exit_code", "EXIT_CODE"}, [](V v) { return to_string(v.job->status); }},
    {{0, "Gres", "TRES_PER_NODE"}, [](V v) { return or_else(v.submission->launch.tres_per_node, "N/A"); }},
    {{0, "NumTasks", "TASKS"}, [](V v) { return to_string(v.terms().tasks); }},
    {{0, "RestartCnt", "RESTART_COUNT"}, always<"0">},
    {{0, "STDERR", "STDERR"}, [](V v) { return batch_files(*v.submission, *v.job).error; }},
    {{0, "STDIN", "STDIN"}, [](V v) { return batch_files(*v.submission, *v.job).input; }},
    {{0, "STDOUT", "STDOUT"}, [](V v) { return batch_files(*v.submission, *v.job).output; }},
    {{0, "StepID", "STEPID"}, [](V v) { return v.id(); }},
    {{0, "tres-alloc", "TRES_ALLOC"}, [](V v) { return format_tres(v.tres()); }},
    {{0, "tres-per-job", "TRES_PER_JOB"}, [](V v) { return or_else(v.submission->launch.tres_per_job, "N/A"); }},
    {{0, "tres-per-task", "TRES_PER_TASK"}, [](V v) { return or_else(v.submission->launch.tres_per_task, "N/A"); }},
};
// clang-format on

std::set<Text> wanted_states(const QueryOptions& options) {
    if (!options.has("states"))
        return options.has("start") ? std::set<Text>{"PENDING"} : std::set<Text>{"PENDING", "RUNNING", "COMPLETING"};
    std::set<Text> states;
    for (const Text& word : options.list("states")) {
        if (equal_ignoring_case(word, "all")) return {};
        const auto state = canonical_state(word);
        if (!state) throw SlurmError("Invalid job state specified: " + word);
        states.insert(*state);
    }
    return states;
}

std::string_view default_format(const QueryOptions& options) {
    if (options.has("steps")) return "%.15i %.8j %.9P %.8u %.9M %N";
    if (options.has("start")) return "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
    if (options.has("long")) return "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
    return "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
}

std::vector<JobView> step_views(const Listing& listing, const std::vector<JobView>& jobs,
                                std::span<const JobName> names) {
    std::vector<JobView> views;
    for (JobView view : jobs) {
        for (const Step& step : steps_of(listing, *view.job)) {
            view.step = &step;
            const auto names_it = [&](const JobName& name) {
                return name.names(*view.job) && name.step.value_or(step.id) == step.id;
            };
            if (names.empty() || std::ranges::any_of(names, names_it)) views.push_back(view);
        }
    }
    return views;
}

}  // namespace

int run_squeue(Words words) {
    QueryOptions options("squeue [OPTION...]", squeue_options, words);
    if (options.answered_help()) return 0;
    const bool steps = options.has("steps");
    if (!steps && !options.has("jobs")) options.refuse_operands();
    options.operands.insert(options.operands.end(),
                            {options.value("jobs").value_or(""), options.value("steps").value_or("")});
    const auto names = parse_job_names(options.operands, "Invalid job id: ");
    const auto states = wanted_states(options);

    std::vector<Field<JobView>> fields(std::begin(squeue_fields), std::end(squeue_fields));
    if (steps)
        std::ranges::find(fields, 'i', [](const auto& field) { return field.name.letter; })->name.title = "STEPID";
    const auto field_names = names_of<JobView>(fields);
    Layout layout = options.later_of("format", "Format") == "Format"
                        ? parse_long_format(field_names, options.value("Format").value_or(""))
                        : parse_format(field_names, options.value("format").value_or(Text(default_format(options))));
    layout.order = parse_sort(field_names, options.value("sort").value_or(steps                  ? "P,i"
                                                                          : options.has("start") ? "S"
                                                                                                 : "P,t,-Q"));

    const auto listing = Client::enclosing().ask<Listing>(query_for(names));
    if (names.size() == 1 && listing.jobs.empty() && !steps) {
        throw SlurmError("slurm_load_jobs error: Invalid job id specified", 1, SlurmError::Style::bare);
    }
    auto views = select_jobs(listing, names, options);
    std::erase_if(views, [&](V view) { return !states.empty() && !states.contains(view.state()); });
    if (steps) views = step_views(listing, views, names);
    if (!options.has("array")) fold_arrays(views);
    const bool header = !options.has("noheader");
    if (header && options.has("long")) print_date();
    if (header && options.has("clusters")) print(fmt::format("CLUSTER: {}\n", options.cluster()));
    print_table<JobView>(fields, layout, views, header);
    const bool held_back = std::ranges::any_of(views, [](V view) { return view.job->reason == "HostJobLimit"; });
    if (held_back && header && isatty(STDOUT_FILENO) != 0) say(host_limit_advice);
    return 0;
}

}  // namespace gemello
