#include "request/option_table.h"

#include <algorithm>
#include <tuple>

#include "request/option_values.h"

namespace gemello {
namespace {

constexpr unsigned batch = 1;
constexpr unsigned run = 2;
constexpr unsigned alloc = 4;
constexpr unsigned all = batch | run | alloc;
constexpr unsigned kept = JobOption::kept;
constexpr unsigned later = JobOption::later;
constexpr unsigned pyxis = all | later | JobOption::of_pyxis;
constexpr unsigned unspelt = JobOption::unspelt;
constexpr auto inert = JobOption::Support::meaningless;
constexpr auto barred = JobOption::Support::refused;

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
    set_memory(setting, Per);
}

template <auto Count, auto Text>
void gpus(const Setting& setting) {
    field(setting.to, Count) = gpu_count(setting, field(setting.to, Text));
}

template <auto Parse>
void checked(const Setting& setting) {
    static_cast<void>(Parse(setting));
}

using C = ClientOptions;
using G = Geometry;
using L = LaunchOptions;
using R = JobRequest;
using S = StepOptions;

// clang-format off
constexpr JobOption table[] = {
    {{"accel-bind", 0, "gnv", "g is as --gpu-bind=closest"}, run, "", check_accelerator_binding},
    {{"account", 'A', "NAME", "charge this account"}, all | kept, "*ACCOUNT", text<&R::account>},
    {{"acctg-freq", 0, "TYPE=SECONDS"}, all | kept, "*ACCTG_FREQ", check_sampling, inert},
    {{"array", 'a', "INDEXES", "submit an array, such as 0-15:2%4"}, batch, "*ARRAY_INX", set_array},
    {{"batch", 0, "FEATURES"}, batch, "*BATCH", text<&L::batch_features>, inert},
    {{"bcast", 0, "[PATH]", "run a copy of the program on each node"}, run, "*BCAST", text<&S::bcast>},
    {{"bcast-exclude", 0, "PATHS"}, run, "*BCAST_EXCLUDE", nullptr, inert},
    {{"begin", 'b', "TIME", "start no earlier, such as now+1hour"}, all | kept, "", parsed<&R::begin, point_in_time>},
    {{"bell", 0, "", "ring the terminal's bell when the job starts"}, alloc | kept, "*BELL", flag<&C::bell>},
    {{"bb", 0, "SPECIFICATION"}, all, "*BURST_BUFFER", text<&L::burst_buffer>, inert},
    {{"bbf", 0, "FILE"}, all, "", check_readable, inert},
    {{"cluster-constraint", 0, "FEATURES"}, all | kept, "", text<&L::cluster_features>, inert},
    {{"chdir", 'D', "DIR", "run in this folder"}, all | kept, "SLURM_REMOTE_CWD SLURM_WORKING_DIR", text<&L::directory>},
    {{"cluster", 0, "NAMES", "as --clusters"}, all | kept, "", text<&L::cluster>},
    {{"clusters", 'M', "NAMES", "must name this machine"}, all | kept, "+CLUSTERS *CLUSTERS", text<&L::cluster>},
    {{"comment", 0, "TEXT", "a comment"}, all | kept, "", text<&L::comment>},
    {{"compress", 0, "[TYPE]"}, run, "*COMPRESS", check_compression, inert},
    {{"container", 0, "BUNDLE"}, all, "SBATCH_CONTAINER SALLOC_CONTAINER SRUN_CONTAINER", nullptr, barred},
    {{"context", 0, "TEXT"}, all, "", nullptr, inert},
    {{"contiguous", 0, "", "take nodes that follow one another"}, all, "", flag<&G::contiguous>},
    {{"constraint", 'C', "FEATURES", "features that the nodes must have"}, all, "*CONSTRAINT", text<&G::constraint>},
    {{"core-spec", 'S', "N"}, all, "*CORE_SPEC", checked<count>, inert},
    {{"cores-per-socket", 0, "N", "least cores in a socket"}, all, "", parsed<&G::cores_per_socket>},
    {{"cpu-bind", 0, "TYPE", "each task's CPUs: cores, sockets, ldoms, map_cpu:LIST and others"}, run, "*CPU_BIND", set_cpu_binding},
    {{"cpu_bind", 0, "TYPE", "as --cpu-bind"}, run, "", set_cpu_binding},
    {{"cpu-freq", 0, "FREQUENCY", "CPU clock, for its energy"}, all, "*CPU_FREQ_REQ", set_cpu_frequency},
    {{"cpus-per-gpu", 0, "N", "CPUs for each GPU"}, all, "*CPUS_PER_GPU", set_cpus_per_gpu},
    {{"cpus-per-task", 'c', "N", "CPUs for each task"}, all, "SRUN_CPUS_PER_TASK", parsed<&G::cpus_per_task>},
    {{"deadline", 0, "TIME", "give up unless it can end by then"}, all | kept, "", parsed<&R::deadline, point_in_time>},
    {{"debugger-test", 0, ""}, run, "", nullptr, barred},
    {{"delay-boot", 0, "TIME"}, all | kept, "*DELAY_BOOT", parsed<&L::delay_boot, time_span>, inert},
    {{"dependency", 'd', "TYPE:JOB", "wait for other jobs"}, all | kept, "SLURM_DEPENDENCY", set_dependencies},
    {{"disable-status", 'X', "", "pass Ctrl-C to the tasks at once"}, run | kept, "*DISABLE_STATUS", flag<&S::disable_status>},
    {{"distribution", 'm', "TYPE", "NODES[:SOCKETS[:CORES]], each block or cyclic; arbitrary; or plane=N"}, all | kept, "*DISTRIBUTION", set_distribution},
    {{"epilog", 0, "PROGRAM", "run this after the step"}, run | kept, "*EPILOG", parsed<&S::epilog, hook_program>},
    {{"error", 'e', "PATTERN", "file for standard error"}, batch | run | kept, "SBATCH_ERROR SLURM_STDERRMODE", parsed<&L::error, stream_name>},
    {{"exact", 0, "", "give the step only the CPUs that it asks for"}, run, "*EXACT", flag<&S::exact>},
    {{"exclude", 'x', "NODES", "keep off these nodes"}, all | kept, "", parsed<&G::exclude, node_list>},
    {{"exclusive", 0, "[user|mcs]", "share no node; in a step, as --exact"}, all, "*EXCLUSIVE", set_exclusive},
    {{"export", 0, "VARIABLES", "ALL, NONE, or variables to pass on"}, batch | run | kept, "SBATCH_EXPORT SLURM_EXPORT_ENV SRUN_EXPORT_ENV", text<&C::exported>},
    {{"export-file", 0, "FILE|FD", "take the variables from here, with NULs between"}, batch | kept, "", text<&C::export_file>},
    {{"extra-node-info", 'B', "S:C:T", "least sockets, cores and threads"}, all, "", set_node_shape},
    {{"get-user-env", 0, "[SECONDS]"}, batch | alloc | kept, "SBATCH_GET_USER_ENV", check_login_options, inert},
    {{"gid", 0, "GROUP"}, all | kept, "", nullptr, inert},
    {{"gpu-bind", 0, "TYPE", "none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST"}, all, "*GPU_BIND", set_gpu_binding},
    {{"gpu-freq", 0, "FREQUENCY", "GPU clock, for its energy"}, all, "*GPU_FREQ", set_gpu_frequency},
    {{"gpus", 'G', "[TYPE:]N", "GPUs for the job"}, all, "*GPUS", gpus<&G::gpus, &L::tres_per_job>},
    {{"gpus-per-node", 0, "[TYPE:]N", "GPUs on each node"}, all, "*GPUS_PER_NODE", gpus<&G::gpus_per_node, &L::tres_per_node>},
    {{"gpus-per-socket", 0, "[TYPE:]N", "GPUs on each socket"}, all, "*GPUS_PER_SOCKET", gpus<&G::gpus_per_socket, &L::tres_per_socket>},
    {{"gpus-per-task", 0, "[TYPE:]N", "GPUs for each task"}, all, "*GPUS_PER_TASK", gpus<&G::gpus_per_task, &L::tres_per_task>},
    {{"gres", 0, "LIST", "resources on each node, such as gpu:4"}, all, "*GRES SLURM_STEP_GRES", set_gres},
    {{"gres-flags", 0, "TYPE"}, all, "*GRES_FLAGS", parsed<&L::gres_flags, gres_flags>, inert},
    {{"help", 'h', "", "show this text"}, all, "", flag<&C::help>},
    {{"het-group", 0, "RANGES", "run on these components of a heterogeneous job"}, run, "", parsed<&S::het_groups, component_list>},
    {{"hint", 0, "HINT", "compute_bound, memory_bound, multithread or nomultithread"}, all | kept, "+HINT *HINT", set_hint},
    {{"hold", 'H', "", "wait for scontrol release"}, all | kept, "", flag<&R::held>},
    {{"ignore-pbs", 0, "", "read no #PBS or #BSUB lines"}, batch | kept, "*IGNORE_PBS"},
    {{"immediate", 'I', "[SECONDS]", "give up unless it starts this soon"}, run | alloc | kept, "*IMMEDIATE", parsed<&C::immediate, patience>},
    {{"input", 'i', "PATTERN", "file for standard input"}, batch | run | kept, "SBATCH_INPUT SLURM_STDINMODE", parsed<&L::input, stream_name>},
    {{"interactive", 0, "", "as --overlap"}, run, "", flag<&S::overlap>},
    {{"jobid", 0, "JOB", "run as a step of this job"}, run | kept, "SLURM_JOBID SLURM_JOB_ID", parsed<&S::job, job_id>},
    {{"job-name", 'J', "NAME", "the name of the job"}, all | kept, "SBATCH_JOB_NAME SLURM_JOB_NAME", text<&R::name>},
    {{"kill-command", 'K', "[SIGNAL]", "signal the command if the job is revoked"}, alloc | kept, "*KILL_CMD", parsed<&C::kill_signal, kill_signal>},
    {{"kill-on-bad-exit", 'K', "[0|1]", "end the step when a task fails"}, run | kept, "*KILL_BAD_EXIT", parsed<&S::kill_on_bad_exit, nonzero>},
    {{"kill-on-invalid-dep", 0, "yes|no", "cancel it if its dependency fails"}, batch | kept, "", set_invalid_dependency},
    {{"label", 'l', "", "put the task's number before each line"}, run | kept, "*LABELIO", flag<&S::label>},
    {{"licenses", 'L', "NAMES", "licences that it needs"}, all, "", text<&R::licenses>},
    {{"mail-type", 0, "EVENTS"}, all, "", parsed<&L::mail_type, mail_events>, inert},
    {{"mail-user", 0, "ADDRESS"}, all, "", text<&L::mail_user>, inert},
    {{"threads", 'T', "N"}, run, "*THREADS", checked<positive_count>, inert},
    {{"mcs-label", 0, "LABEL"}, all | kept, "", text<&L::mcs_label>, inert},
    {{"mem", 0, "SIZE", "memory on each node; 0 is all"}, all | kept, "*MEM_PER_NODE", memory<MemoryPer::node>},
    {{"mem-bind", 0, "TYPE"}, all, "*MEM_BIND", set_memory_binding, inert},
    {{"mem-per-cpu", 0, "SIZE", "memory for each CPU"}, all, "*MEM_PER_CPU", memory<MemoryPer::cpu>},
    {{"mem-per-gpu", 0, "SIZE", "memory for each GPU"}, all, "*MEM_PER_GPU", memory<MemoryPer::gpu>},
    {{"mincpus", 0, "N", "least CPUs on each node"}, all, "", parsed<&G::min_cpus_per_node>},
    {{"mpi", 0, "TYPE", "the MPI bootstrap: pmi2, pmix or none"}, run | kept, "*MPI_TYPE", set_mpi},
    {{"msg-timeout", 0, "SECONDS"}, run | kept, "", checked<positive_count>, inert},
    {{"multi-prog", 0, "", "take each task's program from a file"}, run, "", flag<&S::multi_prog>},
    {{"network", 0, "TYPE"}, all, "*NETWORK", text<&L::network>, inert},
    {{"nice", 0, "[N]", "lower its priority"}, all | kept, "", parsed<&R::nice, niceness>},
    {{"no-allocate", 'Z', ""}, run, "", nullptr, barred},
    {{"no-bell", 0, "", "do not ring the bell"}, alloc | kept, "*NO_BELL", flag<&C::bell, false>},
    {{"no-kill", 'k', "[off]", "go on when a node other than the first fails"}, all | kept, "*NO_KILL", parsed<&L::no_kill, on_or_off>},
    {{"no-requeue", 0, "", "never run it again"}, batch | kept, "*NO_REQUEUE", flag<&R::requeue, false>},
    {{"no-shell", 0, "", "leave the job running, with no command"}, alloc | kept, "", flag<&C::no_shell>},
    {{"nodefile", 'F', "FILE", "as --nodelist, from a file"}, all, "", parsed<&G::nodelist, node_file>},
    {{"nodelist", 'w', "NODES", "nodes that it must have"}, all, "", parsed<&G::nodelist, node_list>},
    {{"nodes", 'N', "MIN[-MAX]", "how many nodes"}, all, "SLURM_NNODES SLURM_JOB_NUM_NODES", set_node_count},
    {{"ntasks", 'n', "N", "how many tasks"}, all, "SLURM_NPROCS SLURM_NTASKS", parsed<&G::tasks>},
    {{"ntasks-per-core", 0, "N", "most tasks on a core"}, all, "SLURM_NTASKS_PER_CORE", parsed<&G::tasks_per_core>},
    {{"ntasks-per-gpu", 0, "N", "tasks for each GPU"}, all, "SLURM_NTASKS_PER_GPU", parsed<&G::tasks_per_gpu>},
    {{"ntasks-per-node", 0, "N", "tasks on each node"}, all, "SLURM_NTASKS_PER_NODE", parsed<&G::tasks_per_node>},
    {{"ntasks-per-socket", 0, "N", "most tasks on a socket"}, all, "SLURM_NTASKS_PER_SOCKET", parsed<&G::tasks_per_socket>},
    {{"ntasks-per-tres", 0, "N", "as --ntasks-per-gpu"}, all, "", parsed<&G::tasks_per_gpu>},
    {{"open-mode", 0, "append|truncate", "how output files are opened"}, batch | run | kept, "*OPEN_MODE", parsed<&L::append, appends>},
    {{"output", 'o', "PATTERN", "file for standard output"}, batch | run | kept, "SBATCH_OUTPUT SLURM_STDOUTMODE", parsed<&L::output, stream_name>},
    {{"overcommit", 'O', "", "allow more tasks than CPUs"}, all, "*OVERCOMMIT", flag<&G::overcommit>},
    {{"overlap", 0, "", "share CPUs and GPUs with other steps"}, run, "*OVERLAP", flag<&S::overlap>},
    {{"oversubscribe", 's', "", "undo --exclusive"}, all, "", set_exclusive},
    {{"pack-group", 0, "RANGES", "as --het-group"}, run, "", parsed<&S::het_groups, component_list>},
    {{"parsable", 0, "", "print only the job's id"}, batch | kept, "", flag<&C::parsable>},
    {{"partition", 'p', "NAMES", "the partition, or several"}, all, "*PARTITION", set_partition},
    {{"power", 0, "FLAGS"}, all, "*POWER", parsed<&L::power, power_flags>, inert},
    {{"prefer", 0, "FEATURES", "features that the nodes should have"}, all | kept, "", text<&G::prefer>},
    {{"preserve-env", 'E', "", "keep the job's SLURM_NNODES and SLURM_NTASKS"}, run | kept, "", flag<&S::preserve_environment>},
    {{"priority", 0, "N|TOP", "set its priority, if you are the administrator"}, all | kept, "", parsed<&R::priority, fixed_priority>},
    {{"profile", 0, "TYPES"}, all | kept, "*PROFILE", parsed<&L::profile, profile_types>, inert},
    {{"prolog", 0, "PROGRAM", "run this before the step"}, run | kept, "*PROLOG", parsed<&S::prolog, hook_program>},
    {{"propagate", 0, "[LIMITS]", "pass on only these limits of ulimit"}, batch | run | kept, "", parsed<&L::propagate, resource_limits>},
    {{"pty", 0, "", "give task 0 a terminal"}, run | kept, "", flag<&S::pty>},
    {{"qos", 'q', "NAME", "the quality of service"}, all | kept, "*QOS", text<&R::qos>},
    {{"quiet", 'Q', "", "print only errors"}, all | kept, "", flag<&C::quiet>},
    {{"quit-on-interrupt", 0, "", "end the step at the first Ctrl-C"}, run | kept, "", flag<&S::quit_on_interrupt>},
    {{"reboot", 0, ""}, all | kept, "", flag<&L::reboot>, inert},
    {{"relative", 'r', "N", "start at this node of the job"}, run, "", parsed<&S::relative, count>},
    {{"requeue", 0, "", "let it run again after a failure or preemption"}, batch | kept, "*REQUEUE", flag<&R::requeue>},
    {{"reservation", 0, "NAME", "run in this reservation"}, all | kept, "*RESERVATION", text<&R::reservation>},
    {{"resv-ports", 0, "[N]"}, run, "*RESV_PORTS", checked<count>, inert},
    {{"send-libs", 0, "[yes|no]"}, run, "*SEND_LIBS", checked<on_or_off>, inert},
    {{"signal", 0, "[B:]SIGNAL[@SECONDS]", "send a signal before the time limit"}, all | kept, "*SIGNAL", parsed<&L::warning, warning_signal>},
    {{"slurmd-debug", 0, "LEVEL"}, run | kept, "", nullptr, inert},
    {{"sockets-per-node", 0, "N", "least sockets in a node"}, all, "", parsed<&G::sockets_per_node>},
    {{"spread-job", 0, "", "take as many nodes as it may"}, all, "*SPREAD_JOB", flag<&G::spread_job>},
    {{"switches", 0, "N[@TIME]", "wait so long for nodes on N leaf switches"}, all, "*REQ_SWITCH", set_switches},
    {{"task-epilog", 0, "PROGRAM", "run this after each task"}, run | kept, "*TASK_EPILOG", parsed<&S::task_epilog, hook_program>},
    {{"task-prolog", 0, "PROGRAM", "run this before each task"}, run | kept, "*TASK_PROLOG", parsed<&S::task_prolog, hook_program>},
    {{"tasks-per-node", 0, "N", "as --ntasks-per-node"}, all, "", parsed<&G::tasks_per_node>},
    {{"test-only", 0, "", "say what it would get, and submit nothing"}, batch | run | kept, "", flag<&C::test_only>},
    {{"thread-spec", 0, "N"}, all, "*THREAD_SPEC", checked<positive_count>, inert},
    {{"threads-per-core", 0, "N", "threads to use of each core"}, all, "*THREADS_PER_CORE", parsed<&G::threads_per_core>},
    {{"time", 't', "LIMIT", "minutes, or [DAYS-]HH:MM:SS"}, all | kept, "*TIMELIMIT", parsed<&R::time_limit, time_limit>},
    {{"time-min", 0, "LIMIT", "least time limit that it would take"}, all | kept, "", parsed<&R::min_time_limit, time_limit>},
    {{"tmp", 0, "SIZE", "least temporary disk on each node"}, all, "", parsed<&G::tmp_mib, memory_size>},
    {{"uid", 0, "USER", "submit for this user, if you are the administrator"}, all | kept, "", text<&C::user>},
    {{"unbuffered", 'u', "", "pass output on without waiting for whole lines"}, run | kept, "*UNBUFFEREDIO", flag<&S::unbuffered>},
    {{"use-min-nodes", 0, "", "take the least of a range of nodes"}, all, "*USE_MIN_NODES", flag<&G::use_min_nodes>},
    {{"verbose", 'v', "", "list the options that it was given"}, all | kept, "*DEBUG"},
    {{"version", 'V', "", "show the version of Slurm that the twin follows"}, all, "", flag<&C::version>},
    {{"usage", 0, "", "as --help"}, all, "", flag<&C::help>},
    {{"wait", 'W', "", "wait for the job, and exit with its status"}, batch | kept, "*WAIT", flag<&C::wait>},
    {{"wait", 'W', "SECONDS", "end the step this long after its first task"}, run | kept, "*WAIT", parsed<&S::wait_after_first, patience>},
    {{"wait-all-nodes", 0, "0|1"}, batch | alloc | kept, "*WAIT_ALL_NODES", checked<count>, inert},
    {{"wckey", 0, "KEY"}, all | kept, "*WCKEY", text<&L::wckey>, inert},
    {{"whole", 0, "", "give the step all that the job has on its nodes"}, run, "*WHOLE"},
    {{"wrap", 0, "COMMAND", "run this with sh, in place of a script"}, batch | kept, "", text<&C::wrap>},
    {{"x11", 0, "[NODES]"}, run | alloc, "", check_display, inert},

    {{"consolidate-segments", 0, ""}, all | later, "", nullptr, inert},
    {{"container-id", 0, "NAME"}, all | later, "", nullptr, barred},
    {{"external", 0, ""}, batch | later, "", nullptr, barred},
    {{"external-launcher", 0, "", "as --overlap"}, run | later, "", flag<&S::overlap>},
    {{"extra", 0, "TEXT"}, all | later, "", nullptr, inert},
    {{"oom-kill-step", 0, "[0|1]"}, all | later, "", checked<count>, inert},
    {{"resv-ports", 0, "[N]"}, batch | alloc | later, "", checked<count>, inert},
    {{"segment", 0, "N"}, all | later, "", checked<positive_count>, inert},
    {{"spread-segments", 0, ""}, all | later, "", nullptr, inert},
    {{"stepmgr", 0, ""}, all | later, "", nullptr, inert},
    {{"tres-bind", 0, "gres/gpu:TYPE", "as --gpu-bind"}, all | later, "*TRES_BIND", set_tres_binding},
    {{"tres-per-task", 0, "LIST", "CPUs and GPUs for each task, such as cpu=8,gres/gpu=1"}, all | later, "*TRES_PER_TASK", set_tres_per_task},
    {{"wait-for-children", 0, ""}, run | later, "", nullptr, barred},

    {{"container-image", 0, "IMAGE", "run in this local image, through Apptainer"}, pyxis, "PYXIS_CONTAINER_IMAGE"},
    {{"container-mounts", 0, "SRC:DST[:ro],...", "show these paths in the container"}, pyxis, "PYXIS_CONTAINER_MOUNTS"},
    {{"container-workdir", 0, "DIR", "start in this folder of the container"}, pyxis, "PYXIS_CONTAINER_WORKDIR"},
    {{"container-name", 0, "NAME", "let the job's later steps use the container by this name"}, pyxis, "PYXIS_CONTAINER_NAME"},
    {{"container-env", 0, "NAMES", "variables that override the image's"}, pyxis, "PYXIS_CONTAINER_ENV"},
    {{"container-mount-home", 0, "", "show your home folder in the container"}, pyxis, ""},
    {{"no-container-mount-home", 0, "", "do not, which is the default"}, pyxis, ""},
    {{"container-remap-root", 0, "", "be root in the container"}, pyxis, ""},
    {{"no-container-remap-root", 0, "", "do not, which is the default"}, pyxis, ""},
    {{"container-entrypoint", 0, "", "pass the command to the image's run script"}, pyxis, ""},
    {{"no-container-entrypoint", 0, "", "do not, which is the default"}, pyxis, ""},
    {{"container-entrypoint-log", 0, ""}, pyxis, "", nullptr, inert},
    {{"container-writable", 0, "", "let the job change its copy of the image"}, pyxis, ""},
    {{"container-readonly", 0, "", "do not, which is the default"}, pyxis, ""},
    {{"container-save", 0, "FILE"}, pyxis, "", nullptr, barred},

    {{"arbitrary-nodes", 0, "NODES"}, run | unspelt, "*ARBITRARY_NODELIST"},
    {{"hetjob", 0, "WORD"}, batch | unspelt, "", note_separator},
    {{"hostfile", 0, "FILE"}, all | unspelt, "+HOSTFILE"},
    {{"old-marker", 0, ""}, batch | unspelt, "", note_old_marker},
    {{"plane-size", 0, "N"}, all | unspelt, "+DIST_PLANESIZE"},
    {{"switch-wait", 0, "TIME"}, all | unspelt, "*WAIT4SWITCH", parsed<&R::switch_wait, time_span>},
};
// clang-format on

}  // namespace

std::vector<const JobOption*> options_of(Submitter submitter) {
    std::vector<const JobOption*> options;
    for (const JobOption& option : table) {
        if (option.belongs_to(submitter)) options.push_back(&option);
    }
    return options;
}

const JobOption& find_option(Submitter submitter, std::string_view name) {
    for (const JobOption& option : table) {
        if (option.belongs_to(submitter) && option.syntax.name == name) return option;
    }
    throw unsupported("--" + std::string(name));
}

std::vector<OptionSyntax> syntax_for(Submitter submitter, std::span<const std::string> words) {
    std::vector<OptionSyntax> syntax;
    for (const JobOption* option : options_of(submitter)) {
        const auto names_it = [&](std::string_view word) {
            return word.starts_with("--") && word.substr(2, word.find('=') - 2) == option->syntax.name;
        };
        if (option->is(JobOption::unspelt)) continue;
        if (!option->is(JobOption::later) || std::ranges::any_of(words, names_it)) syntax.push_back(option->syntax);
    }
    return syntax;
}

}  // namespace gemello
