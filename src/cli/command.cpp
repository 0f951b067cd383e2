#include "cli/command.h"

#include <absl/strings/str_split.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <list>
#include <optional>

#include "base/text.h"
#include "cli/outline.h"
#include "cli/subcommands.h"

namespace gemello {
namespace {

CommandOutline outline_of(const CLI::App& app) {
    CommandOutline outline{app.get_name(), app.get_description(), app.get_footer()};
    for (const CLI::Option* option : app.get_options()) {
        const int most_values = option->get_items_expected_max();
        const std::string names = option->nonpositional()
                                      ? option->get_name(false, true)
                                      : to_upper(option->get_name()) + (most_values > 1 ? "..." : "");
        outline.options.push_back({absl::StrSplit(names, ','), most_values == 0 ? "" : option->get_type_name(),
                                   option->get_description(), option->get_required()});
    }
    for (const CLI::App* inner : app.get_subcommands({})) outline.subcommands.push_back(outline_of(*inner));
    return outline;
}

/// What the build and the shells' completions ask for; none if `words` are an ordinary command line.
std::optional<std::string> self_description(const CLI::App& app, std::span<const std::string> words) {
    if (words.empty()) return std::nullopt;
    if (words.front() == "--help-man") return man_page(outline_of(app));
    if (words.front() == "--help-markdown") return markdown_page(outline_of(app));
    if (words.front() == "--complete") return join(completions(outline_of(app), words.subspan(1)), "\n");
    return std::nullopt;
}

}  // namespace

Command::Command(CLI::App& parent, const std::string& name, const std::string& summary, Invocation& invocation,
                 std::shared_ptr<MachineChoice> machine)
    : app_(parent.add_subcommand(name, summary)), invocation_(invocation), machine_(std::move(machine)) {
    option("-m,--machine", machine_->name, std::string(machine_placeholder),
           "The machine; by default $GEMELLO_MACHINE, else the flagship");
    const auto add = [this](const std::vector<std::string>& overrides) {
        machine_->overrides.insert(machine_->overrides.end(), overrides.begin(), overrides.end());
    };
    app_->add_option_function<std::vector<std::string>>("--set", add, "Override a key of the machine file")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
}

Command& Command::subcommand(const std::string& name, const std::string& summary) {
    app_->require_subcommand(1);
    const auto command = std::make_shared<Command>(*app_, name, summary, invocation_, machine_);
    kept_.push_back(command);
    return *command;
}

void Command::flag(const std::string& name, bool& value, const std::string& help) {
    app_->add_flag(name, value, help);
}

void Command::required(const std::string& name, std::string& value, const std::string& placeholder,
                       const std::string& help) {
    app_->add_option(name, value, help)->type_name(placeholder)->required();
}

void Command::option(const std::string& name, std::string& value, const std::string& placeholder,
                     const std::string& help) {
    app_->add_option(name, value, help)->type_name(placeholder);
}

void Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help) {
    app_->add_option(name, value, help)
        ->type_name(join(choices, "|"))
        ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""));
}

void Command::required_choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                              const std::string& help) {
    choice(name, value, choices, help);
    app_->get_option(name)->required();
}

void Command::number(const std::string& name, std::int64_t& value, std::int64_t least, std::int64_t most,
                     const std::string& help) {
    app_->add_option(name, value, help)->type_name("N")->check(CLI::Range(least, most).description(""));
}

void Command::number(const std::string& name, double& value, double least, double most, const std::string& help) {
    app_->add_option(name, value, help)->type_name("X")->check(CLI::Range(least, most).description(""));
}

void Command::list(const std::string& name, std::vector<std::string>& values, const std::string& placeholder,
                   const std::string& help) {
    app_->add_option(name, values, help)->type_name(placeholder)->delimiter(',')->allow_extra_args(false);
}

void Command::override_once(const std::string& assignment) {
    if (std::ranges::count(machine_->overrides, assignment) == 0) machine_->overrides.push_back(assignment);
}

void Command::override_flag(const std::string& name, const std::string& assignment, const std::string& help) {
    app_->add_flag_callback(
        name, [this, assignment] { override_once(assignment); }, help);
}

void Command::override_option(const std::string& name, const std::string& key, const std::string& implied,
                              const std::string& placeholder, const std::string& help) {
    const auto set = [this, key, implied](const std::string& value) {
        if (!implied.empty()) override_once(implied);
        override_once(key + '=' + value);
    };
    app_->add_option_function<std::string>(name, set, help)->type_name(placeholder);
}

void Command::twin_folder(std::string& folder) {
    option("--state", folder, "DIR", "The twin's folder; by default that of the enclosing shell");
}

void Command::page(PageRequest& request, const std::string& draws) {
    const auto set = [this, &request](const std::string& file) { request = {file, {invocation_.words}}; };
    app_->add_option_function<std::string>("--html", set, "Write a page with " + draws + "; without FILE, print it")
        ->type_name("[FILE]")
        ->expected(0, 1);
}

void Command::rest(const std::string& name, std::vector<std::string>& words, const std::string& help) {
    app_->add_option(name, words, help)->type_name("");
}

void Command::foreign_words(const std::string& help, Sift sift) {
    app_->footer(help);
    sift_ = std::move(sift);
}

void Command::sift(std::vector<std::string>& words) const {
    if (!sift_ || words.empty() || words.front() != app_->get_name()) return;
    words = sift_({words.begin() + 1, words.end()});
    words.insert(words.begin(), app_->get_name());
}

void Command::action(std::function<int()> run) {
    app_->callback([this, run = std::move(run)] { invocation_.status = run(); });
}

int run_command_line(int argc, char** argv) {
    CLI::App app("A working twin of a Slurm supercomputer.", "gemello");
    app.set_version_flag("--version", "gemello " GEMELLO_VERSION);
    app.require_subcommand(0, 1);
    Invocation invocation{{argv + std::min(argc, 1), argv + argc}};
    std::list<Command> commands;
    const auto add = [&](const char* name, const char* summary) -> Command& {
        return commands.emplace_back(app, name, summary, invocation);
    };
    define_machines(add("machines", "List the built-in machines"));
    define_describe(add("describe", "Show a machine's hardware, partitions and limits"));
    define_check(add("check", "Say what a site would do with job scripts, what is wrong with them, and their cost"));
    define_explain(add("explain", "Say what a finding of check means"));
    define_port(add("port", "Rewrite a job script's directives for another site"));
    define_place(add("place", "Draw which task of an srun gets which cores, NUMA domain, GPU and NIC"));
    define_fabric(add("fabric", "Ask about the network: its size, distances, routes, and the time that traffic takes"));
    define_predict(
        add("predict", "Say how fast a benchmark or your own application would run, and on how much energy"));
    define_validate(add("validate", "Set each published measurement beside the model's value"));
    define_import(add("import", "Make a machine file of a site's Slurm configuration"));
    define_export(add("export", "Write a machine in another tool's format"));
    define_shell(add("shell", "Run a shell or a command on a private twin, with Slurm's commands on PATH"));
    define_status(add("status", "Show the state of a twin"));
    define_advance(add("advance", "Move a twin's clock forward"));
    define_fail(add("fail", "Make nodes or a job of a twin fail"));
    define_health(add("health", "Run a check for each node of a twin, and drain those that fail it"));
    define_serve(add("serve", "Show a twin in a browser, and give its metrics to Prometheus"));
    define_stop(add("stop", "Stop a twin"));
    define_login_node(add("login-node", "Let ssh, scp and rsync reach a twin, on loopback"));
    define_replay(add("replay", "Replay a job trace on a machine"));
    define_generate(add("generate", "Write a seeded workload that fits a machine"));
    define_compare(add("compare", "Set runs side by side, and say who wins and who loses"));
    define_sweep(add("sweep", "Replay over a grid of settings and seeds, here or on a Slurm cluster"));
    define_why(add("why", "Say what a job of a run waited for"));
    define_anonymize(add("anonymize", "Write a trace without its names, for sharing"));
    if (const auto text = self_description(app, invocation.words)) {
        std::cout << *text;
        return 0;
    }
    std::vector<std::string> words = invocation.words;
    for (const Command& command : commands) command.sift(words);
    // CLI11 takes them last first.
    std::ranges::reverse(words);
    try {
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return 2;
    }
    return invocation.status;
}

}  // namespace gemello
