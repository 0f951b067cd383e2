#include <fmt/core.h>

#include <algorithm>

#include "advise/launch_review.h"
#include "base/text.h"

namespace gemello {
namespace {

/// Slurm sets each of these variables only for a job with that option.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> variable_setters{
    {{"SLURM_CPUS_PER_TASK", "cpus-per-task"},
     {"SLURM_NTASKS", "ntasks"},
     {"SLURM_NPROCS", "ntasks"},
     {"SLURM_NTASKS_PER_NODE", "ntasks-per-node"},
     {"SLURM_GPUS", "gpus"},
     {"SLURM_GPUS_PER_NODE", "gpus-per-node"},
     {"SLURM_GPUS_PER_TASK", "gpus-per-task"},
     {"SLURM_CPUS_PER_GPU", "cpus-per-gpu"},
     {"SLURM_MEM_PER_NODE", "mem"},
     {"SLURM_ARRAY_TASK_ID", "array"},
     {"SLURM_ARRAY_JOB_ID", "array"}}};

void report_refused_step(const LaunchReview& job, const Launch& launch) {
    const bool is_of_size = launch.refusal.find("option") == std::string::npos;
    job.add(Fault::step_refused, launch.count.is_set() && is_of_size ? launch.count : launch.span(),
            "srun would fail: " + launch.refusal,
            is_of_size ? fmt::format("keep the step within the job's {}, {} and {}", counted(job.nodes, "node"),
                                     counted(job.cpus, "CPU"), counted(job.gpus, "GPU"))
                       : "see srun --help")
        .only_a_note_if(launch.command->guarded && is_of_size);
}

void check_cpus_per_task(const LaunchReview& job, const Launch& launch) {
    const GivenOption* option = job.trial.options.find("cpus-per-task");
    const std::int64_t each = job.trial.options.request.geometry.cpus_per_task;
    // A step of more tasks than the job's is laid out on purpose.
    const bool is_denser = launch.tasks * each > job.cpus || launch.stated_tasks_per_node * each > job.cpus / job.nodes;
    if (option == nullptr || each < 2 || launch.counts_cpus || is_denser) return;
    const bool has_them = launch.tasks_on_node == 1 && launch.cpus_on_node >= each;
    const std::string repeated = R"( --cpus-per-task="$SLURM_CPUS_PER_TASK")";
    Finding& finding = job.add(Fault::srun_cpus_per_task, launch.span(),
                               fmt::format("srun does not inherit --cpus-per-task={}, so {}", each,
                                           has_them ? "a site that binds tasks to cores may give this one a single core"
                                                    : "its tasks get no cores of their own"),
                               "write srun" + repeated);
    if (finding.only_a_note_if(has_them).severity == Severity::note) return;
    finding.relate(job.review.span_of(option), "this holds for the job alone");
    if (job.review.script[launch.span()].ends_with("srun"))
        finding.edits = {{{launch.span().end, launch.span().end}, repeated}};
}

void check_threads(const LaunchReview& job, const Launch& launch, std::int64_t workers) {
    // Both counts fit 32 bits, so that their product fits 64.
    const auto ranks =
        std::min<std::int64_t>(launch.tasks_on_node * std::clamp<std::int64_t>(workers, 1, 1024), INT32_MAX);
    for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "JULIA_NUM_THREADS"}) {
        const ShellWord setting = threads_of(job.shell, launch, name).value_or(ShellWord());
        const std::int64_t threads = setting.number().value_or(1);
        if (threads < 2 || ranks * threads <= launch.cpus_on_node) continue;
        const std::int64_t fitting = std::max<std::int64_t>(launch.cpus_on_node / ranks, 1);
        const bool is_slurms = fitting == job.trial.options.request.geometry.cpus_per_task;
        job.add(Fault::too_many_threads, setting.span,
                fmt::format("{} would share {} on a node",
                            ranks == 1
                                ? counted(threads, "thread")
                                : fmt::format("{} ranks of {} threads, {} in all,", ranks, threads, ranks * threads),
                            counted(launch.cpus_on_node, "CPU")),
                fmt::format("make it {}, or ask for more CPUs",
                            is_slurms ? "$SLURM_CPUS_PER_TASK" : std::to_string(fitting)))
            .relate(launch.command->span(), "the threads are started here");
        return;
    }
}

void check_too_many_ranks(const LaunchReview& job, const Launch& launch) {
    const std::int64_t slots = task_slots(job.shell);
    if (launch.tasks <= (launch.places_itself ? job.cpus : slots) || !launch.count.is_set()) return;
    job.add(Fault::mpirun_mismatch, launch.count,
            fmt::format("mpirun starts {}, but the job has {}{}", counted(launch.tasks, "rank"), counted(slots, "task"),
                        job.cpus == slots ? "" : " on " + counted(job.cpus, "CPU")),
            "leave the number out, or ask for as many tasks")
        .relate(job.review.span_of(job.trial.task_option()), "the tasks are counted here")
        .only_a_note_if(launch.places_itself);
}

void check_nested_launcher(const LaunchReview& job, const Launch& launch) {
    if (launch.tasks < 2 || !is_among(launch.program_name(), {"mpirun", "mpiexec"})) return;
    job.add(Fault::mpirun_mismatch, launch.command->span(),
            fmt::format("srun starts {} {} times, and each starts its own ranks", launch.program_name(),
                        with_commas(launch.tasks)),
            "keep only one of the two launchers");
}

void check_gpu_need(const LaunchReview& job, const ShellCommand& command) {
    if (job.gpus > 0 || job.review.findings.has(Fault::no_gpu_requested) || command.guarded ||
        !offers_gpus(job.review.machine()))
        return;
    const bool in_container = command.find({"singularity", "apptainer"}) && command.has_option({"--nv"});
    const auto device = option_value(command, {"--device"});
    if (!in_container && !(device && device->text.starts_with("cuda"))) return;
    job.add(Fault::no_gpu_requested, command.span(), "this command expects a GPU, but the job asks for none",
            "add --gres=gpu:1, in a partition with GPUs");
}

bool is_in_launchers_options(const Launch& launch, Span use) {
    const auto& words = launch.command->words;
    if (launch.command->guarded || use.begin <= words.front().span.begin || use.begin >= words.back().span.begin)
        return false;
    const std::size_t end =
        launch.command->find({"torchrun"}) ? words.size() - 1 : std::min(launch.program, words.size() - 1);
    return use.begin < words[end].span.begin;
}

void check_unset_variables(const LaunchReview& job) {
    constexpr std::size_t most_uses = 1000;
    std::set<std::string> said;
    for (const ShellWord& use :
         std::span(job.shell.unset_uses).first(std::min(job.shell.unset_uses.size(), most_uses))) {
        const auto* setter =
            std::ranges::find(variable_setters, use.text, &std::pair<std::string_view, std::string_view>::first);
        if (setter == variable_setters.end()) continue;
        // `--array` is often given on the command line.
        const bool matters = setter->second != "array" && std::ranges::any_of(job.launches, [&](const Launch& launch) {
                                 return is_in_launchers_options(launch, use.span);
                             });
        if (!matters && !said.insert(use.text).second) continue;
        job.add(
               Fault::unset_variable, use.span,
               fmt::format("${} is empty in a job without --{}", use.text, setter->second),
               use.text.starts_with("SLURM_GPUS") ? "use $SLURM_GPUS_ON_NODE" : fmt::format("add --{}", setter->second))
            .only_a_note_if(!matters);
    }
}

}  // namespace

void check_launches(Review& review, const ShellScript& shell, const News& news) {
    const Trial& trial = review.components.front();
    const TresCounts& held = news.job.tres;
    const LaunchReview job{review,
                           shell,
                           trial,
                           find_launches(shell, news),
                           amount(held, "node"),
                           amount(held, "cpu"),
                           std::min(amount(held, "gres/gpu"), trial.admitted.value().requested[Tres::gpu])};
    std::vector<std::pair<const Launch*, Torchrun>> torchruns;
    for (const Launch& launch : job.launches) {
        if (!launch.refusal.empty()) report_refused_step(job, launch);
        if (launch.means == Launch::Means::opaque || launch.is_chore()) continue;
        const auto torchrun = torchrun_of(shell, launch);
        if (torchrun) torchruns.emplace_back(&launch, *torchrun);
        if (launch.means == Launch::Means::srun) check_cpus_per_task(job, launch);
        if (launch.means == Launch::Means::mpirun) check_too_many_ranks(job, launch);
        check_nested_launcher(job, launch);
        check_threads(job, launch, torchrun ? torchrun->workers.value_or(1) : 1);
        check_gpu_need(job, *launch.command);
    }
    for (const auto& [launch, run] : torchruns)
        check_torchrun(job, *launch, run, torchruns.size() == 1 && !launch->concurrent);
    check_unset_variables(job);
    check_usage(job);
}

}  // namespace gemello
