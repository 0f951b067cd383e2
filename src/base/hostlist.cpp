#include "base/hostlist.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::size_t max_name_length = 255;
constexpr std::size_t max_digits = 18;

Error malformed(std::string_view text, std::string_view cause) {
    return Error(fmt::format("bad host list \"{:.80}\": {}", text, cause));
}

Error too_many(std::string_view text) {
    return malformed(text, fmt::format("it has more than {} names", with_commas(max_hostlist_names)));
}

/// The numbers between one pair of brackets, padded like the low end of their range.
std::vector<std::string> expand_ranges(std::string_view ranges, std::string_view pattern, std::size_t room) {
    std::vector<std::string> numbers;
    for (const std::string_view range : split(ranges, ',')) {
        const std::size_t dash = range.find('-');
        const std::string_view first = range.substr(0, dash);
        const auto low = parse_number<std::uint64_t>(first);
        const auto high = dash == std::string_view::npos ? low : parse_number<std::uint64_t>(range.substr(dash + 1));
        if (!low || !high || *high < *low || first.size() > max_digits) {
            throw malformed(pattern, fmt::format("\"{:.40}\" is not a range of numbers", range));
        }
        if (*high - *low >= room - numbers.size()) throw too_many(pattern);
        if (numbers.empty()) numbers.reserve(*high - *low + 1);
        for (auto number = *low; number <= *high; ++number) {
            const fmt::format_int digits(number);
            numbers.emplace_back(first.size() - std::min(first.size(), digits.size()), '0')
                .append(digits.data(), digits.size());
        }
    }
    if (numbers.empty()) throw malformed(pattern, "its brackets are empty");
    return numbers;
}

/// Appends the names of one pattern, such as `c[1-2]d[1-2]`.
void expand_pattern(std::string_view pattern, std::vector<std::string>& names) {
    const std::size_t room = max_hostlist_names - names.size();
    if (room == 0) throw too_many(pattern);
    std::vector<std::string> stems{""};
    for (std::string_view rest = pattern; !rest.empty();) {
        std::vector<std::string> endings;
        if (rest.front() == '[') {
            const std::size_t close = rest.find(']');
            if (close == std::string_view::npos) throw malformed(pattern, "a bracket is not closed");
            endings = expand_ranges(rest.substr(1, close - 1), pattern, room / stems.size());
            rest.remove_prefix(close + 1);
        } else {
            endings.emplace_back(rest.substr(0, rest.find('[')));
            if (endings[0].find(']') != std::string::npos) throw malformed(pattern, "a bracket is not opened");
            rest.remove_prefix(endings[0].size());
        }
        if (stems.back().size() + endings.back().size() > max_name_length) {
            throw malformed(pattern, fmt::format("a name is longer than {} characters", max_name_length));
        }
        std::vector<std::string> longer;
        longer.reserve(stems.size() * endings.size());
        for (const std::string& stem : stems) {
            for (const std::string& ending : endings) longer.push_back(stem + ending);
        }
        stems = std::move(longer);
    }
    names.insert(names.end(), std::move_iterator(stems.begin()), std::move_iterator(stems.end()));
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view hostlist) {
    std::vector<std::string> names;
    bool bracketed = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= hostlist.size(); ++at) {
        const bool last = at == hostlist.size();
        const char c = last ? ',' : hostlist[at];
        if (c == '[' || c == ']') bracketed = c == '[';
        if (!last && (bracketed || (c != ',' && c != ' ' && c != '\t' && c != '\n'))) continue;
        if (at > start) expand_pattern(hostlist.substr(start, at - start), names);
        start = at + 1;
    }
    return names;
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
