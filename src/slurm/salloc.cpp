#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>

#include "base/ids.h"
#include "live/environment.h"
#include "live/process.h"
#include "slurm/submission.h"

namespace gemello {
namespace {

/// Whether the job has been taken away.
bool revoked(Client& client) {
    try {
        return std::get<News>(client.receive()).job.state != JobState::running;
    } catch (const Error&) {
        return true;
    }
}

}  // namespace

int run_salloc(Words words) {
    Applicant applicant(Submitter::salloc, words);
    if (applicant.answered_help()) return 0;
    applicant.resolve();
    const JobOptions& options = applicant.options;
    Client client = Client::enclosing();
    const auto accepted = applicant.submit(client, options.client.no_shell ? "no-shell" : "interactive");
    if (!accepted) return 0;
    const JobId id = accepted->job.id;
    const News news = applicant.await_start(client, id);
    applicant.inform(fmt::format("Granted job allocation {}", index(id)));
    if (options.client.no_shell) return 0;

    Environment environment = Environment::current();
    describe_job(environment, news.cluster, news.submission, news.job);
    environment.install();
    std::filesystem::current_path(options.launch.directory);
    SignalReader signals{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    const pid_t child = spawn({applicant.operands().empty() ? user_shell(client.folder()) : applicant.operands()});
    bool held = true;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const auto ready = wait_readable(std::array{signals.fd(), held ? client.fd() : -1});
        if (ready[1] && revoked(client)) {
            held = false;
            applicant.inform(fmt::format("Job allocation {} has been revoked.", index(id)));
            kill(child, options.client.kill_signal);
        }
        if (ready[0]) signals.next().pass_to(child);
    }
    if (held) {
        applicant.inform(fmt::format("Relinquishing job allocation {}", index(id)));
        client.call(Relinquish{id, status});
    }
    return exit_code(status);
}

}  // namespace gemello
