#include "live/daemon.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/heap.h"
#include "live/job_space.h"
#include "live/process.h"
#include "live/server.h"
#include "live/shepherd.h"
#include "live/site_view.h"
#include "live/strays.h"
#include "live/twin.h"

namespace gemello {
namespace {

constexpr int listener_fd = 3;
constexpr int lifeline_fd = 5;
constexpr std::string_view tied_flag = "--ephemeral";
/// A daemon that crashes this often has a fault that another start will not mend.
constexpr int most_crashes = 5;

pid_t fork_daemon(const StateFolder& folder) {
    const pid_t child = fork();
    if (child < 0) throw system_error("cannot start the daemon");
    if (child > 0) return child;
    become_subreaper();
    keep_freed_memory();
    try {
        _exit(serve_twin(folder, listener_fd) ? 0 : 2);
    } catch (const std::exception& error) {
        log_line(error.what());
        _exit(2);
    }
}

int keep(const StateFolder& folder, bool tied) {
    if (!tied && fork() > 0) return 0;
    if (chdir("/") != 0) return 2;
    umask(077);
    std::signal(SIGPIPE, SIG_IGN);
    allow_open_files(4096);
    kill_strays_of_earlier_daemons(folder);
    open_site_view(folder);
    become_subreaper();
    SignalReader signals{SIGCHLD, SIGTERM, SIGINT};
    // A twin whose folder is removed can never be reached again. Without inotify it merely stays.
    const Fd removal(inotify_init1(IN_CLOEXEC));
    inotify_add_watch(removal.get(), folder.bin().c_str(), IN_DELETE_SELF);

    pid_t daemon = fork_daemon(folder);
    for (int crashes = 0;;) {
        const auto ready = wait_readable(std::array{signals.fd(), removal.get(), tied ? lifeline_fd : -1});
        if (ready[1] || ready[2]) break;
        if (signals.next().number != SIGCHLD) kill(daemon, SIGTERM);
        const auto status = reap_and_kill_orphans(daemon);
        if (!status) continue;
        if (*status == 0) break;
        const int signal = WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
        if (signal != 0) log_line(std::string("the daemon died: ") + strsignal(signal));
        // Running jobs stay, for the daemon that a later command starts.
        if (signal == 0 || (signal != SIGKILL && ++crashes == most_crashes)) return 2;
        daemon = fork_daemon(folder);
    }
    kill_descendants();
    if (!tied) return 0;
    for (const JobId job : folder.jobs()) remove_job_space(folder, job);
    remove_tree(folder.path());
    return 0;
}

}  // namespace

pid_t start_daemon(const StateFolder& folder, int lifeline) {
    const Fd lock = folder.daemon_lock();
    if (!lock) throw system_error("cannot write in " + folder.path().string());
    folder.await_vacancy(lock);
    const Fd listener = folder.listen();
    const Fd log(open(folder.log().c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    Spawn keeper{{folder.libexec() / daemon_name, folder.path()},
                 {-1, -1, log.get(), listener.get(), lock.get(), lifeline},
                 true};
    if (lifeline >= 0) keeper.command.emplace_back(tied_flag);
    const pid_t child = spawn(keeper);
    if (lifeline < 0) waitpid(child, nullptr, 0);
    return child;
}

std::optional<int> run_as_twin_process(int argc, char** argv) {
    const std::string name = std::filesystem::path(argv[0]).filename();
    if (name == shepherd_name) {
        use_clock_of(StateFolder(std::filesystem::path(argv[0]).parent_path().parent_path()));
        return run_shepherd();
    }
    if (name != daemon_name || argc < 2) return std::nullopt;
    use_clock_of(StateFolder(argv[1]));
    return keep(StateFolder(argv[1]), argc > 2 && argv[2] == tied_flag);
}

}  // namespace gemello
