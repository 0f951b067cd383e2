#include "slurm/squeue_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/ids.h"

namespace gemello {
namespace {

using Text = std::string;
using Q = const QueueRow&;
using std::to_string;

Text queue_id(Q q) {
    // Slurm cuts a list of tasks here, unless it is told a length.
    static const std::size_t room = std::getenv("SLURM_BITSTR_LEN") != nullptr ? Text::npos : 31;
    return q.id().substr(0, room);
}

Text reason_or_nodes(Q q) {
    using enum JobState;
    const JobState state = q.job->state;
    const bool explained =
        state == pending || state == failed || state == timeout || state == out_of_memory || state == deadline;
    return explained && !q.job->completing ? '(' + q.reason() + ')' : q.nodelist();
}

template <auto Member>
Text count_or_any(Q q) {
    const std::int32_t count = q.request().geometry.*Member;
    return count > 0 ? to_string(count) : "*";
}

template <auto Member>
Text count_or_na(Q q) {
    const std::int32_t count = q.request().geometry.*Member;
    return count > 0 ? to_string(count) : "N/A";
}

template <auto Member>
Text launch_or_null(Q q) {
    return or_else(q.submission->launch.*Member);
}

template <auto Member>
Text launch_or_na(Q q) {
    return or_else(q.submission->launch.*Member, "N/A");
}

template <auto Member>
Text step_detail(Q q) {
    return or_else(q.step->details.*Member);
}

Text queue_memory(Q q, std::int64_t mib) {
    return q.convert_units || mib == 0 ? format_memory(mib) : fmt::format("{}M", mib);
}

Text core_spec(Q q) {
    if (q.submission->launch.thread_spec > 0) return fmt::format("{} Threads", q.submission->launch.thread_spec);
    return count_or_na<&Geometry::core_spec>(q);
}

/// Here Slurm leaves a pattern as it was given.
Text absolute_pattern(Q q, const Text& pattern) {
    return pattern.starts_with('/') ? pattern : q.submission->launch.directory + '/' + pattern;
}

Text output_pattern(Q q) {
    return absolute_pattern(q, or_else(q.submission->launch.output, fmt::format("slurm-{}.out", q.raw_id())));
}

Text error_pattern(Q q) {
    if (!q.submission->batch) return "N/A";
    return q.submission->launch.error.empty() ? output_pattern(q) : absolute_pattern(q, q.submission->launch.error);
}

Text het_or_na(Q q, std::size_t number) {
    return q.submission->het_size > 0 ? to_string(number) : "N/A";
}

// Those with letters are in the order of `%all`.
// clang-format off
constexpr Field<QueueRow> queue_job_fields[] = {
    {{'a', "Account", "ACCOUNT"}, [](Q q) { return q.terms().account; }},
    {{'b', "tres-per-node", "TRES_PER_NODE"}, launch_or_na<&LaunchOptions::tres_per_node>},
    {{'c', "MinCpus", "MIN_CPUS"}, [](Q q) { return to_string(q.terms().min_cpus_per_node); }},
    {{'d', "MinTmpDisk", "MIN_TMP_DISK"}, [](Q q) { return queue_memory(q, q.request().geometry.tmp_mib); }},
    {{'e', "EndTime", "END_TIME"}, [](Q q) { return q.job->is_active() && q.time_limit() >= forever ? "NONE" : format_time(q.expected_end(), "N/A"); }},
    {{'f', "Feature", "FEATURES"}, [](Q q) { return or_else(q.features()); }},
    {{'g', "GroupName", "GROUP"}, [](Q q) { return q.ids().group; }},
    {{'h', "OverSubscribe", "OVER_SUBSCRIBE"}, [](Q q) { return q.oversubscribe(); }},
    {{'i', "JobArrayID", "JOBID"}, queue_id},
    {{'j', "Name", "NAME"}, [](Q q) { return q.name(); }},
    {{'k', "Comment", "COMMENT"}, launch_or_null<&LaunchOptions::comment>},
    {{'l', "TimeLimit", "TIME_LIMIT"}, [](Q q) { return format_short_duration(q.time_limit()); }},
    {{'m', "MinMemory", "MIN_MEMORY"}, [](Q q) { return queue_memory(q, q.min_memory_mib()); }},
    {{'n', "ReqNodes", "REQ_NODES"}, [](Q q) { return tidy_hostlist(q.request().geometry.nodelist); }},
    {{'o', "Command", "COMMAND"}, [](Q q) { return or_else(q.submission->command); }},
    {{'p', "Priority", "PRIORITY"}, [](Q q) { return fmt::format("{:.14f}", static_cast<double>(q.priority()) / UINT32_MAX); }},
    {{'q', "QOS", "QOS"}, [](Q q) { return q.qos(); }},
    {{'r', "Reason", "REASON"}, [](Q q) { return q.reason(); }},
    {{'s', "SelectJobInfo", ""}, always<"">},
    {{'t', "StateCompact", "ST"}, [](Q q) { return Text(q.job->completing ? "CG" : state_code(q.job->state)); }},
    {{'u', "UserName", "USER"}, [](Q q) { return q.request().user; }},
    {{'v', "Reservation", "RESERVATION"}, [](Q q) { return or_else(q.request().reservation); }},
    {{'w', "WCKey", "WCKEY"}, launch_or_null<&LaunchOptions::wckey>},
    {{'x', "", "EXC_NODES"}, [](Q q) { return tidy_hostlist(q.request().geometry.exclude); }},
    {{'y', "Nice", "NICE"}, [](Q q) { return to_string(q.request().nice); }},
    {{'z', "SCT", "S:C:T"}, [](Q q) { return count_or_any<&Geometry::sockets_per_node>(q) + ':' + count_or_any<&Geometry::cores_per_socket>(q) + ':' + count_or_any<&Geometry::threads_per_core>(q); }},
    {{'A', "JobID", "JOBID"}, [](Q q) { return q.raw_id(); }},
    {{'B', "BatchHost", "EXEC_HOST"}, [](Q q) { return or_else(q.batch_host(), "n/a"); }},
    {{'C', "NumCPUs", "CPUS"}, [](Q q) { return to_string(q.cpus()); }},
    {{'D', "NumNodes", "NODES"}, [](Q q) { return to_string(q.nodes()); }},
    {{'E', "Dependency", "DEPENDENCY"}, [](Q q) { return or_else(q.job->dependencies); }},
    {{'F', "ArrayJobID", "ARRAY_JOB_ID"}, [](Q q) { return to_string(index(q.job->submission)); }},
    {{'G', "GroupID", "GROUP"}, [](Q q) { return to_string(q.ids().gid); }},
    {{'H', "Sockets", "SOCKETS_PER_NODE"}, count_or_any<&Geometry::sockets_per_node>},
    {{'I', "Cores", "CORES_PER_SOCKET"}, count_or_any<&Geometry::cores_per_socket>},
    {{'J', "Threads", "THREADS_PER_CORE"}, count_or_any<&Geometry::threads_per_core>},
    {{'K', "ArrayTaskID", "ARRAY_TASK_ID"}, [](Q q) { return or_else(q.task_text(), "N/A"); }},
    {{'L', "TimeLeft", "TIME_LEFT"}, [](Q q) { return format_short_duration(time_left(q)); }},
    {{'M', "TimeUsed", "TIME"}, [](Q q) { return format_short_duration(q.elapsed()); }},
    {{'N', "NodeList", "NODELIST"}, [](Q q) { return q.nodelist(); }},
    {{'O', "Contiguous", "CONTIGUOUS"}, [](Q q) { return fmt::format("{:d}", q.request().geometry.contiguous); }},
    {{'P', "Partition", "PARTITION"}, [](Q q) { return Text(q.shown_partition); }},
    {{'Q', "PriorityLong", "PRIORITY"}, [](Q q) { return to_string(q.priority()); }},
    {{'R', "ReasonList", "NODELIST(REASON)"}, reason_or_nodes},
    {{'S', "StartTime", "START_TIME"}, [](Q q) { return format_time(q.expected_start(), "N/A"); }},
    {{'T', "State", "STATE"}, [](Q q) { return q.state(); }},
    {{'U', "UserID", "UID"}, [](Q q) { return to_string(q.ids().uid); }},
    {{'V', "SubmitTime", "SUBMIT_TIME"}, [](Q q) { return format_time(q.submission->time, ""); }},
    {{'W', "Licenses", "LICENSES"}, [](Q q) { return or_else(q.request().licenses); }},
    {{'X', "CoreSpec", "CORE_SPEC"}, core_spec},
    {{'Y', "SchedNodes", "SCHEDNODES"}, [](Q q) { return or_else(q.job->expected_nodes); }},
    {{'Z', "WorkDir", "WORK_DIR"}, [](Q q) { return q.submission->launch.directory; }},
    {{0, "AccrueTime", "ACCRUE_TIME"}, [](Q q) { return format_time(q.accruing(), "N/A"); }},
    {{0, "admin_comment", "ADMIN_COMMENT"}, [](Q q) { return or_else(q.job->admin_comment); }},
    {{0, "AllocNodes", "ALLOC_NODES"}, [](Q q) { return q.submission->host; }},
    {{0, "AllocSID", "ALLOC_SID"}, always<"0">},
    {{0, "AssocID", "ASSOC_ID"}, always<"0">},
    {{0, "BatchFlag", "BATCH_FLAG"}, [](Q q) { return fmt::format("{:d}", q.submission->batch); }},
    {{0, "BoardsPerNode", "BOARDS_PER_NODE"}, always<"0">},
    {{0, "BurstBuffer", "BURST_BUFFER"}, always<"(null)">},
    {{0, "BurstBufferState", "BURST_BUFFER_STATE"}, always<"(null)">},
    {{0, "Cluster", "CLUSTER"}, [](Q q) { return Text(q.cluster); }},
    {{0, "ClusterFeature", "CLUSTER_FEATURES"}, launch_or_null<&LaunchOptions::cluster_features>},
    {{0, "Container", "CONTAINER"}, always<"(null)">},
    {{0, "cpus-per-task", "CPUS_PER_TASK"}, [](Q q) { return to_string(q.terms().cpus_per_task); }},
    {{0, "cpus-per-tres", "CPUS_PER_TRES"}, launch_or_na<&LaunchOptions::cpus_per_tres>},
    {{0, "Deadline", "DEADLINE"}, [](Q q) { return format_time(q.request().deadline, "N/A"); }},
    {{0, "DelayBoot", "DELAY_BOOT"}, [](Q q) { return format_short_duration(q.submission->launch.delay_boot); }},
    {{0, "DerivedEC", "DERIVED_EC"}, [](Q q) { return to_string(q.job->worst_step_status); }},
    {{0, "EligibleTime", "ELIGIBLE_TIME"}, [](Q q) { return format_time(q.eligible(), "N/A"); }},
    {{0, "exit_code", "EXIT_CODE"}, [](Q q) { return to_string(q.job->status); }},
    {{0, "Gres", "TRES_PER_NODE"}, launch_or_na<&LaunchOptions::tres_per_node>},
    {{0, "HetJobID", "HET_JOB_ID"}, [](Q q) { return het_or_na(q, index(q.submission->het_leader())); }},
    {{0, "HetJobIDSet", "HET_JOB_ID_SET"}, [](Q q) { return or_else(q.het_ids(), "N/A"); }},
    {{0, "HetJobOffset", "HET_JOB_OFFSET"}, [](Q q) { return het_or_na(q, q.submission->het_offset); }},
    {{0, "LastSchedEval", "LAST_SCHED_EVAL"}, [](Q q) { return format_time(q.last_considered(), ""); }},
    {{0, "MaxCPUs", "MAX_CPUS"}, [](Q q) { return to_string(q.cpus()); }},
    {{0, "MaxNodes", "MAX_NODES"}, [](Q q) { return to_string(std::max<std::int64_t>(q.nodes(), q.job->start ? 0 : q.terms().max_nodes)); }},
    {{0, "MCSLabel", "MCSLABEL"}, launch_or_null<&LaunchOptions::mcs_label>},
    {{0, "mem-per-tres", "MEM_PER_TRES"}, launch_or_na<&LaunchOptions::mem_per_tres>},
    {{0, "MinTime", "TIME_MIN"}, [](Q q) { return format_short_duration(q.request().min_time_limit.value_or(Seconds(0))); }},
    {{0, "Network", "NETWORK"}, launch_or_null<&LaunchOptions::network>},
    {{0, "NTPerBoard", "NTASKS_PER_BOARD"}, always<"0">},
    {{0, "NTPerCore", "NTASKS_PER_CORE"}, count_or_na<&Geometry::tasks_per_core>},
    {{0, "NTPerNode", "NTASKS_PER_NODE"}, [](Q q) { return to_string(q.tasks_per_node()); }},
    {{0, "NTPerSocket", "NTASKS_PER_SOCKET"}, count_or_na<&Geometry::tasks_per_socket>},
    {{0, "NumTasks", "TASKS"}, [](Q q) { return to_string(job_tasks(q)); }},
    {{0, "Origin", "ORIGIN"}, always<"NA">},
    {{0, "OriginRaw", "ORIGIN_RAW"}, always<"NA">},
    {{0, "PendingTime", "PENDING_TIME"}, [](Q q) { return to_string((q.start().value_or(q.end().value_or(q.now)) - q.submission->time).count()); }},
    {{0, "PreemptTime", "PREEMPT_TIME"}, [](Q q) { return format_time(q.job->preempt_time, "N/A"); }},
    {{0, "Prefer", "PREFER"}, [](Q q) { return or_else(q.job->start ? "" : q.request().geometry.prefer); }},
    {{0, "Profile", "PROFILE"}, [](Q q) { return or_else(q.submission->launch.profile, "NotSet"); }},
    {{0, "Reboot", "REBOOT"}, [](Q q) { return fmt::format("{:d}", q.submission->launch.reboot); }},
    {{0, "ReqSwitch", "REQ_SWITCH"}, [](Q q) { return to_string(q.request().switches); }},
    {{0, "Requeue", "REQUEUE"}, [](Q q) { return fmt::format("{:d}", q.request().requeue.value_or(true)); }},
    {{0, "ResizeTime", "RESIZE_TIME"}, always<"N/A">},
    {{0, "RestartCnt", "RESTART_COUNT"}, [](Q q) { return to_string(q.job->restarts); }},
    {{0, "SiblingsActive", "ACTIVE_SIBLINGS"}, always<"NA">},
    {{0, "SiblingsActiveRaw", "ACTIVE_SIBLINGS_RAW"}, always<"NA">},
    {{0, "SiblingsViable", "VIABLE_SIBLINGS"}, always<"NA">},
    {{0, "SiblingsViableRaw", "VIALBLE_SIBLINGS_RAW"}, always<"NA">},  // Slurm's spelling.
    {{0, "SPerBoard", "SOCKETS_PER_BOARD"}, always<"0">},
    {{0, "STDERR", "STDERR"}, error_pattern},
    {{0, "STDIN", "STDIN"}, [](Q q) { return or_else(q.submission->launch.input, q.submission->batch ? "/dev/null" : "(null)"); }},
    {{0, "STDOUT", "STDOUT"}, output_pattern},
    {{0, "system_comment", "SYSTEM_COMMENT"}, always<"(null)">},
    {{0, "tres", "TRES_ALLOC"}, [](Q q) { return format_tres(q.tres()); }},
    {{0, "tres-alloc", "TRES_ALLOC"}, [](Q q) { return format_tres(q.tres()); }},
    {{0, "tres-bind", "TRES_BIND"}, launch_or_na<&LaunchOptions::tres_bind>},
    {{0, "tres-freq", "TRES_FREQ"}, launch_or_na<&LaunchOptions::tres_freq>},
    {{0, "tres-per-job", "TRES_PER_JOB"}, launch_or_na<&LaunchOptions::tres_per_job>},
    {{0, "tres-per-socket", "TRES_PER_SOCKET"}, launch_or_na<&LaunchOptions::tres_per_socket>},
    {{0, "tres-per-task", "TRES_PER_TASK"}, launch_or_na<&LaunchOptions::tres_per_task>},
    {{0, "Wait4Switch", "WAIT4SWITCH"}, [](Q q) { return format_short_duration(q.switch_wait()); }},
};

constexpr Field<QueueRow> queue_step_fields[] = {
    {{'b', "tres-per-node", "TRES_PER_JOB"}, step_detail<&StepDetails::tres_per_node>},
    {{'i', "StepID", "STEPID"}, [](Q q) { return queue_step_id(q); }},
    {{'j', "StepName", "NAME"}, [](Q q) { return q.name(); }},
    {{'l', "TimeLimit", "TIME_LIMIT"}, [](Q q) { return format_short_duration(q.step->details.time_limit.value_or(forever)); }},
    {{'u', "UserName", "USER"}, [](Q q) { return q.request().user; }},
    {{'A', "NumTasks", "TASKS"}, [](Q q) { return to_string(q.step_tasks()); }},
    {{'M', "TimeUsed", "TIME"}, [](Q q) { return format_short_duration(q.elapsed()); }},
    {{'N', "Nodes", "NODELIST"}, [](Q q) { return q.nodelist(); }},
    {{'P', "Partition", "PARTITION"}, [](Q q) { return q.partition(); }},
    {{'S', "StartTime", "START_TIME"}, [](Q q) { return format_time(q.start(), "N/A"); }},
    {{'U', "UserID", "UID"}, [](Q q) { return to_string(q.ids().uid); }},
    {{0, "ArrayJobID", "ARRAY_JOB_ID"}, [](Q q) { return to_string(q.job->task ? index(q.job->submission) : 0); }},
    {{0, "ArrayTaskID", "ARRAY_TASK_ID"}, [](Q q) { return or_else(q.task_text(), "N/A"); }},
    {{0, "Cluster", "CLUSTER"}, [](Q q) { return Text(q.cluster); }},
    {{0, "Container", "CONTAINER"}, always<"(null)">},
    {{0, "CPUFreq", "CPU_FREQ"}, [](Q q) { return Text(q.step->id == batch_step ? "0-0:0" : "Unknown-Unknown:Unknown"); }},
    {{0, "cpus-per-tres", "CPUS_PER_TRES"}, always<"(null)">},
    {{0, "Gres", "TRES_PER_JOB"}, step_detail<&StepDetails::tres_per_node>},
    {{0, "JobID", "JOB_ID"}, [](Q q) { return to_string(index(q.job->id)); }},
    {{0, "mem-per-tres", "MEM_PER_TRES"}, always<"(null)">},
    {{0, "Network", "NETWORK"}, always<"(null)">},
    {{0, "NumCPUs", "NUM_CPUS"}, [](Q q) { return to_string(q.step->id == batch_step ? 0 : q.count("cpu")); }},
    {{0, "StepState", "STATE"}, [](Q q) { return Text(state_name(q.step->state)); }},
    {{0, "tres-bind", "TRES_BIND"}, always<"(null)">},
    {{0, "tres-freq", "TRES_FREQ"}, always<"(null)">},
    {{0, "tres-per-job", "TRES_PER_STEP"}, step_detail<&StepDetails::tres_per_step>},
    {{0, "tres-per-socket", "TRES_PER_SOCKET"}, always<"(null)">},
    {{0, "tres-per-step", "TRES_PER_STEP"}, step_detail<&StepDetails::tres_per_step>},
    {{0, "tres-per-task", "TRES_PER_TASK"}, step_detail<&StepDetails::tres_per_task>},
};
// clang-format on

}  // namespace

std::span<const Field<QueueRow>> job_fields() {
    return queue_job_fields;
}

std::span<const Field<QueueRow>> step_fields() {
    return queue_step_fields;
}

std::string queue_step_id(const JobView& view) {
    return view.job->task ? view.id() : view.raw_id();
}

std::int64_t job_tasks(const JobView& view) {
    const std::int64_t asked = view.terms().tasks;
    if (!view.job->start) return asked;
    return view.tasks_per_node() > 0 && asked > 1 ? view.tasks_per_node() * view.nodes()
                                                  : std::max(asked, view.nodes());
}

Seconds time_left(const JobView& view) {
    return view.time_limit() >= forever ? forever : std::max(view.time_limit() - view.elapsed(), Seconds(0));
}

}  // namespace gemello
