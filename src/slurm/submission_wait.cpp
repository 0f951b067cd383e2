#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <csignal>

#include "base/ids.h"
#include "live/complaints.h"
#include "live/process.h"
#include "slurm/submission.h"

namespace gemello {
namespace {

constexpr std::string_view missing_node_words = "Required node not available (down, drained or reserved)";

bool lacks_a_node(const JobRecord& job) {
    return job.reason.starts_with("ReqNodeNotAvail") || job.reason.starts_with("Nodes required");
}

/// Puts back the signal mask that the process had before.
class SavedSignalMask {
public:
    SavedSignalMask() { sigprocmask(SIG_SETMASK, nullptr, &mask_); }
    SavedSignalMask(const SavedSignalMask&) = delete;
    SavedSignalMask& operator=(const SavedSignalMask&) = delete;
    ~SavedSignalMask() { sigprocmask(SIG_SETMASK, &mask_, nullptr); }

private:
    sigset_t mask_{};
};

/// Negative without a limit.
int milliseconds_left(std::optional<Seconds> patience, std::chrono::steady_clock::time_point since) {
    if (!patience) return -1;
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(since + *patience - std::chrono::steady_clock::now());
    return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX));
}

}  // namespace

void Applicant::announce_wait(const JobRecord& job) const {
    if (job.held) inform("Job is in held state, pending scheduler release");
    if (lacks_a_node(job)) inform(missing_node_words);
    if (submitter_ == Submitter::salloc) inform(fmt::format("Pending job allocation {}", index(job.id)));
    inform(fmt::format("job {} queued and waiting for resources", index(job.id)));
    if (job.reason == "HostJobLimit") inform(host_limit_advice);
}

SlurmError Applicant::impatience(Client& client, const JobRecord& job) const {
    client.call(Relinquish{job.id});
    const bool at_once = options.client.immediate == Seconds(1);
    if (at_once && (job.held || job.reason == "BeginTime" || job.reason.starts_with("Dependency"))) {
        return rejection({std::string(Refusal{Refusal::Code::dependency}.message())});
    }
    if (at_once && lacks_a_node(job)) return rejection({std::string(missing_node_words)});
    if (at_once && job.reason == "HostJobLimit") inform(host_limit_advice);
    const bool allocating = submitter_ == Submitter::salloc;
    const SlurmError error(fmt::format("Unable to allocate resources: {}",
                                       allocating && !at_once ? "Connection timed out" : "Requested nodes are busy"),
                           chosen_status("SLURM_EXIT_IMMEDIATE"));
    return followed_by_revocation(error, job.id);
}

SlurmError Applicant::abandonment(Client& client, JobId job) const {
    client.call(Relinquish{job});
    const bool allocating = submitter_ == Submitter::salloc;
    inform(fmt::format("Job allocation {} has been revoked{}", index(job), allocating ? "." : ""));
    inform(allocating ? "Job aborted due to signal" : fmt::format("Force Terminated JobId={}", index(job)));
    return SlurmError("", chosen_status("SLURM_EXIT_ERROR"), SlurmError::Style::silent);
}

News Applicant::await_start(Client& client, JobId job) const {
    const SavedSignalMask saved;
    SignalReader signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    client.follow({.job = job, .owns_job = !options.client.no_shell});
    const auto since = std::chrono::steady_clock::now();
    const auto patience = options.client.immediate > Seconds(0) ? options.client.immediate : std::nullopt;
    News news = std::get<News>(client.receive());
    if (news.job.state == JobState::pending && patience == Seconds(1)) throw impatience(client, news.job);
    // In Slurm, a heterogeneous job always waits for the backfill scheduler.
    const bool waits = news.job.state == JobState::pending || !components.empty();
    if (waits) announce_wait(news.job);
    while (news.job.state == JobState::pending) {
        const auto ready = wait_readable(std::array{client.fd(), signals.fd()}, milliseconds_left(patience, since));
        if (ready[1]) {
            signals.next();
            throw abandonment(client, job);
        }
        if (!ready[0]) throw impatience(client, news.job);
        news = std::get<News>(client.receive());
    }
    if (news.job.is_active()) {
        if (waits) inform(fmt::format("job {} has been allocated resources", index(job)));
        return news;
    }
    if (submitter_ == Submitter::salloc) inform(fmt::format("Job allocation {} has been revoked.", index(job)));
    inform("Job has been cancelled");
    throw rejection({complaint::already_done});
}

}  // namespace gemello
