#include "request/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <limits>

#include "base/ids.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::string_view digits = "0123456789";
/// More than any machine's arrays may have, and few enough to list.
constexpr std::size_t max_listed_tasks = 1'000'000;

template <class T>
using Named = std::pair<std::string_view, T>;

bool add_array_range(std::string_view text, std::vector<std::int32_t>& tasks) {
    const std::size_t colon = text.find(':');
    const std::string_view range = text.substr(0, colon);
    const std::size_t dash = range.find('-');
    const auto first = parse_number<std::int32_t>(range.substr(0, dash));
    const auto last = dash == text.npos ? first : parse_number<std::int32_t>(range.substr(dash + 1));
    const auto step = colon == text.npos ? 1 : parse_number<std::int32_t>(text.substr(colon + 1));
    if (!first || !last || !step || *last < *first || *step < 1) return false;
    if (colon != text.npos && dash == text.npos) return false;
    if (tasks.size() + (*last - *first) / *step >= max_listed_tasks) return false;
    for (std::int64_t task = *first; task <= *last; task += *step) tasks.push_back(static_cast<std::int32_t>(task));
    return true;
}

/// `JOB[_TASK][+MINUTES]`.
std::optional<Dependency> parse_target(Dependency::Kind kind, std::string_view text) {
    Dependency dependency{kind};
    if (const std::size_t plus = text.find('+'); plus != text.npos) {
        const auto minutes = parse_number<std::uint32_t>(text.substr(plus + 1));
        if (!minutes) return std::nullopt;
        dependency.delay = std::chrono::minutes(*minutes);
        text = text.substr(0, plus);
    }
    const std::size_t bar = text.find('_');
    if (bar != text.npos && text.substr(bar) != "_*") {
        dependency.task = parse_number<std::int32_t>(text.substr(bar + 1));
        if (!dependency.task) return std::nullopt;
    }
    const auto job = parse_number<std::uint32_t>(text.substr(0, bar));
    if (!job || *job == 0) return std::nullopt;
    dependency.job = JobId{*job};
    return dependency;
}

std::optional<std::string> expand_code(char code, std::size_t width, const FileNameFacts& facts) {
    const auto padded = [&](auto number) { return fmt::format("{:0{}}", number, width); };
    switch (code) {
        case 'A': return padded(index(facts.array));
        case 'a':
            return facts.array_task ? padded(*facts.array_task) : padded(std::numeric_limits<std::uint32_t>::max() - 1);
        case 'J': return padded(index(facts.job)) + (facts.step ? fmt::format(".{}", *facts.step) : "");
        case 'j': return padded(index(facts.job));
        case 'N': return std::string(facts.node);
        case 'n': return padded(facts.node_number);
        case 's': return facts.step ? padded(*facts.step) : "batch";
        case 't': return padded(facts.task);
        case 'u': return std::string(facts.user);
        case 'x': return std::string(facts.name);
        case '%': return "%";
        default: return std::nullopt;
    }
}

}  // namespace

std::optional<int> parse_signal(std::string_view text) {
    if (const auto number = parse_number<int>(text)) return *number > 0 && *number < NSIG ? number : std::nullopt;
    if (equal_ignoring_case(text.substr(0, 3), "SIG")) text.remove_prefix(3);
    // Slurm has names for these alone.
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGKILL, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGURG,
                             SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGXCPU}) {
        if (equal_ignoring_case(text, sigabbrev_np(number))) return number;
    }
    return std::nullopt;
}

std::optional<ArrayRequest> parse_array(std::string_view text) {
    ArrayRequest array;
    for (std::string_view range : split(text, ',')) {
        if (const std::size_t percent = range.find('%'); percent != range.npos) {
            std::from_chars(range.data() + percent + 1, range.data() + range.size(), array.throttle);
            range = range.substr(0, percent);
        }
        if (range.starts_with('[')) range.remove_prefix(1);
        if (range.ends_with(']')) range.remove_suffix(1);
        if (!range.empty() && !add_array_range(range, array.tasks)) return std::nullopt;
    }
    if (array.tasks.empty() || array.throttle < 0) return std::nullopt;
    std::ranges::sort(array.tasks);
    array.tasks.erase(std::unique(array.tasks.begin(), array.tasks.end()), array.tasks.end());
    return array;
}

std::optional<std::vector<Dependency>> parse_dependencies(std::string_view text) {
    using Kind = Dependency::Kind;
    constexpr std::array<Named<Kind>, 6> kinds{{{"after", Kind::after},
                                                {"afterany", Kind::after_any},
                                                {"afterburstbuffer", Kind::after_any},
                                                {"afterok", Kind::after_ok},
                                                {"afternotok", Kind::after_not_ok},
                                                {"aftercorr", Kind::after_corresponding}}};
    std::vector<Dependency> dependencies;
    if (text == "0") return dependencies;
    Kind kind = Kind::after_any;
    for (const std::string_view item : split(text, text.find('?') != text.npos ? '?' : ',')) {
        if (equal_ignoring_case(item, "singleton")) {
            dependencies.push_back({Kind::singleton});
            continue;
        }
        auto targets = split(item, ':');
        if (targets.empty()) return std::nullopt;
        // A bare id is of the kind before it.
        if (targets.size() > 1) {
            const auto* named = std::ranges::find(kinds, to_lower(targets.front()), &Named<Kind>::first);
            if (named == kinds.end()) return std::nullopt;
            kind = named->second;
            targets.erase(targets.begin());
        }
        for (const std::string_view target : targets) {
            const auto dependency = parse_target(kind, target);
            if (!dependency) return std::nullopt;
            dependencies.push_back(*dependency);
        }
    }
    return dependencies;
}

std::string format_ranges(std::span<const std::int32_t> numbers) {
    std::string text;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        text += fmt::format("{}{}", first == 0 ? "" : ",", numbers[first]);
        if (last > first) text += fmt::format("-{}", numbers[last]);
    }
    return text;
}

std::int32_t array_step(std::span<const std::int32_t> tasks) {
    if (tasks.size() < 2) return 1;
    const std::int32_t step = tasks[1] - tasks[0];
    const bool even = std::ranges::adjacent_find(tasks, [&](auto a, auto b) { return b - a != step; }) == tasks.end();
    return even ? step : 1;
}

std::string format_counts(std::span<const std::int32_t> counts) {
    std::string text;
    for (std::size_t first = 0, end = 0; first < counts.size(); first = end) {
        while (end < counts.size() && counts[end] == counts[first]) ++end;
        text += fmt::format("{}{}", first == 0 ? "" : ",", counts[first]);
        if (end - first > 1) text += fmt::format("(x{})", end - first);
    }
    return text;
}

std::string expand_file_pattern(std::string_view pattern, const FileNameFacts& facts) {
    std::string name;
    // A backslash anywhere turns all the codes off.
    if (pattern.find('\\') != pattern.npos) {
        std::ranges::remove_copy(pattern, std::back_inserter(name), '\\');
        return name;
    }
    constexpr std::size_t widest = 10;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::size_t code = pattern[at] == '%' ? pattern.find_first_not_of(digits, at + 1) : pattern.npos;
        if (code != pattern.npos) {
            const auto width = parse_number<std::size_t>(pattern.substr(at + 1, code - at - 1)).value_or(1);
            if (const auto text = expand_code(pattern[code], std::min(width, widest), facts)) {
                name += *text;
                at = code;
                continue;
            }
        }
        name += pattern[at];
    }
    return name;
}

}  // namespace gemello
