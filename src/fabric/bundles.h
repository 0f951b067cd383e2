#pragma once

#include <span>
#include <vector>

#include "fabric/network.h"

namespace gemello {

/// The fabric with its symmetry taken out. Switches that no flow can tell apart are one group, and the links from one
/// group to another are a bundle. A flow that spreads over its shortest paths loads all links of a bundle alike, so one
/// of them can stand in for the rest.
class Bundles {
public:
    using Group = std::int32_t;

    struct Bundle {
        Group to = 0;
        LinkId stand_in = 0;
    };

    /// Each leaf is a group of its own, as is each switch that one of `guests` hangs on. With `whole_hosts`, a host's
    /// links to one switch are a bundle too.
    Bundles(const Network& network, std::span<const Device> guests, bool whole_hosts);

    [[nodiscard]] Group groups() const { return static_cast<Group>(members_.size()); }
    [[nodiscard]] Group group(Device of_switch) const { return group_of_[of_switch]; }
    [[nodiscard]] std::int32_t members(Group group) const { return members_[group]; }
    [[nodiscard]] std::span<const Bundle> from(Group group) const { return bundles_[group]; }
    /// A link and its reverse have stand-ins that are each other's reverse.
    [[nodiscard]] LinkId stand_in(LinkId link) const { return stand_ins_[link]; }
    /// How many links it stands in for.
    [[nodiscard]] std::int32_t width(LinkId stand_in) const { return widths_[stand_in]; }

private:
    std::vector<Group> group_of_;
    std::vector<std::int32_t> members_;
    std::vector<std::vector<Bundle>> bundles_;
    std::vector<LinkId> stand_ins_;
    std::vector<std::int32_t> widths_;
};

}  // namespace gemello
