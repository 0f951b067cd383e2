#pragma once

#include <string>
#include <vector>

#include "fabric/network.h"

namespace gemello {

/// What can be counted in a fabric, of the parts that work.
struct FabricShape {
    /// Switches of one level, in cells of one kind, that are cabled alike.
    struct Level {
        std::string cell_kind;
        std::string name;
        std::int64_t down_links = 0;
        double down_gbit_s = 0;  ///< Of all those links.
        std::int64_t up_links = 0;
        double up_gbit_s = 0;

        bool operator==(const Level&) const = default;
    };

    std::int64_t node_links = 0;
    std::int64_t server_links = 0;
    std::int64_t gateway_links = 0;
    std::int64_t local_links = 0;
    std::int64_t global_links = 0;  ///< Those that leave a cell.
    std::int64_t failed_links = 0;
    std::vector<std::pair<Level, std::int64_t>> levels;  ///< With how many there are.
    double oversubscription = 0;                         ///< The most of any leaf with compute nodes.
    std::int32_t diameter = 0;                           ///< The most links on a shortest path between two nodes.
    bool connected = true;  ///< Whether all nodes that have a working cable reach each other.
    double injection_gbit_s = 0;
    double bisection_gbit_s = 0;

    [[nodiscard]] std::int64_t links() const {
        return node_links + server_links + gateway_links + local_links + global_links;
    }
};

[[nodiscard]] FabricShape shape_of(const Network& network);

}  // namespace gemello
