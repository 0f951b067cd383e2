#include "live/shepherd.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "live/codec.h"
#include "live/environment.h"
#include "live/line_relay.h"
#include "live/process.h"

namespace gemello {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int launch_fd = 3;
constexpr int orders_fd = 4;
constexpr int reports_fd = 5;
/// Slurm's status for a task whose files cannot be opened reads as this signal.
constexpr int unopened_status = 53;
/// Steps hear of a signal from the daemon, and must not get it twice.
constexpr std::array<std::string_view, 2> step_keepers{"srun", shepherd_name};

void complain(int fd, const std::string& text) {
    write_all(fd, fmt::format("slurmstepd: error: {}\n", text));
}

std::int64_t milliseconds(timeval time) {
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

class Shepherd {
public:
    explicit Shepherd(NodeLaunch launch) : launch_(std::move(launch)) {}

    void run() {
        allow_open_files(5 * launch_.tasks.size());
        if (launch_.umask) umask(*launch_.umask);
        // Unless this is on record, a daemon that comes back could start the tasks again.
        if (!send_message(reports_fd, Report{.time = twin_time()})) return;
        for (const TaskLaunch& task : launch_.tasks) start(task);
        while (!ranks_.empty()) serve();
        if (deadline_) {
            // Steps have their time to end, even if the script that started them is gone.
            signal_descendants(SIGKILL, step_keepers);
            while (deadline_ && reap()) serve();
        }
        kill_descendants();
        for (LineRelay& relay : relays_) {
            while (relay.fd() >= 0) relay.pump();
        }
    }

private:
    /// Negative if it cannot be opened.
    int output(const std::string& path, int otherwise) {
        if (path.empty()) return otherwise;
        Fd& file = outputs_[path];
        const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (launch_.append ? 0 : O_TRUNC);
        if (!file) file = Fd(open(path.c_str(), flags, 0666));
        if (!file) complain(notices_, fmt::format("Could not open output file {}: {}", path, std::strerror(errno)));
        return file.get();
    }

    void start(const TaskLaunch& task) {
        std::array<int, 3> streams{task.input_fd, output(task.output, STDOUT_FILENO),
                                   output(task.error, STDERR_FILENO)};
        if (&task == &launch_.tasks.front() && streams[2] >= 0) notices_ = streams[2];
        Fd input(task.input_fd >= first_task_input ? task.input_fd : -1);
        if (!task.input.empty()) {
            input = Fd(open(task.input.c_str(), O_RDONLY | O_CLOEXEC));
            if (!input)
                complain(notices_, fmt::format("Could not open stdin file {}: {}", task.input, std::strerror(errno)));
            streams[0] = input.get();
        }
        if (std::ranges::min(streams) < 0) {
            send_message(reports_fd, Report{task.rank, unopened_status, {}, twin_time()});
            return;
        }
        std::vector<Fd> writers;
        for (int stream = 1; launch_.whole_lines && stream <= 2; ++stream) {
            Pipe pipe;
            const auto label = launch_.label_width > 0 ? fmt::format("{:>{}}: ", task.rank, launch_.label_width) : "";
            relays_.emplace_back(std::move(pipe.reader), streams[stream], label);
            streams[stream] = writers.emplace_back(std::move(pipe.writer)).get();
        }
        const pid_t child = fork();
        if (child < 0) throw system_error("cannot start a task");
        if (child == 0) become(task, streams);
        ranks_[child] = task.rank;
    }

    [[noreturn]] void become(const TaskLaunch& task, const std::array<int, 3>& streams) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
        closefrom(3);
        if (chdir(launch_.directory.c_str()) != 0) {
            complain(STDERR_FILENO, fmt::format("couldn't chdir to `{}': {}: going to /tmp instead", launch_.directory,
                                                std::strerror(errno)));
            if (chdir("/tmp") != 0) _exit(1);
        }
        Environment environment{std::move(launch_.environment)};
        for (const std::string& entry : task.variables) environment.put(entry);
        environment.set("SLURM_TASK_PID", getpid());
        environment.install();
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        const std::string& program = launch_.command.front();
        const auto argv = c_strings(launch_.command);
        execvp(program.c_str(), argv.data());
        const std::string here = "./" + program;
        if (errno == ENOENT && program.find('/') == std::string::npos) execv(here.c_str(), argv.data());
        const int error = errno;
        const std::string shown = program.starts_with('.') ? launch_.directory + '/' + program : program;
        complain(STDERR_FILENO, fmt::format("execve(): {}: {}", shown, std::strerror(error)));
        _exit(error);
    }

    /// Waits for something to happen, and deals with it.
    void serve() {
        std::vector<int> fds{children_.fd(), orders_};
        for (const LineRelay& relay : relays_) fds.push_back(relay.fd());
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_.value_or(Clock::now()) - Clock::now());
        const auto ready =
            wait_readable(fds, deadline_ ? static_cast<int>(std::max<std::int64_t>(left.count(), 0)) : -1);
        for (std::size_t relay = 0; relay < relays_.size(); ++relay) {
            if (ready[relay + 2]) relays_[relay].pump();
        }
        if (ready[1]) obey(receive_message<Order>(orders_));
        if (deadline_ && Clock::now() >= *deadline_) {
            deadline_.reset();
            signal_descendants(SIGKILL);
        }
        if (ready[0]) {
            children_.next();
            reap();
        }
    }

    void obey(const std::optional<Order>& order) {
        if (!order) {
            orders_ = -1;
            signal_descendants(SIGKILL);
            return;
        }
        if (order->kill_after) {
            const auto deadline = Clock::now() + *order->kill_after;
            const bool again = deadline_.has_value();
            deadline_ = std::min(deadline_.value_or(deadline), deadline);
            if (again) return;
        }
        if (!order->notice.empty()) complain(notices_, order->notice);
        if (order->kill_after) signal_descendants(SIGCONT);
        if (order->descendants) {
            signal_descendants(order->signal, step_keepers);
        } else {
            for (const auto& [child, rank] : ranks_) kill(child, order->signal);
        }
    }

    /// Whether any child is left.
    bool reap() {
        for (;;) {
            int status = 0;
            rusage used{};
            const pid_t child = wait4(-1, &status, WNOHANG, &used);
            if (child <= 0) return child == 0;
            const auto task = ranks_.extract(child);
            if (!task) continue;
            const Usage usage{milliseconds(used.ru_utime), milliseconds(used.ru_stime), used.ru_maxrss};
            send_message(reports_fd, Report{task.mapped(), status, usage, twin_time()});
        }
    }

    NodeLaunch launch_;
    SignalReader children_{SIGCHLD};
    std::map<pid_t, std::int32_t> ranks_;  ///< Of the tasks that still run.
    std::map<std::string, Fd> outputs_;
    std::vector<LineRelay> relays_;
    int orders_ = orders_fd;
    int notices_ = STDERR_FILENO;
    std::optional<Clock::time_point> deadline_;  ///< For SIGKILL.
};

}  // namespace

void start_shepherd(const StateFolder& folder, std::vector<std::string> view, const NodeLaunch& launch,
                    const ShepherdFiles& files) {
    const Fd plan(memfd_create("launch", MFD_CLOEXEC));
    if (!plan || !send_message(plan.get(), launch)) throw system_error("cannot start a task");
    lseek(plan.get(), 0, SEEK_SET);
    // With all signals blocked, neither it nor bubblewrap dies of what is meant for the tasks.
    Spawn shepherd{std::move(view), {files.streams.begin(), files.streams.end()}, files.own_session, true};
    shepherd.command.push_back(folder.libexec() / shepherd_name);
    shepherd.fds.insert(shepherd.fds.end(), {plan.get(), files.orders, files.reports});
    shepherd.fds.insert(shepherd.fds.end(), files.inputs.begin(), files.inputs.end());
    spawn(shepherd);
}

int run_shepherd() {
    auto launch = receive_message<NodeLaunch>(launch_fd);
    if (!launch || launch->command.empty()) throw Error("only the twin can start a shepherd");
    close(launch_fd);
    become_subreaper();
    try {
        Shepherd(std::move(*launch)).run();
    } catch (...) {
        kill_descendants();
        throw;
    }
    return 0;
}

std::string cancellation_notice(const std::string& what, const std::string& node, JobState cause) {
    return fmt::format("*** {} ON {} CANCELLED AT {}{} ***", what, node, format_local_time(twin_time()),
                       cause == JobState::timeout ? " DUE TO TIME LIMIT" : "");
}

}  // namespace gemello
