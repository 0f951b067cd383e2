#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "live/client.h"
#include "live/environment.h"
#include "live/identity.h"
#include "live/process.h"
#include "login/commands.h"
#include "login/configuration.h"
#include "login/listener.h"
#include "login/openssh.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

/// All that can be found wrong before anything is started.
LoginNode asked_node(const LoginOptions& options) {
    LoginNode node{.user = options.user.empty() ? user_name() : options.user, .port = options.port};
    check_ssh_name("--user", node.user);
    for (const std::string_view alias : split(options.aliases, ','))
        check_ssh_name("--alias", node.hosts.emplace_back(alias));
    if (!options.home.empty()) {
        if (!fs::is_directory(options.home)) throw Error(options.home, 0, "--home needs a folder that exists");
        node.home = fs::canonical(options.home);
    }
    node.sshd = find_sshd();
    node.keygen = find_keygen();
    return node;
}

void check_same_node(const LoginNode& running, const LoginNode& asked, const LoginOptions& options) {
    const auto is_known = [&](const std::string& host) { return std::ranges::count(running.hosts, host) > 0; };
    const char* other = asked.port != 0 && asked.port != running.port         ? "--port"
                        : !options.user.empty() && asked.user != running.user ? "--user"
                        : !asked.home.empty() && asked.home != running.home   ? "--home"
                        : !std::ranges::all_of(asked.hosts, is_known)         ? "--alias"
                                                                              : nullptr;
    if (other == nullptr) return;
    throw Error(fmt::format(
        "the login node is running with another {}; to change that, first run `gemello login-node stop`", other));
}

void launch(const LoginFolder& folder, LoginNode node, const LoopbackPort& port, const std::string& sftp_server) {
    const auto status = Client(folder.twin()).ask<Status>(Describe{});
    const Machine machine = parse_machine(status.settings.source);
    // A machine's name may be one that ssh cannot take for a host's.
    node.hosts.insert(node.hosts.begin(), is_ssh_name(machine.name) ? machine.name : "login");
    if (is_ssh_name(machine.login.host)) node.hosts.push_back(machine.login.host);
    node.port = port.number;
    node.certificate_life_s = machine.login.certificate_life.count();
    make_key(node.keygen, folder.host_key());
    make_key(node.keygen, folder.authority_key());
    write_server_config(folder, sftp_server);
    write_session_shell(folder, node, status.settings.source);
    write_client_config(folder, node);
    folder.record(node);
    start_listener(folder, port);
}

/// How the user's next command names this twin.
std::string state_option(const TwinChoice& twin, const LoginFolder& folder) {
    return twin.state.empty() && twin.machine.name.empty() ? ""
                                                           : " --state " + shell_word(folder.twin().path().native());
}

int print_node(const TwinChoice& twin, const LoginFolder& folder, bool json) {
    const std::string place = folder.twin().path();
    const auto listener = folder.listener();
    if (!listener) {
        json ? print_json({{"pid", nullptr}, {"state", place}})
             : fmt::print("No login node is running in {}.\n", place);
        return 1;
    }
    const LoginNode node = folder.recorded();
    const auto command = [&](const char* action) {
        return std::vector<std::string>{own_program(), "login-node", action, "--state", place};
    };
    if (json) {
        print_json({{"pid", *listener},
                    {"state", place},
                    {"host", node.hosts.front()},
                    {"address", "127.0.0.1"},
                    {"port", node.port},
                    {"user", node.user},
                    {"home", node.home.empty() ? (folder.homes() / node.user).string() : node.home},
                    {"ssh_config", folder.ssh_config().string()},
                    {"known_hosts", folder.known_hosts().string()},
                    {"key", folder.key(node.user).string()},
                    {"certificate", folder.certificate(node.user).string()},
                    {"certificate_life_s", node.certificate_life_s},
                    {"bin", folder.bin().string()},
                    {"log", folder.log().string()},
                    {"enrol_command", command("enrol")},
                    {"certificate_command", command("certificate")}});
        return 0;
    }
    const std::string state = state_option(twin, folder);
    fmt::print("{}\n{}",
               format_table({{"login node", fmt::format("{}, at 127.0.0.1 port {}", node.hosts.front(), node.port)},
                             {"user", node.user},
                             {"ssh_config", folder.ssh_config()},
                             {"known_hosts", folder.known_hosts()},
                             {"key", folder.key(node.user)},
                             {"log", folder.log()}}),
               format_table({{"To enrol, once:", "gemello login-node enrol" + state},
                             {"For a certificate:", "gemello login-node certificate" + state},
                             {"To log in:", fmt::format("ssh -F {} {}", shell_word(folder.ssh_config().native()),
                                                        node.hosts.front())}}));
    return 0;
}

}  // namespace

int start_login_node(const TwinChoice& twin, const LoginOptions& options) {
    const LoginNode asked = asked_node(options);
    const std::string sftp_server = find_sftp_server(asked.sshd);
    const LoginFolder folder(locate_twin(twin));
    check_fit_for_ssh(folder.twin());
    // A port that is taken should start no twin.
    LoopbackPort port = folder.listener() ? LoopbackPort() : open_loopback_port(asked.port);
    start_twin(twin);
    const Fd claim = folder.claim();
    if (folder.listener()) {
        check_same_node(folder.recorded(), asked, options);
    } else {
        if (!port.socket) port = open_loopback_port(asked.port);
        launch(folder, asked, port, sftp_server);
    }
    return print_node(twin, folder, options.json);
}

int show_login_node(const TwinChoice& twin, const LoginOptions& options) {
    return print_node(twin, LoginFolder(locate_twin(twin)), options.json);
}

int stop_login_node(const TwinChoice& twin, const LoginOptions& options) {
    const LoginFolder folder(locate_twin(twin));
    const std::string place = folder.twin().path();
    const bool stopped = stop_listener(folder);
    if (options.json) {
        print_json({{"stopped", stopped}, {"state", place}});
    } else {
        stopped ? fmt::print("Stopped the login node.\n") : fmt::print("No login node is running in {}.\n", place);
    }
    return 0;
}

void close_login_node(const TwinChoice& twin) {
    const LoginFolder folder(locate_twin(twin));
    if (folder.listener().value_or(0) <= 0) return;
    // That would end this very process, if it is in a session. The listener ends with the twin in any case.
    if (variable("SSH_CONNECTION").ends_with(fmt::format(" 127.0.0.1 {}", folder.recorded().port))) return;
    stop_listener(folder);
}

}  // namespace gemello
