#include "machine/node_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/hostlist.h"

namespace gemello {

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
}

std::optional<NodeIndex> NodeNames::find(std::string_view name) const {
    const auto name_of = [this](NodeIndex node) { return std::string_view(names_[node]); };
    if (by_name_.empty()) {
        by_name_.resize(names_.size());
        std::iota(by_name_.begin(), by_name_.end(), 0);
        std::ranges::stable_sort(by_name_, {}, name_of);
    }
    const auto found = std::ranges::lower_bound(by_name_, name, {}, name_of);
    if (found == by_name_.end() || names_[*found] != name) return std::nullopt;
    return *found;
}

NodeSet NodeNames::parse(std::string_view hostlist) const {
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

void NodeNames::append_hostlist(std::span<const NodeRange> ranges, std::string& text) const {
    const Series* open = nullptr;
    std::size_t bracket_at = 0;
    NodeCount enclosed = 0;
    const auto close = [&] {
        if (enclosed == 1) text.erase(bracket_at, 1);
        if (enclosed > 1) text += ']';
    };
    auto series = series_.begin();
    for (NodeRange range : ranges) {
        while (range.size() > 0) {
            if (range.first >= series->nodes.end) {
                series = std::partition_point(series, series_.end(),
                                              [&](const Series& other) { return other.nodes.end <= range.first; });
            }
            if (open != nullptr && open->bracket == series->bracket) {
                text += ',';
            } else {
                close();
                if (open != nullptr) text += ',';
                text.append(names_[range.first], 0, series->prefix_size);
                bracket_at = text.size();
                text += '[';
                open = &*series;
                enclosed = 0;
            }
            const NodeIndex end = std::min(range.end, series->nodes.end);
            text.append(names_[range.first], series->prefix_size);
            if (end - range.first > 1) (text += '-').append(names_[end - 1], series->prefix_size);
            enclosed += end - range.first;
            range.first = end;
        }
    }
    close();
}

std::string NodeNames::hostlist(const NodeSet& nodes) const {
    std::string text;
    append_hostlist(nodes.ranges(), text);
    return text;
}

}  // namespace gemello
