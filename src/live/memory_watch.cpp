#include "live/memory_watch.h"

#include <fcntl.h>

#include <algorithm>
#include <csignal>
#include <limits>

#include "live/process.h"

namespace gemello {
namespace {

using std::chrono::milliseconds;

/// The twin's own commands need this much. It is also what a peak may have of files' pages that no sample saw.
constexpr std::int64_t slack_kib = std::int64_t{16} * 1024;
/// About as fast as a process can fill memory.
constexpr std::int64_t growth_kib_per_ms = 4096;
constexpr milliseconds shortest_pause{5};
constexpr milliseconds longest_pause{1000};
/// Pauses are at least this many times as long as a sample takes.
constexpr int thrift = 10;

std::int64_t enforced_kib(std::int64_t mib) {
    return mib > 0 ? std::max(mib * 1024, slack_kib) : std::numeric_limits<std::int64_t>::max() / 2;
}

/// A page that processes share is split among them. Pages of files do not count, as the kernel can drop them.
std::int64_t charge_kib(pid_t process) {
    const std::string pages = read_process_file(process, "smaps_rollup");
    return labelled_number(pages, "Pss_Anon:") + labelled_number(pages, "Pss_Shmem:");
}

}  // namespace

MemoryWatch::MemoryWatch(const NodeLaunch& launch)
    : path_(std::filesystem::path(launch.gauges) / launch.step),
      limit_kib_(enforced_kib(launch.memory_mib)),
      job_limit_kib_(enforced_kib(launch.job_memory_mib)),
      due_(started_ + 2 * shortest_pause) {
    if (launch.gauges.empty()) return;
    std::error_code ignored;
    std::filesystem::create_directories(launch.gauges, ignored);
    file_ = Fd(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
}

MemoryWatch::~MemoryWatch() {
    if (file_) unlink(path_.c_str());
}

void MemoryWatch::add(pid_t task, std::int32_t rank) {
    gauges_.push_back({.most = {task}, .rank = rank});
}

void MemoryWatch::publish() const {
    lseek(file_.get(), 0, SEEK_SET);
    write_all(file_.get(), {reinterpret_cast<const char*>(gauges_.data()), gauges_.size() * sizeof(Gauge)});
}

MemoryWatch::Families MemoryWatch::read_families() const {
    Families families(gauges_.size());
    const auto runs = [](const Gauge& gauge) { return gauge.most.id != 0; };
    for (const pid_t child : children_of(getpid())) {
        auto owner = std::ranges::find(gauges_, child, [](const Gauge& gauge) { return gauge.most.id; });
        // Orphans count for the first task.
        if (owner == gauges_.end()) owner = std::ranges::find_if(gauges_, runs);
        if (owner == gauges_.end()) break;
        std::ranges::copy(read_family(child), std::back_inserter(families[owner - gauges_.begin()]));
    }
    return families;
}

MemoryWatch::Neighbours MemoryWatch::neighbours() const {
    Neighbours others;
    std::error_code gone;
    for (std::filesystem::directory_iterator file(path_.parent_path(), gone), end; file != end; file.increment(gone)) {
        if (file->path() == path_) continue;
        std::int64_t charged = 0;
        for (const Gauge& gauge : read_gauges(file->path())) {
            others.rss_kib += gauge.rss_kib;
            charged += gauge.charged_kib;
        }
        others.charged_kib += charged;
        others.largest_kib = std::max(others.largest_kib, charged);
    }
    return others;
}

void MemoryWatch::sample() {
    const std::clock_t work_before = std::clock();
    const Families families = read_families();
    std::int64_t resident = 0;
    for (std::size_t task = 0; task < gauges_.size(); ++task) {
        gauges_[task].take(families[task]);
        gauges_[task].charged_kib = 0;
        resident += gauges_[task].rss_kib;
    }
    const Neighbours others = neighbours();
    const std::int64_t room = std::min(limit_kib_, job_limit_kib_ - others.rss_kib) - resident;
    // Resident sizes are cheap to read, and never less than the charge.
    if (room < 0) enforce(families, others);
    publish();
    const milliseconds work((std::clock() - work_before) * 1000 / CLOCKS_PER_SEC);
    const auto now = Clock::now();
    const auto age = std::chrono::floor<milliseconds>(now - started_);
    const milliseconds pause = std::min({milliseconds(room / growth_kib_per_ms), age, longest_pause});
    due_ = now + std::max({pause, shortest_pause, std::min(thrift * work, longest_pause)});
}

void MemoryWatch::enforce(const Families& families, const Neighbours& others) {
    struct Largest {
        std::int64_t kib = 0;
        pid_t id = 0;
        std::size_t task = 0;
    } largest;
    std::int64_t total = 0;
    for (std::size_t task = 0; task < gauges_.size(); ++task) {
        Gauge& gauge = gauges_[task];
        for (const ProcessReading& process : families[task]) {
            if (process.id == victim_) continue;
            const std::int64_t charge = charge_kib(process.id);
            gauge.charged_kib += charge;
            // One that has just ended is charged nothing, which tells nothing of its files.
            if (charge > 0) gauge.most_file_kib = std::max(gauge.most_file_kib, process.rss_kib - charge);
            if (charge > largest.kib) largest = {charge, process.id, task};
        }
        total += gauge.charged_kib;
    }
    const bool job_is_over = total + others.charged_kib > job_limit_kib_ && total >= others.largest_kib;
    if (largest.id == 0 || (total <= limit_kib_ && !job_is_over)) return;
    victim_ = largest.id;
    kill(victim_, SIGKILL);
    gauges_[largest.task].out_of_memory = true;
    gauges_[largest.task].charged_kib -= largest.kib;
    ++kills_;
}

void MemoryWatch::condemn_all() {
    for (Gauge& gauge : gauges_) gauge.out_of_memory = true;
    ++kills_;
}

Gauge MemoryWatch::close(const Reaped& task) {
    Gauge& gauge = *std::ranges::find(gauges_, task.id, [](const Gauge& each) { return each.most.id; });
    gauge.take({task.used});
    if (!gauge.out_of_memory && task.used.rss_kib - gauge.most_file_kib - slack_kib > limit_kib_) {
        gauge.out_of_memory = true;
        ++kills_;
    }
    gauge.most.id = 0;
    gauge.rss_kib = gauge.charged_kib = 0;
    publish();
    return gauge;
}

}  // namespace gemello
