#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/state_folder.h"

namespace gemello {

/// The name under which this program listens for ssh.
inline constexpr std::string_view listener_name = "gemello-login";

/// What a login node was started with.
struct LoginNode {
    std::vector<std::string> hosts;  ///< The names by which ssh knows it, the machine's first.
    std::string user;                ///< The default one.
    std::int64_t port = 0;
    std::string home;  ///< If empty, each user has one in the twin's folder.
    std::int64_t certificate_life_s = 0;
    std::string sshd;
    std::string keygen;
};

/// The part of a twin's folder that holds its login node. Keys, enrolments and homes stay from one start to the next.
class LoginFolder {
public:
    explicit LoginFolder(StateFolder twin) : twin_(std::move(twin)), path_(twin_.path() / "login") {}

    [[nodiscard]] const StateFolder& twin() const { return twin_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path log() const { return path_ / "log"; }
    [[nodiscard]] std::filesystem::path bin() const { return path_ / "bin"; }
    [[nodiscard]] std::filesystem::path shell() const { return path_ / "shell"; }
    [[nodiscard]] std::filesystem::path host_key() const { return path_ / "host_key"; }
    [[nodiscard]] std::filesystem::path authority_key() const { return path_ / "ca_key"; }
    [[nodiscard]] std::filesystem::path revoked() const { return path_ / "revoked"; }
    [[nodiscard]] std::filesystem::path sshd_config() const { return path_ / "sshd_config"; }
    [[nodiscard]] std::filesystem::path ssh_config() const { return path_ / "ssh_config"; }
    [[nodiscard]] std::filesystem::path known_hosts() const { return path_ / "known_hosts"; }
    [[nodiscard]] std::filesystem::path homes() const { return path_ / "home"; }
    [[nodiscard]] std::filesystem::path user(const std::string& name) const { return path_ / "users" / name; }
    [[nodiscard]] std::filesystem::path enrolment(const std::string& name) const { return user(name) / "enrolment"; }
    [[nodiscard]] std::filesystem::path key(const std::string& name) const { return user(name) / "id_ed25519"; }
    [[nodiscard]] std::filesystem::path certificate(const std::string& name) const { return key(name) += "-cert.pub"; }

    /// Creates the folder if need be, and returns a lock on its files.
    [[nodiscard]] Fd claim() const;

    void record(const LoginNode& node) const;
    [[nodiscard]] LoginNode recorded() const;

    /// Makes this process the listener, for as long as it keeps the descriptor.
    [[nodiscard]] Fd occupy() const;
    /// Its id is 0 if it is in another PID namespace.
    [[nodiscard]] std::optional<pid_t> listener() const;
    /// Waits until there is none.
    void await_no_listener() const;

private:
    StateFolder twin_;
    std::filesystem::path path_;
};

/// A small file, such as a key; empty if it is not there.
[[nodiscard]] std::string read_login_file(const std::filesystem::path& path);

}  // namespace gemello
