#include "trace/generate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "trace/workload.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::sys_days first_monday{2025y / 1 / 6};
constexpr Seconds longest_span = std::chrono::days(365 * 1000);

/// Writes jobs as rows of sacct.
class RowWriter {
public:
    RowWriter(const Population& population, const std::function<void(std::string_view)>& write)
        : population_(population), write_(write) {}

    void add(std::int64_t id, const DrawnJob& job) {
        constexpr std::array<std::string_view, 5> names{"sweep", "task", "run", "model", "campaign"};
        const JobKind& kind = *job.kind;
        const Resources& asked = job.size->asked;
        const auto out = std::back_inserter(text_);
        const std::string& account = kind.account.empty() ? population_.account_of(job.user) : kind.account;
        fmt::format_to(out, "{}|{}|{}|{}|{}|{}|", id, names[index(kind.size_class)], population_.users[job.user],
                       account, kind.partition, kind.qos);
        const std::chrono::year_month_day date(first_monday + std::chrono::floor<std::chrono::days>(job.submit));
        fmt::format_to(out, "{}-{:02}-{:02}T{}|", int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
                       format_duration(job.submit % 24h));
        fmt::format_to(out, "{}|{}|{}|{}|{}|cpu={},", format_duration(job.limit), format_duration(job.run),
                       state_name(job.outcome), asked[Tres::node], asked[Tres::cpu], asked[Tres::cpu]);
        if (asked[Tres::gpu] > 0) fmt::format_to(out, "gres/gpu={},", asked[Tres::gpu]);
        if (asked[Tres::memory] > 0) fmt::format_to(out, "mem={},", format_memory_mib(asked[Tres::memory]));
        fmt::format_to(out, "node={}|{}\n", asked[Tres::node], kind.constraint);
        if (text_.size() > 1 << 16) flush();
    }

    void flush() {
        write_(text_);
        text_.clear();
    }

private:
    const Population& population_;
    const std::function<void(std::string_view)>& write_;
    std::string text_ =
        "JobID|JobName|User|Account|Partition|QOS|Submit|Timelimit|Elapsed|State|NNodes|NCPUS|ReqTRES|Constraints\n";
};

/// A user for every five nodes, or more if their quotas would leave the machine idle.
std::int64_t enough_users(const Machine& machine) {
    const auto coverage_of = [&](std::int64_t users) {
        return derive_job_mix(machine, Population(machine, users)).coverage();
    };
    std::int64_t users = std::clamp(machine.nodes.size() / 5, 30, 2000);
    for (double coverage = coverage_of(users); coverage < 0.99 && users < 50'000; users *= 2) {
        const double doubled = coverage_of(2 * users);
        if (doubled < 1.005 * std::exchange(coverage, doubled)) break;
    }
    return users;
}

/// A span that just holds `jobs`, and at least a day. It is found by trying, on a sample if there are many.
Seconds span_for(std::int64_t jobs, const std::function<Workload(Seconds)>& workload_for) {
    const std::int64_t sample = std::min<std::int64_t>(jobs, 200'000);
    const auto holds_sample = [&](Seconds span) {
        Workload workload = workload_for(span);
        std::int64_t count = 0;
        while (count < sample && workload.next().submit < span) ++count;
        return count == sample;
    };
    Seconds enough = 24h;
    Seconds too_short = enough;
    for (; enough < longest_span && !holds_sample(enough); enough *= 2) too_short = enough;
    while (enough - too_short > enough / 100) {
        const Seconds middle = (too_short + enough) / 2;
        (holds_sample(middle) ? enough : too_short) = middle;
    }
    const double seconds =
        static_cast<double>(enough.count()) * static_cast<double>(jobs) / static_cast<double>(sample);
    if (seconds >= static_cast<double>(longest_span.count())) {
        throw Error(fmt::format("{} jobs would keep this machine busy for over 1,000 years", with_commas(jobs)));
    }
    return Seconds(static_cast<std::int64_t>(seconds));
}

}  // namespace

WorkloadSummary generate_workload(const Machine& machine, const WorkloadOptions& options,
                                  const std::function<void(std::string_view)>& write) {
    if (options.days > 0 && options.jobs > 0) throw Error("give --days or --jobs, not both");
    if (std::isnan(options.load)) throw Error("--load is not a number");
    WorkloadSummary summary{machine.name, options.seed};
    summary.users = options.users > 0 ? options.users : enough_users(machine);
    const Population population(machine, summary.users);
    const JobMix mix = derive_job_mix(machine, population);
    const auto workload_for = [&](Seconds span) {
        return Workload(mix.kinds, summary.users, span, options.load, options.seed);
    };
    const bool counted = options.jobs > 0;
    summary.span = counted ? span_for(options.jobs, workload_for) : 24h * (options.days > 0 ? options.days : 30);

    Workload workload = workload_for(summary.span);
    RowWriter rows(population, write);
    double cpu_seconds = 0;
    while (!counted || summary.jobs < options.jobs) {
        const DrawnJob job = workload.next();
        if (counted) summary.span = job.submit + 1s;
        if (job.submit >= summary.span && summary.jobs > 0) break;
        rows.add(++summary.jobs, job);
        cpu_seconds += static_cast<double>(job.size->held_cpus * job.run.count());
    }
    rows.flush();

    summary.load = cpu_seconds / static_cast<double>(mix.cpus) / static_cast<double>(summary.span.count());
    return summary;
}

std::string WorkloadSummary::json() const {
    const nlohmann::ordered_json fields{{"machine", machine},     {"seed", seed},
                                        {"jobs", jobs},           {"users", users},
                                        {"span_s", span.count()}, {"load", std::round(load * 1e4) / 1e4}};
    return fields.dump(2);
}

std::string WorkloadSummary::sentence() const {
    return fmt::format("{} over {:.1f} days, a load of {:.2f} on {}", counted(jobs, "job"),
                       static_cast<double>(span.count()) / 86400, load, machine);
}

}  // namespace gemello
