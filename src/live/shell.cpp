#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/text.h"
#include "live/client.h"
#include "live/daemon.h"
#include "live/environment.h"
#include "live/process.h"
#include "live/session.h"
#include "live/site_files.h"
#include "live/site_view.h"
#include "live/store.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

bool names_machine(const MachineChoice& choice) {
    return !choice.name.empty() || !variable("GEMELLO_MACHINE").empty();
}

/// What a new daemon starts from.
struct Blueprint {
    TwinSettings settings;
    Machine machine;
};

Blueprint blueprint_of(const std::string& choice, MachineSource source, const ShellOptions& options) {
    TwinSettings settings{.choice = choice, .source = std::move(source), .durable = !options.ephemeral};
    Machine machine = parse_machine(settings.source);
    check_site_commands(machine);
    settings.name = machine.name;
    if (settings.choice.empty()) settings.choice = settings.name;
    if (settings.choice != settings.name && fs::is_regular_file(settings.choice))
        settings.choice = fs::absolute(settings.choice);
    if (options.max_jobs > 0) settings.max_jobs = options.max_jobs;
    if (options.max_tasks > 0) settings.max_tasks = options.max_tasks;
    return {std::move(settings), std::move(machine)};
}

Blueprint blueprint_for(const MachineChoice& choice, const ShellOptions& options) {
    return blueprint_of(choice.name.empty() ? variable("GEMELLO_MACHINE") : choice.name, find_machine(choice), options);
}

/// For the machine that a twin last had.
Blueprint blueprint_like(const TwinSettings& last, MachineChoice choice, const ShellOptions& options) {
    choice.name = last.choice;
    if (!last.choice.starts_with('/') || access(last.choice.c_str(), F_OK) == 0) return blueprint_for(choice, options);
    fmt::print(stderr, "gemello: {} is gone; going on with the twin's copy of it\n", last.choice);
    return blueprint_of(last.choice, {last.source.file, last.source.text, choice.overrides, choice.strict}, options);
}

/// The first thing asked for that a running twin lacks; empty if there is none.
std::string mismatch(const TwinSettings& has, const MachineChoice& choice, const ShellOptions& options) {
    const MachineSource& source = has.source;
    if (names_machine(choice) && find_machine(choice).text != source.text) return "another version of the machine file";
    if (!choice.overrides.empty() && choice.overrides != source.overrides) {
        return source.overrides.empty() ? "no --set" : "--set " + join(source.overrides, " --set ");
    }
    if (choice.strict && !source.strict) return "no --strict";
    if (options.max_jobs > 0 && options.max_jobs != has.max_jobs) return fmt::format("--max-jobs {}", has.max_jobs);
    if (options.max_tasks > 0 && options.max_tasks != has.max_tasks)
        return fmt::format("--max-tasks {}", has.max_tasks);
    return "";
}

void check_same_machine(const StateFolder& folder, const TwinSettings& has, const std::string& wanted) {
    if (has.name == wanted) return;
    throw Error(folder.path().string(), 0,
                fmt::format("it holds a twin of {}, not of {}; name another folder with --state", has.name, wanted));
}

void check_joinable(const StateFolder& folder, const TwinSettings& has, const MachineChoice& choice,
                    const ShellOptions& options) {
    if (names_machine(choice)) check_same_machine(folder, has, load_machine(choice).name);
    if (const std::string difference = mismatch(has, choice, options); !difference.empty()) {
        throw Error(
            fmt::format("the twin of {} is running with {}; to change that, first run `gemello stop --state {}`",
                        has.name, difference, folder.path().string()));
    }
    std::string kept = has.source.strict && !choice.strict ? " --strict" : "";
    for (const std::string& setting : choice.overrides.empty() ? has.source.overrides : std::vector<std::string>()) {
        kept += " --set " + setting;
    }
    if (!kept.empty()) fmt::print(stderr, "gemello: joining a twin that was started with{}\n", kept);
}

/// Makes a folder without a daemon ready for one.
void furnish(const StateFolder& folder, Store& store, const Blueprint& blueprint) {
    store.put(blueprint.settings);
    store.commit();
    folder.link_commands();
    furnish_site(folder, blueprint.machine);
    write_bash_files(folder, blueprint.settings.name);
}

void start_or_join(const StateFolder& folder, const MachineChoice& choice, const ShellOptions& options) {
    // A bad machine must be found before any folder is made.
    std::optional<Blueprint> blueprint;
    if (!folder.has_twin()) blueprint = blueprint_for(choice, options);
    const Fd claim = folder.claim();
    const bool runs = static_cast<bool>(folder.connect());
    if (!runs) inspect_store(folder);
    {
        Store store(folder.store());
        const auto stored = store.settings();
        if (stored && runs) {
            check_joinable(folder, *stored, choice, options);
            folder.link_commands();
            return;
        }
        if (stored && !names_machine(choice)) blueprint = blueprint_like(*stored, choice, options);
        if (!blueprint) blueprint = blueprint_for(choice, options);
        if (stored) check_same_machine(folder, *stored, blueprint->settings.name);
        furnish(folder, store, *blueprint);
    }
    start_daemon(folder);
}

void set_scene(const StateFolder& folder, const ShellOptions& options) {
    if (options.speed == 0 && options.trace.empty()) return;
    SetScene scene{.trace = options.trace.empty() ? "" : fs::canonical(options.trace).string()};
    if (options.speed > 0) scene.speed = options.speed;
    Client(folder).ask<Status>(scene);
}

void check_scene(const ShellOptions& options) {
    if (!options.user.empty() && !is_plain_name(options.user))
        throw Error(
            fmt::format("--as: '{}' is no user's name, which has letters, digits, '_', '-' and '.'", options.user));
    // The daemon reads it, and again after a restart.
    if (!options.trace.empty() && !fs::is_regular_file(options.trace))
        throw Error(options.trace, 0,
                    fs::exists(options.trace) ? "--load needs a regular file" : "there is no such file");
}

/// Changes this process's variables for those of the twin.
Welcome enter(const StateFolder& folder, const ShellOptions& options) {
    Environment environment = Environment::current();
    if (environment.get("SLURM_JOB_ID") && environment.get("GEMELLO_STATE") != folder.path().string()) {
        // They describe a job of another Slurm.
        std::erase_if(environment.entries, [](const std::string& entry) { return entry.starts_with("SLURM"); });
    }
    enter_twin(environment, folder);
    for (const char* name : {played_user_variable, "USER", "LOGNAME"}) {
        if (!options.user.empty()) environment.set(name, options.user);
    }
    environment.install();
    set_scene(folder, options);
    return Client(folder).ask<Welcome>(LogIn{});
}

/// Moves this process to the login node, and tells it the user's folders.
void log_in(const StateFolder& folder, const Welcome& welcome, const ShellOptions& options) {
    if (!options.on_host) join_site_view(folder, welcome.view);
    Environment environment = Environment::current();
    for (const std::string& entry : welcome.variables) {
        const std::string usable = within_reach(folder, entry);
        // The user's own choice of `TMPDIR` stands, and the host's /tmp is better than a long path.
        if (!entry.starts_with("TMPDIR=") || (usable == entry && !environment.get("TMPDIR"))) environment.put(usable);
    }
    if (environment.get("HOSTNAME")) environment.set("HOSTNAME", host_name());
    environment.install();
}

[[noreturn]] void become(const StateFolder& folder, const ShellOptions& options, const Welcome& welcome) {
    log_in(folder, welcome, options);
    const std::vector<std::string> command = options.command.empty() ? user_shell(folder) : options.command;
    execvp(command.front().c_str(), c_strings(command).data());
    const int error = errno;
    fmt::print(stderr, "gemello: cannot run {}: {}\n", command.front(), std::strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}

/// Runs the command as a child, passes signals on to it, and returns its status. This process stays out of the site's
/// view, where the twin's folder has mounts that would keep it from being removed.
int supervise(const StateFolder& folder, const ShellOptions& options, const Welcome& welcome) {
    sigset_t before;
    sigprocmask(SIG_SETMASK, nullptr, &before);
    SignalReader signals{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    const pid_t child = fork();
    if (child < 0) throw system_error("cannot start the command");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &before, nullptr);
        become(folder, options, welcome);
    }
    for (;;) {
        signals.next().pass_to(child);
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == child) return exit_code(status);
        }
    }
}

/// A folder that goes with this object, as do all processes that this one has started.
struct Scratch {
    StateFolder folder{make_temporary_folder()};

    Scratch() { become_subreaper(); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        kill_descendants();
        remove_tree(folder.path());
    }
};

int run_ephemeral(const MachineChoice& choice, const ShellOptions& options) {
    const Blueprint blueprint = blueprint_for(choice, options);
    // The keeper cleans up if this process is killed.
    const Pipe lifeline;
    const Scratch scratch;
    static_cast<void>(scratch.folder.claim());
    {
        Store store(scratch.folder.store(), false);
        furnish(scratch.folder, store, blueprint);
    }
    start_daemon(scratch.folder, lifeline.reader.get());
    return supervise(scratch.folder, options, enter(scratch.folder, options));
}

}  // namespace

StateFolder locate_twin(const TwinChoice& twin) {
    if (!twin.state.empty()) return StateFolder(twin.state);
    const auto enclosing = StateFolder::enclosing();
    if (enclosing && twin.machine.name.empty()) return *enclosing;
    return StateFolder::of_machine(load_machine(twin.machine).name);
}

StateFolder start_twin(const TwinChoice& twin, const ShellOptions& options) {
    StateFolder folder = locate_twin(twin);
    MachineChoice machine = twin.machine;
    // The default folder is for the default machine, and not for a file of the same name that was last run there.
    if (twin.state.empty() && !names_machine(machine) && !StateFolder::enclosing())
        machine.name = load_machine(machine).name;
    start_or_join(folder, machine, options);
    return folder;
}

int run_shell(const TwinChoice& twin, const ShellOptions& options) {
    if (options.ephemeral && !twin.state.empty()) throw Error("--ephemeral and --state exclude each other");
    check_scene(options);
    if (options.ephemeral) return run_ephemeral(twin.machine, options);
    const StateFolder folder = start_twin(twin, options);
    become(folder, options, enter(folder, options));
}

}  // namespace gemello
