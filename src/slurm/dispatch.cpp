#include "slurm/dispatch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/fd.h"
#include "live/state_folder.h"
#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {
namespace {

struct Implemented {
    std::string_view name;
    int (*run)(Words);
};

constexpr Implemented implemented[] = {
    {"sacct", run_sacct},   {"sacctmgr", run_sacctmgr}, {"salloc", run_salloc},     {"sbatch", run_sbatch},
    {"sbcast", run_sbcast}, {"scancel", run_scancel},   {"scontrol", run_scontrol}, {"seff", run_seff},
    {"sinfo", run_sinfo},   {"sprio", run_sprio},       {"squeue", run_squeue},     {"sreport", run_sreport},
    {"srun", run_srun},     {"sshare", run_sshare},     {"sstat", run_sstat},
};

int fail(std::string_view name, const SlurmError& error) {
    std::fflush(stdout);
    write_all(STDERR_FILENO, error.render(name));
    return error.status;
}

}  // namespace

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void say(std::string_view line) {
    std::fflush(stdout);
    write_all(STDERR_FILENO, fmt::format("{}\n", line));
}

std::optional<int> run_as_slurm_command(int argc, char** argv) {
    const std::string_view path = argc > 0 ? argv[0] : "";
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (std::ranges::find(slurm_commands, name) == slurm_commands.end()) return std::nullopt;
    const auto* command = std::ranges::find(implemented, name, &Implemented::name);
    if (command == std::end(implemented)) return fail(name, unsupported("this command"));
    try {
        const int status = command->run(std::vector<std::string>(argv + 1, argv + argc));
        if (std::fflush(stdout) != 0) throw system_error("cannot write the output");
        return status;
    } catch (const SlurmError& error) {
        return fail(name, error);
    } catch (const std::exception& error) {
        return fail(name, SlurmError(error.what()));
    }
}

}  // namespace gemello
