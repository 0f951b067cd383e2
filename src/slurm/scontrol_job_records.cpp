#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/batch_run.h"
#include "placement/cpu_list.h"
#include "request/notation.h"
#include "slurm/scontrol_records.h"
#include "slurm/squeue_fields.h"

namespace gemello {
namespace {

using fmt::format;

std::string any_if_zero(std::int64_t count) {
    return count > 0 ? std::to_string(count) : "*";
}

void add_if_set(Record& record, std::string_view key, const std::string& value, std::string_view after = "") {
    if (!value.empty()) record.push_back(format("{}={}{}", key, value, after));
}

void add_identity(const JobView& view, Record& record) {
    const Submission& submission = *view.submission;
    const JobRequest& request = view.request();
    std::string text = "JobId=" + view.raw_id();
    if (view.job->task) text += format(" ArrayJobId={} ArrayTaskId={}", index(view.job->submission), view.task_text());
    if (request.array.throttle > 0) text += format(" ArrayTaskThrottle={}", request.array.throttle);
    if (submission.het_size > 0)
        text += format(" HetJobId={} HetJobOffset={}", index(submission.het_leader()), submission.het_offset);
    record.push_back(text + " JobName=" + view.name());
    add_if_set(record, "HetJobIdSet", view.het_ids());
    std::string reason = view.reason();
    std::ranges::replace(reason, ' ', '_');
    record.insert(record.end(),
                  {format("UserId={}({}) GroupId={}({}) MCS_label={}", request.user, view.ids().uid, view.ids().group,
                          view.ids().gid, or_else(submission.launch.mcs_label, "N/A")),
                   format("Priority={} Nice={} Account={} QOS={}", view.priority(), request.nice, view.terms().account,
                          view.qos()),
                   format("JobState={} Reason={} Dependency={}", view.state(), reason, or_else(view.job->dependencies)),
                   format("Requeue={:d} Restarts={} BatchFlag={:d} Reboot={:d} ExitCode={}",
                          submission.request.requeue.value_or(true), view.job->restarts, submission.batch,
                          submission.launch.reboot,
                          view.job->state == JobState::out_of_memory ? "0:125" : format_status(view.job->status))});
}

void add_times(const JobView& view, Record& record) {
    const JobRecord& job = *view.job;
    const JobRequest& request = view.request();
    const auto time = [](std::optional<Instant> when) { return format_time(when, "Unknown"); };
    record.insert(record.end(),
                  {format("RunTime={} TimeLimit={} TimeMin={}", format_duration(view.elapsed()),
                          format_duration(view.time_limit()),
                          request.min_time_limit ? format_duration(*request.min_time_limit) : "N/A"),
                   format("SubmitTime={} EligibleTime={}", time(view.submission->time), time(view.eligible())),
                   "AccrueTime=" + time(view.accruing()),
                   format("StartTime={} EndTime={} Deadline={}", time(view.expected_start()), time(view.expected_end()),
                          format_time(request.deadline, "N/A"))});
    if (job.preempt_time)
        record.push_back(format("PreemptEligibleTime={} PreemptTime={}", time(job.start), time(job.preempt_time)));
    record.push_back(format("SuspendTime={} SecsPreSuspend={} LastSchedEval={} Scheduler={}",
                            format_time(job.suspend_time, "None"), view.run_before_suspension().count(),
                            time(view.last_considered()),
                            view.submission->het_size > 0 && job.start ? "Backfill" : "Main"));
}

void add_placement(const JobView& view, Record& record) {
    const Geometry& geometry = view.request().geometry;
    const JobRecord& job = *view.job;
    const JobTerms& terms = view.terms();
    record.insert(record.end(), {format("Partition={} AllocNode:Sid={}:0", view.partition(), view.submission->host),
                                 format("ReqNodeList={} ExcNodeList={}", or_else(tidy_hostlist(geometry.nodelist)),
                                        or_else(tidy_hostlist(geometry.exclude))),
                                 "NodeList=" + job.nodelist +
                                     (job.expected_nodes.empty() ? "" : " SchedNodeList=" + job.expected_nodes)});
    add_if_set(record, "BatchHost", view.batch_host());
    const bool ranged = !job.start && terms.max_nodes > 0;
    const bool counts_tasks = !job.is_over() || job.start || geometry.tasks > 0 || geometry.tasks_per_node > 0;
    record.insert(
        record.end(),
        {format("NumNodes={} NumCPUs={} NumTasks={} CPUs/Task={} ReqB:S:C:T=0:0:{}:{}",
                ranged ? format("{}-{}", view.nodes(), terms.max_nodes) : std::to_string(view.nodes()), view.cpus(),
                counts_tasks ? std::to_string(job_tasks(view)) : "N/A", terms.cpus_per_task,
                any_if_zero(geometry.cores_per_socket), any_if_zero(geometry.threads_per_core)),
         "TRES=" + format_tres(view.tres()),
         format("Socks/Node={} NtasksPerN:B:S:C={}:0:{}:{} CoreSpec={}", any_if_zero(geometry.sockets_per_node),
                view.tasks_per_node(), any_if_zero(geometry.tasks_per_socket), any_if_zero(geometry.tasks_per_core),
                any_if_zero(geometry.core_spec))});
}

void add_holdings(const JobView& view, const Machine& machine, Record& record) {
    std::map<std::string, std::int64_t> by_type;
    std::vector<std::string> counted;
    for (const std::string& name : machine.gres) {
        const std::int64_t total = view.count("gres/" + name);
        if (total == 0) continue;
        by_type[name] = total;
        counted.push_back(format("{}(CNT:{})", name, total / view.nodes()));
    }
    // Neighbours in the job's list of nodes share a line if it reads the same for them.
    std::vector<std::pair<std::vector<std::string>, std::string>> lines;
    for (const Holding& holding : view.job->holdings) {
        auto names = expand_hostlist(holding.nodes);
        std::vector<std::string> held = counted;
        if (holding.gpu_devices != 0) {
            by_type[gpu_name(machine, names.front())] += std::popcount(holding.gpu_devices) * std::ssize(names);
            held.insert(held.begin(), held_gpus(machine, names.front(), holding.gpu_devices));
        }
        const std::string cpus = format_ranges(read_cpu_ids(holding.cpu_ids, holding.cpus));
        const std::string share = format("CPU_IDs={} Mem={} GRES={}", cpus, holding.memory_mib, join(held, ","));
        if (lines.empty() || lines.back().second != share) lines.push_back({{}, share});
        std::ranges::move(names, std::back_inserter(lines.back().first));
    }
    std::vector<std::string> totals;
    totals.reserve(by_type.size());
    for (const auto& [name, count] : by_type) totals.push_back(format("{}:{}", name, count));
    record.push_back("JOB_GRES=" + or_else(join(totals, ",")));
    for (const auto& [names, share] : lines) record.push_back(format("  Nodes={} {}", compress_hostlist(names), share));
}

void add_constraints(const JobView& view, Record& record) {
    const Geometry& geometry = view.request().geometry;
    const LaunchOptions& launch = view.submission->launch;
    record.insert(record.end(),
                  {format("MinCPUsNode={} MinMemory{}={} MinTmpDiskNode={}", view.terms().min_cpus_per_node,
                          view.terms().memory_per == MemoryPer::cpu && view.min_memory_mib() > 0 ? "CPU" : "Node",
                          format_memory(view.min_memory_mib()), format_memory(geometry.tmp_mib)),
                   format("Features={} DelayBoot={}", or_else(view.features()), format_duration(launch.delay_boot))});
    add_if_set(record, "ClusterFeatures", launch.cluster_features);
    if (!view.job->start) add_if_set(record, "Prefer", geometry.prefer);
    add_if_set(record, "Reservation", view.request().reservation);
    record.push_back(format("OverSubscribe={} Contiguous={:d} Licenses={} Network={}", view.oversubscribe(),
                            geometry.contiguous, or_else(view.request().licenses), or_else(launch.network)));
}

/// Slurm runs these together on one line.
std::string job_flags(const JobView& view) {
    const LaunchOptions& launch = view.submission->launch;
    std::string flags;
    if (!launch.gres_flags.empty())
        flags += launch.gres_flags == "enforce-binding" ? "GresEnforceBind=Yes" : "GresEnforceBind=No";
    if (launch.kill_on_invalid_dependency) flags += "KillOInInvalidDependent=Yes";
    if (launch.keep_on_invalid_dependency) flags += "KillOInInvalidDependent=No";
    if (view.request().geometry.spread_job) flags += "SpreadJob=Yes";
    return flags;
}

void add_launch(const JobView& view, Record& record) {
    const LaunchOptions& launch = view.submission->launch;
    record.insert(record.end(), {"Command=" + or_else(view.submission->command), "WorkDir=" + launch.directory});
    add_if_set(record, "AdminComment", view.job->admin_comment, " ");
    add_if_set(record, "Comment", launch.comment, " ");
    if (view.submission->batch) {
        JobRecord job = *view.job;
        job.id = view.shown_id();
        if (!view.tasks.empty()) job.task.reset();
        const BatchFiles files = batch_files(*view.submission, job);
        record.insert(record.end(), {"StdErr=" + files.error, "StdIn=" + files.input, "StdOut=" + files.output});
    }
    if (view.request().switches > 0)
        record.push_back(format("Switches={}@{}", view.request().switches, format_duration(view.switch_wait())));
    if (parse_number(launch.cpu_freq)) add_if_set(record, "CPU_max_freq", launch.cpu_freq, " ");
    record.push_back("Power=" + launch.power);
    if (std::string flags = job_flags(view); !flags.empty()) record.push_back(std::move(flags));
    add_if_set(record, "CpusPerTres", launch.cpus_per_tres);
    add_if_set(record, "MemPerTres", launch.mem_per_tres);
    add_if_set(record, "TresBind", launch.tres_bind);
    add_if_set(record, "TresFreq", launch.tres_freq);
    add_if_set(record, "TresPerJob", launch.tres_per_job);
    add_if_set(record, "TresPerNode", launch.tres_per_node);
    add_if_set(record, "TresPerSocket", launch.tres_per_socket);
    add_if_set(record, "TresPerTask", launch.tres_per_task);
    if (!launch.mail_type.empty()) {
        record.push_back(
            format("MailUser={} MailType={}", or_else(launch.mail_user, view.request().user), launch.mail_type));
    }
    if (const std::int32_t tasks = view.request().geometry.tasks_per_gpu; tasks > 0)
        record.push_back(format("NtasksPerTRES={}", tasks));
    record.emplace_back();
}

}  // namespace

Record job_record(const JobView& view, const Machine* details) {
    Record record;
    add_identity(view, record);
    if (details != nullptr) record.push_back("DerivedExitCode=" + format_status(view.job->worst_step_status));
    add_times(view, record);
    add_placement(view, record);
    if (details != nullptr && view.job->start) add_holdings(view, *details, record);
    add_constraints(view, record);
    add_launch(view, record);
    return record;
}

Record step_record(const JobView& view) {
    const Step& step = *view.step;
    const StepDetails& details = step.details;
    const bool is_script = step.id == batch_step;
    Record record{
        format("StepId={} UserId={} StartTime={} TimeLimit={}", queue_step_id(view), view.ids().uid,
               format_time(step.start, ""), format_duration(details.time_limit.value_or(forever))),
        format("State={} Partition={} NodeList={}", state_name(step.state), view.partition(), view.nodelist()),
        format("Nodes={} CPUs={} Tasks={} Name={} Network=(null)", step.nodes.size(), is_script ? 0 : view.count("cpu"),
               view.step_tasks(), step.name),
        "TRES=" + (is_script ? "(null)" : format_tres(view.tres(), true)),
        "ResvPorts=(null)",
        "CPUFreqReq=Default" + (details.distribution.empty() ? "" : " Dist=" + details.distribution),
        format("SrunHost:Pid={}:{}", or_else(details.host), details.pid)};
    add_if_set(record, "TresPerStep", details.tres_per_step);
    add_if_set(record, "TresPerNode", details.tres_per_node);
    add_if_set(record, "TresPerTask", details.tres_per_task);
    return record;
}

}  // namespace gemello
