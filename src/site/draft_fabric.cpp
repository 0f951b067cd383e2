#include "site/draft_fabric.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/hostlist.h"
#include "base/text.h"
#include "machine/section.h"

namespace gemello {
namespace {

using UnitKind = Subnet::Unit::Kind;
constexpr double usual_link_gbit_s = 100;

/// `h0008f10403960984`, by its GUID.
std::string name_by_id(const Subnet::Unit& unit) {
    std::string name = to_lower(unit.id);
    std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    return name.substr(0, 60);
}

/// A host describes its adapter as `NAME mlx5_0` or `NAME HCA-1`. One that has not is known only by its maker's text.
/// Empty for what is no host, such as a switch's own engine for collectives.
std::string host_of(const Subnet::Unit& unit) {
    if (unit.kind != UnitKind::adapter || unit.description.find("Aggregation Node") != std::string::npos) return "";
    const std::vector<std::string_view> words = split(trim(unit.description), ' ');
    const std::string_view name = words.empty() ? "" : words.front().substr(0, words.front().find('.'));
    const bool named = words.size() <= 2 && is_valid_name(name) && name != "localhost" && !parse_number(name);
    return named ? std::string(name) : name_by_id(unit);
}

/// A managed switch describes itself as `MF0;NAME:MODEL/U1`.
std::string own_name_of(const Subnet::Unit& unit) {
    const std::string_view name = std::string_view(unit.description).substr(unit.description.find(';') + 1);
    return std::string(name.substr(0, name.find(':')));
}

class FabricDrafter {
public:
    FabricDrafter(SiteConfig& config, const NodeNames& nodes)
        : units_(config.subnet.units), notes_(config.notes), nodes_(nodes), places_(units_.size()) {
        name_switches();
        number_ports();
        find_cells(false);
        find_cells(true);
    }

    void write(Draft& draft) const {
        std::map<std::pair<double, double>, std::int64_t> rates;
        for (const std::size_t at : switches_) {
            for (const Subnet::Link& link : units_[at].links) ++rates[{link.gbit_s, link.encoding}];
        }
        const auto unrated = rates.extract({0, 1});
        const auto commonest = std::ranges::max_element(rates, {}, [](const auto& entry) { return entry.second; });
        const auto [gbit_s, encoding] = rates.empty() ? std::pair(usual_link_gbit_s, 1.0) : commonest->first;
        if (unrated)
            notes_.assume({units_.front().origin.file}, fmt::format("links of no known rate have {} Gbit/s", gbit_s));
        draft.entry({"fabric"}, {});
        draft.text("topology", "listed");
        draft.real("link_gbit_s", gbit_s);
        if (encoding != 1) draft.real("encoding", encoding);
        for (const std::size_t at : switches_) {
            std::vector<std::string> cables;
            for (const Subnet::Link& link : units_[at].links) {
                const Place& peer = places_[link.peer];
                if (peer.name.empty() || link.peer == at) continue;
                const double rate = link.gbit_s * link.encoding / encoding;
                cables.push_back(
                    fmt::format("{} {}:{}{}", link.port, peer.name, peer.ports_before + std::int64_t{link.peer_port},
                                link.gbit_s == 0 || link.gbit_s == gbit_s ? "" : fmt::format(" {:.6g}", rate)));
            }
            draft.entry({"fabric", "switches", places_[at].name}, units_[at].origin);
            draft.number("ports", units_[at].ports);
            if (places_[at].cell > 1) draft.number("cell", places_[at].cell);
            draft.list("cables", cables);
        }
    }

private:
    struct Place {
        std::string name;               ///< Of the switch, or of the adapter's node. Empty if it is left out.
        std::int64_t ports_before = 0;  ///< Those of the node's earlier adapters.
        bool is_leaf = false;
        std::int64_t cell = 0;
    };

    void name_switches() {
        std::map<std::string, int> uses;
        for (std::size_t at = 0; at < units_.size(); ++at) {
            if (units_[at].kind != UnitKind::a_switch) continue;
            switches_.push_back(at);
            ++uses[own_name_of(units_[at])];
        }
        for (const std::size_t at : switches_) {
            const std::string own = own_name_of(units_[at]);
            places_[at].name = !is_valid_name(own)                 ? name_by_id(units_[at])
                               : uses[own] > 1 || nodes_.find(own) ? own + '-' + name_by_id(units_[at])
                                                                   : own;
        }
        std::ranges::sort(switches_, in_natural_order,
                          [this](std::size_t at) -> std::string_view { return places_[at].name; });
    }

    /// A node's ports count through its adapters, in the order of their descriptions.
    void number_ports() {
        std::map<NodeIndex, std::vector<std::size_t>> adapters;
        std::set<std::string> strangers;
        for (std::size_t at = 0; at < units_.size(); ++at) {
            const std::string host = host_of(units_[at]);
            if (host.empty()) continue;
            const auto node = nodes_.find(host);
            node ? adapters[*node].push_back(at) : void(strangers.insert(host));
        }
        for (auto& [node, own] : adapters) {
            std::ranges::stable_sort(own, in_natural_order,
                                     [this](std::size_t at) -> std::string_view { return units_[at].description; });
            std::int64_t ports = 0;
            for (const std::size_t at : own) {
                places_[at] = {nodes_[node], ports};
                ports += units_[at].ports;
            }
        }
        const Origin file{units_.front().origin.file};
        if (!strangers.empty())
            notes_.assume(file, fmt::format("Slurm does not know {}, such as {}, so the fabric goes without",
                                            counted(std::ssize(strangers), "host"), *strangers.begin()));
        if (const std::int64_t loose = nodes_.size() - std::ssize(adapters); loose > 0)
            notes_.assume(file, fmt::format("no adapter is described with the name of {}, so no route leads there",
                                            counted(loose, "node")));
    }

    /// The cell that has all the switches that one is cabled to, or 0.
    [[nodiscard]] std::int64_t cell_around(std::size_t at) const {
        std::set<std::int64_t> cells;
        for (const Subnet::Link& link : units_[at].links) {
            if (units_[link.peer].kind == UnitKind::a_switch) cells.insert(places_[link.peer].cell);
        }
        return cells.size() == 1 ? *cells.begin() : 0;
    }

    /// A cell is leaves and what joins them directly. Switches that are further up count to the first. Hosts that Slurm
    /// does not know may hang on spines, so they make leaves only of the switches that are left.
    void find_cells(bool with_strangers) {
        for (const std::size_t at : switches_) {
            places_[at].is_leaf =
                places_[at].cell == 0 && std::ranges::any_of(units_[at].links, [&](const Subnet::Link& link) {
                    return !host_of(units_[link.peer]).empty() && (with_strangers || !places_[link.peer].name.empty());
                });
        }
        for (const std::size_t first : switches_) {
            if (!places_[first].is_leaf || places_[first].cell > 0) continue;
            places_[first].cell = cell_around(first);
            if (places_[first].cell > 0) continue;
            places_[first].cell = ++cells_;
            std::vector queue{first};
            for (std::size_t next = 0; next < queue.size(); ++next) {
                for (const Subnet::Link& link : units_[queue[next]].links) {
                    Place& peer = places_[link.peer];
                    if (units_[link.peer].kind != UnitKind::a_switch || peer.cell > 0 ||
                        !(peer.is_leaf || places_[queue[next]].is_leaf))
                        continue;
                    peer.cell = cells_;
                    queue.push_back(link.peer);
                }
            }
        }
    }

    const std::vector<Subnet::Unit>& units_;
    ImportNotes& notes_;
    const NodeNames& nodes_;
    std::vector<Place> places_;
    std::vector<std::size_t> switches_;
    std::int64_t cells_ = 0;
};

}  // namespace

void add_subnet_hosts(SiteConfig& config) {
    std::vector<std::string> hosts;
    hosts.reserve(config.subnet.units.size());
    for (const Subnet::Unit& unit : config.subnet.units) hosts.push_back(host_of(unit));
    std::erase(hosts, "");
    if (hosts.empty()) return;
    std::ranges::sort(hosts, in_natural_order);
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
    const Origin file{config.subnet.units.front().origin.file};
    config.nodes.push_back({{"NodeName", compress_hostlist(hosts), file}});
    if (config.partitions.empty())
        config.partitions.push_back(
            {{"PartitionName", "all", file}, {{"Nodes", "ALL", file}, {"Default", "YES", file}}});
    config.notes.assume(file,
                        "each host is a compute node of one CPU; put a slurm.conf in the same folder, and import that");
}

void write_fabric(SiteConfig& config, const NodeNames& nodes, Draft& draft) {
    if (!config.subnet.units.empty()) FabricDrafter(config, nodes).write(draft);
}

}  // namespace gemello
