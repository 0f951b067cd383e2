#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gemello {

// OpenSSH's programs. Each throws an `Error` that names the package to install.

[[nodiscard]] std::string find_sshd();
[[nodiscard]] std::string find_sftp_server(const std::filesystem::path& sshd);
[[nodiscard]] std::string find_keygen();

/// Runs a program to its end. If it fails, the `Error` has `purpose` and what it printed.
void run_openssh(const std::vector<std::string>& command, std::string_view purpose);

/// Makes `key` and `key.pub`, unless they are there.
void make_key(const std::string& keygen, const std::filesystem::path& key);

}  // namespace gemello
