#include "machine/cabling.h"

#include <algorithm>
#include <queue>

namespace gemello {
namespace {

/// Consecutive switches of one cell, with the ports that each has for the level above.
struct Tier {
    std::int32_t first = 0;
    std::int32_t count = 0;
    std::int32_t uplinks = 0;
    std::int64_t used = 0;

    [[nodiscard]] bool has_room() const { return used < std::int64_t{count} * uplinks; }
    /// The switch of the next free port. One fills up before the next.
    std::int32_t take() { return first + static_cast<std::int32_t>(used++ / uplinks); }
};

class Cabler {
public:
    Cabler(const Machine& machine, const std::function<void(const Cable&)>& lay)
        : machine_(machine), fabric_(machine.fabric), lay_(lay) {}

    void lay_all() {
        for (std::int32_t at = 0; at < fabric_.routers(); ++at) hang_nodes(at);
        std::vector<Tier> tops;
        Tier leaves;
        Tier spines{.first = static_cast<std::int32_t>(fabric_.leaves.size())};
        for (const Cell& cell : fabric_.cells) {
            leaves = {leaves.first + leaves.count, cell.leaves, cell.leaf_uplinks};
            spines = {spines.first + spines.count, cell.spines, cell.spine_uplinks};
            const bool flat = fabric_.topology == Topology::dragonfly;
            flat ? join_each_pair(leaves) : join_levels(leaves, spines);
            tops.push_back(flat ? leaves : spines);
        }
        fabric_.cores.empty() ? join_cells(std::move(tops)) : join_to_cores(tops);
        hang_servers();
    }

private:
    void join(std::int32_t from, std::int32_t to, double gbit_s) const {
        lay_({.source = Cable::Source::another_switch, .from = from, .to = to, .gbit_s = gbit_s});
    }

    [[nodiscard]] double global_gbit_s() const {
        return fabric_.global_gbit_s > 0 ? fabric_.global_gbit_s : fabric_.link_gbit_s;
    }

    /// One without its ends. A port whose rate is not given has the link's.
    [[nodiscard]] Cable host_cable(Cable::Source source, double port_gbit_s) const {
        const double link = fabric_.link_gbit_s;
        if (port_gbit_s == 0 || link == 0) return {.source = source, .gbit_s = std::max(link, port_gbit_s)};
        const bool split = port_gbit_s <= std::max(fabric_.split_gbit_s, link / 2);
        return {.source = source, .split = split, .gbit_s = std::min(port_gbit_s, split ? link / 2 : link)};
    }

    void hang_nodes(std::int32_t at) const {
        for (const NodeRange range : fabric_.switch_at(at).nodes.ranges()) {
            for (NodeIndex node = range.first; node < range.end;) {
                const NodeType& type = machine_.type_of(node);
                const Nic& nic = type.hardware.nic;
                Cable cable = host_cable(Cable::Source::node, nic.port_gbit_s);
                cable.to = at;
                for (; node < std::min(range.end, type.nodes.end); ++node) {
                    cable.from = node;
                    for (std::int32_t port = std::max(1, nic.count * nic.ports); port > 0; --port) lay_(cable);
                }
            }
        }
    }

    void join_each_pair(const Tier& leaves) const {
        for (std::int32_t a = 0; a < leaves.count; ++a) {
            for (std::int32_t b = a + 1; b < leaves.count; ++b)
                join(leaves.first + a, leaves.first + b, fabric_.link_gbit_s);
        }
    }

    /// A leaf's uplinks go round the spines, and the next leaf's go on from there.
    void join_levels(const Tier& leaves, const Tier& spines) const {
        if (spines.count == 0) return;
        std::int32_t spine = 0;
        for (std::int32_t leaf = 0; leaf < leaves.count; ++leaf) {
            for (std::int32_t link = 0; link < leaves.uplinks; ++link) {
                join(leaves.first + leaf, spines.first + spine, fabric_.link_gbit_s);
                if (++spine == spines.count) spine = 0;
            }
        }
    }

    /// Each round gives each pair of cells one cable, the nearest pairs first, for as long as they have ports. So with
    /// one uplink for each other cell, spines of the same rank are all joined to each other.
    void join_cells(std::vector<Tier> open) const {
        while (true) {
            std::erase_if(open, [](const Tier& cell) { return !cell.has_room(); });
            const std::size_t count = open.size();
            if (count < 2) return;
            std::size_t full = 0;
            for (std::size_t step = 1; 2 * step <= count && 2 * full <= count; ++step) {
                for (std::size_t at = 0; at < (2 * step == count ? step : count); ++at) {
                    Tier& a = open[at];
                    Tier& b = open[at + step < count ? at + step : at + step - count];
                    if (!a.has_room() || !b.has_room()) continue;
                    const std::int32_t from = a.take();
                    join(from, b.take(), global_gbit_s());
                    full += std::size_t{!a.has_room()} + std::size_t{!b.has_room()};
                }
            }
        }
    }

    /// Each cell goes round the cores from the first, so that a core joins spines of the same rank.
    void join_to_cores(std::vector<Tier>& cells) const {
        const auto cores = static_cast<std::int32_t>(fabric_.cores.size());
        for (Tier& cell : cells) {
            for (std::int32_t core = 0; cell.has_room(); core = (core + 1) % cores)
                join(cell.take(), fabric_.routers() - cores + core, global_gbit_s());
        }
    }

    /// Each server, and each port of a gateway, goes to the switch that has taken the least so far.
    void hang_servers() const {
        using Taken = std::pair<std::int64_t, std::int32_t>;
        std::priority_queue<Taken, std::vector<Taken>, std::greater<>> switches;
        for (std::int32_t at = 0; at < fabric_.routers(); ++at) {
            if (fabric_.switch_at(at).takes_servers) switches.emplace(0, at);
        }
        if (switches.empty()) return;
        const auto hang = [&](Cable cable, std::int32_t host, std::int64_t ports) {
            const Taken least = switches.top();
            switches.pop();
            switches.emplace(least.first + ports * (cable.split ? 1 : 2), least.second);
            cable.from = host;
            cable.to = least.second;
            for (; ports > 0; --ports) lay_(cable);
        };
        std::int32_t server = 0;
        for (const FileSystem& file_system : machine_.file_systems) {
            for (const StorageServers& kind : file_system.servers) {
                const Cable cable = host_cable(Cable::Source::server, kind.port_gbit_s);
                for (std::int32_t each = 0; each < kind.count; ++each) hang(cable, server++, std::max(1, kind.ports));
            }
        }
        for (std::int32_t gateway = 0; gateway < fabric_.gateways; ++gateway) {
            for (std::int32_t port = 0; port < fabric_.gateway_ports; ++port)
                hang(host_cable(Cable::Source::gateway, 0), gateway, 1);
        }
    }

    const Machine& machine_;
    const Fabric& fabric_;
    const std::function<void(const Cable&)>& lay_;
};

}  // namespace

void lay_cables(const Machine& machine, const std::function<void(const Cable&)>& lay) {
    if (machine.fabric.topology != Topology::listed) return Cabler(machine, lay).lay_all();
    for (const Cable& cable : machine.fabric.listed) lay(cable);
}

}  // namespace gemello
