#include <algorithm>

#include "advise/launches.h"
#include "base/text.h"
#include "base/units.h"

namespace gemello {
namespace {

/// The position of its program: the first word that is no option, and no value of one.
std::size_t mpirun_program(const ShellCommand& command, std::size_t launcher) {
    std::size_t at = launcher + 1;
    while (at < command.words.size() && command.words[at].text.starts_with('-')) {
        const std::string_view name =
            std::string_view(command.words[at].text).substr(command.words[at].text.starts_with("--") ? 2 : 1);
        const bool takes_one =
            is_among(name, {"n",           "np",         "c",         "N",        "ppn",     "perhost",
                            "npernode",    "npersocket", "map-by",    "bind-to",  "rank-by", "x",
                            "wdir",        "H",          "host",      "hosts",    "f",       "hostfile",
                            "machinefile", "rankfile",   "bootstrap", "launcher", "prefix",  "output-filename"});
        at += is_among(name, {"mca", "gmca", "env", "genv"}) ? 3 : takes_one ? 2 : 1;
    }
    return std::min(at, command.words.size());
}

}  // namespace

std::int64_t task_slots(const ShellScript& shell) {
    std::int64_t slots = 0;
    for (const std::string_view run : split(shell.settings.at("SLURM_TASKS_PER_NODE").front().value.text, ',')) {
        const std::size_t times = run.find("(x");
        slots += parse_number(run.substr(0, times)).value_or(0) *
                 (times == run.npos ? 1 : parse_number(run.substr(times + 2, run.size() - times - 3)).value_or(1));
    }
    return slots;
}

void read_mpirun(const ShellScript& shell, const News& job, Launch& launch) {
    const ShellCommand& command = *launch.command;
    launch.program = mpirun_program(command, launch.launcher);
    const auto value = [&](std::initializer_list<std::string_view> names) {
        return option_value(command, names, launch.launcher + 1, launch.program);
    };
    const auto total = value({"-np", "-n", "--np", "--n", "-c"});
    auto each = value({"-ppn", "-perhost", "-npernode", "--npernode", "-N"});
    const auto mapping = value({"--map-by", "-map-by"});
    if (const auto parts = mapping ? split(mapping->text, ':') : std::vector<std::string_view>();
        parts.size() > 2 && parts[0] == "ppr")
        each = ShellWord{mapping->span, std::string(parts[1]), parts[2] == "node"};
    const bool unclear = launch.program == command.words.size() || (total && !total->number()) ||
                         (each && !total && !each->number()) || command.find({":"}) ||
                         value({"-H", "-host", "--host", "-hosts", "-f", "-hostfile", "--hostfile", "-machinefile",
                                "--machinefile", "-rankfile", "--rankfile", "-npersocket", "--npersocket"});
    if (unclear || may_be_options(command.words[launch.program])) {
        launch.means = Launch::Means::opaque;
        return;
    }
    const std::int64_t nodes = amount(job.job.tres, "node");
    const std::int64_t per_node = each ? each->number().value_or(0) : 0;
    launch.tasks = std::max<std::int64_t>(total          ? total->number().value_or(1)
                                          : per_node > 0 ? per_node * nodes
                                                         : task_slots(shell),
                                          1);
    launch.nodes = std::min(per_node > 0 ? divide_rounding_up(launch.tasks, per_node) : launch.tasks, nodes);
    launch.tasks_on_node = divide_rounding_up(launch.tasks, launch.nodes);
    launch.cpus_on_node = std::ranges::max(job.job.holdings, {}, &Holding::cpus).cpus;
    launch.gpus = amount(job.job.tres, "gres/gpu");
    launch.gpus_of_task = launch.gpus / nodes;
    launch.count = total ? total->span : each ? each->span : Span();
    launch.counts_cpus = mapping && to_lower(mapping->text).find("pe=") != std::string::npos;
    launch.places_itself = command.has_option({"--oversubscribe", "-oversubscribe"}) ||
                           (mapping && to_lower(mapping->text).find("oversubscribe") != std::string::npos);
}

}  // namespace gemello
