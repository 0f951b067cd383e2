#include "advise/launches.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "base/units.h"
#include "live/step_layout.h"
#include "request/gpu_binding.h"
#include "request/option_table.h"
#include "slurm/step_placement.h"

namespace gemello {
namespace {

using Means = Launch::Means;

/// A variable of unknown value, where a launcher or its options could stand.
bool may_be_options(const ShellWord& word) {
    return !word.known && word.text.starts_with('$') && word.text.find('/') == std::string::npos;
}

bool may_launch_anywhere(const ShellScript& shell, const ShellCommand& command) {
    const std::string_view program = command.program();
    const auto names_nodes = [](const ShellWord& word) {
        return word.text.find("hostfile") != std::string::npos || word.text.find("machinefile") != std::string::npos;
    };
    const auto hides_launcher = [](const ShellWord& word) {
        return word.text.find("srun ") != std::string::npos || word.text.find("mpirun ") != std::string::npos;
    };
    const auto is_shell_file = [](const ShellWord& word) {
        return word.text.ends_with(".sh") || word.text.ends_with(".bash");
    };
    const bool gets_nodes = std::ranges::any_of(command.words, [&](const ShellWord& word) {
        const ShellSetting* nodes = shell.seen_by(command, "SLURM_JOB_NODELIST");
        return nodes != nullptr && word.text.find(nodes->value.text) != std::string::npos;
    });
    return may_be_options(command.words.front()) || gets_nodes || is_shell_file(command.words.front()) ||
           std::ranges::any_of(command.words, names_nodes) || std::ranges::any_of(command.words, hides_launcher) ||
           is_among(program,
                    {"bash",     "sh",           "eval",       "ssh",      "pdsh",      "clush",    "parallel",
                     "xargs",    "ibrun",        "aprun",      "prun",     "oshrun",    "upcrun",   "charmrun",
                     "cafrun",   "deepspeed",    "horovodrun", "ray",      "snakemake", "nextflow", "flux",
                     "hq",       "orca",         "fluent",     "starccm+", "abaqus",    "comsol",   "mpiexec.hydra",
                     "dask-mpi", "spark-submit", "make",       "ctest",    "julia"});
}

/// Its options bear on nothing that is checked here.
bool is_cosmetic(std::string_view option) {
    return option.starts_with("container") ||
           is_among(option, {"output", "error", "input", "job-name", "export", "chdir", "mpi", "comment", "time",
                             "account", "prolog", "epilog", "task-prolog", "task-epilog", "partition", "qos"});
}

/// Asks of each `srun` what `srun` would ask of the controller.
class StepReader {
public:
    StepReader(const ShellScript& shell, const News& job) : shell_(shell), job_(job) {}

    void read(Launch& launch) {
        constexpr int most_steps = 100;
        try {
            auto options = ++steps_ <= most_steps ? options_of_step(launch) : std::nullopt;
            options ? lay_out(launch, std::move(*options)) : void(launch.means = Means::opaque);
        } catch (const SlurmError& error) {
            launch.means = Means::opaque;
            // What the twin lacks, the site may have.
            if (std::string_view(error.what()).find("gemello") == std::string_view::npos)
                launch.refusal = split(error.what(), '\n').at(0);
        }
    }

private:
    /// Nothing if they depend on what only a run can tell.
    std::optional<JobOptions> options_of_step(Launch& launch) const {
        const auto words = std::span(launch.command->words).subspan(launch.launcher + 1);
        std::vector<std::string> texts;
        for (const ShellWord& word : words) texts.push_back(word.text);
        const auto table = syntax_for(Submitter::srun, texts);
        const ParsedWords parsed = parse_words(table, texts, true);
        if (parsed.error && !words[parsed.error_word].known) return std::nullopt;
        if (parsed.error) throw SlurmError(*parsed.error);
        launch.program = launch.command->words.size() - parsed.operands.size();
        if (parsed.operands.empty() || std::ranges::count(texts, ":") > 0) return std::nullopt;
        if (may_be_options(launch.command->words[launch.program])) return std::nullopt;
        std::vector<GivenOption> given;
        for (const OptionUse& use : parsed.options) {
            const std::string_view name = table[use.option].name;
            if (is_cosmetic(name)) continue;
            if (use.value.find('$') != std::string::npos ||
                is_among(name, {"nodelist", "nodefile", "exclude", "multi-prog", "jobid", "bbf", "het-group", "x11"}))
                return std::nullopt;
            if (is_among(name, {"ntasks", "ntasks-per-node", "nodes"})) launch.count = words[use.word].span;
            given.push_back({std::string(name), use.value});
        }
        std::vector<std::string> environment;
        for (const std::string& name : slurm_variables(*launch.command)) {
            const ShellSetting* setting = shell_.seen_by(*launch.command, name);
            if (setting != nullptr && !setting->value.known && setting->value.span.is_set()) return std::nullopt;
            if (setting != nullptr &&
                (!setting->value.span.is_set() || !is_among(name, {"SLURM_HOSTFILE", "SLURM_MPI_TYPE"})))
                environment.push_back(name + '=' + setting->value.text);
        }
        std::ranges::move(read_variables(Submitter::srun, environment), std::back_inserter(given));
        return resolve_options(Submitter::srun, std::move(given), Instant());
    }

    [[nodiscard]] std::vector<std::string> slurm_variables(const ShellCommand& command) const {
        std::vector<std::string> names;
        const auto add = [&](const std::string& name) {
            if (name.starts_with("SLURM_") || name.starts_with("SRUN_")) names.push_back(name);
        };
        for (const auto& [name, history] : shell_.settings) add(name);
        for (const ShellSetting& setting : command.own_settings) add(setting.name);
        return names;
    }

    void lay_out(Launch& launch, JobOptions options) {
        if (options.refusal) throw SlurmError(options.refusal->words);
        launch.counts_cpus = options.request.geometry.cpus_per_task > 0 || options.request.geometry.cpus_per_gpu > 0 ||
                             options.step.cpu_bind.find(':') != std::string::npos ||
                             options.step.cpu_bind.find("no") != std::string::npos;
        if (nodes_.empty()) nodes_ = held_nodes(job_.job, job_.topologies);
        // Nothing asks this client anything.
        static const StateFolder nowhere("/");
        StepPart part{std::move(options), Client(nowhere), job_};
        auto layout = lay_out_step(step_request(part, {}), nodes_, {});
        if (const auto* refused = std::get_if<Refused>(&layout)) throw SlurmError(refused->message);
        part.step = std::get<Step>(std::move(layout));
        launch.nodes = std::ssize(part.step.nodes);
        launch.tasks = 0;
        for (const NodePart& node : part.step.nodes) {
            launch.tasks += node.tasks;
            launch.gpus += std::popcount(node.gpu_devices);
        }
        const NodePart& fullest = *std::ranges::max_element(part.step.nodes, {}, &NodePart::tasks);
        launch.tasks_on_node = fullest.tasks;
        launch.cpus_on_node = fullest.cpus;
        launch.gpus_of_task = std::popcount(fullest.gpu_devices);
        const bool binds =
            gpu_binding_of(part.options).kind != GpuBinding::Kind::unset || cpu_binding_of(part.options).is_chosen();
        if (binds && launch.tasks <= most_bound_tasks) count_bound_gpus(launch, part);
    }

    static void count_bound_gpus(Launch& launch, const StepPart& part) {
        launch.gpus = launch.gpus_of_task = 0;
        for (const PlacedNode& node : place_tasks(part)) {
            std::uint64_t seen = 0;
            for (const TaskGpus& task : node.gpus) {
                seen |= task.devices;
                launch.gpus_of_task = std::max<std::int64_t>(launch.gpus_of_task, std::popcount(task.devices));
            }
            launch.gpus += std::popcount(seen);
        }
    }

    static constexpr std::int64_t most_bound_tasks = 4096;

    const ShellScript& shell_;
    const News& job_;
    std::vector<HeldNode> nodes_;
    int steps_ = 0;
};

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
        launch.means = Means::opaque;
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

void read_direct(const ShellScript& shell, const News& job, Launch& launch) {
    const Holding& first = job.job.holdings.front();
    launch.cpus_on_node = first.cpus;
    launch.gpus = std::popcount(first.gpu_devices);
    const ShellSetting* visible = shell.seen_by(*launch.command, "CUDA_VISIBLE_DEVICES");
    if (visible != nullptr && visible->value.known && visible->value.span.is_set()) {
        launch.gpus = std::min<std::int64_t>(
            launch.gpus, visible->value.text == "-1" ? 0 : std::ssize(split(visible->value.text, ',')));
        launch.count = visible->value.span;
    }
    launch.gpus_of_task = launch.gpus;
}

/// Such as `source env/bin/activate`, and unlike `source run.sh` at the end of a script.
bool only_sets_up(const ShellScript& shell, const ShellCommand& command) {
    if (is_among(command.program(), {"source", "."})) return &command != &shell.commands.back();
    if (command.program() == "eval") return command.words.size() == 2 && command.words[1].text == "$?";
    if (is_among(command.program(), {"conda", "mamba", "micromamba", "spack", "pip", "pip3"}))
        return !command.find({"run"});
    return is_utility(command.program()) || std::ranges::count(shell.functions, command.program()) > 0 ||
           (command.words.size() == 2 && command.has_option({"--version", "-V"}));
}

}  // namespace

bool is_utility(std::string_view program) {
    return is_among(
        program,
        {"[",        "[[",      ":",        "alias",    "awk",    "basename",   "break",   "cat",      "cd",
         "chmod",    "command", "continue", "cut",      "date",   "deactivate", "declare", "df",       "dirname",
         "du",       "echo",    "exit",     "export",   "expr",   "false",      "find",    "free",     "getent",
         "git",      "grep",    "head",     "hostname", "id",     "kill",       "ldd",     "let",      "ln",
         "local",    "ls",      "lscpu",    "mkdir",    "mktemp", "ml",         "module",  "nproc",    "nvidia-smi",
         "paste",    "popd",    "printenv", "printf",   "pushd",  "pwd",        "read",    "readlink", "readonly",
         "realpath", "return",  "rm",       "rmdir",    "sacct",  "sbatch",     "scancel", "scontrol", "sed",
         "seq",      "set",     "shift",    "shopt",    "sinfo",  "sleep",      "sort",    "squeue",   "sstat",
         "tail",     "tee",     "test",     "touch",    "tr",     "trap",       "true",    "type",     "ulimit",
         "umask",    "uname",   "uniq",     "unset",    "wait",   "wc",         "which",   "whoami"});
}

bool moves_files(std::string_view program) {
    return is_among(program, {"cp", "mv", "rsync", "scp", "tar", "zip", "unzip", "gzip", "gunzip", "pigz", "bzip2",
                              "xz", "zstd", "md5sum", "sha256sum", "wget", "curl"});
}

bool Launch::is_chore() const {
    if (program >= command->words.size()) return false;
    const std::string_view name = command->words[program].base_name();
    return is_utility(name) || moves_files(name);
}

std::optional<ShellWord> option_value(const ShellCommand& command, std::initializer_list<std::string_view> names,
                                      std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < std::min(end, command.words.size()); ++at) {
        const ShellWord& word = command.words[at];
        const std::size_t equals = word.text.find('=');
        if (!is_among(std::string_view(word.text).substr(0, equals), names)) continue;
        if (equals != std::string::npos) return ShellWord{word.span, word.text.substr(equals + 1), word.known};
        if (at + 1 == command.words.size()) break;
        return ShellWord{
            {word.span.begin, command.words[at + 1].span.end}, command.words[at + 1].text, command.words[at + 1].known};
    }
    return std::nullopt;
}

std::int64_t task_slots(const ShellScript& shell) {
    std::int64_t slots = 0;
    for (const std::string_view run : split(shell.settings.at("SLURM_TASKS_PER_NODE").front().value.text, ',')) {
        const std::size_t times = run.find("(x");
        slots += parse_number(run.substr(0, times)).value_or(0) *
                 (times == run.npos ? 1 : parse_number(run.substr(times + 2, run.size() - times - 3)).value_or(1));
    }
    return slots;
}

std::vector<Launch> find_launches(const ShellScript& shell, const News& job) {
    StepReader steps(shell, job);
    std::vector<Launch> launches;
    for (const ShellCommand& command : shell.commands) {
        if (only_sets_up(shell, command)) continue;
        const auto launcher = command.find({"srun", "mpirun", "mpiexec"});
        if (!launcher && command.captured) continue;
        Launch& launch = launches.emplace_back(
            Launch{.command = &command, .launcher = launcher.value_or(0), .concurrent = command.concurrent});
        launch.program = launch.launcher;
        if (launcher ? *launcher > 0 && !is_among(command.program(), {"time", "timeout", "stdbuf", "nice"})
                     : may_launch_anywhere(shell, command) || is_among(command.program(), {"source", "."})) {
            launch.means = Means::opaque;
        } else if (!launcher) {
            read_direct(shell, job, launch);
        } else if (command.words[*launcher].base_name() == "srun") {
            launch.means = Means::srun;
            steps.read(launch);
        } else {
            launch.means = Means::mpirun;
            read_mpirun(shell, job, launch);
        }
    }
    return launches;
}

}  // namespace gemello
