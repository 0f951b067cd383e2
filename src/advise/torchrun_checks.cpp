#include <fmt/core.h>

#include <algorithm>

#include "advise/launch_review.h"
#include "base/text.h"

namespace gemello {
namespace {

std::optional<Torchrun> read_torchrun(const ShellScript& shell, const ShellCommand& command, const Launch& launch) {
    const auto at = command.find({"torchrun", "torch.distributed.run", "torch.distributed.launch"});
    if (!at) return std::nullopt;
    const auto words = std::span(command.words).subspan(*at);
    const auto script = std::ranges::find_if(
        words, [](const ShellWord& word) { return word.text.ends_with(".py") || word.text == "-m"; });
    const bool hides_options = std::any_of(words.begin(), script, may_be_options);
    Torchrun run{.span = words.front().span, .standalone = command.has_option({"--standalone"})};
    const auto value = [&](std::initializer_list<std::string_view> names, std::string_view variable) {
        if (auto given = option_value(command, names, *at, *at + (script - words.begin()))) return *given;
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

/// The variables that a shell of its own would get for these words.
std::vector<std::string> passed_variables(const ShellScript& shell, const ShellCommand& command,
                                          std::string_view text) {
    std::vector<std::string> entries;
    for (std::size_t at = text.find('$'); at != text.npos; at = text.find('$', at + 1)) {
        const std::string_view rest = text.substr(at + (text.substr(at).starts_with("${") ? 2 : 1));
        const std::string name(rest.substr(0, name_length(rest)));
        const ShellSetting* setting = shell.seen_by(command, name);
        if (setting != nullptr)
            entries.push_back(fmt::format("{}={}", name, setting->value.known ? setting->value.text : '$' + name));
    }
    return entries;
}

}  // namespace

std::optional<Torchrun> torchrun_of(const ShellScript& shell, const Launch& launch) {
    constexpr std::size_t longest_inner = 4096;
    const ShellCommand& command = *launch.command;
    const auto inner_shell = command.find({"bash", "sh"});
    const auto text = inner_shell ? option_value(command, {"-c", "-lc"}, *inner_shell) : std::nullopt;
    if (launch.means == Launch::Means::opaque) return std::nullopt;
    if (!text) return read_torchrun(shell, command, launch);
    if (text->text.size() > longest_inner || text->text.find("torch") == std::string::npos) return std::nullopt;
    const ShellScript inner = read_shell_script(text->text, passed_variables(shell, command, text->text));
    for (const ShellCommand& one : inner.commands) {
        auto run = one.guarded || one.concurrent ? std::nullopt : read_torchrun(inner, one, launch);
        if (!run) continue;
        run->span = run->workers_span = run->nodes_span = text->span;
        return run;
    }
    return std::nullopt;
}

void check_torchrun(const LaunchReview& job, const Launch& launch, const Torchrun& run, bool alone) {
    const auto report = [&](Span span, std::string message, std::string fix, const GivenOption* option) {
        job.add(Fault::torchrun_mismatch, span, std::move(message), std::move(fix))
            .relate(launch.command->span(), "it is started here")
            .relate(job.review.span_of(option), "the job asks for this");
    };
    const std::int64_t node_gpus = job.gpus / job.nodes;
    const std::int64_t workers = run.workers.value_or(0) * launch.tasks_on_node;
    if (launch.tasks_on_node > 1 && job.gpus > 0 &&
        (workers > node_gpus || (run.most_nodes && *run.most_nodes < launch.tasks && !run.standalone))) {
        return report(run.span,
                      fmt::format("torchrun is started {} times on each node, and each starts its own workers",
                                  launch.tasks_on_node),
                      "ask for --ntasks-per-node=1", job.trial.task_option());
    }
    if (alone && launch.tasks_on_node == 1 && run.least_nodes && run.most_nodes &&
        (launch.tasks < *run.least_nodes || launch.tasks > *run.most_nodes)) {
        const bool lacks_srun = launch.means == Launch::Means::direct && job.nodes > 1;
        return report(
            run.nodes_span,
            fmt::format("torchrun expects {}, but is started on {}", counted(*run.most_nodes, "node"), launch.tasks),
            lacks_srun ? "start it with srun"
                       : fmt::format(R"(write --nnodes="$SLURM_NNODES"{})",
                                     run.standalone ? " and a --rdzv_endpoint, without --standalone" : ""),
            job.trial.options.find("nodes"));
    }
    if (!run.workers || job.gpus == 0 || job.gpus % job.nodes != 0) return;
    const bool too_many = *run.workers > launch.gpus_of_task;
    if (!too_many && (workers >= node_gpus || !alone)) return;
    const std::int64_t has = too_many ? launch.gpus_of_task : node_gpus;
    report(run.workers_span,
           fmt::format("torchrun starts {} on a node, for {}", counted(workers, "worker"), counted(has, "GPU")),
           fmt::format("write --nproc_per_node={}{}", has, too_many ? "" : ", or ask for fewer GPUs"),
           job.trial.gpu_option());
}

}  // namespace gemello
