#include "live/site_files.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/mpi_settings.h"
#include "live/process.h"
#include "live/site_view.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_variable_bytes = 128 << 10;

void write_hosts(const StateFolder& folder, const Machine& machine) {
    constexpr std::size_t longest_hosts_file = std::size_t{16} << 20;
    const std::string heading = fmt::format("\n# The nodes of the twin of {}\n", machine.name);
    std::string text = read_file_up_to("/etc/hosts", longest_hosts_file);
    // In a view, that is this very file.
    text = text.substr(0, text.find(heading)) + heading;
    if (!machine.login.host.empty()) text += fmt::format("127.0.0.1 {}\n", machine.login.host);
    for (NodeIndex node = 0; node < machine.nodes.size(); ++node)
        ((text += "127.0.0.1 ") += machine.nodes[node]) += '\n';
    // In place: running jobs have the file mounted, and their steps cannot mount over one that was replaced.
    const Fd file(open(folder.hosts().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!file || !write_all(file.get(), text) || ftruncate(file.get(), static_cast<off_t>(text.size())) != 0) {
        throw system_error("cannot write " + folder.hosts().string());
    }
}

fs::path kept_at(const StateFolder& folder, const std::string& site_path) {
    return folder.site_root().string() + site_path;
}

std::string command_text(const StateFolder& folder, const SiteCommand& command) {
    if (command.kind == SiteCommand::Kind::script)
        return command.script.starts_with("#!") ? command.script : "#!/bin/sh\n" + command.script + '\n';
    return fmt::format("#!/bin/sh\nexport GEMELLO_STATE={}\nexec \"$GEMELLO_STATE/libexec/{}\" command {} \"$@\"\n",
                       shell_word(folder.path().string()), site_tool_name, command.name);
}

void write_commands(const StateFolder& folder, const Machine& machine) {
    // Those of an earlier version of the machine. Links to this program stay, as running jobs use them.
    for (const auto& entry : fs::directory_iterator(folder.bin())) {
        if (!entry.is_symlink() || entry.path().filename() == "sh") fs::remove(entry);
    }
    for (const SiteCommand& command : machine.commands)
        write_file(folder.bin() / command.name, command_text(folder, command), 0700);
    write_file(slurm_cover(folder),
               fmt::format("#!/bin/sh\nexec {}/\"${{0##*/}}\" \"$@\"\n", shell_word(folder.bin().string())), 0700);
    if (const std::string bash = find_program("bash", "/bin:/usr/bin"); machine.login.sh_is_bash && !bash.empty())
        fs::create_symlink(bash, folder.bin() / "sh");
}

bool is_file_name(const std::string& name) {
    return !name.empty() && !name.starts_with('.') && name.find('/') == std::string::npos;
}

}  // namespace

void check_site_commands(const Machine& machine) {
    constexpr std::array<std::string_view, 4> others{"gemello", "module", "ml", "sh"};
    for (const SiteCommand& command : machine.commands) {
        if (std::ranges::count(slurm_commands, command.name) + std::ranges::count(others, command.name) > 0)
            throw Error(fmt::format("commands.{0}: {0} is a command of the twin itself", command.name));
    }
}

void furnish_site(const StateFolder& folder, const Machine& machine) {
    write_hosts(folder, machine);
    write_file(login_host_file(folder), machine.login.host);
    for (const Area& area : machine.areas)
        fs::create_directories(kept_at(folder, area.path.substr(0, area.path.find('/', 1))));
    if (!machine.login.tmpdir.empty()) fs::create_directories(kept_at(folder, machine.login.tmpdir));
    write_commands(folder, machine);
    write_mpi_topologies(folder, machine);
    // Modulefiles are made when `module` is used. They stand for the programs that were on `PATH` now.
    remove_tree(folder.modules());
    fs::create_directory(folder.modules());
    write_file(folder.modules() / "host_path", variable("PATH"));
}

std::string host_path(const StateFolder& folder) {
    return read_file_up_to(folder.modules() / "host_path", max_variable_bytes);
}

void make_areas(const StateFolder& folder, const Machine& machine, const std::string& user,
                const std::string& account) {
    if (!is_file_name(user) || !is_file_name(account)) return;
    // A name that is too long, or a file that the user has put in the way, leaves that area unmade.
    std::error_code ignored;
    for (const Area& area : machine.areas) {
        const fs::path path = kept_at(folder, area_path(area, user, account));
        if (area.variable == "HOME" && variable("HOME").starts_with('/')) {
            fs::create_directories(path.parent_path(), ignored);
            if (fs::is_symlink(path, ignored) && fs::read_symlink(path, ignored) != variable("HOME"))
                fs::remove(path, ignored);
            fs::create_directory_symlink(variable("HOME"), path, ignored);
        } else {
            fs::create_directories(path, ignored);
        }
    }
}

std::string area_path(const Area& area, const std::string& user, const std::string& account) {
    return absl::StrReplaceAll(area.path, {{"{user}", user}, {"{account}", account}});
}

const std::string& default_account_of(const Machine& machine, const std::string& user) {
    const Accounting& accounting = machine.accounting;
    const auto first = std::ranges::find(accounting.memberships, user, &Membership::user);
    return first == accounting.memberships.end() ? accounting.default_account : first->account;
}

std::vector<std::string> area_variables(const Machine& machine, const std::string& user) {
    const std::string& account = default_account_of(machine, user);
    std::vector<std::string> variables;
    for (const Area& area : machine.areas) {
        if (area.variable != "HOME") variables.push_back(area.variable + '=' + area_path(area, user, account));
    }
    return variables;
}

}  // namespace gemello
