#include <fmt/core.h>
#include <gtest/gtest.h>

#include "replay/simulation.h"
#include "support/pick.h"
#include "support/powered_machine.h"
#include "text_file.h"

namespace gemello {
namespace {

using testing::one_in;
using testing::pick;

struct PlainCap {
    int watts = 0;
    int start = 0;
    int duration = 0;
    int every = 0;

    [[nodiscard]] bool holds_at(std::int64_t second) const {
        return second >= start && (every > 0 ? (second - start) % every : second - start) < duration;
    }
};

struct RandomCase {
    std::vector<std::string> settings;
    std::vector<PlainCap> caps;
    std::string trace = "JobID|User|QOS|Partition|Submit|ElapsedRaw|Timelimit|AllocTRES|SubmitLine\n";
    int jobs = pick(1, 30);
    bool delays = one_in(2);
    bool wakes = one_in(4);

    RandomCase() {
        if (!one_in(3)) {
            caps.push_back({pick(900, 2600), 0, 1 << 30});
            settings.push_back(fmt::format("power.cap={}", caps.back().watts));
        }
        for (int windows = pick(caps.empty() ? 1 : 0, 3); windows > 0; --windows) {
            const PlainCap& cap =
                caps.emplace_back(PlainCap{pick(850, 2600), pick(0, 1500), pick(1, 900), 3600 * pick(0, 1)});
            settings.push_back(fmt::format(R"(power.caps.w{}={{cap = {}, start = "{}s", duration = "{}s"{}}})", windows,
                                           cap.watts, cap.start, cap.duration,
                                           cap.every > 0 ? R"(, every = "1h")" : ""));
        }
        settings.push_back(delays ? "power.keep_cap_by=delay"
                                  : fmt::format("power.lowest_clock={}", pick(2, 9) / 10.0));
        if (wakes) settings.insert(settings.end(), {"power.suspend_after=50s", "power.resume_time=20s"});
        if (one_in(4)) settings.emplace_back("power.gpu_freq=medium");
        if (one_in(4)) settings.insert(settings.end(), {"failures.node_mtbf=2h", "failures.repair_time=5m"});
        if (one_in(3))
            settings.insert(settings.end(),
                            {"preemption.by=qos", one_in(2) ? "preemption.mode=suspend" : "preemption.mode=requeue"});
        for (int job = 1, submit = 0; job <= jobs; ++job, submit += pick(0, 60)) {
            const int gpus = one_in(3) ? pick(1, 2) : 0;
            const int nodes = pick(1, gpus > 0 ? 2 : 5);
            trace +=
                fmt::format("{}|u|{}|{}|{}|{}|{}:00|cpu={},node={},gres/gpu={}|sbatch{}\n", job,
                            one_in(4) ? "high" : "normal", gpus > 0 ? "gpu" : "all", submit, pick(0, 200), pick(1, 6),
                            nodes * pick(1, 2), nodes, nodes * gpus, one_in(5) ? " --cpu-freq=low" : "");
        }
    }

    [[nodiscard]] double cap_at(std::int64_t second) const {
        double lowest = 1e9;
        for (const PlainCap& cap : caps) lowest = cap.holds_at(second) ? std::min<double>(lowest, cap.watts) : lowest;
        return lowest;
    }
};

/// Works out the machine's power from the runs alone, at full clocks.
class PowerAudit final : public Watcher {
public:
    void began(Instant, Instant, Instant) override {}
    void advanced(Instant now) override { now_ = now; }
    void arrived(JobTag job, const TraceJob& traced, bool) override {
        slow_[job] = traced.particulars && traced.particulars->clocks.cpu != 0;
    }
    void held(JobTag, std::string_view) override {}
    void queued(JobTag, JobId) override {}
    void started(JobTag job, const Run& run, const ReplayedJob&) override {
        const Resources& held = run.allocation.total;
        running_[job] = watts_[job] = (slow_[job] ? 32 : 100) * held[Tres::cpu] + gpu_watts * held[Tres::gpu];
    }
    void interrupted(const Interruption& order) override {
        if (order.kind == Interruption::Kind::suspend) running_.erase(order.tag);
        if (order.kind == Interruption::Kind::resume) running_[order.tag] = watts_[order.tag];
    }
    void stopped(JobTag job, JobState, bool) override { running_.erase(job); }
    void nodes_changed(const NodeSet&, const NodeSet&) override {}
    void left(JobTag, const ReplayedJob* row, std::string_view, std::string_view) override {
        if (row != nullptr) jobs_joules += row->joules;
    }
    bool settled(const Controller&) override {
        double& sum = from[now_.time_since_epoch().count()] = 800;
        for (const auto& [job, watts] : running_) sum += watts;
        return true;
    }

    double gpu_watts = 200;
    double jobs_joules = 0;
    std::map<std::int64_t, double> from;

private:
    Instant now_;
    std::map<JobTag, bool> slow_;
    std::map<JobTag, double> watts_;
    std::map<JobTag, double> running_;
};

TEST(PowerCap, IsNeverPassedUnderAnyPolicyAndNoJobIsLost) {
    int slowed = 0;
    int at_the_cap = 0;
    EXPECT_TRUE(rc::check([&] {
        const RandomCase given;
        const Machine machine = testing::powered_machine(given.settings);
        const TextFile file(given.trace);
        const auto trace = open_trace(file.path(), TraceOrder::sorted, {.unstarted = true});
        Arrivals arrivals(*trace, "none");
        JobLog log(machine, "/dev/null", false, false);
        PowerAudit audit;
        if (machine.power.clocks.gpu != 0) audit.gpu_watts *= 0.63 * 0.852 * 0.852;
        const Summary summary =
            simulate(machine, {static_cast<PolicyKind>(pick(0, 3)), false, false, &audit}, arrivals, log);

        std::int64_t second = 0;
        for (const PowerSpan& span : summary.energy.spans) {
            double highest = 0;
            for (const std::int64_t end = second + span.length.count(); second < end; ++second) {
                const double unslowed = std::prev(audit.from.upper_bound(second))->second;
                highest = std::max(highest, given.cap_at(second));
                // By delay alone the jobs keep it at full clocks, unless waking has taken one past its limit.
                if (given.delays && !given.wakes) RC_ASSERT(unslowed <= given.cap_at(second) + 1e-6);
                if (span.length == Seconds(1) && !given.wakes && unslowed < given.cap_at(second))
                    RC_ASSERT(std::abs(span.joules - unslowed) < 0.01);
                at_the_cap += unslowed > 0.9 * given.cap_at(second) && given.delays ? 1 : 0;
            }
            RC_ASSERT(to_watts(span.peak) <= highest);
            if (!given.wakes)
                RC_ASSERT(span.mean(span.clock_s) >= (given.delays ? 1 : machine.power.lowest_clock) - 1e-9);
        }
        slowed += summary.energy.total.slowed > Seconds(0) ? 1 : 0;
        std::int64_t counted = summary.all().waits.count();
        for (const auto& [reason, skipped] : summary.skipped) {
            RC_ASSERT(reason == "power_cap");
            counted += skipped.jobs;
        }
        RC_ASSERT(counted == given.jobs);
        RC_ASSERT(std::abs(audit.jobs_joules - summary.energy.jobs_joules) < 1e-3);
        RC_ASSERT(audit.jobs_joules <= summary.energy.total.joules + 1e-3);
    }));
    EXPECT_GT(slowed, 10);
    EXPECT_GT(at_the_cap, 1000);
}

}  // namespace
}  // namespace gemello
