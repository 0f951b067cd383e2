#pragma once

#include <string>

#include "login/login_folder.h"
#include "machine/load.h"

namespace gemello {

/// Whether it can stand as it is in a path, a certificate and ssh's configuration.
[[nodiscard]] bool is_ssh_name(const std::string& name);
/// Throws `Error` if the value of `option` cannot.
void check_ssh_name(std::string_view option, const std::string& name);

/// Throws `Error` if the folder's name has something that OpenSSH's configuration files cannot express.
void check_fit_for_ssh(const StateFolder& twin);

void write_server_config(const LoginFolder& folder, const std::string& sftp_server);

/// Writes the script that takes a session into the twin of `machine`.
void write_session_shell(const LoginFolder& folder, const LoginNode& node, const MachineSource& machine);

/// Writes `ssh_config` and `known_hosts`, and in `bin` an `ssh`, `scp` and `sftp` that use them.
void write_client_config(const LoginFolder& folder, const LoginNode& node);

}  // namespace gemello
