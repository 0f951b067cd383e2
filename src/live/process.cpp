#include "live/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace gemello {
namespace {

struct Process {
    pid_t id = 0;
    std::string name;
};

/// All processes, by their parents.
std::multimap<pid_t, Process> list_processes() {
    std::multimap<pid_t, Process> processes;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        const auto id = parse_number<pid_t>(entry.path().filename().native());
        if (!id) continue;
        // `ID (NAME) STATE PARENT ...`, where the name may hold anything.
        const std::string stat = read_file_up_to(entry.path() / "stat", 128);
        const std::size_t name = stat.find('(') + 1;
        const std::size_t end = stat.rfind(')');
        if (end == std::string::npos) continue;
        const auto rest = split(std::string_view(stat).substr(end), ' ');
        if (rest.size() < 3) continue;
        processes.emplace(parse_number<pid_t>(rest[2]).value_or(0), Process{*id, stat.substr(name, end - name)});
    }
    return processes;
}

/// Adds all that are below those found. Parents come before their children.
void add_descendants(const std::multimap<pid_t, Process>& processes, std::span<const std::string_view> spared,
                     std::vector<pid_t>& found) {
    std::set<pid_t> seen(found.begin(), found.end());
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (auto [child, end] = processes.equal_range(found[next]); child != end; ++child) {
            const auto& [id, name] = child->second;
            if (std::ranges::find(spared, name) == spared.end() && seen.insert(id).second) found.push_back(id);
        }
    }
}

std::vector<pid_t> descendants(std::span<const std::string_view> spared) {
    std::vector<pid_t> found{getpid()};
    add_descendants(list_processes(), spared, found);
    found.erase(found.begin());
    return found;
}

bool has_variables(pid_t id, std::span<const std::string> variables) {
    const std::string entries = '\0' + read_process_file(id, "environ");
    return std::ranges::all_of(
        variables, [&](const std::string& entry) { return entries.find('\0' + entry + '\0') != entries.npos; });
}

}  // namespace

pid_t spawn(const Spawn& spawn) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int count = static_cast<int>(spawn.fds.size());
    // Copies above all the targets, so that no source is overwritten before it is used.
    std::vector<Fd> copies;
    for (int target = 0; target < count; ++target) {
        const Fd& copy = copies.emplace_back(fcntl(spawn.fds[target], F_DUPFD_CLOEXEC, count));
        if (copy) {
            posix_spawn_file_actions_adddup2(&actions, copy.get(), target);
        } else {
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
        }
    }
    if (count > 0) posix_spawn_file_actions_addclosefrom_np(&actions, count);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    if (!spawn.signals_blocked) sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                                             (spawn.own_session ? POSIX_SPAWN_SETSID : 0)));
    pid_t child = 0;
    const auto argv = c_strings(spawn.command);
    const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    if (error != 0) throw system_error("cannot run " + spawn.command.front());
    return child;
}

std::string find_program(std::string_view name, std::string_view path) {
    for (const std::string_view folder : split(path, ':')) {
        const std::filesystem::path file = std::filesystem::path(folder) / name;
        if (file.is_absolute() && access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file)) return file;
    }
    return "";
}

std::vector<char*> c_strings(std::span<const std::string> words) {
    std::vector<char*> pointers;
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_error("cannot make a pipe");
    reader = Fd(ends[0]);
    writer = Fd(ends[1]);
}

void occupy_standard_streams() {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

void allow_open_files(std::size_t count) {
    constexpr rlim_t already_open = 64;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::clamp<rlim_t>(count + already_open, limit.rlim_cur, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
}

SignalReader::SignalReader(std::initializer_list<int> signals) {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) sigaddset(&set, signal);
    sigprocmask(SIG_BLOCK, &set, nullptr);
    // If a parent left it ignored, children would vanish without a status.
    std::signal(SIGCHLD, SIG_DFL);
    fd_ = Fd(signalfd(-1, &set, SFD_CLOEXEC));
    if (!fd_) throw system_error("cannot watch signals");
}

void SignalReader::Caught::pass_to(pid_t child) const {
    // A terminal that hangs up tells only the leader of its session.
    if (number != SIGCHLD && (!from_terminal || number == SIGHUP)) kill(child, number);
}

SignalReader::Caught SignalReader::next() {
    signalfd_siginfo info{};
    if (TEMP_FAILURE_RETRY(read(fd_.get(), &info, sizeof info)) < 0) throw system_error("cannot read a signal");
    return {static_cast<int>(info.ssi_signo), info.ssi_code == SI_KERNEL};
}

std::vector<bool> wait_readable(std::span<const int> fds, int timeout_ms) {
    std::vector<pollfd> polled;
    for (const int fd : fds) polled.push_back({fd, POLLIN, 0});
    if (TEMP_FAILURE_RETRY(poll(polled.data(), polled.size(), timeout_ms)) < 0) throw system_error("cannot wait");
    std::vector<bool> ready;
    ready.reserve(polled.size());
    for (const pollfd& entry : polled) ready.push_back(entry.revents != 0);
    return ready;
}

void become_subreaper() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void signal_descendants(int signal, std::span<const std::string_view> spared) {
    for (const pid_t process : descendants(spared)) kill(process, signal);
}

void kill_marked(std::span<const std::string> variables) {
    // They can fork while they are looked for, so it goes on until none is new.
    std::set<pid_t> known{getpid()};
    for (bool again = true; std::exchange(again, false);) {
        const auto processes = list_processes();
        std::vector<pid_t> found;
        for (const auto& [parent, process] : processes) {
            if (!known.contains(process.id) && has_variables(process.id, variables)) found.push_back(process.id);
        }
        add_descendants(processes, {}, found);
        for (const pid_t id : found) again |= known.insert(id).second && kill(id, SIGKILL) == 0;
    }
}

std::string read_process_file(pid_t id, std::string_view name) {
    const Fd file(open(fmt::format("/proc/{}/{}", id, name).c_str(), O_RDONLY | O_CLOEXEC));
    std::string text;
    std::array<char, 4096> buffer;
    for (ssize_t count = 0; (count = read(file.get(), buffer.data(), buffer.size())) > 0;)
        text.append(buffer.data(), count);
    return text;
}

void kill_descendants() {
    for (;;) {
        pid_t child = 0;
        while ((child = waitpid(-1, nullptr, WNOHANG)) > 0) {
        }
        if (child < 0) return;
        const auto killed = std::ranges::count_if(descendants({}), [](pid_t id) { return kill(id, SIGKILL) == 0; });
        if (killed == 0) return;
        waitpid(-1, nullptr, 0);
    }
}

int exit_code(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

const std::filesystem::path& own_program() {
    static const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
    return program;
}

}  // namespace gemello
