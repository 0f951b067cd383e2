#include <fmt/core.h>

#include "base/text.h"
#include "machine/cabling.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::int64_t max_cables = 16'000'000;

/// The cables at one switch.
struct PortUse {
    std::int32_t hosts = 0;
    std::int32_t split_hosts = 0;
    std::int32_t switches = 0;

    [[nodiscard]] std::int32_t for_hosts() const { return hosts + (split_hosts + 1) / 2; }
};

}  // namespace

void check_ports(const Section& fabric_table, const Machine& machine) {
    const Fabric& fabric = machine.fabric;
    // Its reader has checked each port by its number.
    if (fabric.topology == Topology::listed) return;
    std::vector<PortUse> uses(fabric.routers());
    std::int64_t cables = 0;
    lay_cables(machine, [&](const Cable& cable) {
        if (++cables > max_cables)
            throw fabric_table.error("cells",
                                     fmt::format("a fabric can have at most {} cables", with_commas(max_cables)));
        PortUse& use = uses[cable.to];
        const bool trunk = cable.source == Cable::Source::another_switch;
        ++(trunk ? use.switches : cable.split ? use.split_hosts : use.hosts);
        if (trunk) ++uses[cable.from].switches;
    });
    for (std::size_t at = 0; at < uses.size(); ++at) {
        const Switch& each = fabric.switch_at(at);
        const PortUse& use = uses[at];
        if (each.ports == 0 || use.for_hosts() + use.switches <= each.ports) continue;
        const char* key = at < fabric.leaves.size()                ? "leaf_ports"
                          : at < uses.size() - fabric.cores.size() ? "spine_ports"
                                                                   : "core_ports";
        throw fabric_table.error(key, fmt::format("{} has {}, but needs {}: {} for hosts and {} for other switches",
                                                  each.name, counted(each.ports, "port"),
                                                  use.for_hosts() + use.switches, use.for_hosts(), use.switches));
    }
}

}  // namespace gemello
