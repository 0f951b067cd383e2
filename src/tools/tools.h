#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "live/client.h"
#include "request/command_line.h"

// The commands that a site has beside Slurm's. Each returns its exit status, or throws `Error`.

namespace gemello {

/// One run of a tool in the enclosing twin.
struct ToolCall {
    std::string name;
    std::span<const std::string> arguments;
    Client client;
    Machine machine;

    /// Throws `Error` for an option that is not in `table`.
    [[nodiscard]] ParsedWords parse(std::span<const OptionSyntax> table) const;
};

/// The job that this process runs in.
[[nodiscard]] std::optional<JobId> enclosing_job();

/// Replaces this process.
[[noreturn]] void become_program(const std::vector<std::string>& command);

/// Prints what the shell functions `module` and `ml` evaluate.
int run_module(const ToolCall& call);

int show_budgets(ToolCall& call);
int show_storage(const ToolCall& call);
int show_gpus(ToolCall& call);
int run_lfs(ToolCall& call);

/// The options that give a container the machine's GPU command, if it has one and the caller has GPUs. An image may
/// lack what this program needs, so that is a script with the two commonest answers.
[[nodiscard]] std::vector<std::string> gpu_tool_options(ToolCall& call);

/// Becomes the host's Apptainer or Singularity.
int run_container_runtime(ToolCall& call);

/// Becomes a task in its container. The arguments are Pyxis's options as `NAME=VALUE`, then `--` and the task's
/// command.
int run_in_container(ToolCall& call);

}  // namespace gemello
