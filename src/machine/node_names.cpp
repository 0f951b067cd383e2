#include "machine/node_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"

namespace gemello {

bool in_natural_order(std::string_view a, std::string_view b) {
    const auto digits = [](std::string_view text) { return text.substr(0, text.find_first_not_of("0123456789")); };
    while (!a.empty() && !b.empty()) {
        const std::string_view left = digits(a);
        const std::string_view right = digits(b);
        if (left.empty() || right.empty()) {
            if (a.front() != b.front()) break;
        } else if (left != right) {
            // A leading zero makes Slurm compare digit by digit, as in a fraction.
            const bool by_digit = left.front() == '0' || right.front() == '0' || left.size() == right.size();
            return by_digit ? left < right : left.size() < right.size();
        }
        const std::size_t alike = std::max<std::size_t>(left.size(), 1);
        a.remove_prefix(alike);
        b.remove_prefix(alike);
    }
    return a < b;
}

NodeNames::NodeNames(std::vector<std::string> names) : names_(std::move(names)) {
    for (NodeIndex node = 0; node < size();) {
        const HostName first(names_[node]);
        Series series{{node, node + 1}, first.prefix.size(), series_.size()};
        for (; series.nodes.end < size() && !first.digits.empty(); ++series.nodes.end) {
            const HostName next(names_[series.nodes.end]);
            const bool counts_on = next.prefix == first.prefix && next.number == first.number + series.nodes.size();
            if (!counts_on || !first.pads_like(next)) break;
        }
        if (node > 0 && !first.digits.empty()) {
            const HostName previous(names_[node - 1]);
            if (previous.prefix == first.prefix && !previous.digits.empty()) series.bracket = series_.back().bracket;
        }
        series_.push_back(series);
        node = series.nodes.end;
    }
    index_runs();
}

void NodeNames::index_runs() {
    for (const Series& series : series_) {
        for (NodeIndex node = series.nodes.first; node < series.nodes.end; ++node) {
            if (node == series.nodes.first || names_[node].size() != names_[node - 1].size()) {
                runs_.push_back({{node, node}, series.prefix_size, HostName(names_[node]).number});
                longest_name_ = std::max(longest_name_, names_[node].size());
            }
            ++runs_.back().nodes.end;
        }
    }
    std::ranges::sort(runs_, {}, [this](const Run& run) { return key(run); });
}

NodeNames::Key NodeNames::key(const Run& run) const {
    const std::string_view name = names_[run.nodes.first];
    return {name.substr(0, run.prefix_size), name.size(), run.first_number};
}

std::optional<NodeIndex> NodeNames::find_in(const Run& run, const Key& name) const {
    const auto [prefix, size, number] = name;
    const std::int64_t offset = number - run.first_number;
    if (key(run) != Key(prefix, size, run.first_number) || offset >= run.nodes.size()) return std::nullopt;
    return static_cast<NodeIndex>(run.nodes.first + offset);
}

std::optional<NodeIndex> NodeNames::find(std::string_view name) const {
    const HostName host(name);
    const Key wanted(host.prefix, name.size(), host.number);
    const auto after = std::ranges::upper_bound(runs_, wanted, {}, [this](const Run& run) { return key(run); });
    return after == runs_.begin() ? std::nullopt : find_in(*(after - 1), wanted);
}

std::optional<NodeIndex> NodeNames::repeated() const {
    for (std::size_t run = 1; run < runs_.size(); ++run) {
        if (const auto twin = find_in(runs_[run - 1], key(runs_[run]))) return std::max(*twin, runs_[run].nodes.first);
    }
    return std::nullopt;
}

std::optional<NodeSet> NodeNames::parse_printed(std::string_view text) const {
    const std::size_t open = text.find('[');
    if (open == std::string_view::npos || !text.ends_with(']')) return std::nullopt;
    const std::string prefix(text.substr(0, open));
    NodeSet nodes;
    for (const std::string_view range : split(text.substr(open + 1, text.size() - open - 2), ',')) {
        const auto first = find(prefix + std::string(range.substr(0, range.find('-'))));
        const auto last = find(prefix + std::string(range.substr(range.find('-') + 1)));
        if (!first || !last) return std::nullopt;
        nodes.add({*first, *last + 1});
    }
    if (hostlist(nodes) != text) return std::nullopt;
    return nodes;
}

NodeSet NodeNames::parse(std::string_view hostlist) const {
    if (auto printed = parse_printed(hostlist)) return *std::move(printed);
    std::vector<NodeIndex> found;
    for (const std::string& name : expand_hostlist(hostlist)) {
        const auto node = find(name);
        if (!node) throw Error(fmt::format("no node is named \"{}\"", name));
        found.push_back(*node);
    }
    std::ranges::sort(found);
    NodeSet nodes;
    for (const NodeIndex node : found) nodes.add({node, node + 1});
    return nodes;
}

char* NodeNames::write_hostlist(std::span<const NodeRange> ranges, char* out) const {
    const Series* open = nullptr;
    char* bracket = nullptr;
    NodeCount enclosed = 0;
    const auto close = [&] {
        if (enclosed == 1) out = std::copy(bracket + 1, out, bracket);
        if (enclosed > 1) *out++ = ']';
    };
    const auto write_number = [&](NodeIndex node) {
        for (const char* digit = names_[node].c_str() + open->prefix_size; *digit != '\0';) *out++ = *digit++;
    };
    auto series = series_.begin();
    for (NodeRange range : ranges) {
        while (range.size() > 0) {
            if (range.first >= series->nodes.end) {
                series = std::partition_point(series, series_.end(),
                                              [&](const Series& other) { return other.nodes.end <= range.first; });
            }
            if (open != nullptr && open->bracket == series->bracket) {
                *out++ = ',';
            } else {
                close();
                if (open != nullptr) *out++ = ',';
                bracket = out = std::copy_n(names_[range.first].data(), series->prefix_size, out);
                *out++ = '[';
                open = &*series;
                enclosed = 0;
            }
            const NodeIndex end = std::min(range.end, series->nodes.end);
            write_number(range.first);
            if (end - range.first > 1) {
                *out++ = '-';
                write_number(end - 1);
            }
            enclosed += end - range.first;
            range.first = end;
        }
    }
    close();
    return out;
}

std::string NodeNames::hostlist(const NodeSet& nodes) const {
    std::string text(hostlist_room(nodes.ranges().size(), nodes.size()), '\0');
    text.resize(write_hostlist(nodes.ranges(), text.data()) - text.data());
    return text;
}

}  // namespace gemello
