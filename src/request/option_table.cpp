#include "request/option_table.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "request/option_values.h"

namespace gemello {
namespace {

constexpr unsigned batch = 1;
constexpr unsigned run = 2;
constexpr unsigned alloc = 4;
constexpr unsigned all = batch | run | alloc;

template <class Part, class T>
T& field(JobOptions& options, T Part::*member) {
    return std::get<Part&>(
               std::tie(options.request, options.request.geometry, options.launch, options.step, options.client)).*
           member;
}

template <auto Member>
void text(const Setting& setting) {
    field(setting.to, Member) = setting.value;
}

template <auto Member, bool Value = true>
void flag(const Setting& setting) {
    field(setting.to, Member) = Value;
}

template <auto Member, auto Parse = positive_count>
void parsed(const Setting& setting) {
    field(setting.to, Member) = Parse(setting);
}

template <MemoryPer Per>
void memory(const Setting& setting) {
    setting.to.request.geometry.memory_per = Per;
    setting.to.request.geometry.memory_mib = memory_size(setting);
}

template <auto Count, auto Text>
void gpus(const Setting& setting) {
    field(setting.to, Count) = gpu_count(setting);
    field(setting.to, Text) = "gres:gpu:" + setting.value;
}

template <auto Parse>
void checked(const Setting& setting) {
    static_cast<void>(Parse(setting));
}

constexpr JobOption meaningless(const char* name, char letter, std::string_view value, unsigned submitters,
                                void (*check)(const Setting&) = nullptr) {
    return {{name, letter, value}, submitters, "", check, JobOption::Support::meaningless};
}

constexpr JobOption refused(const char* name, char letter, std::string_view value, unsigned submitters,
                            std::string_view variables = "") {
    return {{name, letter, value}, submitters, variables, nullptr, JobOption::Support::refused};
}

using C = ClientOptions;
using G = Geometry;
using L = LaunchOptions;
using R = JobRequest;
using S = StepOptions;

// clang-format off
constexpr JobOption table[] = {
    {{"account", 'A', "NAME", "charge this account"}, all, "*ACCOUNT", text<&R::account>},
    {{"array", 'a', "INDEXES", "submit an array, such as 0-15:2%4"}, batch, "*ARRAY_INX", set_array},
    {{"begin", 'b', "TIME", "start no earlier, such as now+1hour"}, all, "", parsed<&R::begin, point_in_time>},
    {{"chdir", 'D', "DIR", "run in this folder"}, all, "SLURM_REMOTE_CWD SLURM_WORKING_DIR", text<&L::directory>},
    {{"clusters", 'M', "NAMES", "must name this machine"}, all, "*CLUSTERS", text<&L::cluster>},
    {{"comment", 0, "TEXT", "a comment"}, all, "", text<&L::comment>},
    {{"constraint", 'C', "FEATURES", "features that the nodes must have"}, all, "*CONSTRAINT", text<&G::constraint>},
    {{"cores-per-socket", 0, "N", "least cores in a socket"}, all, "", parsed<&G::cores_per_socket>},
    {{"cpus-per-gpu", 0, "N", "CPUs for each GPU"}, all, "*CPUS_PER_GPU", parsed<&G::cpus_per_gpu>},
    {{"cpus-per-task", 'c', "N", "CPUs for each task"}, all, "SRUN_CPUS_PER_TASK", parsed<&G::cpus_per_task>},
    {{"dependency", 'd', "TYPE:JOB", "wait for other jobs"}, all, "SLURM_DEPENDENCY", set_dependencies},
    {{"distribution", 'm', "TYPE", "block, cyclic or plane=N"}, all, "*DISTRIBUTION", parsed<&S::plane, plane_size>},
    {{"error", 'e', "PATTERN", "file for standard error"}, batch | run, "SBATCH_ERROR SLURM_STDERRMODE", text<&L::error>},
    {{"exact", 0, "", "give the step only the CPUs that it asks for"}, run, "*EXACT", flag<&S::exact>},
    {{"exclude", 'x', "NODES", "keep off these nodes"}, all, "", parsed<&G::exclude, node_list>},
    {{"exclusive", 0, "[user|mcs]", "share no node; in a step, as --exact"}, all, "*EXCLUSIVE", set_exclusive},
    {{"export", 0, "VARIABLES", "ALL, NONE, or variables to pass on"}, batch | run, "SBATCH_EXPORT SLURM_EXPORT_ENV SRUN_EXPORT_ENV", text<&C::exported>},
    {{"extra-node-info", 'B', "S:C:T", "least sockets, cores and threads"}, all, "", set_node_shape},
    {{"gpu-bind", 0, "TYPE", "none, closest, single:N, per_task:N or map_gpu:LIST"}, all, "*GPU_BIND", parsed<&S::gpu_bind, gpu_binding>},
    {{"gpus", 'G', "[TYPE:]N", "GPUs for the job"}, all, "*GPUS", gpus<&G::gpus, &L::tres_per_job>},
    {{"gpus-per-node", 0, "[TYPE:]N", "GPUs on each node"}, all, "*GPUS_PER_NODE", gpus<&G::gpus_per_node, &L::tres_per_node>},
    {{"gpus-per-task", 0, "[TYPE:]N", "GPUs for each task"}, all, "*GPUS_PER_TASK", gpus<&G::gpus_per_task, &L::tres_per_task>},
    {{"gres", 0, "LIST", "resources on each node, such as gpu:4"}, all, "*GRES", set_gres},
    {{"help", 'h', "", "show this text"}, all, "", flag<&C::help>},
    {{"hint", 0, "HINT", "nomultithread uses one thread of each core"}, all, "*HINT", set_hint},
    {{"hold", 'H', "", "wait for scontrol release"}, all, "", flag<&R::held>},
    {{"immediate", 'I', "[SECONDS]", "give up unless it starts this soon"}, run | alloc, "*IMMEDIATE", parsed<&C::immediate, patience>},
    {{"input", 'i', "PATTERN", "file for standard input"}, batch | run, "SBATCH_INPUT SLURM_STDINMODE", text<&L::input>},
    {{"job-name", 'J', "NAME", "the name of the job"}, all, "SBATCH_JOB_NAME SLURM_JOB_NAME", text<&R::name>},
    {{"jobid", 0, "JOB", "run as a step of this job"}, run, "SLURM_JOBID SLURM_JOB_ID", parsed<&S::job, job_id>},
    {{"kill-command", 'K', "[SIGNAL]", "signal the command if the job is revoked"}, alloc, "*KILL_CMD", parsed<&C::kill_signal, kill_signal>},
    {{"kill-on-bad-exit", 'K', "[0|1]", "end the step when a task fails"}, run, "*KILL_BAD_EXIT", parsed<&S::kill_on_bad_exit, yes_or_no>},
    {{"kill-on-invalid-dep", 0, "yes|no", "cancel it if its dependency fails"}, batch, "", parsed<&L::kill_on_invalid_dependency, yes_or_no>},
    {{"label", 'l', "", "put the task's number before each line"}, run, "*LABELIO", flag<&S::label>},
    {{"licenses", 'L', "NAMES", "licences that it needs"}, all, "", text<&R::licenses>},
    {{"mem", 0, "SIZE", "memory on each node; 0 is all"}, all, "*MEM_PER_NODE", memory<MemoryPer::node>},
    {{"mem-per-cpu", 0, "SIZE", "memory for each CPU"}, all, "*MEM_PER_CPU", memory<MemoryPer::cpu>},
    {{"mem-per-gpu", 0, "SIZE", "memory for each GPU"}, all, "*MEM_PER_GPU", memory<MemoryPer::gpu>},
    {{"mincpus", 0, "N", "least CPUs on each node"}, all, "", parsed<&G::min_cpus_per_node>},
    {{"mpi", 0, "none", "no MPI bootstrap is offered"}, run, "*MPI_TYPE", check_mpi},
    {{"nice", 0, "[N]", "lower its priority"}, all, "", parsed<&R::nice, niceness>},
    {{"no-shell", 0, "", "leave the job running, with no command"}, alloc, "", flag<&C::no_shell>},
    {{"nodefile", 'F', "FILE", "as --nodelist, from a file"}, all, "", parsed<&G::nodelist, node_file>},
    {{"nodelist", 'w', "NODES", "nodes that it must have"}, all, "", parsed<&G::nodelist, node_list>},
    {{"nodes", 'N', "MIN[-MAX]", "how many nodes"}, all, "SLURM_NNODES SLURM_JOB_NUM_NODES", set_node_count},
    {{"ntasks", 'n', "N", "how many tasks"}, all, "SLURM_NPROCS SLURM_NTASKS", parsed<&G::tasks>},
    {{"ntasks-per-core", 0, "N", "most tasks on a core"}, all, "SLURM_NTASKS_PER_CORE", parsed<&G::tasks_per_core>},
    {{"ntasks-per-node", 0, "N", "tasks on each node"}, all, "SLURM_NTASKS_PER_NODE", parsed<&G::tasks_per_node>},
    {{"ntasks-per-socket", 0, "N", "most tasks on a socket"}, all, "SLURM_NTASKS_PER_SOCKET", parsed<&G::tasks_per_socket>},
    {{"open-mode", 0, "append|truncate", "how output files are opened"}, batch | run, "*OPEN_MODE", parsed<&L::append, appends>},
    {{"output", 'o', "PATTERN", "file for standard output"}, batch | run, "SBATCH_OUTPUT SLURM_STDOUTMODE", text<&L::output>},
    {{"overcommit", 'O', "", "allow more tasks than CPUs"}, all, "*OVERCOMMIT", flag<&G::overcommit>},
    {{"overlap", 0, "", "share CPUs and GPUs with other steps"}, run, "*OVERLAP", flag<&S::overlap>},
    {{"parsable", 0, "", "print only the job's id"}, batch, "", flag<&C::parsable>},
    {{"partition", 'p', "NAMES", "the partition, or several"}, all, "*PARTITION", text<&R::partition>},
    {{"preserve-env", 'E', "", "keep the job's SLURM_NNODES and SLURM_NTASKS"}, run, "", flag<&S::preserve_environment>},
    {{"pty", 0, "", "give task 0 this terminal"}, run, "", flag<&S::pty>},
    {{"qos", 'q', "NAME", "the quality of service"}, all, "*QOS", text<&R::qos>},
    {{"quiet", 'Q', "", "print only errors"}, all, "", flag<&C::quiet>},
    {{"relative", 'r', "N", "start at this node of the job"}, run, "", parsed<&S::relative, count>},
    {{"reservation", 0, "NAME", "run in this reservation"}, all, "*RESERVATION", text<&R::reservation>},
    {{"signal", 0, "[B:]SIGNAL[@SECONDS]", "send a signal before the time limit"}, all, "*SIGNAL", parsed<&L::warning, warning_signal>},
    {{"sockets-per-node", 0, "N", "least sockets in a node"}, all, "", parsed<&G::sockets_per_node>},
    {{"tasks-per-node", 0, "N", "as --ntasks-per-node"}, all, "", parsed<&G::tasks_per_node>},
    {{"test-only", 0, "", "say what it would get, and submit nothing"}, batch | run, "", flag<&C::test_only>},
    {{"threads-per-core", 0, "N", "threads to use of each core"}, all, "*THREADS_PER_CORE", parsed<&G::threads_per_core>},
    {{"time", 't', "LIMIT", "minutes, or [DAYS-]HH:MM:SS"}, all, "*TIMELIMIT", parsed<&R::time_limit, time_limit>},
    {{"unbuffered", 'u', "", "pass output on without waiting for whole lines"}, run, "*UNBUFFEREDIO", flag<&S::unbuffered>},
    {{"usage", 0, "", "as --help"}, all, "", flag<&C::help>},
    {{"version", 'V', "", "show the version of Slurm that the twin follows"}, all, "", flag<&C::version>},
    {{"wait", 'W', "", "wait for the job, and exit with its status"}, batch, "*WAIT", flag<&C::wait>},
    {{"wait", 'W', "SECONDS", "end the step this long after its first task"}, run, "*WAIT", parsed<&S::wait_after_first, patience>},
    {{"wrap", 0, "COMMAND", "run this with sh, in place of a script"}, batch, "", text<&C::wrap>},

    meaningless("acctg-freq", 0, "X", all),
    meaningless("bell", 0, "", alloc),
    meaningless("cpu-bind", 0, "X", run),
    meaningless("cpu_bind", 0, "X", run),
    meaningless("cpu-freq", 0, "X", all),
    meaningless("delay-boot", 0, "X", all),
    meaningless("disable-status", 'X', "", run),
    meaningless("get-user-env", 0, "[X]", batch | alloc),
    meaningless("gpu-freq", 0, "X", all),
    meaningless("gres-flags", 0, "X", all),
    meaningless("ignore-pbs", 0, "", batch),
    meaningless("mail-type", 0, "X", all, check_mail_type),
    meaningless("mail-user", 0, "X", all),
    meaningless("mcs-label", 0, "X", all),
    meaningless("mem-bind", 0, "X", all),
    meaningless("msg-timeout", 0, "X", run),
    meaningless("network", 0, "X", all),
    meaningless("no-bell", 0, "", alloc),
    meaningless("no-kill", 'k', "[X]", all),
    meaningless("no-requeue", 0, "", batch, flag<&L::requeue, false>),
    meaningless("oversubscribe", 's', "", all),
    meaningless("power", 0, "X", all),
    meaningless("profile", 0, "X", all),
    meaningless("propagate", 0, "[X]", batch | run),
    meaningless("quit-on-interrupt", 0, "", run),
    meaningless("reboot", 0, "", all),
    meaningless("requeue", 0, "", batch, flag<&L::requeue>),
    meaningless("slurmd-debug", 0, "X", run),
    meaningless("switches", 0, "X", all),
    meaningless("threads", 'T', "X", run),
    meaningless("time-min", 0, "X", all, checked<time_limit>),
    meaningless("tmp", 0, "X", all, checked<memory_size>),
    meaningless("verbose", 'v', "", all),
    meaningless("wait-all-nodes", 0, "X", batch | alloc),
    meaningless("wckey", 0, "X", all),
    meaningless("x11", 0, "[X]", run | alloc),

    refused("accel-bind", 0, "X", run),
    refused("batch", 0, "X", batch, "*BATCH"),
    refused("bb", 0, "X", all, "*BURST_BUFFER"),
    refused("bbf", 0, "X", all),
    refused("bcast", 0, "[X]", run, "*BCAST"),
    refused("bcast-exclude", 0, "X", run),
    refused("cluster-constraint", 0, "X", all),
    refused("compress", 0, "[X]", run),
    refused("container", 0, "X", all, "SBATCH_CONTAINER SALLOC_CONTAINER SRUN_CONTAINER"),
    refused("contiguous", 0, "", all),
    refused("core-spec", 'S', "X", all, "*CORE_SPEC"),
    refused("deadline", 0, "X", all),
    refused("epilog", 0, "X", run, "*EPILOG"),
    refused("export-file", 0, "X", batch),
    refused("gid", 0, "X", all),
    refused("gpus-per-socket", 0, "X", all),
    refused("het-group", 0, "X", run),
    refused("multi-prog", 0, "", run),
    refused("no-allocate", 'Z', "", run),
    refused("ntasks-per-gpu", 0, "X", all, "SLURM_NTASKS_PER_GPU"),
    refused("prefer", 0, "X", all),
    refused("priority", 0, "X", all),
    refused("prolog", 0, "X", run, "*PROLOG"),
    refused("resv-ports", 0, "[X]", run),
    refused("send-libs", 0, "[X]", run),
    refused("spread-job", 0, "", all, "*SPREAD_JOB"),
    refused("task-epilog", 0, "X", run, "*TASK_EPILOG"),
    refused("task-prolog", 0, "X", run, "*TASK_PROLOG"),
    refused("thread-spec", 0, "X", all, "*THREAD_SPEC"),
    refused("tres-bind", 0, "X", all),
    refused("tres-per-task", 0, "X", all),
    refused("uid", 0, "X", all),
    refused("use-min-nodes", 0, "", all, "*USE_MIN_NODES"),
};
// clang-format on

}  // namespace

std::vector<const JobOption*> options_of(Submitter submitter) {
    std::vector<const JobOption*> options;
    for (const JobOption& option : table) {
        if (option.belongs_to(submitter)) options.push_back(&option);
    }
    std::ranges::sort(options, [](auto* a, auto* b) { return std::strcmp(a->syntax.name, b->syntax.name) < 0; });
    return options;
}

const JobOption& find_option(Submitter submitter, std::string_view name) {
    for (const JobOption& option : table) {
        if (option.belongs_to(submitter) && option.syntax.name == name) return option;
    }
    throw unsupported("--" + std::string(name));
}

std::vector<OptionSyntax> syntax_of(std::span<const JobOption* const> options) {
    std::vector<OptionSyntax> syntax;
    for (const JobOption* option : options) syntax.push_back(option->syntax);
    return syntax;
}

}  // namespace gemello
