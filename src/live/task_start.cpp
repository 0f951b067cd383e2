#include "live/task_start.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <termios.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::array<std::pair<std::string_view, int>, 10> propagated_limits{{{"AS", RLIMIT_AS},
                                                                              {"CORE", RLIMIT_CORE},
                                                                              {"CPU", RLIMIT_CPU},
                                                                              {"DATA", RLIMIT_DATA},
                                                                              {"FSIZE", RLIMIT_FSIZE},
                                                                              {"MEMLOCK", RLIMIT_MEMLOCK},
                                                                              {"NOFILE", RLIMIT_NOFILE},
                                                                              {"NPROC", RLIMIT_NPROC},
                                                                              {"RSS", RLIMIT_RSS},
                                                                              {"STACK", RLIMIT_STACK}}};

std::string limit_variable(std::string_view limit) {
    return fmt::format("SLURM_RLIMIT_{}", limit);
}

/// What a task has where the submitter's limit is not passed on.
rlim_t node_limit(int resource) {
    constexpr rlim_t usual_stack = rlim_t{8} << 20;
    return resource == RLIMIT_STACK ? usual_stack : resource == RLIMIT_CORE ? 0 : RLIM_INFINITY;
}

void apply_limits(Environment& environment) {
    for (const auto& [name, resource] : propagated_limits) {
        const auto value = parse_number<rlim_t>(environment.get(limit_variable(name)).value_or(""));
        environment.unset(limit_variable(name));
        rlimit limit{};
        if (!value || getrlimit(resource, &limit) != 0) continue;
        limit.rlim_cur = std::min(*value, limit.rlim_max);
        setrlimit(resource, &limit);
    }
}

[[noreturn]] void fail_task(std::string_view text, int status) {
    write_all(STDERR_FILENO, shepherd_line(text));
    _exit(status);
}

/// Forks. The child has the task's streams, folder and variables, and `pmi_fd` unless that is 0.
pid_t fork_as_task(const NodeLaunch& launch, const TaskLaunch& task, const std::array<int, 3>& streams,
                   int pmi_fd = 0) {
    const pid_t child = fork();
    if (child < 0) throw system_error("cannot start a task");
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
    if (pmi_fd > 0) dup2(pmi_fd, task_pmi_fd);
    for (int fd = 3; fd < task_pmi_fd; ++fd) close(fd);
    closefrom(pmi_fd > 0 ? task_pmi_fd + 1 : task_pmi_fd);
    if (chdir(launch.directory.c_str()) != 0) {
        write_all(STDERR_FILENO, shepherd_line(chdir_complaint(launch.directory)));
        if (chdir("/tmp") != 0) _exit(1);
    }
    Environment environment{launch.environment};
    for (const std::string& entry : task.variables) environment.put(entry);
    environment.set("SLURM_TASK_PID", getpid());
    apply_limits(environment);
    environment.install();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    return 0;
}

/// The pages of this process that hold code or constants.
std::vector<iovec> code_pages() {
    std::vector<iovec> pages;
    const auto collect = [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
        const auto page = static_cast<std::uintptr_t>(getpagesize());
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            const std::uintptr_t start = (object->dlpi_addr + segment.p_vaddr + page - 1) / page * page;
            const std::uintptr_t end = (object->dlpi_addr + segment.p_vaddr + segment.p_memsz) / page * page;
            if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0 || end <= start) continue;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
            static_cast<std::vector<iovec>*>(found)->push_back({reinterpret_cast<void*>(start), end - start});
        }
        return 0;
    };
    dl_iterate_phdr(collect, &pages);
    return pages;
}

/// As `execvp`. The kernel's peak of a task's memory covers the time before `exec` too, when the task is a copy of its
/// shepherd. So it gives back the pages of its code, and has the peak start anew. Any call after that reads some in
/// again.
void execute_afresh(char* const* argv) {
    const Fd peak(open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC));
    const int peak_fd = peak.get();
    const std::vector<iovec> pages = code_pages();
    const iovec* const end = pages.data() + pages.size();
    for (const iovec* range = pages.data(); range != end; ++range)
        madvise(range->iov_base, range->iov_len, MADV_DONTNEED);
    [[maybe_unused]] const ssize_t written = write(peak_fd, "5", 1);
    execvp(argv[0], argv);
}

void obey_prolog_line(std::string_view line) {
    const std::size_t blank = std::min(line.find(' '), line.size());
    const std::string_view verb = line.substr(0, blank);
    const std::string rest(trim(line.substr(blank)));
    const std::size_t equals = rest.find('=');
    if (verb == "print") {
        write_all(STDOUT_FILENO, rest + '\n');
    } else if (verb == "unset") {
        unsetenv(rest.c_str());
    } else if (verb == "export" && equals != std::string::npos) {
        setenv(std::string(trim(rest.substr(0, equals))).c_str(), &rest[equals + 1], 1);
    }
}

void run_task_prolog(const std::string& program) {
    if (!program.starts_with('/') || access(program.c_str(), X_OK) != 0) {
        const std::string fault = program.starts_with('/')
                                      ? fmt::format("can not be executed ({}) {}", program, std::strerror(errno))
                                      : fmt::format("is not fully qualified pathname ({})", program);
        write_all(STDERR_FILENO,
                  shepherd_line("run_command: user task_prolog " + fault) +
                      shepherd_line(
                          "user task_prolog did not exit normally. reason: Run command failed - configuration error"));
        fail_task("--task-prolog failed status=1", 1);
    }
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    Pipe output;
    setenv("SLURM_SCRIPT_CONTEXT", "prolog_task", 1);
    const pid_t child = spawn({{program}, {-1, output.writer.get(), output.writer.get()}});
    unsetenv("SLURM_SCRIPT_CONTEXT");
    output.writer = Fd();
    const std::string said = read_up_to(output.reader.get(), most_bytes);
    output.reader = Fd();
    int status = 0;
    waitpid(child, &status, 0);
    for (const std::string_view line : split(said, '\n')) obey_prolog_line(trim(line));
    if (status != 0) fail_task(fmt::format("--task-prolog failed status={}", exit_code(status)), 1);
}

}  // namespace

void propagate_limits(Environment& environment, std::string_view which) {
    const std::string upper = to_upper(which);
    const auto named = split(upper, ',');
    for (const auto& [name, resource] : propagated_limits) {
        rlimit limit{};
        getrlimit(resource, &limit);
        const bool passed = named.empty() || upper == "ALL" || std::ranges::count(named, name) > 0;
        environment.set(limit_variable(name), passed ? limit.rlim_cur : node_limit(resource));
    }
}

pid_t start_task(const NodeLaunch& launch, const TaskLaunch& task, const std::array<int, 3>& streams) {
    if (const pid_t child = fork_as_task(launch, task, streams, task.pmi_fd); child != 0) return child;
    std::string preamble = task.preamble;
    if (const std::size_t mark = preamble.find("%p"); mark != std::string::npos)
        preamble.replace(mark, 2, std::to_string(getpid()));
    write_all(STDERR_FILENO, preamble);
    try {
        if (!launch.task_prolog.empty()) run_task_prolog(launch.task_prolog);
    } catch (const Error& error) {
        fail_task(error.what(), 1);
    }
    std::vector<std::string> command = task.command.empty() ? launch.command : task.command;
    std::string& program = command.front();
    if (program.starts_with('.')) program = launch.directory + '/' + program;
    const auto argv = c_strings(command);
    execute_afresh(argv.data());
    const std::string here = "./" + program;
    if (errno == ENOENT && program.find('/') == std::string::npos) execv(here.c_str(), argv.data());
    const int error = errno;
    fail_task(fmt::format("execve(): {}: {}", program, std::strerror(error)), error);
}

pid_t start_task_epilog(const NodeLaunch& launch, const TaskLaunch& task, int errors) {
    const Fd nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    if (const pid_t child = fork_as_task(launch, task, {nothing.get(), nothing.get(), errors}); child != 0)
        return child;
    setenv("SLURM_SCRIPT_CONTEXT", "epilog_task", 1);
    const std::array command{launch.task_epilog};
    execv(launch.task_epilog.c_str(), c_strings(command).data());
    fail_task(fmt::format("Could not run user task_epilog [{}]: access denied", launch.task_epilog), 1);
}

Pipe terminal_pipe() {
    Pipe pipe;
    Fd master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    if (!master || unlockpt(master.get()) != 0) return pipe;
    Fd terminal(ioctl(master.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios modes{};
    if (tcgetattr(terminal.get(), &modes) != 0) return pipe;
    cfmakeraw(&modes);
    tcsetattr(terminal.get(), TCSANOW, &modes);
    pipe.reader = std::move(master);
    pipe.writer = std::move(terminal);
    return pipe;
}

std::string shepherd_line(std::string_view text) {
    return fmt::format("slurmstepd: error: {}\n", text);
}

std::string chdir_complaint(const std::string& directory) {
    return fmt::format("couldn't chdir to `{}': {}: going to /tmp instead", directory, std::strerror(errno));
}

}  // namespace gemello
