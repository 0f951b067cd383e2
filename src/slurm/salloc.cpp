#include <fmt/core.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/ids.h"
#include "live/environment.h"
#include "live/mpi_settings.h"
#include "live/process.h"
#include "slurm/pyxis.h"
#include "slurm/submission.h"

namespace gemello {
namespace {

/// None, after Slurm's message, if it cannot be run. A bare name that is not on `PATH` may be in the current folder.
std::optional<pid_t> start_allocated_command(std::vector<std::string> command) {
    const std::string name = command.front();
    const bool bare = name.find('/') == std::string::npos;
    for (;;) {
        try {
            return spawn({command});
        } catch (const Error&) {
            const int cause = errno;
            std::error_code ignored;
            if (bare && command.front() == name && std::filesystem::is_regular_file(name, ignored)) {
                command.front() = std::filesystem::absolute(name);
                continue;
            }
            say(command.front() == name
                    ? fmt::format("salloc: error: _fork_command: Unable to find command \"{}\"", name)
                    : fmt::format("salloc: error: _fork_command: Unable to exec command \"{}\": {}", command.front(),
                                  std::strerror(cause)));
            return std::nullopt;
        }
    }
}

/// A job, for as long as the command of `salloc` runs.
class HeldAllocation {
public:
    HeldAllocation(const Applicant& applicant, Client& client, JobId id)
        : applicant_(applicant), client_(client), id_(id) {}

    /// Returns the exit status of `salloc`.
    int run(std::vector<std::string> command) {
        SignalReader signals{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
        const auto child = start_allocated_command(std::move(command));
        if (!child) return release(W_EXITCODE(1, 0));
        int status = 0;
        while (waitpid(*child, &status, WNOHANG) == 0) {
            const auto ready = wait_readable(std::array{signals.fd(), held_ ? client_.fd() : -1});
            if (ready[1]) hear_news(child);
            if (!ready[0]) continue;
            const SignalReader::Caught caught = signals.next();
            if (caught.number == SIGHUP) {
                caught.pass_to(*child);
                release(0);
                return 1;
            }
            if (caught.number != SIGCHLD && !caught.from_terminal) take_signal(caught, *child);
        }
        // The command's last act may have been to cancel the job.
        while (held_ && wait_readable(std::array{client_.fd()}, 0).front()) hear_news(std::nullopt);
        return release(status);
    }

private:
    /// At a terminal, only SIGTERM counts, and is the command's. Elsewhere any signal gives up the job.
    void take_signal(const SignalReader::Caught& caught, pid_t child) {
        if (isatty(STDIN_FILENO) != 0) {
            if (caught.number == SIGTERM) caught.pass_to(child);
        } else if (held_) {
            client_.call(Signal{{id_}});
            lose(child);
        }
    }

    void hear_news(std::optional<pid_t> child) {
        try {
            const News news = std::get<News>(client_.receive());
            if (!news.message.empty()) applicant_.inform(news.message);
            if (!news.job.is_active()) lose(child, news.job.state);
        } catch (const Error&) {
            lose(child);
        }
    }

    void lose(std::optional<pid_t> child, JobState state = JobState::cancelled) {
        held_ = false;
        applicant_.inform(
            fmt::format(state == JobState::timeout
                            ? fmt::runtime("Job {} has exceeded its time limit and its allocation has been revoked.")
                            : fmt::runtime("Job allocation {} has been revoked."),
                        index(id_)));
        if (child) kill(*child, applicant_.options.client.kill_signal);
    }

    int release(int status) {
        if (held_) {
            applicant_.inform(fmt::format("Relinquishing job allocation {}", index(id_)));
            client_.call(Relinquish{id_, status});
        }
        if (WIFEXITED(status)) return WEXITSTATUS(status);
        // These are how a user ends a shell.
        const int signal = WTERMSIG(status);
        return signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGKILL ? 0 : 1;
    }

    const Applicant& applicant_;
    Client& client_;
    JobId id_;
    bool held_ = true;
};

}  // namespace

int run_salloc(Words words) {
    Applicant applicant(Submitter::salloc, words);
    if (applicant.answered_help()) return 0;
    applicant.resolve();
    const JobOptions& options = applicant.options;
    const std::string& directory = options.launch.directory;
    if (options.find("chdir") != nullptr && access((directory + "/.").c_str(), X_OK) != 0) {
        throw SlurmError(fmt::format("chdir({}): {}", directory, std::strerror(errno)));
    }
    Client client = Client::enclosing();
    const auto accepted = applicant.submit(client, options.client.no_shell ? "no-shell" : "interactive");
    if (!accepted) return 0;
    const JobId id = accepted->job.id;
    const News news = applicant.await_start(client, id);
    applicant.inform(fmt::format("Granted job allocation {}", index(id)));
    if (options.client.bell && isatty(STDOUT_FILENO) != 0) write_all(STDOUT_FILENO, "\a");
    if (options.client.no_shell) return 0;

    Environment environment = Environment::current();
    describe_job(environment, news.cluster, news.submission, news.job);
    describe_components(environment, news.cluster, news.components);
    describe_nodes_to_mpi(environment, client.folder(), news);
    describe_container(environment, options);
    environment.install();
    std::filesystem::current_path(directory);
    const auto& command = applicant.operands();
    return HeldAllocation(applicant, client, id).run(command.empty() ? user_shell(client.folder()) : command);
}

}  // namespace gemello
