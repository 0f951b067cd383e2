#include "live/gauge.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "live/process.h"

namespace gemello {
namespace {

std::int64_t whole_milliseconds(timeval time) {
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

std::optional<ProcessReading> read_process(pid_t id) {
    // `ID (NAME) STATE ...`, where the name may hold anything.
    const std::string stat = read_process_file(id, "stat");
    const std::size_t end = stat.rfind(')');
    if (end == std::string::npos) return std::nullopt;
    const std::size_t start = stat.find('(') + 1;
    if (std::ranges::count(step_keepers, stat.substr(start, end - start)) > 0) return std::nullopt;
    const auto rest = split(std::string_view(stat).substr(end), ' ');
    // By its number in proc(5), where the name is the second.
    const auto field = [&](std::size_t number) {
        return number - 2 < rest.size() ? parse_number(rest[number - 2]).value_or(0) : 0;
    };
    const std::int64_t ticks = sysconf(_SC_CLK_TCK);
    const std::string io = read_process_file(id, "io");
    return ProcessReading{.id = id,
                          .user_ms = (field(14) + field(16)) * 1000 / ticks,
                          .system_ms = (field(15) + field(17)) * 1000 / ticks,
                          .pages = field(12) + field(13),
                          .rss_kib = field(24) * (getpagesize() / 1024),
                          .vm_kib = field(23) / 1024,
                          .read_bytes = labelled_number(io, "rchar:"),
                          .written_bytes = labelled_number(io, "wchar:")};
}

}  // namespace

std::vector<pid_t> children_of(pid_t parent) {
    std::vector<pid_t> children;
    std::error_code gone;
    for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", parent), gone), end; thread != end;
         thread.increment(gone)) {
        const std::string ids =
            read_process_file(parent, fmt::format("task/{}/children", thread->path().filename().native()));
        for (const std::string_view word : split(ids, ' ')) {
            if (const auto id = parse_number<pid_t>(word)) children.push_back(*id);
        }
    }
    return children;
}

std::vector<ProcessReading> read_family(pid_t root) {
    std::vector<ProcessReading> family;
    for (std::vector<pid_t> unread{root}; !unread.empty();) {
        const auto reading = read_process(unread.back());
        unread.pop_back();
        if (!reading) continue;
        family.push_back(*reading);
        std::ranges::copy(children_of(reading->id), std::back_inserter(unread));
    }
    return family;
}

std::int64_t labelled_number(std::string_view text, std::string_view label) {
    const std::size_t at = text.find(label);
    if (at == std::string_view::npos) return 0;
    const std::string_view rest = trim(text.substr(at + label.size()));
    return parse_number(rest.substr(0, rest.find_first_of(" \n"))).value_or(0);
}

void Gauge::take(const std::vector<ProcessReading>& family) {
    using P = ProcessReading;
    for (const auto count :
         {&P::user_ms, &P::system_ms, &P::pages, &P::rss_kib, &P::vm_kib, &P::read_bytes, &P::written_bytes}) {
        std::int64_t sum = 0;
        for (const ProcessReading& process : family) sum += process.*count;
        most.*count = std::max(most.*count, sum);
        if (count == &P::rss_kib) rss_kib = sum;
    }
}

Usage Gauge::usage(const std::string& node) const {
    const auto measure = [&](std::int64_t value) { return Measure{value, rank, node, value, rank, node, value}; };
    return {.user_ms = most.user_ms,
            .system_ms = most.system_ms,
            .max_rss_kib = most.rss_kib,
            .tasks = 1,
            .cpu_ms = measure(most.user_ms + most.system_ms),
            .rss_kib = measure(most.rss_kib),
            .vm_kib = measure(std::max(most.vm_kib, most.rss_kib)),
            .pages = measure(most.pages),
            .read_bytes = measure(most.read_bytes),
            .written_bytes = measure(most.written_bytes)};
}

std::filesystem::path gauge_folder(const StateFolder& folder, JobId job, const std::string& node) {
    return folder.job(job) / ("gauges1-" + node);
}

std::vector<Gauge> read_gauges(const std::filesystem::path& file) {
    std::error_code gone;
    const auto size = std::filesystem::file_size(file, gone);
    std::vector<Gauge> gauges(gone ? 0 : size / sizeof(Gauge));
    const ssize_t count =
        read(Fd(open(file.c_str(), O_RDONLY | O_CLOEXEC)).get(), gauges.data(), gauges.size() * sizeof(Gauge));
    gauges.resize(std::max<ssize_t>(count, 0) / sizeof(Gauge));
    return gauges;
}

Reaped reap_child() {
    siginfo_t ended{};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return {-1};
    if (ended.si_pid == 0) return {};
    // Only root may read a dead child's counts of bytes, but waiting for it adds them to ours.
    const std::string before = read_process_file(getpid(), "io");
    Reaped child;
    rusage used{};
    child.id = wait4(ended.si_pid, &child.status, 0, &used);
    const std::string after = read_process_file(getpid(), "io");
    const auto gained = [&](std::string_view label) {
        return labelled_number(after, label) - labelled_number(before, label);
    };
    child.used = {.user_ms = whole_milliseconds(used.ru_utime),
                  .system_ms = whole_milliseconds(used.ru_stime),
                  .pages = used.ru_majflt,
                  .rss_kib = used.ru_maxrss,
                  .read_bytes = gained("rchar:") - std::ssize(before),
                  .written_bytes = gained("wchar:")};
    return child;
}

}  // namespace gemello
