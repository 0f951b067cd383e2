#include "tools/container_runtime.h"

#include <algorithm>

#include "base/text.h"
#include "live/environment.h"
#include "live/mpi_settings.h"
#include "live/process.h"
#include "live/site_files.h"
#include "tools/tools.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

/// A site's own Apptainer shows its file systems in every container.
std::vector<std::string> site_folder_options(const StateFolder& folder) {
    std::vector<std::string> options;
    std::error_code missing;
    for (const auto& top : fs::directory_iterator(folder.site_root(), missing)) {
        const fs::path in_view = "/" / top.path().filename();
        options.insert(options.end(), {"--bind", fs::equivalent(in_view, top, missing) ? in_view : top.path()});
    }
    return options;
}

}  // namespace

ContainerRuntime::ContainerRuntime(const StateFolder& folder, const std::string& preferred) {
    // A container does not see that file, and Open MPI would not start without it.
    for (const char* name : mpi_topology_variables) unsetenv(name);
    const std::string path = variable("PATH") + ':' + host_path(folder);
    for (const std::string_view name : std::array<std::string_view, 3>{preferred, "apptainer", "singularity"}) {
        for (const std::string_view place : split(path, ':')) {
            // A twin's own commands, which have this file beside their folder.
            if (fs::exists(fs::path(place) / "../libexec" / site_tool_name)) continue;
            program = find_program(name, place);
            if (program.empty()) continue;
            is_apptainer = fs::canonical(program).filename() == "apptainer";
            return;
        }
    }
    throw Error(
        "the twin runs containers with the host's Apptainer or Singularity, and neither is on PATH: install the "
        "package apptainer (conda-forge has it, and Debian from release 13)");
}

std::vector<std::string> ContainerRuntime::node_options() const {
    // No program gains privileges on a node, so a setuid starter is of no use, and root cannot set its capabilities.
    std::vector<std::string> options{"--userns"};
    if (is_apptainer && access("/dev/fuse", R_OK | W_OK) != 0) options.emplace_back("--unsquash");
    return options;
}

int run_container_runtime(ToolCall& call) {
    const StateFolder& folder = call.client.folder();
    const ContainerRuntime runtime(folder, call.name);
    std::vector<std::string> command(call.arguments.begin(), call.arguments.end());
    auto verb = std::ranges::find_if(command, [](const std::string& word) { return !word.starts_with('-'); });
    if (verb != command.end() && *verb == "instance") ++verb;
    constexpr std::array<std::string_view, 5> starting{"exec", "run", "shell", "start", "test"};
    if (verb != command.end() && std::ranges::count(starting, *verb) > 0) {
        std::vector<std::string> options = runtime.node_options();
        std::ranges::copy(site_folder_options(folder), std::back_inserter(options));
        if (std::ranges::count(command, "--nv") > 0)
            std::ranges::copy(gpu_tool_options(call), std::back_inserter(options));
        command.insert(verb + 1, options.begin(), options.end());
    }
    command.insert(command.begin(), runtime.program);
    become_program(command);
}

}  // namespace gemello
