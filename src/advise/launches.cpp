#include "advise/launches.h"

#include <algorithm>
#include <bit>
#include <filesystem>

#include "base/fd.h"
#include "base/text.h"

namespace gemello {
namespace {

bool mentions_launcher(std::string_view text) {
    return std::ranges::any_of(std::array{"srun", "mpirun", "mpiexec"},
                               [&](const char* name) { return text.find(name) != text.npos; });
}

/// Whether the word names a file of text on this computer that does.
bool file_mentions_launcher(const ShellWord& word) {
    constexpr std::size_t start = 1 << 16;
    std::error_code missing;
    if (!word.known || !std::filesystem::is_regular_file(word.text, missing)) return false;
    const std::string text = read_file_up_to(word.text, start);
    return text.find('\0') == std::string::npos && mentions_launcher(text);
}

bool may_launch_anywhere(const ShellScript& shell, const ShellCommand& command) {
    const ShellSetting* nodes = shell.seen_by(command, "SLURM_JOB_NODELIST");
    const auto hints_at_it = [&](const ShellWord& word) {
        const auto has = [&](std::string_view part) { return word.text.find(part) != std::string::npos; };
        return has("hostfile") || has("machinefile") || mentions_launcher(word.text) ||
               (nodes != nullptr && !nodes->value.text.empty() && has(nodes->value.text));
    };
    const ShellWord& first = command.words.front();
    // What `bash -c` is given is in sight.
    const bool is_script = first.text.ends_with(".sh") || first.text.ends_with(".bash") ||
                           (is_among(command.program(), {"bash", "sh"}) && !command.has_option({"-c", "-lc"}));
    return is_script || may_be_options(first) || std::ranges::any_of(command.words, hints_at_it) ||
           std::ranges::any_of(std::span(command.words).first(std::min<std::size_t>(command.words.size(), 2)),
                               file_mentions_launcher) ||
           (is_among(command.program(), {"bash", "sh"}) && !command.words.back().known) ||
           is_among(command.program(),
                    {"source",    ".",        "eval",        "ssh",       "pdsh",         "clush",
                     "parallel",  "xargs",    "ibrun",       "aprun",     "prun",         "oshrun",
                     "upcrun",    "charmrun", "cafrun",      "deepspeed", "horovodrun",   "ray",
                     "snakemake", "nextflow", "flux",        "hq",        "orca",         "fluent",
                     "starccm+",  "abaqus",   "comsol",      "dask-mpi",  "spark-submit", "make",
                     "ctest",     "julia",    "runParallel", "foamJob",   "Allrun",       "case.submit"});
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
    return is_utility(command.program()) || shell.functions.contains(command.program()) ||
           (command.words.size() == 2 && command.has_option({"--version", "-V"}));
}

}  // namespace

std::string_view Launch::program_name() const {
    return program < command->words.size() ? command->words[program].base_name() : "";
}

bool Launch::is_chore() const {
    return is_utility(program_name()) || moves_files(program_name());
}

std::optional<ShellWord> threads_of(const ShellScript& shell, const Launch& launch, std::string_view variable) {
    const ShellCommand& command = *launch.command;
    if (auto own = variable == "OMP_NUM_THREADS" ? option_value(command, {"-ntomp"}) : std::nullopt) return own;
    // As in `mpirun -x NAME=4`, `-genv NAME 4` and `srun --export=ALL,NAME=4`.
    for (auto word = command.words.begin(); word != command.words.end(); ++word) {
        const std::size_t at = word->text.find(variable);
        if (at == std::string::npos) continue;
        const std::string rest = word->text.substr(at + variable.size());
        if (rest.starts_with('=')) return ShellWord{word->span, rest.substr(1, rest.find(',') - 1), word->known};
        if (rest.empty() && word != command.words.begin() && (word - 1)->text.ends_with("env") &&
            word + 1 != command.words.end())
            return *(word + 1);
    }
    const ShellSetting* setting = shell.seen_by(command, variable);
    return setting != nullptr ? std::optional(setting->value) : std::nullopt;
}

bool hands_on_launcher(const ShellScript& shell) {
    return std::ranges::any_of(shell.settings, [](const auto& variable) {
        return std::ranges::any_of(variable.second, [](const ShellSetting& setting) {
            return setting.exported && mentions_launcher(setting.value.text);
        });
    });
}

std::vector<Launch> find_launches(const ShellScript& shell, const News& job) {
    using enum Launch::Means;
    std::vector<Launch> launches;
    for (const ShellCommand& command : shell.commands) {
        const auto launcher = command.find({"srun", "mpirun", "mpiexec"});
        if (only_sets_up(shell, command) || (!launcher && command.captured)) continue;
        const std::size_t first = launcher.value_or(0);
        const bool is_wrapped = first > 0 && !is_among(command.program(), {"time", "timeout", "stdbuf", "nice"});
        const auto means = !launcher    ? (may_launch_anywhere(shell, command) ? opaque : direct)
                           : is_wrapped ? opaque
                           : command.words[first].base_name() == "srun" ? srun
                                                                        : mpirun;
        Launch& launch = launches.emplace_back(Launch{&command, means, first, first, command.concurrent});
        if (means == direct) read_direct(shell, job, launch);
        if (means == mpirun) read_mpirun(shell, job, launch);
    }
    read_sruns(shell, job, launches);
    return launches;
}

}  // namespace gemello
