#include "fabric/bisection.h"

#include <algorithm>
#include <limits>

namespace gemello {
namespace {

constexpr std::size_t cuts_to_try = 24;

/// Dinic's algorithm.
class MaxFlow {
public:
    explicit MaxFlow(std::size_t vertices) : arcs_of_(vertices) {}

    void join(std::int32_t from, std::int32_t to, double capacity) {
        arcs_of_[from].push_back(arcs_.size());
        arcs_.push_back({to, capacity});
        arcs_of_[to].push_back(arcs_.size());
        arcs_.push_back({from, 0});
    }

    double between(std::int32_t source, std::int32_t sink) {
        double sum = 0;
        while (find_levels(source, sink)) {
            tried_.assign(arcs_of_.size(), 0);
            for (double more = 1; more > 0; sum += more) more = augment(source, sink);
        }
        return sum;
    }

private:
    static constexpr double negligible = 1e-9;

    struct Arc {
        std::int32_t to = 0;
        double room = 0;
    };

    bool find_levels(std::int32_t source, std::int32_t sink) {
        levels_.assign(arcs_of_.size(), 0);
        levels_[source] = 1;
        std::vector queue{source};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            for (const std::size_t arc : arcs_of_[queue[next]]) {
                if (arcs_[arc].room <= negligible || levels_[arcs_[arc].to] > 0) continue;
                levels_[arcs_[arc].to] = levels_[queue[next]] + 1;
                queue.push_back(arcs_[arc].to);
            }
        }
        return levels_[sink] > 0;
    }

    /// Fills one path that goes up the levels, and returns what it took.
    double augment(std::int32_t source, std::int32_t sink) {
        std::vector<std::size_t> path;
        for (std::int32_t at = source; at != sink;) {
            if (tried_[at] == arcs_of_[at].size()) {
                if (path.empty()) return 0;
                at = arcs_[path.back() ^ 1].to;
                path.pop_back();
                ++tried_[at];
            } else if (const std::size_t arc = arcs_of_[at][tried_[at]];
                       arcs_[arc].room > negligible && levels_[arcs_[arc].to] == levels_[at] + 1) {
                path.push_back(arc);
                at = arcs_[arc].to;
            } else {
                ++tried_[at];
            }
        }
        double least = std::numeric_limits<double>::infinity();
        for (const std::size_t arc : path) least = std::min(least, arcs_[arc].room);
        for (const std::size_t arc : path) {
            arcs_[arc].room -= least;
            arcs_[arc ^ 1].room += least;
        }
        return least;
    }

    std::vector<Arc> arcs_;  ///< Each is followed by its reverse.
    std::vector<std::vector<std::size_t>> arcs_of_;
    std::vector<std::int32_t> levels_;
    std::vector<std::size_t> tried_;
};

}  // namespace

double bisection_gbit_s(const Network& network, const Bundles& bundles) {
    std::vector<Device> nodes;
    for (const NodeType& type : network.machine().node_types) {
        for (NodeIndex node = type.nodes.first; node < type.nodes.end && type.role == NodeRole::compute; ++node) {
            if (!network.links_from(network.node(node)).empty()) nodes.push_back(network.node(node));
        }
    }
    const std::int32_t source = bundles.groups();
    const std::int32_t sink = source + 1;
    MaxFlow trunks(sink + 1);
    for (Bundles::Group group = 0; group < bundles.groups(); ++group) {
        for (const Bundles::Bundle& bundle : bundles.from(group))
            trunks.join(group, bundle.to, bundles.width(bundle.stand_in) * network.gbit_s(bundle.stand_in));
    }
    const std::size_t half = nodes.size() / 2;
    const std::size_t cuts = std::min(cuts_to_try, half);
    double least = 0;
    for (std::size_t cut = 0; cut < cuts; ++cut) {
        std::vector<std::array<double, 2>> sides(bundles.groups());
        for (std::size_t at = 0; at < nodes.size(); ++at) {
            for (const LinkId link : network.links_from(nodes[(at + cut * half / cuts) % nodes.size()]))
                sides[bundles.group(network.head(link))][at < half ? 0 : 1] += network.gbit_s(link);
        }
        MaxFlow flow = trunks;
        for (Bundles::Group group = 0; group < bundles.groups(); ++group) {
            flow.join(source, group, sides[group][0]);
            flow.join(group, sink, sides[group][1]);
        }
        const double most = flow.between(source, sink);
        least = cut == 0 ? most : std::min(least, most);
    }
    return least;
}

}  // namespace gemello
