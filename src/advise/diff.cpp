#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "advise/script_file.h"
#include "base/replace.h"
#include "base/text.h"

namespace gemello {
namespace {

using Lines = std::span<const std::string_view>;

/// Each keeps its end.
std::vector<std::string_view> whole_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// How many lines of each to pass until they run alike again. Fixes are local, so it does not look far.
std::pair<std::size_t, std::size_t> next_likeness(Lines before, Lines after) {
    constexpr std::size_t reach = 256;
    for (std::size_t distance = 0; distance < reach; ++distance) {
        for (std::size_t removed = 0; removed <= distance; ++removed) {
            const std::size_t added = distance - removed;
            if (removed < before.size() && added < after.size() && trim(before[removed]) == trim(after[added]))
                return {removed, added};
        }
    }
    return {before.size(), after.size()};
}

/// Lines of the first text, and those of the second that take their place.
struct Change {
    std::size_t from = 0;
    std::size_t from_end = 0;
    std::size_t to = 0;
    std::size_t to_end = 0;
};

std::vector<Change> changes_between(Lines before, Lines after) {
    std::vector<Change> changes;
    for (std::size_t from = 0, to = 0; from < before.size() || to < after.size();) {
        if (from < before.size() && to < after.size() && before[from] == after[to]) {
            ++from;
            ++to;
            continue;
        }
        auto [removed, added] = next_likeness(before.subspan(from), after.subspan(to));
        if (removed + added == 0) removed = added = 1;
        if (changes.empty() || changes.back().from_end != from) changes.push_back({.from = from, .to = to});
        changes.back().from_end = from += removed;
        changes.back().to_end = to += added;
    }
    return changes;
}

void add_marked(std::string& diff, char mark, Lines lines, std::size_t first, std::size_t end) {
    for (const std::string_view line : lines.subspan(first, end - first)) {
        (diff += mark) += line;
        if (!line.ends_with('\n')) diff += "\n\\ No newline at end of file\n";
    }
}

/// As `git diff` writes it: with a tab to end a name that has blanks, and as a string of C if that is not enough.
std::string name_for_patch(const std::string& name) {
    if (legible(name) != name || name.starts_with('"') || trim(name) != name) return string_literal(name);
    return name.find(' ') == std::string::npos ? name : name + '\t';
}

}  // namespace

std::string unified_diff(const std::string& name, std::string_view before, std::string_view after) {
    constexpr std::size_t context = 3;
    if (before == after) return "";
    const auto old_lines = whole_lines(before);
    const auto new_lines = whole_lines(after);
    const std::vector<Change> changes = changes_between(old_lines, new_lines);
    std::string diff = fmt::format("--- {0}\n+++ {0}\n", name_for_patch(name));
    for (auto first = changes.begin(); first != changes.end();) {
        auto last = first;
        while (last + 1 != changes.end() && (last + 1)->from - last->from_end <= 2 * context) ++last;
        const std::size_t lead = std::min(first->from, context);
        const std::size_t tail = std::min(old_lines.size() - last->from_end, context);
        diff += fmt::format("@@ -{},{} +{},{} @@\n", first->from - lead + 1, last->from_end - first->from + lead + tail,
                            first->to - lead + 1, last->to_end - first->to + lead + tail);
        std::size_t done = first->from - lead;
        for (; first <= last; ++first) {
            add_marked(diff, ' ', old_lines, done, first->from);
            add_marked(diff, '-', old_lines, first->from, first->from_end);
            add_marked(diff, '+', new_lines, first->to, first->to_end);
            done = first->from_end;
        }
        add_marked(diff, ' ', old_lines, done, done + tail);
    }
    return diff;
}

}  // namespace gemello
