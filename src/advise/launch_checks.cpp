#include <fmt/core.h>

#include <algorithm>

#include "advise/launches.h"
#include "advise/review.h"
#include "base/text.h"

namespace gemello {
namespace {

using Means = Launch::Means;

/// What a `torchrun` is told. A count that cannot be told is missing.
struct Torchrun {
    Span span;
    std::optional<std::int64_t> workers;  ///< On each node.
    Span workers_span;
    std::optional<std::int64_t> least_nodes;
    std::optional<std::int64_t> most_nodes;
    Span nodes_span;
};

std::optional<Torchrun> torchrun_of(const ShellScript& shell, const Launch& launch) {
    const ShellCommand& command = *launch.command;
    const auto at = command.find({"torchrun", "torch.distributed.run", "torch.distributed.launch"}, launch.program);
    if (!at || launch.means == Means::opaque) return std::nullopt;
    std::size_t end = *at + 1;
    const auto is_script = [](const ShellWord& word) { return word.text.ends_with(".py") || word.text == "-m"; };
    while (end < command.words.size() && !is_script(command.words[end])) ++end;
    const bool hides_options =
        std::any_of(command.words.begin() + std::ptrdiff_t(*at), command.words.begin() + std::ptrdiff_t(end),
                    [](const ShellWord& word) { return !word.known && word.text.starts_with('$'); });
    Torchrun run{command.words[*at].span};
    const auto value = [&](std::initializer_list<std::string_view> names, std::string_view variable) {
        if (auto given = option_value(command, names, *at, end)) return *given;
        return ShellWord{run.span, "1", !hides_options && shell.seen_by(command, variable) == nullptr};
    };
    const ShellWord workers = value({"--nproc_per_node", "--nproc-per-node"}, "PET_NPROC_PER_NODE");
    run.workers =
        is_among(workers.text, {"gpu", "auto"}) && launch.gpus_of_task > 0 ? launch.gpus_of_task : workers.number();
    run.workers_span = workers.span;
    const ShellWord nodes = value({"--nnodes"}, "PET_NNODES");
    if (const auto range = split(nodes.text, ':'); nodes.known && !range.empty()) {
        run.least_nodes = parse_number<std::int32_t>(range.front());
        run.most_nodes = parse_number<std::int32_t>(range.back());
    }
    run.nodes_span = nodes.span;
    return run;
}

class LaunchChecker {
public:
    LaunchChecker(Review& review, const ShellScript& shell, const News& job)
        : review_(review),
          shell_(shell),
          trial_(review.components.front()),
          launches_(find_launches(shell, job)),
          nodes_(amount(job.job.tres, "node")),
          cpus_(amount(job.job.tres, "cpu")),
          gpus_(trial_.wants_gpus()
                    ? std::min(amount(job.job.tres, "gres/gpu"), trial_.admitted.value().requested[Tres::gpu])
                    : 0) {}

    void check() {
        for (const Launch& launch : launches_) {
            if (!launch.refusal.empty()) report_refusal(launch);
            if (launch.means == Means::opaque || launch.is_chore()) continue;
            const auto torchrun = torchrun_of(shell_, launch);
            if (launch.means == Means::srun) check_cpus_per_task(launch);
            if (launch.means == Means::mpirun) check_too_many_ranks(launch);
            if (torchrun) check_torchrun(launch, *torchrun);
            check_threads(launch, torchrun ? torchrun->workers.value_or(1) : 1);
            check_gpu_need(launch);
        }
        check_unset_variables();
        const auto is_unclear = [](const Launch& launch) {
            return launch.means == Means::opaque || (launch.concurrent && !launch.is_chore());
        };
        if (!shell_.complete) return;
        check_idle_nodes(std::ranges::any_of(launches_, is_unclear));
        if (std::ranges::any_of(launches_, is_unclear) || review_.findings.has(Fault::idle_nodes) ||
            review_.findings.has(Fault::torchrun_mismatch))
            return;
        check_too_few_ranks();
        check_unused_gpus();
    }

private:
    Finding& add(Fault fault, Span span, std::string message, std::string fix) {
        return review_.findings.add(fault, span, std::move(message), std::move(fix));
    }

    [[nodiscard]] Span place_of(const GivenOption* option) const { return review_.span_of(option); }

    /// The last of those that do real work and come out highest; null if there is none.
    [[nodiscard]] const Launch* largest(std::int64_t Launch::*measure) const {
        const Launch* best = nullptr;
        for (const Launch& launch : launches_) {
            if (!launch.is_chore() && (best == nullptr || launch.*measure >= best->*measure)) best = &launch;
        }
        return best;
    }

    void report_refusal(const Launch& launch) {
        const bool is_of_size = launch.refusal.find("option") == std::string::npos;
        add(Fault::step_refused, launch.count.is_set() && is_of_size ? launch.count : launch.span(),
            "srun would fail: " + launch.refusal,
            is_of_size ? fmt::format("keep the step within the job's {}, {} and {}", counted(nodes_, "node"),
                                     counted(cpus_, "CPU"), counted(gpus_, "GPU"))
                       : "see srun --help")
            .only_a_note_if(launch.command->guarded && is_of_size);
    }

    void check_cpus_per_task(const Launch& launch) {
        const GivenOption* option = trial_.options.find("cpus-per-task");
        const std::int64_t each = trial_.options.request.geometry.cpus_per_task;
        // A step of more tasks than the job's is laid out on purpose.
        if (option == nullptr || each < 2 || launch.counts_cpus || launch.tasks * each > cpus_) return;
        const bool has_them = launch.tasks_on_node == 1 && launch.cpus_on_node >= each;
        Finding& finding = add(Fault::srun_cpus_per_task, launch.span(),
                               fmt::format("srun does not inherit --cpus-per-task={}, so {}", each,
                                           has_them ? "a site that binds tasks to cores may give this one a single core"
                                                    : "its tasks get no cores of their own"),
                               R"(write srun --cpus-per-task="$SLURM_CPUS_PER_TASK")");
        if (finding.only_a_note_if(has_them).severity == Severity::note) return;
        finding.relate(place_of(option), "this holds for the job alone");
        if (review_.script[launch.span()].ends_with("srun"))
            finding.edits = {{{launch.span().end, launch.span().end}, R"( --cpus-per-task="$SLURM_CPUS_PER_TASK")"}};
    }

    void check_threads(const Launch& launch, std::int64_t workers) {
        const std::int64_t ranks = launch.tasks_on_node * std::max<std::int64_t>(workers, 1);
        for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "JULIA_NUM_THREADS"}) {
            const ShellSetting* setting = shell_.seen_by(*launch.command, name);
            const std::int64_t threads = setting != nullptr ? setting->value.number().value_or(1) : 1;
            if (threads < 2 || ranks * threads <= launch.cpus_on_node) continue;
            const std::int64_t fitting = std::max<std::int64_t>(launch.cpus_on_node / ranks, 1);
            const bool is_slurms = fitting == trial_.options.request.geometry.cpus_per_task;
            add(Fault::too_many_threads, setting->value.span,
                fmt::format("{} would share {} on a node",
                            ranks == 1
                                ? counted(threads, "thread")
                                : fmt::format("{} ranks of {} threads, {} in all,", ranks, threads, ranks * threads),
                            counted(launch.cpus_on_node, "CPU")),
                fmt::format("set {}={}, or ask for more CPUs", name,
                            is_slurms ? "$SLURM_CPUS_PER_TASK" : std::to_string(fitting)))
                .relate(launch.span(), "the threads are started here");
            return;
        }
    }

    void check_too_many_ranks(const Launch& launch) {
        const std::int64_t slots = task_slots(shell_);
        if (launch.tasks <= (launch.places_itself ? cpus_ : slots) || !launch.count.is_set()) return;
        add(Fault::mpirun_mismatch, launch.count,
            fmt::format("mpirun starts {}, but the job has {}{}", counted(launch.tasks, "rank"), counted(slots, "task"),
                        cpus_ == slots ? "" : " on " + counted(cpus_, "CPU")),
            "leave the number out, or ask for as many tasks")
            .relate(place_of(trial_.task_option()), "the tasks are counted here")
            .only_a_note_if(launch.places_itself);
    }

    void check_too_few_ranks() {
        const Launch* widest = largest(&Launch::tasks);
        if (widest == nullptr || widest->means != Means::mpirun || widest->counts_cpus || !widest->count.is_set() ||
            trial_.task_option() == nullptr)
            return;
        const ShellSetting* threads = shell_.seen_by(*widest->command, "OMP_NUM_THREADS");
        const std::int64_t slots = task_slots(shell_);
        const std::int64_t each = threads == nullptr ? 1 : threads->value.number().value_or(slots);
        if (widest->tasks >= slots || widest->tasks * each >= cpus_ || (gpus_ > 0 && widest->tasks >= gpus_)) return;
        add(Fault::mpirun_mismatch, widest->count,
            fmt::format("mpirun starts {}, but the job holds {}", counted(widest->tasks, "rank"),
                        counted(slots, "task")),
            "leave the number out, or ask for fewer tasks")
            .relate(place_of(trial_.task_option()), "the tasks are counted here");
    }

    void check_torchrun(const Launch& launch, const Torchrun& run) {
        const auto report = [&](Span span, std::string message, std::string fix, const GivenOption* option) {
            add(Fault::torchrun_mismatch, span, std::move(message), std::move(fix))
                .relate(run.span, "torchrun is started here")
                .relate(place_of(option), "the job asks for this");
        };
        const std::int64_t node_gpus = gpus_ / nodes_;
        const std::int64_t workers = run.workers.value_or(0) * launch.tasks_on_node;
        if (launch.tasks_on_node > 1 && gpus_ > 0 && (workers > node_gpus || run.most_nodes < launch.tasks)) {
            return report(run.span,
                          fmt::format("torchrun is started {} times on each node, and each starts its own workers",
                                      launch.tasks_on_node),
                          "ask for --ntasks-per-node=1", trial_.task_option());
        }
        const bool is_alone = !launch.concurrent && std::ranges::count_if(launches_, [&](const Launch& other) {
                                                        return torchrun_of(shell_, other).has_value();
                                                    }) == 1;
        if (is_alone && run.least_nodes && run.most_nodes &&
            (launch.tasks < *run.least_nodes || launch.tasks > *run.most_nodes)) {
            const bool lacks_srun = launch.means == Means::direct && nodes_ > 1;
            return report(run.nodes_span,
                          fmt::format("torchrun expects {}, but is started on {}", counted(*run.most_nodes, "node"),
                                      launch.tasks),
                          lacks_srun ? "start it with srun" : R"(write --nnodes="$SLURM_NNODES")",
                          trial_.options.find("nodes"));
        }
        if (!run.workers || gpus_ == 0 || gpus_ % nodes_ != 0) return;
        const bool too_many = *run.workers > launch.gpus_of_task;
        if (!too_many && (workers >= node_gpus || !is_alone)) return;
        const std::int64_t has = too_many ? launch.gpus_of_task : node_gpus;
        report(run.workers_span,
               fmt::format("torchrun starts {} on a node, for {}", counted(workers, "worker"), counted(has, "GPU")),
               fmt::format("write --nproc_per_node={}, or ask for {} on each node", has, counted(workers, "GPU")),
               trial_.gpu_option());
    }

    void check_gpu_need(const Launch& launch) {
        const ShellCommand& command = *launch.command;
        if (gpus_ > 0 || review_.findings.has(Fault::no_gpu_requested) || command.guarded ||
            !offers_gpus(review_.machine()))
            return;
        const bool in_container = command.find({"singularity", "apptainer"}) && command.has_option({"--nv"});
        const auto device = option_value(command, {"--device"});
        if (!in_container && !(device && device->text.starts_with("cuda"))) return;
        add(Fault::no_gpu_requested, command.span(), "this command expects a GPU, but the job asks for none",
            "add --gres=gpu:1");
    }

    void check_unset_variables() {
        constexpr std::array<std::pair<std::string_view, std::string_view>, 11> setters{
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
        std::set<std::string> said;
        for (const ShellWord& use : shell_.unset_uses) {
            const auto* setter =
                std::ranges::find(setters, use.text, &std::pair<std::string_view, std::string_view>::first);
            if (setter == setters.end()) continue;
            const auto is_in_options = [&](const Launch& launch) {
                const auto& words = launch.command->words;
                const bool has_launcher = is_among(words[launch.launcher].base_name(), {"srun", "mpirun", "mpiexec"});
                const auto end = launch.command->find({"torchrun"}) ? words.size() - 1
                                 : has_launcher                     ? std::min(launch.program, words.size() - 1)
                                                                    : 0;
                return !launch.command->guarded && use.span.begin > words.front().span.begin &&
                       use.span.begin < words[end].span.begin;
            };
            const bool matters = setter->second != "array" && std::ranges::any_of(launches_, is_in_options);
            if (!matters && !said.insert(use.text).second) continue;
            add(Fault::unset_variable, use.span,
                fmt::format("${} is empty in a job without --{}", use.text, setter->second),
                use.text.starts_with("SLURM_GPUS") ? "use $SLURM_GPUS_ON_NODE"
                                                   : fmt::format("add --{}", setter->second))
                .only_a_note_if(!matters);
            if (said.size() + 1 > Findings::most_of_a_kind) return;
        }
    }

    void check_idle_nodes(bool unclear) {
        const auto is_direct = [](const Launch& launch) { return launch.means == Means::direct; };
        const Launch* widest = largest(&Launch::nodes);
        if (widest == nullptr || widest->nodes >= nodes_ || review_.findings.has(Fault::torchrun_mismatch)) return;
        // A launcher that only copies files may be all that the other nodes are for.
        if (!std::ranges::all_of(launches_, is_direct) &&
            (unclear || std::ranges::any_of(launches_, [&](const Launch& launch) {
                 return launch.nodes >= nodes_ && moves_files(launch.command->words[launch.program].base_name());
             })))
            return;
        const bool direct = widest->means == Means::direct;
        add(Fault::idle_nodes, direct || !widest->count.is_set() ? widest->command->span() : widest->count,
            direct
                ? fmt::format("with no launcher, this runs on the first of the job's {} alone", counted(nodes_, "node"))
                : fmt::format("this runs on {} of the job's {}, and nothing runs on more", widest->nodes,
                              counted(nodes_, "node")),
            direct ? "start it with srun, or ask for one node" : "use all the nodes, or ask for fewer")
            .relate(
                place_of(trial_.options.find("nodes") != nullptr ? trial_.options.find("nodes") : trial_.task_option()),
                "the nodes are asked for here");
    }

    void check_unused_gpus() {
        const Launch* most = largest(&Launch::gpus);
        const Span asked = place_of(trial_.gpu_option());
        if (gpus_ == 0 || launches_.empty()) return;
        if (most == nullptr) {
            if (std::ranges::none_of(launches_, [](const Launch& launch) {
                    return moves_files(launch.command->words[launch.program].base_name());
                }))
                return;
            add(Fault::unused_gpus, asked, "the script only moves and packs files, which no GPU helps",
                "ask for no GPU, in a partition without them");
        } else if (most->gpus < gpus_) {
            add(Fault::unused_gpus, asked,
                fmt::format("the job asks for {}, but no command can use more than {}", counted(gpus_, "GPU"),
                            most->gpus),
                "ask for fewer, or give the rest to a task")
                .relate(most->means == Means::direct && most->count.is_set() ? most->count : most->span(),
                        "this leaves the others out");
        }
    }

    Review& review_;
    const ShellScript& shell_;
    const Trial& trial_;
    std::vector<Launch> launches_;
    std::int64_t nodes_;
    std::int64_t cpus_;
    std::int64_t gpus_;  ///< Those that it has asked for, and not those that come with whole nodes.
};

}  // namespace

void check_launches(Review& review, const ShellScript& shell, const News& job) {
    LaunchChecker(review, shell, job).check();
}

}  // namespace gemello
