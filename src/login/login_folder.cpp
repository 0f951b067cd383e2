#include "login/login_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace gemello {
namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoginNode, hosts, user, port, home, certificate_life_s, sshd, keygen)

namespace {

/// The listener has a write lock on it. A record lock tells who holds it, and can be tested without being taken.
Fd open_listener_lock(const fs::path& folder, int flags) {
    return Fd(open((folder / "lock").c_str(), flags | O_CLOEXEC, 0600));
}

}  // namespace

Fd LoginFolder::claim() const {
    mkdir(path_.c_str(), S_IRWXU);
    return lock_folder(path_);
}

// MessagePack, as a path need not be UTF-8.
void LoginFolder::record(const LoginNode& node) const {
    std::string bytes;
    nlohmann::json::to_msgpack(node, bytes);
    write_file(path_ / "node", bytes);
}

LoginNode LoginFolder::recorded() const {
    try {
        return nlohmann::json::from_msgpack(read_login_file(path_ / "node")).get<LoginNode>();
    } catch (const nlohmann::json::exception&) {
        throw Error((path_ / "node").string(), 0, "it cannot be read; stop the login node, and start it again");
    }
}

Fd LoginFolder::occupy() const {
    Fd file = open_listener_lock(path_, O_RDWR | O_CREAT);
    struct flock lock = {.l_type = F_WRLCK};
    if (TEMP_FAILURE_RETRY(fcntl(file.get(), F_SETLKW, &lock)) != 0)
        throw system_error("cannot lock " + path_.string());
    return file;
}

std::optional<pid_t> LoginFolder::listener() const {
    struct flock lock = {.l_type = F_RDLCK};
    if (fcntl(open_listener_lock(path_, O_RDONLY).get(), F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
        return std::nullopt;
    return lock.l_pid;
}

void LoginFolder::await_no_listener() const {
    const Fd file = open_listener_lock(path_, O_RDONLY);
    struct flock lock = {.l_type = F_RDLCK};
    TEMP_FAILURE_RETRY(fcntl(file.get(), F_SETLKW, &lock));
}

std::string read_login_file(const fs::path& path) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    return read_file_up_to(path, most_bytes);
}

}  // namespace gemello
