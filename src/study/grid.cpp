#include "study/grid.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "request/notation.h"

namespace gemello {

std::vector<std::string> split_values(std::string_view text) {
    std::vector<std::string> values(1);
    std::int64_t depth = 0;
    char quote = 0;
    bool escaped = false;
    for (const char c : text) {
        if (c == ',' && depth == 0 && quote == 0) {
            values.emplace_back();
            continue;
        }
        values.back() += c;
        if (quote != 0) {
            if (c == quote && !escaped) quote = 0;
            escaped = c == '\\' && quote == '"' && !escaped;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '[' || c == '{') {
            ++depth;
        } else if (c == ']' || c == '}') {
            --depth;
        }
    }
    if (depth != 0 || quote != 0) throw Error(fmt::format("a bracket or a quote is not closed in {:.200}", text));
    for (std::string& value : values) value = std::string(trim(value));
    return values;
}

std::vector<Axis> read_axes(const std::vector<std::string>& assignments) {
    std::vector<Axis> axes;
    for (const std::string_view assignment : assignments) {
        const auto fault = [&](std::string_view cause) {
            return Error(fmt::format("--set {:.200}", assignment), 0, cause);
        };
        const std::size_t equals = assignment.find('=');
        if (equals == std::string_view::npos) throw fault("write it as KEY=VALUE, or KEY=A,B,C to try several");
        Axis axis{std::string(trim(assignment.substr(0, equals))), split_values(assignment.substr(equals + 1))};
        if (std::ranges::count(axes, axis.key, &Axis::key) > 0)
            throw fault("the key is set twice; to try several values, write KEY=A,B,C");
        std::vector<std::string> sorted = axis.values;
        std::ranges::sort(sorted);
        if (std::ranges::adjacent_find(sorted) != sorted.end()) throw fault("a value is given twice");
        axes.push_back(std::move(axis));
    }
    return axes;
}

std::vector<std::int64_t> read_seeds(std::string_view text) {
    const bool count = parse_number(text).has_value();
    const auto list =
        text.find('%') == text.npos ? parse_array(count ? fmt::format("1-{}", text) : text) : std::nullopt;
    if (!list || list->tasks.front() < 1)
        throw Error(fmt::format("--seeds {:.60} is neither a count such as 5, nor seeds from 1 such as 6-10", text));
    return {list->tasks.begin(), list->tasks.end()};
}

std::vector<std::vector<std::string>> grid_points(const std::vector<Axis>& axes) {
    std::vector<std::vector<std::string>> points(1);
    for (const Axis& axis : axes) {
        if (points.size() * axis.values.size() > max_sweep_runs)
            throw Error(fmt::format("a sweep has at most {} runs", with_commas(max_sweep_runs)));
        std::vector<std::vector<std::string>> longer;
        for (const auto& point : points) {
            for (const std::string& value : axis.values) longer.emplace_back(point).push_back(value);
        }
        points = std::move(longer);
    }
    return points;
}

}  // namespace gemello
