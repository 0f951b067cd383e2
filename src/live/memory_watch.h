#pragma once

#include <chrono>
#include <vector>

#include "live/gauge.h"

namespace gemello {

/// Samples a shepherd's tasks, and does to them what a memory cgroup would: when they pass their step's limit, or
/// their job's on the node, it kills the largest process.
class MemoryWatch {
public:
    using Clock = std::chrono::steady_clock;

    explicit MemoryWatch(const NodeLaunch& launch);
    MemoryWatch(const MemoryWatch&) = delete;
    MemoryWatch& operator=(const MemoryWatch&) = delete;
    ~MemoryWatch();

    void add(pid_t task, std::int32_t rank);
    /// Shows the gauges to `sstat`, and to the job's other shepherds.
    void publish() const;
    /// When to `sample` next: the nearer the limit, the sooner.
    [[nodiscard]] Clock::time_point due() const { return due_; }
    void sample();
    /// Takes all the tasks as out of memory. The caller kills them.
    void condemn_all();
    /// The last reading of a task.
    [[nodiscard]] Gauge close(const Reaped& task);
    [[nodiscard]] int kills() const { return kills_; }

private:
    using Families = std::vector<std::vector<ProcessReading>>;

    /// What the job's other steps on the node hold.
    struct Neighbours {
        std::int64_t rss_kib = 0;
        std::int64_t charged_kib = 0;
        std::int64_t largest_kib = 0;
    };

    [[nodiscard]] Families read_families() const;
    [[nodiscard]] Neighbours neighbours() const;
    void enforce(const Families& families, const Neighbours& others);

    std::filesystem::path path_;
    Fd file_;
    std::int64_t limit_kib_;
    std::int64_t job_limit_kib_;
    std::vector<Gauge> gauges_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point due_;
    pid_t victim_ = 0;  ///< It takes a while to die, and is one kill.
    int kills_ = 0;
};

}  // namespace gemello
