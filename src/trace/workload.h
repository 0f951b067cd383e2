#pragma once

#include <cstdint>
#include <queue>
#include <random>
#include <span>
#include <vector>

#include "request/job_request.h"
#include "trace/job_mix.h"

namespace gemello {

/// A job of a workload.
struct DrawnJob {
    const JobKind* kind = nullptr;
    const JobSize* size = nullptr;
    std::size_t user = 0;
    Seconds submit{};  ///< From a Monday's midnight.
    Seconds limit{};
    Seconds run{};
    JobState outcome = JobState::completed;
};

/// Draws jobs without end, in the order of their submission. Those of the first `span` offer `load` times the CPUs of
/// the mix, and would end soon after it if none had to wait.
///
/// Each kind of job is a stream that is paced by its own work: a submission falls somewhere in the time that the
/// kind's CPUs need for it. So the load holds over any span, whatever the sizes and lengths happen to be.
class Workload {
public:
    /// `mix` must outlive it.
    Workload(std::span<const JobKind> mix, std::size_t users, Seconds span, double load, std::uint64_t seed);

    [[nodiscard]] DrawnJob next();

private:
    struct Stream {
        const JobKind* kind = nullptr;
        double cpus = 0;
        double clock = 0;  ///< In busy seconds, which pass faster on a weekday's afternoon than at night.
        Seconds latest{};
        std::vector<DrawnJob> burst;  ///< Those still to submit, the next one last.
    };

    /// From 0 up to, and without, 1. The standard library's distributions differ between platforms.
    double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
    double between(double low, double high) { return low + (high - low) * uniform(); }
    std::size_t below(std::size_t count) { return random_() % count; }

    void draw_burst(Stream& stream);
    double draw_length(const Stream& stream, const JobSize& size, std::size_t jobs);
    Seconds draw_limit(double length, Seconds longest);
    void draw_ending(DrawnJob& job, double length);

    using Head = std::pair<Seconds, std::size_t>;

    std::mt19937_64 random_;
    std::size_t users_;
    Seconds span_;
    std::vector<Stream> streams_;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
};

}  // namespace gemello
