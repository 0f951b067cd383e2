#include "login/listener.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <map>
#include <thread>

#include "base/error.h"
#include "live/clock.h"
#include "live/process.h"
#include "login/authority.h"
#include "login/sshd_preload.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr int port_fd = 3;
/// Further clients wait for one of these to end.
constexpr std::size_t most_connections = 512;
/// How long connections, and then the processes that they leave, get to end by themselves.
constexpr std::chrono::milliseconds grace{1000};

class Listener {
public:
    explicit Listener(const LoginFolder& folder) : folder_(folder), node_(folder.recorded()) {
        if (!write_all(preload_.get(), sshd_preload())) throw system_error("cannot prepare sshd's library");
        become_subreaper();
        allow_open_files(most_connections);
    }

    /// Returns when it is told to end.
    void serve() {
        for (;;) {
            const int port = connections_.size() < most_connections ? port_fd : -1;
            const auto ready = wait_readable(std::array{signals_.fd(), port});
            if (ready[0] && signals_.next().number != SIGCHLD) return;
            if (ready[1]) admit(Fd(accept4(port_fd, nullptr, nullptr, SOCK_CLOEXEC)));
            reap();
        }
    }

    /// An sshd that loses its client removes its agent's socket, and an `srun` that is told to end frees its nodes.
    void end_sessions() {
        close(port_fd);
        for (const auto& [sshd, socket] : connections_) shutdown(socket.get(), SHUT_RDWR);
        wait_while([&] { return reap() && !connections_.empty(); });
        for (const int signal : {SIGHUP, SIGTERM}) signal_descendants(signal);
        wait_while([&] { return reap(); });
        kill_descendants();
    }

private:
    void admit(Fd socket) {
        if (!socket) return;
        try {
            if (const Instant now = twin_time(); now != revoked_up_to_) {
                revoke_ended(folder_, node_, now);
                revoked_up_to_ = now;
            }
            // A library in memory needs no folder that allows programs, nor one without blanks in its name.
            const std::string preload = fmt::format("LD_PRELOAD=/proc/{}/fd/{}", getpid(), preload_.get());
            const pid_t sshd = spawn({{"/usr/bin/env", "-i", preload, "SHELL=" + folder_.shell().string(), node_.sshd,
                                       "-i", "-f", folder_.sshd_config(), "-E", folder_.log()},
                                      {socket.get(), socket.get(), STDERR_FILENO}});
            connections_.emplace(sshd, std::move(socket));
        } catch (const std::exception& error) {
            fmt::print(stderr, "gemello: {}\n", error.what());
        }
    }

    /// Whether any child is left.
    bool reap() {
        pid_t child = 0;
        while ((child = waitpid(-1, nullptr, WNOHANG)) > 0) connections_.erase(child);
        return child == 0;
    }

    template <class Condition>
    void wait_while(Condition holds) {
        const WallTime end = precise_wall_clock() + grace;
        for (WallTime now; holds() && (now = precise_wall_clock()) < end;) {
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - now);
            if (wait_readable(std::array{signals_.fd()}, static_cast<int>(left.count()))[0]) signals_.next();
        }
    }

    const LoginFolder& folder_;
    LoginNode node_;
    SignalReader signals_{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    Fd preload_{memfd_create("sshd_preload", MFD_CLOEXEC)};
    std::map<pid_t, Fd> connections_;
    Instant revoked_up_to_;
};

/// However it ends. The lock is kept, so that a command in a session cannot start the twin again.
void end_with_twin(const StateFolder& twin) {
    std::thread([twin, lock = twin.daemon_lock()]() mutable {
        if (lock) twin.await_vacancy(lock);
        static_cast<void>(lock.release());
        kill(getpid(), SIGTERM);
    }).detach();
}

}  // namespace

void start_listener(const LoginFolder& folder, const LoopbackPort& port) {
    const fs::path program = folder.path() / listener_name;
    fs::remove(program);
    fs::create_symlink(own_program(), program);
    const Fd log(open(folder.log().c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    Pipe output;
    spawn({{program, folder.twin().path()}, {-1, output.writer.get(), log.get(), port.socket.get()}, true});
    output.writer = Fd();
    if (read_up_to(output.reader.get(), 1).empty())
        throw Error("the login node did not start; see " + folder.log().string());
}

bool stop_listener(const LoginFolder& folder) {
    const auto listener = folder.listener();
    if (!listener) return false;
    if (*listener <= 0) throw Error("the login node runs in another PID namespace; stop it from there");
    if (kill(*listener, SIGTERM) != 0 && errno != ESRCH) throw system_error("cannot stop the login node");
    folder.await_no_listener();
    return true;
}

std::optional<int> run_as_login_listener(int argc, char** argv) {
    if (argc != 2 || fs::path(argv[0]).filename() != listener_name) return std::nullopt;
    const LoginFolder folder{StateFolder(argv[1])};
    fs::current_path("/");
    use_clock_of(folder.twin());
    const Fd presence = folder.occupy();
    Listener listener(folder);
    end_with_twin(folder.twin());
    write_all(STDOUT_FILENO, "\n");
    listener.serve();
    listener.end_sessions();
    return 0;
}

}  // namespace gemello
