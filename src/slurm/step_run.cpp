#include "slurm/step_run.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/ids.h"
#include "live/codec.h"
#include "live/node_view.h"
#include "live/process.h"
#include "live/shepherd.h"
#include "slurm/input_broadcast.h"
#include "slurm/pyxis.h"
#include "slurm/step_mpi.h"
#include "slurm/step_tally.h"

namespace gemello {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::time_point not_due = Clock::time_point::max();
/// Tasks that fail alike within this time share a line. It is also how long they have to act on a last Ctrl-C, and
/// how often a time limit is held against the twin's clock, which can jump.
constexpr std::chrono::milliseconds moment{200};

/// What the part's tasks must see of the host's /tmp. A file that was sent to the node is not the host's.
std::vector<std::string> shared_tmp_of(const Applicant& applicant, const StepPart& part, const std::string& node) {
    const std::vector<std::string>& of_job = part.news.submission.shared_tmp;
    std::vector<std::string> paths = applicant.needed_paths();
    paths.push_back(part.options.operands.front());
    std::erase_if(paths, [&](const std::string& path) {
        if (path == part.news.site.tmpdir) return true;
        const auto there = path_on_node(part.client.folder(), part.step.job, node, of_job, path);
        return there != path && access(there.c_str(), F_OK) == 0 && !std::filesystem::is_empty(there);
    });
    std::vector<std::string> shared = shared_tmp_for(paths);
    shared.insert(shared.end(), of_job.begin(), of_job.end());
    return shared;
}

void put_in_container(NodeLaunch& launch, const std::vector<std::string>& launcher) {
    launch.command.insert(launch.command.begin(), launcher.begin(), launcher.end());
    for (TaskLaunch& task : launch.tasks) {
        if (!task.command.empty()) task.command.insert(task.command.begin(), launcher.begin(), launcher.end());
    }
}

class StepRun {
public:
    StepRun(const Applicant& applicant, std::span<StepPart> parts)
        : applicant_(applicant),
          options_(parts.front().options),
          parts_(parts),
          plans_(plan_step(parts)),
          tally_(parts, plans_),
          kill_wait_(parts.front().news.kill_wait) {
        // A child that is waited for would count as used by the batch script, as well as by its step.
        std::signal(SIGCHLD, SIG_IGN);
        start();
        const Seconds limit = options_.request.time_limit.value_or(forever);
        if (!parts.front().own_job && limit < forever) time_limit_ = parts.front().step.start + limit;
    }

    StepOutcome finish() {
        for (bool open = true; open;) {
            std::vector<int> fds{reports_.get(), signals_.fd()};
            for (const StepPart& part : parts_) fds.push_back(part.client.fd());
            const std::size_t first_of_mpi = fds.size();
            std::ranges::copy(mpi_->fds(), std::back_inserter(fds));
            const bool timed =
                time_limit_ != never || std::min({next_complaint_, stragglers_due_, abort_due_}) != not_due;
            const auto ready = wait_readable(fds, timed ? static_cast<int>(moment.count()) / 4 : -1);
            for (std::size_t part = 0; part < parts_.size(); ++part) {
                if (ready[part + 2]) hear_daemon(parts_[part].client);
            }
            for (std::size_t position = first_of_mpi; position < fds.size(); ++position) {
                if (ready[position]) hear_mpi(position - first_of_mpi);
            }
            if (ready[1]) take(signals_.next());
            if (ready[0]) open = hear_shepherd();
            keep_time();
        }
        complain();
        mpi_.reset();
        while (wait(nullptr) > 0) {
        }
        std::signal(SIGCHLD, SIG_DFL);
        if (tally_.any_terminated() && !aborted_) applicant_.inform("Force Terminated StepId=" + name());
        if (const auto node = tally_.give_up()) {
            say(fmt::format("srun: error: {}: the node was lost", *node));
            kill_marked(marks_);
        }
        return {tally_.ends(), abort_code_};
    }

private:
    void start() {
        std::size_t tasks = 0;
        for (const NodePlan& plan : plans_) tasks += plan.launch.tasks.size();
        allow_open_files(6 * tasks + 2 * plans_.size());
        mpi_.emplace(bootstrap_of(parts_.front(), plans_));
        for (const std::string& entry : plans_.front().launch.environment) {
            if (entry.starts_with("GEMELLO_STATE=") || entry.starts_with("SLURM_JOB_ID=") ||
                entry.starts_with("SLURM_STEP_ID="))
                marks_.push_back(entry);
        }
        Pipe reports;
        std::vector<Fd> input_writers;
        for (NodePlan& plan : plans_) {
            const StepPart& part = parts_[plan.part];
            Pipe orders;
            ShepherdFiles files{{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
                                orders.reader.get(),
                                reports.writer.get(),
                                {},
                                !options_.step.pty};
            std::vector<Fd> given;
            const auto give = [&](Fd fd) {
                files.inputs.push_back(given.emplace_back(std::move(fd)).get());
                return first_task_input + static_cast<int>(given.size()) - 1;
            };
            for (TaskLaunch& task : plan.launch.tasks) {
                MpiBootstrap::Handout handout = mpi_->handout(orders_.size(), task.rank);
                std::ranges::move(handout.variables, std::back_inserter(task.variables));
                if (handout.pmi) task.pmi_fd = give(std::move(handout.pmi));
                if (options_.step.pty || !task.input.empty()) continue;
                Pipe input;
                task.input_fd = give(std::move(input.reader));
                input_writers.push_back(std::move(input.writer));
            }
            put_in_container(plan.launch, container_launcher(part.options, part.client.folder()));
            const std::string& node = plan.launch.node;
            std::vector<std::string> view;
            if (part.news.node_views)
                view = node_view(part.client.folder(), part.step.job, node, shared_tmp_of(applicant_, part, node));
            start_shepherd(part.client.folder(), std::move(view), plan.launch, files);
            orders_.push_back(std::move(orders.writer));
        }
        reports_ = std::move(reports.reader);
        broadcast_input(std::move(input_writers));
    }

    /// False when all shepherds have ended.
    bool hear_shepherd() {
        const auto report = receive_message<Report>(reports_.get());
        if (!report || !report->rank) return report.has_value();
        tally_.note(*report);
        if (options_.step.wait_after_first > Seconds(0) && !ending_) {
            stragglers_due_ = std::min(stragglers_due_, Clock::now() + options_.step.wait_after_first);
        }
        if (report->status == 0) return true;
        next_complaint_ = std::min(next_complaint_, Clock::now() + moment);
        if (options_.step.kill_on_bad_exit && !ending_) {
            complain();
            announce_termination();
            if (tally_.any_running()) terminate(JobState::cancelled, SIGTERM);
        }
        return true;
    }

    void hear_mpi(std::size_t position) {
        const auto demand = mpi_->serve(position);
        // Tasks that are being ended leave without finalising.
        if (!demand || ending_) return;
        if (!demand->complaint.empty()) say("srun: error: " + demand->complaint);
        abort_code_ = demand->code;
        abort(JobState::cancelled, SIGKILL);
    }

    void hear_daemon(Client& client) {
        try {
            const News news = std::get<News>(client.receive());
            kill_wait_ = news.kill_wait;
            if (!news.message.empty()) say("srun: " + news.message);
            if (news.out_of_memory) order({.out_of_memory = true});
            if (news.signal != 0)
                order({news.signal, true, {}, news.signal == SIGTERM ? notice(JobState::cancelled) : ""});
            if (!news.job.is_active() || news.step_cancelled)
                abort(news.job.state, news.step_cancelled ? SIGKILL : SIGTERM);
        } catch (const Error& error) {
            say(fmt::format("srun: error: {}", error.what()));
            aborted_ = true;
            terminate(JobState::cancelled, SIGKILL);
        }
    }

    void take(SignalReader::Caught caught) {
        const int number = caught.number;
        if (number == SIGPIPE || number == SIGTTIN || number == SIGALRM ||
            (options_.step.pty && caught.from_terminal && number != SIGHUP))
            return;
        if (number == SIGINT) return interrupt();
        if (number == SIGUSR1 || number == SIGUSR2) return order({number});
        if (number == SIGQUIT) applicant_.inform("Quit");
        applicant_.inform("forcing job termination");
        abort(JobState::cancelled, SIGKILL);
    }

    void interrupt() {
        const auto now = Clock::now();
        const bool second = now < std::exchange(interrupted_, now) + Seconds(1);
        const StepOptions& step = options_.step;
        if (!second && !step.quit_on_interrupt && !step.disable_status) {
            applicant_.inform("interrupt (one more within 1 sec to abort)");
            return show_states();
        }
        applicant_.inform("sending Ctrl-C to StepId=" + name());
        order({SIGINT});
        if (!second && !step.quit_on_interrupt) return;
        applicant_.inform("forcing job termination");
        announce_abort();
        order({.notice = notice(JobState::cancelled)});
        silent_ = true;
        abort_due_ = std::min(abort_due_, now + moment);
    }

    void keep_time() {
        const auto now = Clock::now();
        if (now >= next_complaint_) complain();
        if (now >= abort_due_) {
            abort_due_ = not_due;
            order({SIGKILL, true, Seconds(0)});
        }
        if (now >= stragglers_due_ && tally_.any_running()) {
            applicant_.inform(fmt::format("First task exited {}s ago", options_.step.wait_after_first.count()));
            show_states();
            announce_termination();
            abort(JobState::cancelled, SIGKILL);
        }
        if (time_limit_ == never || twin_time() < time_limit_) return;
        const bool warned = ending_;
        terminate(JobState::timeout, warned ? SIGKILL : SIGTERM);
        time_limit_ = warned ? never : twin_time() + std::max(kill_wait_, Seconds(1));
    }

    void show_states() const {
        for (const std::string& line : tally_.states()) applicant_.inform(fmt::format("StepId={} {}", name(), line));
    }

    void announce_termination() {
        ending_ = true;
        applicant_.inform("launch/slurm: _step_signal: Terminating StepId=" + name());
    }

    void announce_abort() {
        ending_ = true;
        if (std::exchange(aborted_, true)) return;
        applicant_.inform(fmt::format("Job step aborted: Waiting up to {} seconds for job step to finish.",
                                      parts_.front().news.kill_wait.count() + 2));
    }

    void abort(JobState cause, int signal) {
        announce_abort();
        terminate(cause, signal);
    }

    void terminate(JobState cause, int signal) {
        ending_ = true;
        stragglers_due_ = not_due;
        order({signal, true, signal == SIGKILL ? Seconds(0) : kill_wait_, notice(cause)});
    }

    void order(Order order) {
        for (const Fd& shepherd : orders_) {
            if (send_message(shepherd.get(), order)) order.notice.clear();
        }
    }

    void complain() {
        for (const std::string& line : tally_.take_complaints()) {
            if (!silent_) say("srun: error: " + line);
        }
        next_complaint_ = not_due;
    }

    [[nodiscard]] const std::string& name() const { return plans_.front().launch.step; }
    [[nodiscard]] std::string notice(JobState cause) const {
        return cancellation_notice("STEP " + name(), plans_.front().launch.node, cause);
    }

    const Applicant& applicant_;
    const JobOptions& options_;
    std::span<StepPart> parts_;
    std::vector<NodePlan> plans_;
    StepTally tally_;
    Seconds kill_wait_;
    // With SIGTTIN blocked, a `srun` in the background finds the terminal at its end, rather than being stopped.
    SignalReader signals_{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGTTIN, SIGALRM};
    std::optional<MpiBootstrap> mpi_;
    int abort_code_ = 0;
    Fd reports_;
    std::vector<Fd> orders_;          ///< For each node.
    std::vector<std::string> marks_;  ///< The variables that tell this step's processes from all others.
    Instant time_limit_ = never;
    Clock::time_point next_complaint_ = not_due;
    Clock::time_point stragglers_due_ = not_due;
    Clock::time_point abort_due_ = not_due;
    Clock::time_point interrupted_;
    bool ending_ = false;
    bool aborted_ = false;
    bool silent_ = false;  ///< The user has ended the tasks, and needs no word of each.
};

}  // namespace

StepOutcome run_tasks(const Applicant& applicant, std::span<StepPart> parts) {
    return StepRun(applicant, parts).finish();
}

}  // namespace gemello
