#include "slurm/step_environment.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <numeric>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/mpi_settings.h"
#include "live/node_view.h"
#include "live/task_start.h"
#include "mpi/bootstrap.h"
#include "request/notation.h"

namespace gemello {
namespace {

/// Nothing listens there. Programs use the number as one that differs between steps.
int pretended_port() {
    constexpr int first = 32768;
    constexpr int count = 28000;
    return first + getpid() % count;
}

/// Of its options, `srun` repeats fewer to its tasks than `sbatch` does to a script.
bool is_repeated_to_tasks(std::string_view entry) {
    constexpr std::array<std::string_view, 9> prefixes{
        "SLURM_CPUS_PER_TASK=", "SLURM_DIST", "SLURM_NTASKS_PER_", "SLURM_OVERCOMMIT=", "SLURM_THREADS_PER_CORE=",
        "SLURM_MEM_BIND",       "SLURM_CPU_", "SLURM_JOB_",        "SLURM_NETWORK="};
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return entry.starts_with(prefix); });
}

/// The tasks of a heterogeneous step see the components that it spans as one job.
void describe_spanned_jobs(Environment& environment, std::span<const StepPart> parts) {
    const News& first = parts.front().news;
    Environment job;
    describe_job(job, first.cluster, first.submission, first.job);
    for (const char* name : {"SLURM_JOB_ID", "SLURM_JOBID"}) job.set(name, index(first.submission.het_leader()));
    for (const std::string& entry : job.entries) {
        const bool unsaid = entry.starts_with("SLURM_NODE_ALIASES=") || entry.starts_with("SLURM_MEM_PER_");
        const bool of_option = std::ranges::count(first.submission.variables, entry) > 0;
        if (!unsaid && !of_option) environment.put(entry);
    }
    if (first.submission.het_size == 0) return;
    std::vector<std::string> names;
    std::vector<std::int32_t> cpus;
    for (const StepPart& part : parts) {
        for (const NodePart& node : node_parts(part.news.job)) {
            names.push_back(node.name);
            cpus.push_back(node.cpus);
        }
    }
    for (const char* name : {"SLURM_JOB_NODELIST", "SLURM_NODELIST"}) environment.set(name, compress_hostlist(names));
    environment.set("SLURM_JOB_NUM_NODES", names.size());
    environment.set("SLURM_JOB_CPUS_PER_NODE", format_counts(cpus));
}

void describe_step(Environment& environment, const JobOptions& options, std::span<const StepPart> parts) {
    std::vector<std::string> names;
    std::vector<std::int32_t> counts;
    for (const StepPart& part : parts) {
        for (const NodePart& node : part.step.nodes) {
            names.push_back(node.name);
            counts.push_back(node.tasks);
        }
    }
    const std::int32_t tasks = std::accumulate(counts.begin(), counts.end(), 0);
    for (const char* name : {"SLURM_STEP_ID", "SLURM_STEPID"}) environment.set(name, parts.front().step.id);
    environment.set("SLURM_STEP_NODELIST", compress_hostlist(names));
    environment.set("SLURM_STEP_NUM_NODES", names.size());
    environment.set("SLURM_STEP_NUM_TASKS", tasks);
    environment.set("SLURM_STEP_TASKS_PER_NODE", format_counts(counts));
    if (options.step.preserve_environment) return;
    for (const char* name : {"SLURM_NTASKS", "SLURM_NPROCS"}) environment.set(name, tasks);
    environment.set("SLURM_NNODES", names.size());
    environment.set("SLURM_TASKS_PER_NODE", format_counts(counts));
}

void describe_srun(Environment& environment, const JobOptions& options) {
    for (const std::string& entry : option_variables(options)) {
        if (is_repeated_to_tasks(entry)) environment.put(entry);
    }
    for (const char* name : {"SLURM_LAUNCH_NODE_IPADDR", "SLURM_SRUN_COMM_HOST"}) environment.set(name, "127.0.0.1");
    for (const char* name : {"SLURM_SRUN_COMM_PORT", "SLURM_STEP_LAUNCHER_PORT"})
        environment.set(name, pretended_port());
    const mode_t mask = umask(0);
    umask(mask);
    environment.set("SLURM_UMASK", fmt::format("{:04o}", mask));
    if (options.stated("job-name")) environment.set("SLURM_JOB_NAME", options.request.name);
    if (options.step.label) environment.set("SLURM_LABELIO", 1);
    propagate_limits(environment, options.launch.propagate);
    if (!options.step.pty) return;
    environment.set("SLURM_PTY_PORT", pretended_port() + 1);
    winsize window{};
    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return;
    environment.set("SLURM_PTY_WIN_COL", window.ws_col);
    environment.set("SLURM_PTY_WIN_ROW", window.ws_row);
}

}  // namespace

Environment step_environment(const StepPart& part, std::span<const StepPart> parts) {
    const JobOptions& options = part.options;
    const News& news = part.news;
    Environment own = Environment::current();
    constexpr int usual_debug_level = 3;
    own.set("SRUN_DEBUG", usual_debug_level + options.client.verbosity - (options.client.quiet ? 1 : 0));
    // From the job's variable, `--export` only selects: the script may have changed the values since.
    Environment environment = exported_to_tasks(own, options.client.exported, part.own_job || options.stated("export"));
    enter_twin(environment, part.client.folder());
    const bool heterogeneous = news.submission.het_size > 0;
    if (part.own_job) describe_components(environment, news.cluster, news.components);
    // In its job, a step inherits the job's variables, as the script may have changed them.
    if (heterogeneous || environment.get("SLURM_JOB_ID") != std::to_string(index(news.job.id))) {
        describe_spanned_jobs(environment, parts);
    }
    // On the job's own nodes, the script may have chosen another.
    if (!news.site.tmpdir.empty() && (part.own_job || !own.get("SLURMD_NODENAME")))
        environment.set("TMPDIR", tmpdir_on_nodes(part.client.folder(), news));
    describe_host(environment, news.cluster, news.submission.request.user);
    describe_nodes_to_mpi(environment, part.client.folder(), news);
    describe_step(environment, options, parts);
    // For a job of its own, Slurm's `srun` learns the default distribution only if it asked for memory.
    if (!part.own_job || heterogeneous || options.request.geometry.memory_per != MemoryPer::unset)
        environment.set("SLURM_DISTRIBUTION", distribution_of(part));
    if (!part.own_job && !heterogeneous) {
        environment.set("SLURM_JOB_CPUS_PER_NODE_PACK_GROUP_0",
                        environment.get("SLURM_JOB_CPUS_PER_NODE").value_or(""));
    }
    describe_srun(environment, options);
    for (const char* name : {"SLURM_STEP_GPUS", "SLURMD_TRES_BIND"}) environment.unset(name);
    forget_bootstrap(environment);
    return environment;
}

}  // namespace gemello
