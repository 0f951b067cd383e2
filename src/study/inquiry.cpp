#include "study/inquiry.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "replay/watcher.h"
#include "request/notation.h"
#include "sched/overlap.h"
#include "study/limit_in_the_way.h"

namespace gemello {
namespace {

/// `job 7`, `jobs 7, 8, 9 and 2 more`.
std::string jobs_text(const std::vector<std::string>& ids) {
    constexpr std::size_t most = 4;
    const std::string named = join(std::span(ids).first(std::min(ids.size(), most)), ", ");
    return fmt::format("job{} {}{}", ids.size() > 1 ? "s" : "", named,
                       ids.size() > most ? fmt::format(" and {} more", ids.size() - most) : "");
}

class Inquiry final : public Watcher {
public:
    Inquiry(const Machine& machine, std::string wanted) : machine_(machine), wanted_(std::move(wanted)) {}

    [[nodiscard]] JobStory story() && { return std::move(story_); }

    void skipped_by_trace(std::string_view id, std::string_view reason, std::int64_t line) {
        if (!is_id_of(id, wanted_)) return;
        story_.id = id;
        story_.skipped = reason;
        story_.skip_cause = fmt::format("line {}", line);
    }

    void began(Instant origin, Instant start, Instant window) override {
        story_.origin = origin_ = origin;
        window_ = window;
        reservations_ = planned_availability(machine_, start).reservations;
    }

    void advanced(Instant now) override { now_ = now; }

    void arrived(JobTag tag, const TraceJob& traced, bool again) override {
        if (tag >= jobs_.size()) jobs_.resize(tag + 1);
        const JobRequest& request = traced.request;
        const std::string& account = request.account.empty() ? machine_.accounting.default_account : request.account;
        jobs_[tag] = {traced.id, {request.user, account}, traced.particulars, again ? jobs_[tag].submit : now_};
        if (again && tag == target_) note("requeued", "The trace has it requeued, and submitted again.");
        if (target_ || done_ || !is_id_of(traced.id, wanted_)) return;
        target_ = tag;
        story_ = {traced.id, request.user, account, request.partition, request.qos, seconds(now_)};
        story_.origin = origin_;
        note("submitted", "It was submitted.");
    }

    void held(JobTag tag, std::string_view reason) override {
        if (tag == target_) held_for_ = reason;
    }

    void queued(JobTag tag, JobId id) override {
        jobs_[tag].queued = id;
        if (tag == target_) held_for_.clear();
    }

    void started(JobTag tag, const Run& run, const ReplayedJob& record) override {
        Known& job = jobs_[tag];
        job.owner.partition = run.partition;
        job.owner.qos = run.qos;
        job.nodes = run.allocation.nodes();
        job.cpus = run.allocation.total[Tres::cpu];
        job.since = now_;
        if (tag == target_) return note_start(record);
        if (cause_ && is_about_room() && overlap(job.nodes, scope_)) {
            ++cause().went_ahead;
            if (job.submit > target().submit) ++cause().overtook;
        }
    }

    void interrupted(const Interruption& interruption) override {
        using Kind = Interruption::Kind;
        if (!target_) return;
        if (interruption.tag != target_) {
            const bool preempts = interruption.kind != Kind::resume && interruption.kind != Kind::spent;
            if (preempts && interruption.by == target().queued)
                note("preempts", fmt::format("It preempted job {}.", jobs_[interruption.tag].id),
                     {jobs_[interruption.tag].id});
        } else if (interruption.kind == Kind::resume) {
            note("resumed", "It was resumed.");
        } else if (interruption.kind == Kind::spent) {
            note("out_of_minutes", "A limit on minutes was reached.");
        } else {
            const auto by = std::ranges::find(jobs_, interruption.by, &Known::queued);
            const std::vector<std::string> ids = by != jobs_.end() ? std::vector{by->id} : std::vector<std::string>();
            const bool suspended = interruption.kind == Kind::suspend;
            note(suspended ? "suspended" : "preempted",
                 fmt::format("It was {} by {}.", suspended ? "suspended" : "preempted",
                             ids.empty() ? "another job" : jobs_text(ids)),
                 ids);
        }
    }

    void stopped(JobTag tag, JobState state, bool requeued) override {
        Known& job = jobs_[tag];
        if (tag == target_) {
            const NodeSet failed = changed_ == now_ ? gone_.intersection(job.nodes) : NodeSet();
            if (state == JobState::node_fail && !failed.empty())
                note("node_failed", machine_.nodes.hostlist(failed) + " failed under it.");
            note(requeued ? "requeued" : "ended",
                 fmt::format("Its run ended as {}{}.", state_name(state), requeued ? ", and it was requeued" : ""));
            was_requeued_ = requeued;
        } else if (cause_ && is_in_the_way(job)) {
            blame(job);
            if (std::exchange(freed_at_, now_) != now_) freed_.clear();
            freed_.push_back(job);
        }
        job.since = never;
        if (!requeued) job.queued.reset();
    }

    void nodes_changed(const NodeSet& gone, const NodeSet& repaired) override {
        changed_ = now_;
        gone_ = gone;
        repaired_ = repaired;
        down_.remove_all(repaired);
        down_.add_all(gone);
    }

    void left(JobTag tag, const ReplayedJob* row, std::string_view reason, std::string_view cause) override {
        jobs_[tag].queued.reset();
        if (tag != target_) return;
        end_stretch();
        done_ = true;
        target_.reset();
        if (row == nullptr) {
            story_.skipped = reason;
            story_.skip_cause = cause;
            return;
        }
        story_.row = {seconds(row->start), seconds(row->end), std::string(state_name(row->state)), nodelist_};
        if (row->recorded_start != never) story_.recorded_start = seconds(row->recorded_start);
    }

    bool settled(const Controller& controller) override {
        if (!target_) return !done_;
        const Known& job = target();
        std::string reason = job.since != never   ? ""
                             : !held_for_.empty() ? held_for_
                             : !job.queued        ? ""
                             : now_ < window_     ? "BeforeWindow"
                                                  : controller.pending_reason(*job.queued);
        if (cause_ && cause().reason == reason) return true;
        end_stretch();
        if (!reason.empty()) begin_stretch(std::move(reason), controller);
        return true;
    }

private:
    struct Known {
        std::string id;
        JobOwner owner;
        std::shared_ptr<const Particulars> particulars;
        Instant submit;
        std::optional<JobId> queued;  ///< While the controller has it.
        Instant since = never;        ///< While it runs.
        NodeSet nodes;
        std::int64_t cpus = 0;
    };

    [[nodiscard]] Known& target() { return jobs_[*target_]; }
    [[nodiscard]] WaitCause& cause() { return story_.causes[*cause_]; }
    [[nodiscard]] std::int64_t seconds(Instant when) const { return (when - origin_).count(); }
    [[nodiscard]] bool is_about_room() { return cause().reason == "Resources" || cause().reason == "Priority"; }

    void note(std::string kind, std::string text, std::vector<std::string> jobs = {}) {
        story_.events.push_back({seconds(now_), std::move(kind), std::move(text), std::move(jobs)});
    }

    void begin_stretch(std::string reason, const Controller& controller) {
        Known& job = target();
        if (job.queued) {
            const Admitted admitted = controller.admitted(*job.queued);
            job.owner = {job.owner.user, admitted.account, admitted.partitions.front(), admitted.qos};
            time_limit_ = admitted.time_limit;
            scope_ = {};
            for (const PartitionId partition : admitted.partitions)
                scope_.add_all(machine_.partitions[partition].nodes);
        }
        const bool is_limit = reason.starts_with("QOS") || reason.starts_with("Assoc") || reason.starts_with("Max");
        limit_ = is_limit ? find_limit(machine_, reason, job.owner) : LimitInTheWay();
        cause_ = std::ranges::find(story_.causes, reason, &WaitCause::reason) - story_.causes.begin();
        from_ = now_;
        if (*cause_ < story_.causes.size()) return;
        story_.causes.push_back({std::move(reason)});
        cause().detail = is_limit ? limit_.text : describe_cause(controller);
    }

    void end_stretch() {
        if (!cause_) return;
        for (const Known& job : jobs_) {
            if (job.since != never && &job != &target() && is_in_the_way(job)) blame(job);
        }
        cause().time += now_ - from_;
        if (now_ > from_) story_.stretches.push_back({seconds(from_), seconds(now_), cause().reason});
        cause_.reset();
    }

    [[nodiscard]] bool is_in_the_way(const Known& other) {
        const std::string& reason = cause().reason;
        const Particulars* own = target().particulars.get();
        if (is_about_room()) return overlap(other.nodes, scope_);
        if (reason == "JobArrayTaskLimit") return base_id(other.id) == base_id(target().id);
        if (reason == "Licenses" && own != nullptr && other.particulars) {
            return std::ranges::any_of(split(own->licenses, ','), [&](std::string_view item) {
                return (',' + other.particulars->licenses).find(fmt::format(",{}:", item.substr(0, item.rfind(':')))) !=
                       std::string::npos;
            });
        }
        if (reason == "Dependency" && own != nullptr) {
            const auto is_on_it = [&](const Dependency& dependency) {
                const std::string id = std::to_string(index(dependency.job));
                return dependency.task ? other.id == fmt::format("{}_{}", id, *dependency.task)
                                       : base_id(other.id) == id;
            };
            return std::ranges::any_of(parse_dependencies(own->dependency).value_or(std::vector<Dependency>()),
                                       is_on_it);
        }
        return limit_.counts(machine_, other.owner);
    }

    void blame(const Known& job) {
        const Seconds time = now_ - std::max(from_, job.since);
        if (time == Seconds(0)) return;
        cause()
            .blockers.try_emplace(job.id, Blocker{job.owner.user, job.owner.account, job.nodes.size(), job.cpus})
            .first->second.time += time;
    }

    /// As things stand when it first has this reason.
    [[nodiscard]] std::string describe_cause(const Controller& controller) {
        const std::string& reason = cause().reason;
        const Particulars none;
        const Particulars& own = target().particulars ? *target().particulars : none;
        if (reason == "Dependency") return fmt::format("It had --dependency={}.", own.dependency);
        if (reason == "JobArrayTaskLimit") return fmt::format("That is {} at a time.", own.throttle);
        if (reason == "Licenses") return fmt::format("It asked for {}.", own.licenses);
        if (reason == "Reservation") return fmt::format("That is {}.", own.reservation);
        if (reason == "BeginTime") {
            return was_requeued_ ? "Slurm keeps a requeued job back for two minutes."
                                 : "The trace says so: it had a begin time, a hold or a dependency.";
        }
        if (reason == "BeforeWindow") return "";
        std::vector<std::string> parts;
        if (reason == "Priority") describe_head(controller, parts);
        for (ReservedNodes reserved : reservations_) {
            roll_on(reserved, now_);
            const NodeCount nodes = reserved.nodes.intersection(scope_).size();
            if (nodes == 0 || reserved.name == own.reservation || reserved.end <= now_ ||
                reserved.start >= now_ + time_limit_)
                continue;
            parts.push_back(fmt::format("The reservation {} had {} of its nodes within its time limit of {}.",
                                        reserved.name, with_commas(nodes), format_duration(time_limit_)));
        }
        if (const NodeSet down = down_.intersection(scope_); !down.empty())
            parts.push_back(fmt::format("Out of service were {:.200}.", machine_.nodes.hostlist(down)));
        if (own.switches > 0) parts.push_back(fmt::format("It asked for --switches={}.", own.switches));
        return join(parts, " ");
    }

    void describe_head(const Controller& controller, std::vector<std::string>& parts) {
        for (const Known& other : jobs_) {
            if (!other.queued || other.since != never || controller.pending_reason(*other.queued) != "Resources")
                continue;
            const Admitted admitted = controller.admitted(*other.queued);
            if (!overlap(machine_.partitions[admitted.partitions.front()].nodes, scope_)) continue;
            const std::int64_t theirs = controller.priority(*other.queued);
            const std::int64_t ours = controller.priority(*target().queued);
            parts.push_back(
                fmt::format("At first the queue was led by job {} of {}, for {}{}.", other.id, other.owner.user,
                            counted(admitted.nodes, "node"),
                            theirs > ours ? fmt::format(", with priority {} against its {}", theirs, ours) : ""));
            return;
        }
    }

    void note_start(const ReplayedJob& record) {
        Known& job = target();
        story_.partition = machine_.partitions[job.owner.partition].name;
        story_.qos = machine_.qos[job.owner.qos].name;
        nodelist_ = machine_.nodes.hostlist(job.nodes);
        const std::string start = fmt::format("It started on {:.200}", nodelist_);
        const Instant now = std::exchange(now_, record.start);
        if (record.in_progress || !cause_) {
            note("started", start + (record.in_progress ? ", as the trace has it." : " at once."));
        } else {
            std::vector<std::string> ids = liberators();
            const std::string text = start + what_let_it_start(ids);
            note("started", text, std::move(ids));
        }
        end_stretch();
        now_ = now;
    }

    /// Of the jobs in its way that ended last, those whose nodes it got, or else all.
    [[nodiscard]] std::vector<std::string> liberators() {
        std::vector<std::string> ids;
        if (freed_at_ < from_ || now_ - freed_at_ > machine_.scheduling.backfill_interval) return ids;
        for (const Known& other : freed_) {
            if (!is_about_room() || overlap(other.nodes, target().nodes)) ids.push_back(other.id);
        }
        for (std::size_t at = 0, none = ids.empty() ? freed_.size() : 0; at < none; ++at) ids.push_back(freed_[at].id);
        return ids;
    }

    [[nodiscard]] std::string what_let_it_start(const std::vector<std::string>& ended) {
        const std::string& reason = cause().reason;
        if (!ended.empty())
            return fmt::format("{} {} ended.", freed_at_ == now_ ? ", when" : ", in the first backfill pass after",
                               jobs_text(ended));
        if (changed_ == now_ && !repaired_.empty())
            return fmt::format(", when {:.200} came back.", machine_.nodes.hostlist(repaired_));
        if (reason == "BeginTime" || reason == "Dependency") return ", when it became eligible.";
        if (reason == "BeforeWindow") return ", when the window began.";
        for (const ReservedNodes& reserved : reservations_) {
            const auto is_now = [&](Instant first) {
                return now_ == first ||
                       (now_ > first && reserved.every > Seconds(0) && (now_ - first) % reserved.every == Seconds(0));
            };
            if (reason == "Reservation" ? is_now(reserved.start) : is_now(reserved.end))
                return fmt::format(", when the reservation {} {}.", reserved.name,
                                   reason == "Reservation" ? "began" : "ended");
        }
        return is_about_room() ? ", when backfill or a change in the queue gave it room."
                               : ", when that no longer held it back.";
    }

    const Machine& machine_;
    std::string wanted_;
    JobStory story_;
    Instant origin_;
    Instant window_;
    Instant now_;
    std::vector<ReservedNodes> reservations_;
    std::vector<Known> jobs_;  ///< By tag.
    std::optional<JobTag> target_;
    bool done_ = false;
    bool was_requeued_ = false;
    std::string held_for_;
    std::string nodelist_;
    NodeSet scope_;  ///< The nodes of its partitions.
    Seconds time_limit_{};

    std::optional<std::size_t> cause_;  ///< While it waits, since `from_`.
    Instant from_;
    LimitInTheWay limit_;
    std::vector<Known> freed_;
    Instant freed_at_ = Instant::min();

    Instant changed_ = never;  ///< When `gone_` went and `repaired_` came back.
    NodeSet gone_;
    NodeSet repaired_;
    NodeSet down_;
};

}  // namespace

bool is_id_of(std::string_view row, std::string_view job) {
    if (row == job || (row.starts_with(job) && row.substr(job.size()) == "+0")) return true;
    const std::size_t bracket = row.find("_[");
    if (bracket == row.npos || !job.starts_with(row.substr(0, bracket + 1))) return false;
    const auto task = parse_number<std::int32_t>(job.substr(bracket + 1));
    const auto array = parse_array(row.substr(bracket + 1));
    return task && array && std::ranges::binary_search(array->tasks, *task);
}

JobStory inquire(const ReplaySettings& settings, const std::string& job) {
    const Machine machine = parse_machine(settings.machine);
    Inquiry inquiry(machine, job);
    TraceReading reading = reading_for(settings.trace);
    reading.on_skip = [&](auto id, auto reason, auto line) { inquiry.skipped_by_trace(id, reason, line); };
    watch_replay(settings, reading, inquiry);
    return std::move(inquiry).story();
}

}  // namespace gemello
