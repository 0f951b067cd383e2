#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "live/protocol.h"
#include "live/state_folder.h"
#include "live/store.h"
#include "sched/controller.h"

namespace gemello {

/// A connection to the daemon.
enum class PeerId : std::uint64_t {};

/// Drives the controller by the wall clock: it keeps the jobs, their store and their shepherds in step with it.
/// News comes in through `handle`, `disconnect` and `shepherd_ended`; nothing goes out before `settle` has committed.
class Twin {
public:
    /// Asks for a call of `shepherd_ended` when the descriptor shows an error.
    using Watch = std::function<void(JobId, int fd)>;
    using Outbox = std::vector<std::pair<PeerId, Reply>>;

    /// Takes up where the folder's last daemon left off.
    Twin(StateFolder folder, const TwinSettings& settings, Watch watch, Instant now);

    /// Call it before each batch of news, and no later than `next_wake`.
    void advance(Instant now);
    void handle(PeerId peer, Envelope envelope);
    void disconnect(PeerId peer);
    void shepherd_ended(JobId id);
    /// Cancels the running jobs, and starts no more.
    void stop();
    /// Schedules, commits, starts processes, and returns what can now be said.
    [[nodiscard]] Outbox settle();

    [[nodiscard]] Instant next_wake() const;
    [[nodiscard]] bool has_stopped() const { return stopping_ && running_ == 0; }

private:
    struct Family {
        Submission submission;
        std::int32_t unfinished = 0;
    };

    struct LiveJob {
        JobRecord job;
        std::shared_ptr<Family> family;
        std::vector<Step> steps;  ///< Those that run.
        std::vector<std::pair<PeerId, StartStep>> waiting_steps;
        Fd orders;  ///< To the shepherd of its batch script.

        [[nodiscard]] const Submission& submission() const { return family->submission; }
    };

    /// What a connection has to do with a job.
    struct Tie {
        Follow follow;
        bool listening = false;
    };

    enum class Alarm : std::uint8_t { warn, abandon_steps, check_owners };

    // twin.cpp: the life of a job.
    void start(const Run& run);
    void launch(LiveJob& live);
    void terminate(LiveJob& live, JobState outcome, Seconds grace);
    void order_end(LiveJob& live, Seconds grace);
    void finish_if_idle(LiveJob& live);
    void finish(LiveJob& live);
    void signal(LiveJob& live, const Signal& request);
    void ring(Alarm alarm, LiveJob& live);
    void set_warning(const LiveJob& live);
    void cancel_doomed();
    void save();
    void tell_followers();
    [[nodiscard]] std::optional<News> news_for(const Follow& follow);
    [[nodiscard]] const std::string& node_view_fault();
    [[nodiscard]] LiveJob* find(JobId id);

    // twin_requests.cpp
    void serve(PeerId peer, const Describe& request);
    void serve(PeerId peer, Submit& request);
    void serve(PeerId peer, const ListJobs& request);
    void serve(PeerId peer, const Follow& request);
    void serve(PeerId peer, const Relinquish& request);
    void serve(PeerId peer, const Signal& request);
    void serve(PeerId peer, const ActOnJobs& request);
    template <class T>
    void serve(PeerId peer, const T& /*request*/) {
        outbox_.emplace_back(peer, Failure{"the twin cannot do that"});
    }
    void serve(PeerId peer, const Stop& request);
    [[nodiscard]] Reply admit(Submit& request);
    [[nodiscard]] Reply rehearse(const JobRequest& request);
    [[nodiscard]] Accepted acceptance(const JobRecord& job, const JobRequest& request,
                                      const std::string& account) const;
    void note_standing(JobRecord& job) const;

    // twin_steps.cpp
    void serve(PeerId peer, const StartStep& request);
    void serve(PeerId peer, const EndStep& request);
    [[nodiscard]] Reply start_step(PeerId peer, LiveJob& live, const StartStep& request);
    void end_step(LiveJob& live, const EndStep& end, Instant when);
    void abandon_steps(LiveJob& live, const std::function<bool(const Step&)>& which);

    // twin_restore.cpp
    void restore();
    void restore(const std::shared_ptr<Family>& family, JobRecord job);
    void rejoin(LiveJob& live);

    StateFolder folder_;
    TwinSettings settings_;
    Watch watch_;
    Instant now_;
    Instant started_;
    Machine machine_;
    Controller controller_;
    Store store_;

    std::map<JobId, LiveJob> jobs_;  ///< Until `squeue` forgets them.
    std::map<std::uint64_t, JobId> by_token_;
    std::deque<std::pair<Instant, JobId>> ended_;
    std::set<JobId> watched_dependents_;  ///< Pending, with `--kill-on-invalid-dep`.
    std::multimap<Instant, std::pair<Alarm, JobId>> alarms_;
    std::map<PeerId, Tie> ties_;
    std::int64_t pending_ = 0;
    std::int64_t running_ = 0;
    JobId last_id_{};
    std::optional<std::string> node_view_fault_;
    bool stopping_ = false;
    std::vector<PeerId> stoppers_;

    // What waits for the next commit.
    std::set<JobId> changed_;
    std::vector<JobId> to_launch_;
    std::vector<std::pair<JobId, Order>> to_order_;
    std::vector<JobId> to_clean_;
    Outbox outbox_;
};

/// Writes a line to the twin's log.
void log_line(const std::string& text);

}  // namespace gemello
