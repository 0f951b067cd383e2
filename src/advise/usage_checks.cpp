#include <fmt/core.h>

#include <algorithm>

#include "advise/launch_review.h"
#include "base/text.h"

namespace gemello {
namespace {

bool is_direct(const Launch& launch) {
    return launch.means == Launch::Means::direct;
}

bool is_unclear(const Launch& launch) {
    return launch.means == Launch::Means::opaque || (launch.concurrent && !launch.is_chore());
}

bool only_moves_files(const Launch& launch) {
    return moves_files(launch.program_name());
}

/// The last of those that do real work and come out highest; null if there is none.
const Launch* largest_launch(const LaunchReview& job, std::int64_t Launch::*measure) {
    const Launch* best = nullptr;
    for (const Launch& launch : job.launches) {
        if (!launch.is_chore() && (best == nullptr || launch.*measure >= best->*measure)) best = &launch;
    }
    return best;
}

void check_idle_nodes(const LaunchReview& job) {
    const Launch* widest = largest_launch(job, &Launch::nodes);
    if (widest == nullptr || widest->nodes >= job.nodes) return;
    // Copying files may be all that the other nodes are for.
    const auto may_use_all = [&](const Launch& launch) {
        return is_unclear(launch) || (launch.nodes >= job.nodes && only_moves_files(launch));
    };
    if (!std::ranges::all_of(job.launches, is_direct) && std::ranges::any_of(job.launches, may_use_all)) return;
    const bool direct = is_direct(*widest);
    const GivenOption* nodes = job.trial.options.find("nodes");
    job.add(Fault::idle_nodes, direct || !widest->count.is_set() ? widest->command->span() : widest->count,
            direct ? fmt::format("with no launcher, this runs on the first of the job's {} alone",
                                 counted(job.nodes, "node"))
                   : fmt::format("this runs on {} of the job's {}, and nothing runs on more", widest->nodes,
                                 counted(job.nodes, "node")),
            direct ? "start it with srun, or ask for one node" : "use all the nodes, or ask for fewer")
        .relate(job.review.span_of(nodes != nullptr ? nodes : job.trial.task_option()), "the nodes are asked for here");
}

void check_too_few_ranks(const LaunchReview& job) {
    const Launch* widest = largest_launch(job, &Launch::tasks);
    if (widest == nullptr || widest->means != Launch::Means::mpirun || widest->counts_cpus || !widest->count.is_set() ||
        job.trial.task_option() == nullptr)
        return;
    const auto threads = threads_of(job.shell, *widest, "OMP_NUM_THREADS");
    const std::int64_t slots = task_slots(job.shell);
    const std::int64_t each = threads ? threads->number().value_or(job.cpus) : 1;
    if (widest->tasks >= slots || widest->tasks * each >= job.cpus || (job.gpus > 0 && widest->tasks >= job.gpus))
        return;
    job.add(Fault::mpirun_mismatch, widest->count,
            fmt::format("mpirun starts {}, but the job holds {}", counted(widest->tasks, "rank"),
                        counted(slots, "task")),
            "leave the number out, or ask for fewer tasks")
        .relate(job.review.span_of(job.trial.task_option()), "the tasks are counted here");
}

/// Most programs use one GPU in each process. A lone process may well drive several, unless the job has bound them to
/// tasks.
void check_gpus_beyond_tasks(const LaunchReview& job) {
    const auto starts_workers = [](const Launch& launch) {
        return launch.command
            ->find({"torchrun", "torch.distributed.run", "torch.distributed.launch", "accelerate", "bash", "sh"})
            .has_value();
    };
    const Launch& widest = *largest_launch(job, &Launch::tasks);
    if (widest.tasks >= job.gpus || widest.shares_out_gpus || std::ranges::any_of(job.launches, starts_workers)) return;
    const bool leaves_tasks = is_direct(widest) && job.trial.admitted.value().tasks > 1;
    const Geometry& asked = job.trial.options.request.geometry;
    if (!leaves_tasks && asked.gpus_per_task > 0) return;
    const bool is_sure = leaves_tasks ? asked.gpus_per_task > 0 : widest.tasks_on_node > 1;
    job.add(Fault::unused_gpus, widest.command->span(),
            fmt::format("this is {} for {}, and most programs use one GPU in each",
                        counted(widest.tasks, "process", "es"), counted(job.gpus, "GPU")),
            leaves_tasks
                ? "start it with srun"
                : "start a task for each GPU, or ask for fewer; if a task uses several, say so with --gpus-per-task")
        .relate(job.review.span_of(job.trial.gpu_option()), "the GPUs are asked for here")
        .relate(job.review.span_of(job.trial.task_option()), "the tasks are counted here")
        .only_a_note_if(!is_sure);
}

void check_unused_gpus(const LaunchReview& job) {
    const Launch* most = largest_launch(job, &Launch::gpus);
    const Span asked = job.review.span_of(job.trial.gpu_option());
    if (job.gpus == 0) return;
    if (most == nullptr) {
        const auto asks_gpus = [](const ShellCommand& command) { return command.find({"nvidia-smi"}).has_value(); };
        if (std::ranges::none_of(job.launches, only_moves_files) || std::ranges::any_of(job.shell.commands, asks_gpus))
            return;
        job.add(Fault::unused_gpus, asked, "the script only moves and packs files, which no GPU helps",
                "ask for no GPU, in a partition without them");
    } else if (most->gpus < job.gpus) {
        job.add(Fault::unused_gpus, asked,
                fmt::format("the job asks for {}, but no command can use more than {}", counted(job.gpus, "GPU"),
                            most->gpus),
                "ask for fewer, or give the rest to a task")
            .relate(is_direct(*most) && most->count.is_set() ? most->count : most->command->span(),
                    "this leaves the others out");
    } else if (!job.review.findings.has(Fault::mpirun_mismatch)) {
        check_gpus_beyond_tasks(job);
    }
}

}  // namespace

void check_usage(const LaunchReview& job) {
    const Findings& findings = job.review.findings;
    if (!job.shell.complete || findings.has(Fault::torchrun_mismatch) || hands_on_launcher(job.shell)) return;
    check_idle_nodes(job);
    if (std::ranges::any_of(job.launches, is_unclear) || findings.has(Fault::idle_nodes)) return;
    check_too_few_ranks(job);
    check_unused_gpus(job);
}

}  // namespace gemello
