#include "trace/workload.h"

#include <algorithm>
#include <array>
#include <bit>

namespace gemello {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t hour = 3600;
constexpr std::int64_t week_hours = 7 * 24;

/// The busy seconds from Monday's midnight to each hour of the week.
constexpr auto busy_by_hour = [] {
    constexpr std::array<double, 24> daily{0.8, 0.7, 0.6, 0.6, 0.6, 0.6, 0.7, 0.8, 1.0, 1.2, 1.4, 1.4,
                                           1.3, 1.3, 1.4, 1.4, 1.4, 1.3, 1.1, 1.0, 0.9, 0.9, 0.8, 0.8};
    std::array<double, week_hours + 1> busy{};
    for (std::size_t at = 0; at < week_hours; ++at) {
        busy[at + 1] = busy[at] + hour * daily[at % 24] * (at < 5 * 24 ? 1.05 : 0.875);
    }
    return busy;
}();

double real(Seconds time) {
    return static_cast<double>(time.count());
}

Seconds whole(double seconds) {
    return Seconds(static_cast<std::int64_t>(seconds));
}

/// Between the evenly spaced `values`, of which the first is at 0 and the next at 1.
double interpolate(std::span<const double> values, double position) {
    const auto at = static_cast<std::size_t>(position);
    return values[at] + (values[at + 1] - values[at]) * (position - static_cast<double>(at));
}

double to_busy(Seconds time) {
    constexpr Seconds week(week_hours * hour);
    const std::int64_t weeks = time / week;
    return static_cast<double>(weeks) * busy_by_hour.back() + interpolate(busy_by_hour, real(time % week) / hour);
}

Seconds from_busy(double busy) {
    const auto weeks = static_cast<std::int64_t>(busy / busy_by_hour.back());
    const double rest = busy - static_cast<double>(weeks) * busy_by_hour.back();
    const auto at = std::upper_bound(busy_by_hour.begin() + 1, busy_by_hour.end() - 1, rest) - busy_by_hour.begin() - 1;
    const double part = (rest - busy_by_hour[at]) / (busy_by_hour[at + 1] - busy_by_hour[at]);
    return Seconds((weeks * week_hours + at) * hour) + whole(part * hour);
}

double work_of(std::span<const DrawnJob> jobs) {
    double cpu_seconds = 0;
    for (const DrawnJob& job : jobs) cpu_seconds += static_cast<double>(job.size->held_cpus) * real(job.run);
    return cpu_seconds;
}

}  // namespace

Workload::Workload(std::span<const JobKind> mix, std::size_t users, Seconds span, double load, std::uint64_t seed)
    : random_(seed), users_(users), span_(span) {
    for (const JobKind& kind : mix) {
        Stream& stream = streams_.emplace_back(Stream{&kind, kind.cpus * load * real(span) / to_busy(span)});
        draw_burst(stream);
        heads_.emplace(stream.burst.back().submit, streams_.size() - 1);
    }
}

DrawnJob Workload::next() {
    const std::size_t number = heads_.top().second;
    heads_.pop();
    Stream& stream = streams_[number];
    const DrawnJob job = stream.burst.back();
    stream.burst.pop_back();
    if (stream.burst.empty()) draw_burst(stream);
    heads_.emplace(stream.burst.back().submit, number);
    return job;
}

void Workload::draw_burst(Stream& stream) {
    const JobKind& kind = *stream.kind;
    DrawnJob job{&kind, &kind.sizes[below(kind.sizes.size())]};
    // A second try favours powers of two.
    if (!std::has_single_bit(static_cast<std::uint64_t>(job.size->asked[Tres::node]))) {
        job.size = &kind.sizes[below(kind.sizes.size())];
    }
    job.user = below(users_);
    job.user = std::min(job.user, below(users_));  // Some users are busier than others.
    const std::size_t jobs = uniform() < 0.2 ? 1 + below(1 + below(kind.max_burst)) : 1;
    const double length = draw_length(stream, *job.size, jobs);
    job.limit = draw_limit(length, job.size->longest);
    stream.burst.assign(jobs, job);
    for (DrawnJob& each : stream.burst) draw_ending(each, length);

    const double busy = stream.clock + uniform() * work_of(stream.burst) / stream.cpus;
    stream.latest = std::max(stream.latest, from_busy(std::min(busy, 1e15)));
    // With longer jobs, the machine would take much of the span to fill up, and then days to drain.
    const Seconds longest = std::max({std::min((span_ - stream.latest) / 2, span_ / 6), span_ / 64, Seconds(15min)});
    for (DrawnJob& each : stream.burst) {
        each.submit = stream.latest += Seconds(below(2));
        if (each.run <= longest) continue;
        each.run = whole(real(longest) * between(0.5, 1));
        each.limit = draw_limit(real(longest), each.limit);
        if (each.outcome == JobState::timeout) each.outcome = JobState::completed;
        each.run = std::min(each.run, each.limit);
    }
    stream.clock += work_of(stream.burst) / stream.cpus;
    std::ranges::reverse(stream.burst);
}

double Workload::draw_length(const Stream& stream, const JobSize& size, std::size_t jobs) {
    // The lengths of jobs at each fifth of their distribution, as parts of what their queue allows.
    constexpr std::array<double, 6> quantiles{0.002, 0.02, 0.07, 0.18, 0.4, 0.9};
    const Seconds allowed = std::min<Seconds>(size.longest, stream.kind->default_qos ? 48h : 168h);
    // One burst is kept to a small part of all the stream's work, or chance would decide the load.
    const double affordable = stream.cpus * real(span_) / 4 / static_cast<double>(jobs * size.held_cpus);
    const double longest = std::min(real(allowed), std::max<double>(affordable, hour));
    return longest * interpolate(quantiles, between(0, quantiles.size() - 1));
}

Seconds Workload::draw_limit(double length, Seconds longest) {
    // Most users ask for several times what they need, and a few for too little.
    const double wanted = length * (uniform() < 0.08 ? 0.5 : between(1.3, 4));
    Seconds limit = longest;
    for (const std::int64_t minutes : usual_limits) {
        if (const Seconds usual(minutes * 60); real(usual) >= wanted) limit = std::min(limit, usual);
    }
    return limit;
}

void Workload::draw_ending(DrawnJob& job, double length) {
    double run = length * between(0.8, 1.2);
    if (const double luck = uniform(); luck < 0.08) {
        job.outcome = JobState::failed;
        run = std::min(run, between(1, 120));
    } else if (luck < 0.12) {
        job.outcome = luck < 0.11 ? JobState::cancelled : JobState::out_of_memory;
        run *= uniform();
    }
    job.run = std::clamp<Seconds>(whole(run), 1s, job.limit);
    if (job.run == job.limit) job.outcome = JobState::timeout;
}

}  // namespace gemello
