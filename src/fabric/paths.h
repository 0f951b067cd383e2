#pragma once

#include <span>
#include <vector>

#include "fabric/bundles.h"
#include "fabric/link_loads.h"

namespace gemello {

/// The shortest paths between switches. Tables are made when they are first needed.
class ShortestPaths {
public:
    using Group = Bundles::Group;
    static constexpr std::int32_t unreachable = -1;

    /// What a group of switches sends.
    struct Inflow {
        Group group = 0;
        double amount = 0;
    };

    ShortestPaths(const Network& network, const Bundles& bundles);

    /// In cables. In this and the rest, `to` is a switch that is a group of its own.
    [[nodiscard]] std::int32_t hops(Device from, Device to) {
        return toward(bundles_.group(to))[bundles_.group(from)].hops;
    }

    /// The one link that a static table has for a destination, by its number `turn`. As in D-mod-k routing, consecutive
    /// destinations go round the next switches, and each level goes by the digit above that of the level below.
    [[nodiscard]] LinkId next_link(Device from, Device to, std::int32_t turn);

    /// Over all shortest paths, each in proportion to the rates of its links. `loads` gets them by their stand-ins.
    void spread(std::span<const Inflow> inflows, Device to, LinkLoads& loads);
    /// The same, but what comes from another cell goes in equal parts directly, and by way of each third cell.
    void spread_round(std::span<const Inflow> inflows, Device to, LinkLoads& loads);

private:
    struct Way {
        std::int32_t hops = unreachable;
        double paths = 0;  ///< Of one switch, weighted by their rates.
    };

    /// The links of one switch that lead closer to `to`, by the switch that they go to.
    struct Choices {
        Device to = -1;
        std::vector<LinkId> links;
        std::vector<std::size_t> firsts;
    };

    /// A goal is a group or, from their count on, the exits of a cell.
    [[nodiscard]] const std::vector<Way>& toward(std::int32_t goal);
    [[nodiscard]] double paths_over(Group from, const Bundles::Bundle& bundle) const;
    /// Adds what arrives to `arrivals`.
    void pour(std::span<const Inflow> inflows, std::int32_t goal, LinkLoads& loads, std::vector<Inflow>& arrivals);
    void find_strides();

    const Network& network_;
    const Bundles& bundles_;
    double fastest_gbit_s_ = 0;
    std::vector<std::int32_t> cells_;        ///< Of each group.
    std::vector<std::vector<Group>> exits_;  ///< Of each cell: the groups with a link to another.
    std::vector<std::vector<Way>> tables_;
    std::size_t table_entries_ = 0;
    std::vector<std::int32_t> strides_;
    std::vector<Choices> choices_;
    std::vector<double> amounts_;
    std::vector<std::vector<Group>> by_hops_;
    std::vector<Inflow> arrivals_;
};

}  // namespace gemello
