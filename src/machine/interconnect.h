#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "machine/node_set.h"

// The fabric as the machine file describes it. A figure of 0 is one that the file does not give.

namespace gemello {

enum class CellId : std::uint32_t {};
enum class LeafId : std::uint32_t {};

/// A `listed` fabric names each of its cables; the others are cabled by rule.
enum class Topology : std::uint8_t { fat_tree, dragonfly_plus, dragonfly, listed };
inline constexpr std::array<std::string_view, 4> topology_names{"fat-tree", "dragonfly+", "dragonfly", "listed"};

/// A flow takes one shortest path, all of them, or those and a way round through each other cell.
enum class Routing : std::uint8_t { fixed, adaptive, valiant };
inline constexpr std::array<std::string_view, 3> routing_names{"static", "adaptive", "valiant"};

/// A switch. Racks count from 1 in each cell; a core is in no rack and no cell.
struct Switch {
    std::string name;
    CellId cell{};
    std::int32_t rack = 0;
    std::int32_t ports = 0;
    bool takes_servers = false;  ///< Storage servers and gateways hang on it.
    NodeSet nodes;               ///< Those that hang on it, each with all its ports unless the fabric is listed.
};

/// Leaves that share their spines or, in a dragonfly, that are all joined to each other.
struct Cell {
    std::string kind;  ///< Its table in the machine file.
    std::int32_t racks = 0;
    std::int32_t leaves = 0;
    std::int32_t spines = 0;
    std::int32_t leaf_uplinks = 0;   ///< From each leaf to the cell's spines or, in a dragonfly, to other cells.
    std::int32_t spine_uplinks = 0;  ///< From each spine to other cells, or to the cores.
};

/// A cable from a host or a switch to a switch.
struct Cable {
    enum class Source : std::uint8_t { node, server, gateway, another_switch };

    Source source{};
    bool split = false;     ///< It shares the port of `to` with a second cable.
    std::int32_t from = 0;  ///< Its position among those of its kind. Switches count as in `Fabric::switch_at`.
    std::int32_t to = 0;
    std::int32_t from_port = 0;  ///< From 1; 0 is the next that is free.
    std::int32_t to_port = 0;
    double gbit_s = 0;
};

/// The interconnect. If it has cells and is not listed, every compute node hangs on one leaf.
struct Fabric {
    Topology topology = Topology::fat_tree;
    Routing routing = Routing::adaptive;
    std::string technology;
    std::string leaf_model;
    std::string spine_model;
    std::int32_t leaf_ports = 0;
    std::int32_t spine_ports = 0;
    std::int32_t core_ports = 0;
    std::int32_t spine_chip_ports = 0;  ///< A spine with more ports is a tree of such chips inside.
    double link_gbit_s = 0;
    double global_gbit_s = 0;  ///< Of the cables that leave a cell.
    double split_gbit_s = 0;   ///< A host's port that is no faster takes half a switch's port.
    double encoding = 1;       ///< The share of a cable's bits that are data.
    double efficiency = 1;     ///< The share of those that a large message gets.
    double switch_latency_ns = 0;
    double node_cable_m = 0;
    double local_cable_m = 0;
    double global_cable_m = 0;
    std::int32_t gateways = 0;
    std::int32_t gateway_ports = 1;
    IdVector<CellId, Cell> cells;
    IdVector<LeafId, Switch> leaves;  ///< These two are in the order of their cells.
    std::vector<Switch> spines;
    std::vector<Switch> cores;
    std::vector<Cable> listed;
    std::vector<std::string> failed;
    std::string failed_place;  ///< How a message about `failed` starts: the file and its line.

    /// Without the gateways, which pass no traffic between nodes.
    [[nodiscard]] std::int32_t routers() const {
        return static_cast<std::int32_t>(leaves.size() + spines.size() + cores.size());
    }
    [[nodiscard]] std::int64_t switches() const { return std::int64_t{routers()} + gateways; }
    /// Leaves come first, then spines, then cores.
    [[nodiscard]] const Switch& switch_at(std::size_t position) const {
        if (position < leaves.size()) return leaves[static_cast<LeafId>(position)];
        position -= leaves.size();
        return position < spines.size() ? spines[position] : cores[position - spines.size()];
    }
    /// By linear search.
    [[nodiscard]] std::optional<LeafId> leaf_of(NodeIndex node) const;
};

}  // namespace gemello
