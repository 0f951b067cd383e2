#include "site/site_nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/replace.h"
#include "base/text.h"
#include "machine/section.h"

namespace gemello {
namespace {

/// Whether a state such as `IDLE+DRAIN` or `DOWN*` has one of these words.
bool state_has(const std::optional<SiteSetting>& state, std::string_view words) {
    return state && std::ranges::any_of(split(state->value, '+'), [&](auto part) { return is_listed(part, words); });
}

struct NodeLine {
    NodeParts parts;
    Origin origin;
    std::optional<SiteSetting> state;
    std::string reason;
};

}  // namespace

SiteNodes::SiteNodes(SiteConfig& config) : notes_(config.notes) {
    const std::vector<std::string> gres_types = config.settings.take("GresTypes").value_or(SiteSetting()).list();
    std::vector<NodeLine> lines;
    std::vector<std::pair<std::string, std::size_t>> all;
    for (SiteRecord& node : config.nodes) {
        NodeLine& line = lines.emplace_back();
        line.parts = take_node_parts(node, gres_types, notes_);
        line.origin = node.head.origin;
        line.state = node.take("State");
        line.reason = node.take("Reason").value_or(SiteSetting()).value;
        notes_.leave(node);
        const bool is_future = state_has(line.state, "FUTURE");
        if (is_future)
            notes_.assume(line.origin, fmt::format("{:.80} is left out, as its State is FUTURE", node.head.value));
        if (state_has(line.state, "CLOUD")) notes_.unmodelled(*line.state, "the nodes are always up");
        for (std::string& name : node.head.hosts()) {
            if (!is_valid_name(name)) throw node.head.bad("a list of host names");
            if (is_future) future_.insert(name);
            if (!is_future) all.emplace_back(std::move(name), lines.size() - 1);
        }
        if (all.size() + future_.size() > max_hostlist_names)
            throw line.origin.error(
                fmt::format("a machine can have at most {} nodes", with_commas(max_hostlist_names)));
    }
    const auto name_of = [](const auto& node) -> std::string_view { return node.first; };
    if (!std::ranges::is_sorted(all, in_natural_order, name_of))
        std::ranges::stable_sort(all, in_natural_order, name_of);

    std::vector<std::string> names;
    std::vector<NodeSet> of_line(lines.size());
    for (std::size_t at = 0; at < all.size(); ++at) {
        const auto node = static_cast<NodeIndex>(at);
        const NodeLine& line = lines[all[at].second];
        if (at > 0 && all[at].first == names.back())
            throw line.origin.error(fmt::format("the node {} is defined twice", names.back()));
        if (at == 0 || (all[at].second != all[at - 1].second && line.parts != runs_.back().parts))
            runs_.push_back({{node, node}, line.parts, line.origin});
        ++runs_.back().nodes.end;
        of_line[all[at].second].add({node, node + 1});
        names.push_back(std::move(all[at].first));
    }
    names_ = NodeNames(std::move(names));
    add_sets(config);
    for (std::size_t at = 0; at < lines.size(); ++at) close(of_line[at], lines[at].state, lines[at].reason);
    for (SiteRecord& down : config.down_nodes) {
        const SiteSetting state = down.take("State").value_or(SiteSetting{"State", "DOWN"});
        close(select(down.head, false), state,
              down.take("Reason").value_or(SiteSetting{"Reason", "Set in slurm.conf"}).value);
        notes_.leave(down);
    }
    std::erase_if(closed_, [](const ClosedNodes& each) { return each.nodes.empty(); });
    std::ranges::sort(closed_, {}, [](const ClosedNodes& each) { return each.nodes.ranges().front().first; });
}

void SiteNodes::add_sets(SiteConfig& config) {
    for (SiteRecord& set : config.node_sets) {
        NodeSet nodes;
        if (const auto listed = set.take("Nodes")) nodes = select(*listed, false);
        if (const auto feature = set.take("Features")) {
            for (const AlikeNodes& run : runs_) {
                if (std::ranges::count(run.parts.features, feature->value) > 0) nodes.add(run.nodes);
            }
        }
        sets_[set.head.value].add_all(nodes);
        notes_.leave(set);
    }
}

void SiteNodes::close(const NodeSet& nodes, const std::optional<SiteSetting>& state, std::string reason) {
    const bool drain = state_has(state, "DRAIN* FAIL*");
    if (!drain && !state_has(state, "DOWN*")) return;
    // So that slurm.conf can have it again.
    reason = reason == "none" ? "" : replaced(printable_ascii(trim(reason.substr(0, 200))), {{"\"", "'"}, {"\\", "/"}});
    for (ClosedNodes& each : closed_) each.nodes.remove_all(nodes);
    auto alike = std::ranges::find_if(
        closed_, [&](const ClosedNodes& each) { return each.drain == drain && each.reason == reason; });
    if (alike == closed_.end()) alike = closed_.insert(alike, {drain, reason});
    alike->nodes.add_all(nodes);
}

NodeSet SiteNodes::select(const SiteSetting& list, bool must_exist) const {
    NodeSet nodes;
    std::vector<NodeIndex> found;
    std::vector<std::string> missing;
    for (std::string& name : list.hosts()) {
        if (const auto node = names_.find(name)) {
            found.push_back(*node);
        } else if (const auto set = sets_.find(name); set != sets_.end()) {
            nodes.add_all(set->second);
        } else if (equal_ignoring_case(name, "ALL")) {
            nodes.add({0, names_.size()});
        } else if (!future_.contains(name)) {
            missing.push_back(std::move(name));
        }
    }
    std::ranges::sort(found);
    for (const NodeIndex node : found) nodes.add({node, node + 1});
    if (missing.empty()) return nodes;
    const std::string cause = fmt::format("{} names {} that no NodeName defines: {:.200}", list.key,
                                          counted(std::ssize(missing), "node"), compress_hostlist(missing));
    if (must_exist) throw list.origin.error(cause);
    notes_.assume(list.origin, cause + "; left out");
    return nodes;
}

}  // namespace gemello
