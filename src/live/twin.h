#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "live/charges.h"
#include "live/codec.h"
#include "live/core_book.h"
#include "live/protocol.h"
#include "live/state_folder.h"
#include "live/store.h"
#include "live/trace_feed.h"
#include "power/meter.h"
#include "sched/controller.h"

namespace gemello {

/// A connection to the daemon.
enum class PeerId : std::uint64_t {};

/// Drives the controller by the twin's clock: it keeps the jobs, their store and their shepherds in step with it.
/// News comes in through `handle`, `disconnect` and `shepherd_ended`; nothing goes out before `settle` has committed.
class Twin {
public:
    /// Asks for a call of `shepherd_ended` when the descriptor shows an error.
    using Watch = std::function<void(JobId, int fd)>;
    using Outbox = std::vector<std::pair<PeerId, std::variant<Reply, EncodedReply>>>;

    /// Takes up where the folder's last daemon left off.
    Twin(StateFolder folder, TwinSettings settings, Watch watch, WallTime wall);

    /// Call it before each batch of news, and no later than `next_wake`.
    void advance(WallTime wall);
    void handle(PeerId peer, Envelope envelope);
    void disconnect(PeerId peer);
    void shepherd_ended(JobId id);
    /// Cancels the running jobs, and starts no more.
    void stop();
    /// Schedules, commits, starts processes, and returns what can now be said.
    [[nodiscard]] Outbox settle();

    /// Nothing if only news can give it work.
    [[nodiscard]] std::optional<WallTime> next_wake() const;
    [[nodiscard]] bool has_stopped() const { return stopping_ && running_ == 0; }

private:
    struct Family {
        explicit Family(Submission whole, std::int32_t jobs = 0);

        /// Of an array's tasks it lists only the last, as each task that is changed or requeued gets a copy.
        Submission submission;
        std::vector<std::int32_t> tasks;
        std::int32_t unfinished = 0;
        std::int32_t remembered = 0;
        std::string encoded;  ///< The submission, once it has been listed.
    };

    /// A job that holds nodes.
    struct Metered {
        Allocation allocation;
        std::optional<PowerMeter::Tab> tab;  ///< Unless it is suspended.
        double joules = 0;                   ///< What it had drawn before that, by `read_at`.
        Instant read_at;
    };

    struct LiveJob {
        JobRecord job;
        std::shared_ptr<Family> family;
        std::vector<Step> steps;  ///< Those that run.
        std::vector<std::pair<PeerId, StartStep>> waiting_steps;
        Fd orders;  ///< To the shepherd of its batch script.
        /// How long the present controller has kept this run suspended, before `displaced_since`.
        Seconds displaced_for{0};
        Instant displaced_since;
        std::optional<Metered> metered;

        [[nodiscard]] const Submission& submission() const { return job.revised ? *job.revised : family->submission; }
        /// A job that is being requeued counts as pending already.
        [[nodiscard]] bool waits() const { return job.state == JobState::pending || job.next_run; }
    };

    /// What a connection has to do with a job.
    struct Tie {
        Follow follow;
        bool listening = false;
    };

    /// Processes that a jump of the clock waits for.
    struct Reaction {
        WallTime until;
        bool to_start = false;
    };

    struct Jump {
        PeerId peer{};
        bool hurried = false;
    };

    /// The first four ring by the twin's clock, and the others by the wall.
    enum class AlarmKind : std::uint8_t { warn, kill, end_simulation, evict, abandon_steps, check_owners };

    struct Alarm {
        AlarmKind kind{};
        JobId job{};
        std::int32_t restarts = 0;  ///< It is for that run alone.
    };

    /// Slurm's words for why a job cannot be served; empty if it was.
    using Complaint = std::string;

    // twin.cpp: commits and connections.
    void schedule();
    void save();
    void tell_followers();
    [[nodiscard]] std::optional<News> news_for(const Follow& follow);
    /// Tells the `srun` of each of the job's steps, or of the one.
    void tell_steps(const LiveJob& live, std::optional<std::int32_t> step, const std::function<void(News&)>& fill);
    [[nodiscard]] const std::string& node_view_fault();
    [[nodiscard]] LiveJob* find(JobId id);
    /// Just the job, unless it is heterogeneous.
    [[nodiscard]] std::vector<LiveJob*> components(LiveJob& live);
    void serve(PeerId peer, const Follow& request);
    void serve(PeerId peer, const Stop& request);

    // twin_time.cpp: the clock, its jumps and alarms, and the jobs of a trace.
    void pass_to(Instant now);
    [[nodiscard]] Instant next_event() const;
    void jump();
    /// Keeps the clock from jumping until the job has ended, or its processes have had this long to react.
    void wait_for(const LiveJob& live, std::chrono::milliseconds patience);
    [[nodiscard]] bool jump_may_go_on() const;
    void set_alarm(const LiveJob& live, AlarmKind kind, Instant when);
    void set_wall_alarm(const LiveJob& live, AlarmKind kind, Seconds after);
    void set_run_alarms(const LiveJob& live);
    void ring(const Alarm& alarm);
    void forget_old_jobs();
    void feed_trace();
    void serve(PeerId peer, const SetScene& request);

    // twin_life.cpp: from a job's start to its end.
    void start(const Run& run);
    void launch(LiveJob& live);
    /// Of all the components, if it is the first.
    void terminate(LiveJob& live, JobState outcome, Seconds grace);
    void order_end(LiveJob& live, Seconds grace);
    void finish_if_idle(LiveJob& live);
    void finish(LiveJob& live);
    /// Ends the job's run as `outcome`, if it has not ended, and makes it pending until `begin`.
    void requeue(LiveJob& live, JobState outcome, Instant begin);
    [[nodiscard]] bool begin_next_run(LiveJob& live);
    void signal(LiveJob& live, const Signal& request);
    void end_doomed();

    // twin_preemption.cpp: what the controller does to running jobs.
    void interrupt(const Interruption& order);
    /// Begins the job's grace time.
    void give_notice(LiveJob& live, Instant deadline, bool requeues);
    void evict_if_due(LiveJob& live);
    void set_displaced(LiveJob& live, bool displaced);
    /// Stops or continues the job's processes and its clock.
    void note_suspension(LiveJob& live, bool suspended);

    // twin_energy.cpp
    /// Call it when a job has begun or ceased to draw, or its steps have changed.
    void meter(LiveJob& live);
    /// Brings the energy in its record up to date.
    void read_energy(LiveJob& live);

    // twin_submit.cpp
    void serve(PeerId peer, Submit& request);
    [[nodiscard]] Reply admit(Submit& request);
    [[nodiscard]] std::variant<JobId, Refusal> enter(Submission submission, const Script& script);
    [[nodiscard]] std::optional<Refusal> check_budget(const JobRequest& request);
    [[nodiscard]] Refused refused(const Refusal& refusal) const;
    [[nodiscard]] Reply rehearse(JobRequest request);
    JobId use_up_id();
    [[nodiscard]] Accepted acceptance(const JobRecord& job, const JobRequest& request,
                                      const std::string& account) const;

    // twin_queries.cpp
    void serve(PeerId peer, const Describe& request);
    void serve(PeerId peer, const ListJobs& request);
    void serve(PeerId peer, const GetScript& request);
    void serve(PeerId peer, const ListShares& request);
    void serve(PeerId peer, const ListPriorities& request);
    [[nodiscard]] Status status(bool probe_host);
    [[nodiscard]] std::vector<LiveJob*> remembered(const ListJobs& request);
    void note_standing(JobRecord& job) const;

    // twin_site.cpp: the site's folders and budgets.
    void serve(PeerId peer, const LogIn& request);
    void serve(PeerId peer, const ListSpending& request);
    void make_areas_for(const Submission& submission);
    void make_space(const LiveJob& live);
    [[nodiscard]] SiteTerms site_terms(const LiveJob& live) const;
    /// For a run that has ended.
    void charge(const LiveJob& live);
    [[nodiscard]] Spent spent(const std::string& account, const Budget& budget) const;
    [[nodiscard]] bool is_out_of_budget(const Admitted& admitted) const;

    // twin_actions.cpp: what users do to jobs.
    void serve(PeerId peer, const Relinquish& request);
    void serve(PeerId peer, const Signal& request);
    void serve(PeerId peer, const ActOnJobs& request);
    void serve_each(PeerId peer, std::span<const JobId> jobs, const std::function<Complaint(LiveJob&)>& act);
    [[nodiscard]] Complaint act(LiveJob& live, const ActOnJobs& request);
    [[nodiscard]] Complaint set_held(LiveJob& live, bool held, bool by_administrator);
    [[nodiscard]] Complaint requeue_on_request(LiveJob& live, bool held);
    [[nodiscard]] Complaint set_suspended(LiveJob& live, bool suspended);
    [[nodiscard]] Complaint fail(LiveJob& live, const ActOnJobs& request);

    // twin_updates.cpp: `scontrol update` of jobs.
    void serve(PeerId peer, const UpdateJobs& request);
    [[nodiscard]] Complaint update(LiveJob& live, std::span<const std::string> settings);
    [[nodiscard]] Complaint revise_waiting(LiveJob& live, Submission revised);
    [[nodiscard]] Complaint move_to_top(LiveJob& live);
    /// Tells the controller when the job's time runs out.
    void renew_limit(LiveJob& live);

    // twin_admin.cpp: what administrators do to the machine.
    void serve(PeerId peer, const Administer& request);
    void serve(PeerId peer, const EditAccounting& request);
    /// Throws `Error` if the machine cannot be so, and then changes nothing.
    void adopt(Operations operations);
    void evict_from_down_nodes(bool at_once);
    /// Those that recur move on to their next time.
    void drop_ended_reservations();

    // twin_steps.cpp
    void serve(PeerId peer, const StartStep& request);
    void serve(PeerId peer, const EndStep& request);
    [[nodiscard]] Reply start_step(PeerId peer, LiveJob& live, const StartStep& request);
    void end_step(LiveJob& live, const EndStep& end, Instant when);
    void abandon_steps(LiveJob& live, const std::function<bool(const Step&)>& which);

    // twin_restore.cpp
    void restore();
    /// Makes a new controller that knows these jobs. Returns the unfinished ones that the machine cannot hold.
    std::map<JobId, Refusal> make_controller(const Listing& stored);
    void throw_out(JobRecord& job, const Refusal& refusal);
    void remember(const std::shared_ptr<Family>& family, JobRecord job);
    void rejoin(LiveJob& live);
    /// A new controller knows nothing of how long a job has been suspended.
    void renew_in_new_controller(LiveJob& live);

    StateFolder folder_;
    TwinSettings settings_;
    Watch watch_;
    Store store_;
    Operations operations_;
    WallTime wall_;
    Instant now_;
    Instant started_;
    Machine machine_;
    std::unique_ptr<Controller> controller_;
    std::optional<PowerMeter> meter_;
    CoreBook cores_;
    Caller caller_;  ///< Of the request in hand.

    std::map<JobId, LiveJob> jobs_;  ///< Until `squeue` forgets them.
    std::set<JobId> metered_;        ///< Those of them that hold nodes.
    std::map<std::uint64_t, JobId> by_token_;
    std::deque<std::pair<Instant, JobId>> ended_;
    std::multimap<Instant, Alarm> alarms_;
    std::multimap<WallTime, Alarm> wall_alarms_;
    std::map<PeerId, Tie> ties_;
    std::int64_t pending_ = 0;
    std::int64_t running_ = 0;
    JobId last_id_{};
    std::optional<std::string> node_view_fault_;
    bool stopping_ = false;
    std::vector<PeerId> stoppers_;
    std::multimap<Instant, Jump> jumps_;  ///< Who waits for the clock to get where.
    std::map<JobId, Reaction> reacting_;
    std::optional<TraceFeed> feed_;
    Charges charges_;
    std::set<JobId> spenders_;                                  ///< The jobs that hold nodes, but for those of a trace.
    std::set<std::pair<std::string, std::string>> with_areas_;  ///< Users, with an account whose folders were made.

    // What waits for the next commit.
    std::set<JobId> changed_;
    bool operations_changed_ = false;
    std::vector<JobId> to_make_space_;
    std::vector<JobId> to_launch_;
    std::vector<std::pair<JobId, Order>> to_order_;
    std::vector<JobId> to_clean_;
    Outbox outbox_;
};

/// Slurm keeps a requeued job back until the credentials of its last run have expired.
inline constexpr Seconds requeue_delay{121};

/// How long a jump of the clock waits for a job that has started, and for one that was sent a signal.
inline constexpr std::chrono::milliseconds start_patience{1000};
inline constexpr std::chrono::milliseconds signal_patience{2000};
/// How far back ended jobs count in a new controller, for fair share and dependencies.
inline constexpr Seconds controller_memory = std::chrono::days(28);
inline constexpr const char* held_by_administrator = "JobHeldAdmin";

/// Writes a line to the twin's log.
void log_line(const std::string& text);

}  // namespace gemello
