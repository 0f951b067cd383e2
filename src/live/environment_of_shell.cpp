#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "live/environment.h"
#include "live/mpi_settings.h"
#include "live/site_view.h"

namespace gemello {
namespace {

constexpr std::string_view default_path = "/usr/local/bin:/usr/bin:/bin";

constexpr std::array module_functions{"module", "ml"};

/// All of its definition but the name.
std::string module_function(std::string_view name) {
    return fmt::format(R"sh(() {{ eval "$("$GEMELLO_STATE/libexec/{}" function {} "$@")"; }})sh", site_tool_name, name);
}

/// For a caller that lacks the function. It can list modules, but not change its caller's variables.
constexpr std::string_view module_program = R"(#!/usr/bin/env bash
. "$GEMELLO_STATE/libexec/module.sh"
module "$@" || exit
case " $* " in *' load '* | *' add '* | *' unload '* | *' rm '* | *' swap '* | *' switch '* | *' purge '* | *' use '*)
    echo 'module: the change lasts only in a shell that has run: . "$GEMELLO_STATE/libexec/module.sh"' >&2
esac
)";

/// The host's, but that the twin's stand for those of module systems. Scripts source them, also by way of /etc/profile,
/// which may reset `PATH`.
void write_profiles(const StateFolder& folder, const std::string& functions) {
    const std::filesystem::path profiles = profile_folder(folder);
    std::filesystem::create_directories(profiles);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/etc/profile.d", ignored)) {
        std::filesystem::copy_file(entry, profiles / entry.path().filename(),
                                   std::filesystem::copy_options::overwrite_existing, ignored);
    }
    const std::string text =
        fmt::format("export GEMELLO_STATE={0}\ncase $PATH in {1}:*) ;; *) PATH={1}:$PATH ;; esac\n{2}",
                    shell_word(folder.path().string()), shell_word(folder.bin().string()), functions);
    for (const char* name : {"lmod.sh", "modules.sh"}) write_file(profiles / name, text);
}

}  // namespace

void enter_twin(Environment& environment, const StateFolder& folder) {
    if (const std::string played = variable(played_user_variable); !played.empty()) {
        environment.set(played_user_variable, played);
    }
    const std::string bin = folder.bin().string();
    const std::string old_path = environment.get("PATH").value_or(std::string(default_path));
    std::string path = bin;
    for (const std::string_view part : split(old_path, ':')) {
        if (part != bin) (path += ':') += part;
    }
    environment.set("PATH", path);
    environment.set("GEMELLO_STATE", folder.path().string());
    // Bash expands this value, which spares us quoting the folder's name in it.
    constexpr std::string_view hook = "${GEMELLO_STATE:+$GEMELLO_STATE/libexec/bash_env}";
    const std::string old_hook = environment.get("BASH_ENV").value_or("");
    if (!old_hook.empty() && old_hook != hook) environment.set("GEMELLO_BASH_ENV", old_hook);
    environment.set("BASH_ENV", hook);
    // Exported, as a site's are, for a bash that runs as `sh` reads no file.
    for (const char* name : module_functions)
        environment.set(fmt::format("BASH_FUNC_{}%%", name), module_function(name));
    const std::string modules = folder.modules() / "site";
    const std::string old_modules = environment.get("MODULEPATH").value_or("");
    if (std::ranges::count(split(old_modules, ':'), modules) == 0)
        environment.set("MODULEPATH", old_modules.empty() ? modules : modules + ':' + old_modules);
    // Without it, the host's Lmod takes `BASH_ENV` for itself in a login shell.
    if (!environment.get("MODULEPATH_ROOT")) environment.set("MODULEPATH_ROOT", folder.modules().string());
    settle_mpi_on_host(environment);
}

void write_bash_files(const StateFolder& folder, const std::string& machine) {
    std::string functions;
    for (const char* name : module_functions) functions += fmt::format("{}{}\n", name, module_function(name));
    write_file(folder.bin() / "module", module_program, 0700);
    write_file(folder.libexec() / "module.sh", functions);
    const std::string put_first =
        fmt::format("[[ $PATH == {0}:* ]] || PATH={0}:$PATH\n", shell_word(folder.bin().string()));
    write_profiles(folder, functions);
    write_file(folder.libexec() / "bash_env",
               "if [[ -r ${GEMELLO_BASH_ENV-} ]]; then . \"$GEMELLO_BASH_ENV\"; fi\n"
               "if shopt -q login_shell; then\n" +
                   put_first + "fi\n" + functions);
    write_file(folder.libexec() / "bashrc",
               fmt::format("if [[ -r ~/.bashrc ]]; then . ~/.bashrc; fi\n{}gemello_machine={}\n"
                           "PS1='[$gemello_machine] '$PS1\n",
                           put_first + functions, shell_word(machine)));
}

std::vector<std::string> user_shell(const StateFolder& folder) {
    const std::string shell = variable("SHELL").empty() ? "bash" : variable("SHELL");
    if (std::filesystem::path(shell).filename() != "bash") return {shell};
    return {shell, "--rcfile", folder.libexec() / "bashrc"};
}

}  // namespace gemello
