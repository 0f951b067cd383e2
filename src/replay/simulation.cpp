#include "replay/simulation.h"

#include <fmt/core.h>

#include "base/min_heap.h"
#include "base/progress_bar.h"
#include "base/text.h"

namespace gemello {
namespace {

class Simulation {
public:
    Simulation(const Machine& machine, PolicyKind policy, Trace& trace, JobLog& log)
        : trace_(trace),
          log_(log),
          next_(trace.next()),
          origin_(next_ != nullptr && trace.format() != TraceFormat::swf ? next_->submit.time_since_epoch()
                                                                         : Seconds(0)),
          controller_(machine, {.policy = policy, .interactive = false}, next_ != nullptr ? next_submit() : Instant()) {
        summary_.partitions.resize(machine.partitions.size());
    }

    Summary run() && {
        ProgressBar bar;
        for (std::uint64_t step = 1;; ++step) {
            const Instant now =
                std::min({next_submit(), ends_.empty() ? never : ends_.top().at, controller_.next_wake()});
            if (now == never) break;
            controller_.advance(now);
            for (; !ends_.empty() && ends_.top().at == now; ends_.pop())
                controller_.finish(ends_.top().id, ends_.top().outcome);
            for (; next_submit() == now; next_ = trace_.next()) submit(*next_);
            for (const Run* run : controller_.schedule()) start(*run);
            if (step % 4096 == 0) show_progress(bar);
        }
        count_leftovers();
        return std::move(summary_);
    }

private:
    struct End {
        JobState outcome{};
        JobId id{};
        Instant at;
    };

    struct Slot {
        WaitingJob job;
        std::optional<JobId> id;  ///< While the job waits.
    };

    [[nodiscard]] Instant next_submit() const { return next_ != nullptr ? next_->submit - origin_ : never; }

    void submit(const TraceJob& job) {
        if (unused_.empty()) {
            unused_.push_back(static_cast<std::uint32_t>(slots_.size()));
            slots_.emplace_back();
        }
        const auto answer = controller_.submit(job.request, unused_.back());
        if (const auto* refusal = std::get_if<Refusal>(&answer)) {
            skip(std::string(refusal->name()), job.line,
                 refusal->detail.empty() ? refusal->message() : refusal->detail);
            return;
        }
        Slot& slot = slots_[unused_.back()];
        unused_.pop_back();
        slot.id = std::get<Submitted>(answer).first;
        slot.job.submit = next_submit();
        slot.job.run = job.run;
        slot.job.outcome = job.outcome;
        slot.job.line = job.line;
        log_.begin_row(job, slot.job);
    }

    void start(const Run& run) {
        WaitingJob& job = slots_[run.tag].job;
        if (job.run > run.time_limit) job.outcome = JobState::timeout;
        job.run = std::min(job.run, run.time_limit);
        ends_.push({job.outcome, run.id, run.start + job.run});
        log_.add(job, run);
        summary_.partitions[run.partition].add(run.start - job.submit, job.run, run.allocation.total);
        summary_.first_submit = std::min(summary_.first_submit, job.submit);
        summary_.last_end = std::max(summary_.last_end, run.start + job.run);
        slots_[run.tag].id.reset();
        unused_.push_back(run.tag);
    }

    void skip(const std::string& reason, std::int64_t line, std::string_view cause) {
        Skipped& skipped = summary_.skipped[reason];
        if (skipped.jobs++ == 0) skipped.example = fmt::format("line {}: {:.100}", line, cause);
    }

    /// A job that still waits on the idle machine is held by a limit for good.
    void count_leftovers() {
        for (const Slot& slot : slots_) {
            if (slot.id) skip("held_by_limit", slot.job.line, controller_.pending_reason(*slot.id));
        }
        for (const auto& [reason, jobs] : trace_.skipped()) summary_.skipped[reason].jobs += jobs;
    }

    void show_progress(ProgressBar& bar) const {
        const auto started = static_cast<double>(summary_.all().jobs);
        const auto waiting = static_cast<std::int64_t>(slots_.size() - unused_.size());
        bar.show(trace_.progress() * started / (started + static_cast<double>(waiting) + 1),
                 fmt::format("{} jobs started, {} waiting", with_commas(summary_.all().jobs), with_commas(waiting)));
    }

    Trace& trace_;
    JobLog& log_;
    const TraceJob* next_;
    Seconds origin_;
    Controller controller_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> unused_;
    MinHeap<End> ends_;
    Summary summary_;
};

}  // namespace

Summary simulate(const Machine& machine, PolicyKind policy, Trace& trace, JobLog& log) {
    return Simulation(machine, policy, trace, log).run();
}

}  // namespace gemello
