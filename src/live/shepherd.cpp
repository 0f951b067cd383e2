#include "live/shepherd.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>

#include "base/error.h"
#include "live/codec.h"
#include "live/line_relay.h"
#include "live/memory_watch.h"
#include "live/process.h"
#include "live/task_start.h"

namespace gemello {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int launch_fd = 3;
constexpr int orders_fd = 4;
constexpr int reports_fd = 5;
/// Slurm's status for a task whose files cannot be opened reads as this signal.
constexpr int unopened_status = 53;
/// How long the output of killed tasks may wait for its reader.
constexpr Seconds last_words{1};

class Shepherd {
public:
    explicit Shepherd(NodeLaunch launch) : launch_(std::move(launch)), watch_(launch_) {}

    void run() {
        allow_open_files(6 * launch_.tasks.size());
        if (launch_.umask) umask(*launch_.umask);
        // Unless this is on record, a daemon that comes back could start the tasks again.
        if (!send_message(reports_fd, Report{.time = twin_time()})) return;
        for (const TaskLaunch& task : launch_.tasks) start(task);
        watch_.publish();
        relaying_ = relay_in_background(std::move(relays_));
        while (!tasks_.empty() || !epilogs_.empty()) serve();
        if (deadline_) {
            // Steps have their time to end, even if the script that started them is gone.
            signal_descendants(SIGKILL, step_keepers);
            while (deadline_ && reap()) serve();
        }
        kill_descendants();
        drain();
        if (watch_.kills() == 0) return;
        notify(
            fmt::format("Detected {} oom-kill event(s) in StepId={}. Some of your processes may have been killed by "
                        "the cgroup out-of-memory handler.",
                        watch_.kills(), launch_.step));
    }

private:
    /// Negative if it cannot be opened.
    int output(const std::string& path, int otherwise) {
        if (path.empty()) return otherwise;
        Fd& file = outputs_[path];
        const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (launch_.append ? 0 : O_TRUNC);
        if (!file) file = Fd(open(path.c_str(), flags, 0666));
        if (!file) notify(fmt::format("Could not open output file {}: {}", path, std::strerror(errno)));
        return file.get();
    }

    [[nodiscard]] std::string label(const TaskLaunch& task) const {
        return launch_.label_width > 0 ? fmt::format("{:>{}}: ", task.rank, launch_.label_width) : "";
    }

    /// Dropped if nobody reads, for it must not delay a signal.
    void notify(const std::string& text) const {
        constexpr int patience_ms = 100;
        pollfd room{notices_, POLLOUT, 0};
        if (poll(&room, 1, patience_ms) > 0) write_all(notices_, label(launch_.tasks.front()) + shepherd_line(text));
    }

    void start(const TaskLaunch& task) {
        const Fd pmi(task.pmi_fd > 0 ? task.pmi_fd : -1);
        Fd input(task.input_fd >= first_task_input ? task.input_fd : -1);
        if (!task.input.empty()) input = Fd(open(task.input.c_str(), O_RDONLY | O_CLOEXEC));
        std::array<int, 3> streams{task.input.empty() ? task.input_fd : input.get(), -1, -1};
        if (streams[0] < 0) {
            notify(fmt::format("Could not open stdin file {}: {}", task.input, std::strerror(errno)));
        } else {
            streams = {streams[0], output(task.output, STDOUT_FILENO), output(task.error, STDERR_FILENO)};
        }
        const bool first = &task == &launch_.tasks.front();
        if (first && streams[2] >= 0) notices_ = streams[2];
        if (std::ranges::min(streams) < 0) {
            send_message(reports_fd, Report{task.rank, unopened_status, {}, twin_time()});
            return;
        }
        // Slurm says it for the node, and again for each task.
        if (first && access(launch_.directory.c_str(), X_OK) != 0) notify(chdir_complaint(launch_.directory));
        std::vector<Fd> writers;
        for (int stream = 1; launch_.relayed && !task.direct && stream <= 2; ++stream) {
            Pipe pipe = launch_.unbuffered && stream == STDOUT_FILENO ? terminal_pipe() : Pipe();
            relays_.emplace_back(std::move(pipe.reader), streams[stream], label(task), launch_.whole_lines);
            streams[stream] = writers.emplace_back(std::move(pipe.writer)).get();
        }
        const pid_t child = start_task(launch_, task, streams);
        tasks_[child] = &task;
        watch_.add(child, task.rank);
    }

    /// Waits for something to happen, and deals with it.
    void serve(int also = -1) {
        const auto wake =
            std::min({watch_.due(), deadline_.value_or(Clock::time_point::max()), Clock::now() + last_words});
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(wake - Clock::now()).count();
        const auto ready =
            wait_readable(std::array{children_.fd(), orders_, also}, static_cast<int>(std::max<std::int64_t>(left, 0)));
        if (ready[1]) obey(receive_message<Order>(orders_));
        if (deadline_ && Clock::now() >= *deadline_) {
            deadline_.reset();
            kill_all();
        }
        if (ready[0]) {
            children_.next();
            reap();
        }
        if (Clock::now() >= watch_.due()) watch_.sample();
    }

    void drain() {
        while (!wait_readable(std::array{relaying_.get()}, 0).front()) {
            if (killed_at_ && Clock::now() >= *killed_at_ + last_words) return;
            serve(relaying_.get());
        }
    }

    void kill_all() {
        signal_descendants(SIGKILL);
        killed_at_ = Clock::now();
    }

    void obey(const std::optional<Order>& order) {
        if (!order) {
            orders_ = -1;
            return kill_all();
        }
        if (order->out_of_memory) {
            watch_.condemn_all();
            return signal_descendants(SIGKILL, step_keepers);
        }
        if (order->kill_after) {
            const auto deadline = Clock::now() + *order->kill_after;
            const bool again = deadline_.has_value() || killed_at_.has_value();
            deadline_ = std::min(deadline_.value_or(deadline), deadline);
            if (again) return;
        }
        if (!order->notice.empty()) notify(order->notice);
        if (order->kill_after) signal_descendants(SIGCONT);
        if (order->descendants) {
            signal_descendants(order->signal, step_keepers);
        } else {
            for (const auto& [child, task] : tasks_) kill(child, order->signal);
        }
    }

    /// Whether any child is left.
    bool reap() {
        for (;;) {
            const Reaped child = reap_child();
            if (child.id <= 0) return child.id == 0;
            if (const auto task = tasks_.extract(child.id)) {
                end_task(*task.mapped(), child);
            } else if (const auto epilog = epilogs_.extract(child.id)) {
                if (child.status != 0) notify(fmt::format("TaskEpilog failed status={}", child.status));
                send_message(reports_fd, epilog.mapped());
            }
        }
    }

    void end_task(const TaskLaunch& task, const Reaped& child) {
        const Gauge gauge = watch_.close(child);
        const Report report{task.rank, gauge.out_of_memory ? out_of_memory_status : child.status,
                            gauge.usage(launch_.node), twin_time(), gauge.out_of_memory};
        if (launch_.task_epilog.empty()) {
            send_message(reports_fd, report);
        } else {
            epilogs_[start_task_epilog(launch_, task, notices_)] = report;
        }
    }

    NodeLaunch launch_;
    SignalReader children_{SIGCHLD};
    MemoryWatch watch_;
    std::map<pid_t, const TaskLaunch*> tasks_;  ///< Those that still run.
    std::map<pid_t, Report> epilogs_;           ///< A task's end is told when its epilog has run.
    std::map<std::string, Fd> outputs_;
    std::vector<LineRelay> relays_;
    Fd relaying_;
    int orders_ = orders_fd;
    int notices_ = STDERR_FILENO;
    std::optional<Clock::time_point> deadline_;  ///< For SIGKILL.
    std::optional<Clock::time_point> killed_at_;
};

std::string_view cancellation_cause(JobState cause) {
    switch (cause) {
        case JobState::timeout: return " DUE TO TIME LIMIT";
        case JobState::requeued: return " DUE TO JOB REQUEUE";
        case JobState::preempted: return " DUE TO PREEMPTION";
        case JobState::node_fail: return " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS";
        default: return "";
    }
}

}  // namespace

void start_shepherd(const StateFolder& folder, std::vector<std::string> view, const NodeLaunch& launch,
                    const ShepherdFiles& files) {
    const Fd plan = frame_file(encode(launch));
    if (!plan) throw system_error("cannot start a task");
    // With all signals blocked, neither it nor bubblewrap dies of what is meant for the tasks.
    Spawn shepherd{std::move(view), {files.streams.begin(), files.streams.end()}, files.own_session, true};
    shepherd.command.push_back(folder.libexec() / shepherd_name);
    shepherd.fds.insert(shepherd.fds.end(), {plan.get(), files.orders, files.reports});
    shepherd.fds.insert(shepherd.fds.end(), files.inputs.begin(), files.inputs.end());
    spawn(shepherd);
}

int run_shepherd() {
    auto launch = receive_message<NodeLaunch>(launch_fd);
    if (!launch || launch->tasks.empty()) throw Error("only the twin can start a shepherd");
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
                       cancellation_cause(cause));
}

}  // namespace gemello
