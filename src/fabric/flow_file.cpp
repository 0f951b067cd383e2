#include "fabric/flow_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/csv.h"
#include "base/output_file.h"
#include "base/si.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::array<std::string_view, 4> flow_columns{"source", "destination", "bytes", "start_s"};
constexpr std::int64_t max_title_lines = 100;
constexpr double latest_start_s = 1e9;

class FlowReader {
public:
    FlowReader(const Network& network, const std::filesystem::path& path) : network_(network), lines_(path) {}

    std::vector<Flow> read() && {
        find_header();
        std::vector<Flow> flows;
        while (const auto line = lines_.next()) {
            if (trim(*line).starts_with('#')) continue;
            cut(*line);
            if (std::ranges::all_of(cells_, &std::string_view::empty) || is_header()) continue;
            if (flows.size() == max_flows)
                throw lines_.error(fmt::format("a file can have at most {} flows", with_commas(max_flows)));
            try {
                flows.push_back(read_row());
            } catch (const Error& error) {
                throw lines_.error(error.what());
            }
        }
        if (flows.empty()) throw Error(lines_.file(), 0, "it has a header, but no flow");
        return flows;
    }

private:
    void cut(std::string_view line) {
        static_cast<void>(cutter_.cut(line, delimiter_, lines_, cells_));
        for (std::string_view& cell : cells_) cell = trim(cell);
        if (delimiter_ == ' ') std::erase(cells_, "");
    }

    /// If it is, the rows below it go by it.
    bool is_header() {
        const auto named = [](std::string_view name) {
            return [name](std::string_view cell) { return equal_ignoring_case(cell, name); };
        };
        for (const std::string_view name : std::span(flow_columns).first(3)) {
            if (std::ranges::none_of(cells_, named(name))) return false;
        }
        width_ = cells_.size();
        for (std::size_t column = 0; column < flow_columns.size(); ++column) {
            if (std::ranges::count_if(cells_, named(flow_columns[column])) > 1)
                throw lines_.error(fmt::format("two columns are named {}", flow_columns[column]));
            places_[column] = std::ranges::find_if(cells_, named(flow_columns[column])) - cells_.begin();
        }
        for (const std::string_view cell : cells_) {
            if (places_.back() == width_ && to_lower(cell).starts_with("start"))
                throw lines_.error(
                    fmt::format("name the column \"{:.100}\" start_s, if it is in seconds", legible(cell)));
        }
        return true;
    }

    void find_header() {
        while (const auto line = lines_.line() < max_title_lines ? lines_.next() : std::nullopt) {
            if (line->find('\0') != std::string_view::npos)
                throw lines_.error("this is not UTF-8 text; save it as CSV in UTF-8");
            if (std::ranges::count(*line, '"') % 2 == 1) continue;
            for (const char delimiter : {',', ';', '\t', '|', ' '}) {
                delimiter_ = delimiter;
                cut(*line);
                if (is_header()) return;
            }
        }
        throw Error(lines_.file(), 0, "no header names the columns source, destination and bytes");
    }

    [[nodiscard]] std::string_view cell(std::size_t column) const {
        return places_[column] < std::min(width_, cells_.size()) ? cells_[places_[column]] : "";
    }

    /// With a decimal comma made a point. A mark that could part either thousands or decimals is refused.
    [[nodiscard]] std::string number_in(std::size_t column) const {
        std::string text(cell(column));
        const std::size_t last = text.find_last_of(",.");
        if (last == std::string::npos) return text;
        const char mark = text[last];
        const std::vector<std::string_view> groups = split(text, mark);
        const auto is_three_digits = [](std::string_view group) { return group.size() == 3 && parse_number(group); };
        const bool grouped = groups.front().size() <= 3 && parse_number(groups.front()) > 0 &&
                             std::all_of(groups.begin() + 1, groups.end(), is_three_digits);
        if (grouped && (groups.size() > 2 || (column == 2 && mark == delimiter_))) {
            std::erase(text, mark);
        } else if (grouped && (column == 2 || mark == delimiter_)) {
            throw Error(fmt::format("in {} {}, the \"{}\" may part thousands or decimals; write it without",
                                    flow_columns[column], text, mark));
        } else {
            text[last] = '.';
        }
        return text;
    }

    [[nodiscard]] Flow read_row() const {
        if (std::any_of(cells_.begin() + std::min(width_, cells_.size()), cells_.end(),
                        std::not_fn(&std::string_view::empty)))
            throw Error(fmt::format("it has {} cells, but the header {}", cells_.size(), width_));
        for (std::size_t column = 0; column < 3; ++column) {
            if (cell(column).empty()) throw Error(fmt::format("it has no {}", flow_columns[column]));
        }
        const auto bytes = parse_bytes(number_in(2));
        if (!bytes) throw Error(fmt::format("\"{:.100}\" is not a number of bytes", legible(cell(2))));
        const auto start_s = cell(3).empty() ? 0 : parse_number<double>(number_in(3)).value_or(-1);
        if (!(start_s >= 0 && start_s <= latest_start_s))
            throw Error(fmt::format("start_s \"{:.100}\" is not a number of seconds from 0 to 1e9", legible(cell(3))));
        return {endpoint_named(network_, cell(0)), endpoint_named(network_, cell(1)), *bytes, start_s};
    }

    const Network& network_;
    LineReader lines_;
    CsvCutter cutter_;
    char delimiter_ = ',';
    std::vector<std::string_view> cells_;
    std::size_t width_ = 0;
    std::array<std::size_t, flow_columns.size()> places_{};  ///< `width_` for one that it lacks.
};

}  // namespace

std::vector<Flow> read_flows(const Network& network, const std::filesystem::path& path) {
    return FlowReader(network, path).read();
}

void write_flows(const Network& network, std::span<const Flow> flows, std::span<const double> finishes_s,
                 const std::filesystem::path& path) {
    OutputFile file(path);
    file.write("source,destination,bytes,start_s,finish_s\n");
    for (std::size_t at = 0; at < flows.size(); ++at) {
        const Flow& flow = flows[at];
        file.write(fmt::format("{},{},{},{},{}\n", csv_field(endpoint_name(network, flow.from)),
                               csv_field(endpoint_name(network, flow.to)), flow.bytes, flow.start_s, finishes_s[at]));
    }
    file.commit();
}

}  // namespace gemello
