#include "base/hostlist.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::size_t max_name_length = 255;
constexpr std::size_t max_digits = 18;

Error malformed(std::string_view text, std::string_view cause) {
    return Error(fmt::format("bad host list \"{:.80}\": {}", legible(text.substr(0, 320)), cause));
}

/// Numbers between brackets, padded like the low end.
struct HostRange {
    std::uint64_t low;
    std::uint64_t high;
    std::size_t width;
};

/// Text, and the brackets that follow it, if any do.
struct HostPart {
    std::string_view text;
    std::vector<HostRange> ranges;
};

/// Such as `c[1-2]d[1-2]`.
struct HostPattern {
    std::vector<HostPart> parts;
    std::size_t count = 1;  ///< At most one past the limit.
};

std::size_t capped_count(std::uint64_t count) {
    return std::min(count, max_hostlist_names + 1);
}

std::vector<HostRange> read_host_ranges(std::string_view text, std::string_view pattern) {
    std::vector<HostRange> ranges;
    for (const std::string_view range : split(text, ',')) {
        const std::size_t dash = range.find('-');
        const std::string_view first = range.substr(0, dash);
        const auto low = parse_number<std::uint64_t>(first);
        const auto high = dash == std::string_view::npos ? low : parse_number<std::uint64_t>(range.substr(dash + 1));
        if (!low || !high || *high < *low || first.size() > max_digits) {
            throw malformed(pattern, fmt::format("\"{:.40}\" is not a range of numbers", range));
        }
        ranges.push_back({*low, *high, first.size()});
    }
    if (ranges.empty()) throw malformed(pattern, "its brackets are empty");
    return ranges;
}

HostPattern read_host_pattern(std::string_view text) {
    HostPattern pattern;
    std::size_t longest = 0;
    for (std::string_view rest = text; !rest.empty();) {
        HostPart& part = pattern.parts.emplace_back(HostPart{rest.substr(0, rest.find('['))});
        if (part.text.find(']') != std::string_view::npos) throw malformed(text, "a bracket is not opened");
        rest.remove_prefix(part.text.size());
        std::size_t widest = 0;
        if (!rest.empty()) {
            const std::size_t close = rest.find(']');
            if (close == std::string_view::npos) throw malformed(text, "a bracket is not closed");
            part.ranges = read_host_ranges(rest.substr(1, close - 1), text);
            rest.remove_prefix(close + 1);
            std::size_t numbers = 0;
            for (const HostRange& range : part.ranges) {
                numbers = capped_count(numbers + capped_count(range.high - range.low) + 1);
                widest = std::max({widest, range.width, fmt::format_int(range.high).size()});
            }
            pattern.count = capped_count(pattern.count * numbers);
        }
        longest += part.text.size() + widest;
        if (longest > max_name_length)
            throw malformed(text, fmt::format("a name is longer than {} characters", max_name_length));
    }
    return pattern;
}

/// Appends the names that start with `stem` and go on as `parts` do.
void expand_host_parts(std::span<const HostPart> parts, std::string& stem, std::vector<std::string>& names) {
    if (parts.empty()) return names.push_back(stem);
    const std::size_t size = stem.append(parts.front().text).size();
    if (parts.front().ranges.empty()) names.push_back(stem);
    for (const auto& [low, high, width] : parts.front().ranges) {
        for (auto number = low; number <= high; ++number) {
            const fmt::format_int digits(number);
            stem.resize(size);
            stem.append(width - std::min(width, digits.size()), '0').append(digits.data(), digits.size());
            expand_host_parts(parts.subspan(1), stem, names);
        }
    }
}

template <class Visit>
void each_host_pattern(std::string_view hostlist, Visit visit) {
    bool bracketed = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= hostlist.size(); ++at) {
        const bool last = at == hostlist.size();
        const char c = last ? ',' : hostlist[at];
        if (c == '[' || c == ']') bracketed = c == '[';
        if (!last && (bracketed || (c != ',' && c != ' ' && c != '\t' && c != '\n'))) continue;
        if (at > start) visit(read_host_pattern(hostlist.substr(start, at - start)));
        start = at + 1;
    }
}

}  // namespace

std::size_t count_hostlist(std::string_view hostlist) {
    std::size_t count = 0;
    each_host_pattern(hostlist, [&](const HostPattern& pattern) { count += pattern.count; });
    return count;
}

std::vector<std::string> expand_hostlist(std::string_view hostlist) {
    std::vector<std::string> names;
    std::string stem;
    each_host_pattern(hostlist, [&](const HostPattern& pattern) {
        if (names.size() + pattern.count > max_hostlist_names)
            throw malformed(hostlist, fmt::format("it has more than {} names", with_commas(max_hostlist_names)));
        if (names.empty()) names.reserve(pattern.count);
        stem.clear();
        expand_host_parts(pattern.parts, stem, names);
    });
    return names;
}

std::string read_hostlist_file(const std::string& path) {
    std::string text;
    for (LineReader lines(path); const auto line = lines.next();) {
        if (text.size() + line->size() >= max_hostlist_file_bytes)
            throw lines.error("a file of hosts can have at most 64 MiB");
        text.append(*line).push_back('\n');
    }
    return text;
}

HostName::HostName(std::string_view name) : prefix(name) {
    const std::size_t cut = name.find_last_not_of("0123456789") + 1;
    if (cut == name.size() || name.size() - cut > max_digits) return;
    prefix = name.substr(0, cut);
    digits = name.substr(cut);
    number = *parse_number(digits);
}

bool HostName::pads_like(const HostName& next) const {
    return next.digits.size() == digits.size() || (next.digits.size() > digits.size() && next.digits.front() != '0');
}

std::string compress_hostlist(std::span<const std::string> names) {
    std::string result;
    for (std::size_t at = 0; at < names.size();) {
        const HostName head(names[at]);
        const auto shares_brackets = [&](std::size_t i) {
            if (i == names.size() || head.digits.empty()) return false;
            const HostName other(names[i]);
            return other.prefix == head.prefix && !other.digits.empty();
        };
        if (at > 0) result += ',';
        if (!shares_brackets(at + 1)) {
            result += names[at++];
            continue;
        }
        result += head.prefix;
        for (char opening = '['; shares_brackets(at); opening = ',') {
            const HostName first(names[at++]);
            HostName last = first;
            for (; shares_brackets(at); ++at) {
                const HostName next(names[at]);
                if (next.number != last.number + 1 || !first.pads_like(next)) break;
                last = next;
            }
            (result += opening) += first.digits;
            if (last.number != first.number) (result += '-') += last.digits;
        }
        result += ']';
    }
    return result;
}

}  // namespace gemello
