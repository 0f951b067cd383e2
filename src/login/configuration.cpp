#include "login/configuration.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t longest_ssh_name = 100;

constexpr std::string_view server_config = R"(# Written anew at each start of the login node.
HostKey {}
TrustedUserCAKeys {}
RevokedKeys {}
AuthenticationMethods publickey
AuthorizedKeysFile none
PasswordAuthentication no
KbdInteractiveAuthentication no
# An agent may hold many keys and expired certificates.
MaxAuthTries 64
AcceptEnv LANG LC_*
PermitUserRC no
PrintMotd no
PrintLastLog no
Subsystem sftp {}
)";

constexpr std::string_view client_config = R"(# Written anew at each start of the login node.
Host {0}
    HostName 127.0.0.1
    Port {1}
    User {2}
    IdentityFile {3}
    IdentitiesOnly yes
    PreferredAuthentications publickey
    UserKnownHostsFile {4}
    GlobalKnownHostsFile /dev/null
    StrictHostKeyChecking yes
    UpdateHostKeys no
    # OpenSSH's post-quantum default doubles the time of a login.
    KexAlgorithms curve25519-sha256
)";

constexpr std::string_view shell_script = R"(#!/bin/sh
# The shell that sshd starts for every user, with `-c COMMAND` or with nothing.
{}
[ -d "$HOME" ] || mkdir -p "$HOME"
cd || exit
[ $# = 0 ] || set -- -- "$SHELL" "$@"
[ "$USER" = {} ] || set -- --as "$USER" "$@"
exec {} "$@"
)";

/// Quoted, so that OpenSSH's configuration files read it as this one word.
std::string ssh_word(std::string_view text) {
    return '"' + absl::StrReplaceAll(std::string(text), {{"\"", "\\\""}, {"\\", "\\\\"}}) + '"';
}

/// For the options in which ssh expands `%r` and the like.
std::string without_tokens(const fs::path& path) {
    return absl::StrReplaceAll(path.native(), {{"%", "%%"}});
}

/// A session has this process's programs and time zone, and otherwise the few variables of a fresh login.
std::vector<std::string> session_exports(const LoginFolder& folder, const LoginNode& node) {
    const std::string bash = find_program("bash", "/bin:/usr/bin:" + variable("PATH"));
    std::vector<std::string> lines{
        "export SHELL=" + shell_word(bash.empty() ? "/bin/sh" : bash),
        "export HOME=" +
            (node.home.empty() ? shell_word(folder.homes().native()) + "/\"$USER\"" : shell_word(node.home))};
    for (const char* name : {"PATH", "TZ"}) {
        if (!variable(name).empty()) lines.push_back(fmt::format("export {}={}", name, shell_word(variable(name))));
    }
    return lines;
}

void write_wrappers(const LoginFolder& folder) {
    // The old ones go first, as they may be on PATH.
    fs::remove_all(folder.bin());
    fs::create_directory(folder.bin());
    for (const char* name : {"ssh", "scp", "sftp"}) {
        const std::string program = find_program(name, variable("PATH"));
        if (program.empty()) continue;
        write_file(folder.bin() / name,
                   fmt::format("#!/bin/sh\nexec {} -F {} \"$@\"\n", shell_word(program),
                               shell_word(folder.ssh_config().native())),
                   0700);
    }
}

}  // namespace

bool is_ssh_name(const std::string& name) {
    return name.size() <= longest_ssh_name && is_plain_name(name);
}

void check_ssh_name(std::string_view option, const std::string& name) {
    if (is_ssh_name(name)) return;
    throw Error(
        fmt::format("{}: '{}' is no name for ssh, which has up to {} letters, digits, '_', '-' and '.', and "
                    "starts with neither of the last two",
                    option, name, longest_ssh_name));
}

void check_fit_for_ssh(const StateFolder& twin) {
    const std::string& path = twin.path().native();
    if (path.find('\n') != std::string::npos || path.find("${") != std::string::npos)
        throw Error(path, 0, "ssh's configuration cannot name a folder with a line end or '${' in it");
}

void write_server_config(const LoginFolder& folder, const std::string& sftp_server) {
    write_file(folder.sshd_config(), fmt::format(server_config, ssh_word(folder.host_key().native()),
                                                 ssh_word(folder.authority_key().native() + ".pub"),
                                                 ssh_word(folder.revoked().native()), ssh_word(sftp_server)));
}

void write_session_shell(const LoginFolder& folder, const LoginNode& node, const MachineSource& machine) {
    std::string command = fmt::format("{} shell --state {}", shell_word((folder.twin().bin() / "gemello").native()),
                                      shell_word(folder.twin().path().native()));
    // Without the twin's own options, the shell would remark on them in every session.
    if (machine.strict) command += " --strict";
    for (const std::string& setting : machine.overrides) command += " --set " + shell_word(setting);
    const passwd* owner = getpwuid(geteuid());
    write_file(folder.shell(),
               fmt::format(shell_script, join(session_exports(folder, node), "\n"),
                           shell_word(owner != nullptr ? owner->pw_name : ""), command),
               0700);
}

void write_client_config(const LoginFolder& folder, const LoginNode& node) {
    const std::string host_key = read_login_file(folder.host_key() += ".pub");
    write_file(folder.known_hosts(), fmt::format("[127.0.0.1]:{0},[localhost]:{0} {1}", node.port, host_key));
    // ssh finds the certificate beside the key.
    const std::string key = without_tokens(folder.path()) / folder.key("%r").lexically_relative(folder.path());
    write_file(folder.ssh_config(), fmt::format(client_config, join(node.hosts, " "), node.port, node.user,
                                                ssh_word(key), ssh_word(without_tokens(folder.known_hosts()))));
    write_wrappers(folder);
}

}  // namespace gemello
