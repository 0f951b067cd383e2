#pragma once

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

/// Replaces this process.
[[noreturn]] void become_program(const std::vector<std::string>& command);

/// Prints what the shell functions `module` and `ml` evaluate.
int run_module(const ToolCall& call);

int show_budgets(ToolCall& call);
int show_storage(const ToolCall& call);
int show_gpus(ToolCall& call);

/// Becomes the host's Apptainer or Singularity.
int run_container_runtime(const ToolCall& call);

/// Becomes a task in its container. The words are Pyxis's options as `NAME=VALUE`, then `--` and the task's command.
int run_in_container(const StateFolder& folder, std::span<const std::string> words);

}  // namespace gemello
