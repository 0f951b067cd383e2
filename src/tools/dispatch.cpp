#include "tools/dispatch.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"
#include "tools/tools.h"

namespace gemello {
namespace {

int run_site_command(ToolCall& call) {
    const auto command = std::ranges::find(call.machine.commands, call.name, &SiteCommand::name);
    switch (command == call.machine.commands.end() ? SiteCommand::Kind::script : command->kind) {
        case SiteCommand::Kind::budgets: return show_budgets(call);
        case SiteCommand::Kind::storage: return show_storage(call);
        case SiteCommand::Kind::gpus: return show_gpus(call);
        case SiteCommand::Kind::containers: return run_container_runtime(call);
        case SiteCommand::Kind::lustre: return run_lfs(call);
        case SiteCommand::Kind::script: break;
    }
    throw Error("the machine no longer has this command");
}

ToolCall call_of(const std::string& name, std::span<const std::string> arguments) {
    Client client = Client::enclosing();
    const auto status = client.ask<Status>(Describe{});
    return {name, arguments, std::move(client), machine_of(status.settings, status.operations)};
}

}  // namespace

ParsedWords ToolCall::parse(std::span<const OptionSyntax> table) const {
    ParsedWords parsed = parse_words(table, arguments, false);
    if (parsed.error) throw Error(fmt::format("{}; `{} --help` lists what the twin has", *parsed.error, name));
    return parsed;
}

std::optional<JobId> enclosing_job() {
    const auto number = parse_number<std::uint32_t>(variable("SLURM_JOB_ID"));
    return number ? std::optional(JobId{*number}) : std::nullopt;
}

void become_program(const std::vector<std::string>& command) {
    execv(command.front().c_str(), c_strings(command).data());
    throw system_error("cannot run " + command.front());
}

std::optional<int> run_as_site_tool(int argc, char** argv) {
    if (argc < 3 || std::filesystem::path(argv[0]).filename() != site_tool_name) return std::nullopt;
    const std::string_view role = argv[1];
    const std::string name = argv[2];
    const std::vector<std::string> arguments(argv + 3, argv + argc);
    try {
        ToolCall call = call_of(name, arguments);
        if (role == "task") return run_in_container(call);
        return role == "function" ? run_module(call) : run_site_command(call);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", name, error.what());
        if (role == "function") fmt::print("false\n");
        return 1;
    }
}

}  // namespace gemello
