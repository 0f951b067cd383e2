#include "slurm/step_run.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <set>

#include "base/ids.h"
#include "live/codec.h"
#include "live/node_view.h"
#include "live/process.h"
#include "live/shepherd.h"
#include "request/notation.h"
#include "slurm/input_broadcast.h"
#include "slurm/step_plan.h"

namespace gemello {
namespace {

using Clock = std::chrono::steady_clock;

/// Tasks that fail alike within this time share a line.
constexpr std::chrono::milliseconds gathering{200};
constexpr int failed_status = 1 << 8;

/// Once, for tasks on several nodes may share a file.
void truncate_outputs(const std::vector<NodeLaunch>& launches, bool append) {
    std::set<std::string> files;
    for (const NodeLaunch& launch : launches) {
        for (const TaskLaunch& task : launch.tasks) files.insert({task.output, task.error});
    }
    files.erase("");
    for (const std::string& file : files) {
        if (!Fd(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (append ? 0 : O_TRUNC), 0666))) {
            throw system_error("Could not open output file " + file);
        }
    }
}

std::string describe_end(int status) {
    if (!WIFSIGNALED(status)) return fmt::format("Exited with exit code {}", WEXITSTATUS(status));
    return fmt::format("{}{}", strsignal(WTERMSIG(status)), WCOREDUMP(status) ? " (core dumped)" : "");
}

class StepRun {
public:
    StepRun(const Applicant& applicant, Client& client, const News& news, const Step& step)
        : applicant_(applicant), options_(applicant.options), client_(client), step_(step), kill_wait_(news.kill_wait) {
        // From the job's variable, `--export` only selects: the script may have changed the values since.
        Environment environment =
            exported(Environment::current(), options_.client.exported, !options_.step.job || options_.stated("export"));
        enter_twin(environment, client.folder());
        auto launches = plan_step(options_, applicant.operands(), std::move(environment), news, step);
        truncate_outputs(launches, options_.launch.append);
        start(launches, news);
        const Seconds limit = options_.request.time_limit.value_or(forever);
        if (options_.step.job && limit < std::chrono::years(1)) time_limit_ = Clock::now() + limit;
    }

    EndStep finish() {
        for (bool open = true; open;) {
            const auto wake = std::min(time_limit_, next_complaint_);
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(wake - Clock::now()).count();
            const auto ready = wait_readable(std::array{reports_.get(), signals_.fd(), client_.fd()},
                                             static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX)));
            if (ready[2]) hear_daemon();
            if (ready[1]) take(signals_.next());
            if (ready[0]) open = hear_shepherd();
            if (Clock::now() >= next_complaint_) complain();
            if (Clock::now() >= time_limit_) terminate(JobState::timeout, SIGTERM);
        }
        complain();
        while (wait(nullptr) > 0) {
        }
        if (!node_of_rank_.empty()) {
            say(fmt::format("srun: error: {}: the node was lost", step_.nodes[node_of_rank_.begin()->second].name));
            if (end_.status == 0) end_.status = failed_status;
        }
        return end_;
    }

private:
    void start(std::vector<NodeLaunch>& launches, const News& news) {
        std::size_t readers = 0;
        for (const NodeLaunch& launch : launches) readers += std::ranges::count(launch.tasks, "", &TaskLaunch::input);
        allow_open_files(3 * readers + launches.size());
        std::vector<std::string> shared = shared_tmp_for(applicant_.needed_paths());
        shared.insert(shared.end(), news.submission.shared_tmp.begin(), news.submission.shared_tmp.end());
        Pipe reports;
        std::vector<Fd> input_writers;
        for (NodeLaunch& launch : launches) {
            Pipe orders;
            ShepherdFiles files{{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                                orders.reader.get(),
                                reports.writer.get(),
                                {},
                                !options_.step.pty};
            std::vector<Fd> input_readers;
            for (TaskLaunch& task : launch.tasks) {
                node_of_rank_[task.rank] = orders_.size();
                if (readers < 2 || !task.input.empty()) continue;
                Pipe input;
                task.input_fd = first_task_input + static_cast<int>(files.inputs.size());
                files.inputs.push_back(input_readers.emplace_back(std::move(input.reader)).get());
                input_writers.push_back(std::move(input.writer));
            }
            const std::string& node = step_.nodes[orders_.size()].name;
            auto view =
                news.node_views ? node_view(client_.folder(), step_.job, node, shared) : std::vector<std::string>();
            start_shepherd(client_.folder(), std::move(view), launch, files);
            orders_.push_back(std::move(orders.writer));
        }
        reports_ = std::move(reports.reader);
        broadcast_input(std::move(input_writers));
    }

    /// False when all shepherds have ended.
    bool hear_shepherd() {
        const auto report = receive_message<Report>(reports_.get());
        if (!report || !report->rank) return report.has_value();
        const std::size_t node = node_of_rank_.extract(*report->rank).mapped();
        end_.usage.add(report->usage);
        if (exit_code(report->status) > exit_code(end_.status)) end_.status = report->status;
        if (options_.step.wait_after_first > Seconds(0)) {
            time_limit_ = std::min(time_limit_, Clock::now() + options_.step.wait_after_first);
        }
        if (report->status == 0) return true;
        failures_[{node, report->status}].push_back(*report->rank);
        next_complaint_ = std::min(next_complaint_, Clock::now() + gathering);
        if (options_.step.kill_on_bad_exit && !node_of_rank_.empty() && !ending_) {
            complain();
            applicant_.inform(fmt::format("launch/slurm: _step_signal: Terminating StepId={}", name()));
            terminate(JobState::cancelled, SIGTERM);
        }
        return true;
    }

    void hear_daemon() {
        try {
            const News news = std::get<News>(client_.receive());
            kill_wait_ = news.kill_wait;
            if (news.signal != 0) order({news.signal, false});
            if (news.job.state == JobState::running && !news.step_cancelled) return;
            if (!ending_) {
                applicant_.inform(fmt::format("Job step aborted: Waiting up to {} seconds for job step to finish.",
                                              kill_wait_.count() + 2));
            }
            terminate(news.job.state, news.step_cancelled ? SIGKILL : SIGTERM);
        } catch (const Error& error) {
            say(fmt::format("srun: error: {}", error.what()));
            terminate(JobState::cancelled, SIGKILL);
        }
    }

    void take(SignalReader::Caught caught) {
        const int number = caught.number;
        if (number == SIGPIPE || number == SIGTTIN || (options_.step.pty && caught.from_terminal)) return;
        if (number == SIGTERM || number == SIGHUP || (number == SIGINT && std::exchange(interrupted_, true))) {
            applicant_.inform("forcing job termination");
            terminate(JobState::cancelled, SIGKILL);
            return;
        }
        if (number == SIGINT) applicant_.inform(fmt::format("sending Ctrl-C to StepId={}", name()));
        order({number});
    }

    void terminate(JobState cause, int signal) {
        ending_ = true;
        time_limit_ = Clock::time_point::max();
        order({signal, true, signal == SIGKILL ? Seconds(0) : kill_wait_,
               cancellation_notice("STEP " + name(), step_.nodes.front().name, cause)});
    }

    void order(Order order) {
        for (const Fd& shepherd : orders_) {
            if (send_message(shepherd.get(), order)) order.notice.clear();
        }
    }

    void complain() {
        for (auto& [where, ranks] : std::exchange(failures_, {})) {
            std::ranges::sort(ranks);
            say(fmt::format("srun: error: {}: task{} {}: {}", step_.nodes[where.first].name,
                            ranks.size() > 1 ? "s" : "", format_ranges(ranks), describe_end(where.second)));
        }
        next_complaint_ = Clock::time_point::max();
    }

    [[nodiscard]] std::string name() const { return fmt::format("{}.{}", index(step_.job), step_.id); }

    const Applicant& applicant_;
    const JobOptions& options_;
    Client& client_;
    const Step& step_;
    Seconds kill_wait_;
    // With SIGTTIN blocked, a `srun` in the background finds the terminal at its end, rather than being stopped.
    SignalReader signals_{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGTTIN};
    Fd reports_;
    std::vector<Fd> orders_;                                                     ///< For each node.
    std::map<std::int32_t, std::size_t> node_of_rank_;                           ///< Of the tasks that have not ended.
    std::map<std::pair<std::size_t, int>, std::vector<std::int32_t>> failures_;  ///< Untold, by node and status.
    Clock::time_point next_complaint_ = Clock::time_point::max();
    Clock::time_point time_limit_ = Clock::time_point::max();
    EndStep end_{step_.job, step_.id};
    bool ending_ = false;
    bool interrupted_ = false;
};

}  // namespace

EndStep run_tasks(const Applicant& applicant, Client& client, const News& news, const Step& step) {
    return StepRun(applicant, client, news, step).finish();
}

}  // namespace gemello
