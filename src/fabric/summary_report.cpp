#include <fmt/core.h>

#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "base/text.h"
#include "fabric/reports.h"
#include "fabric/shape.h"

namespace gemello {
namespace {

nlohmann::ordered_json ratio_json(double down, double up) {
    return up > 0 && down > 0 ? nlohmann::ordered_json(down / up) : nlohmann::ordered_json();
}

std::string shape_json(const Machine& machine, const FabricShape& shape) {
    const Fabric& fabric = machine.fabric;
    auto levels = nlohmann::ordered_json::array();
    for (const auto& [level, count] : shape.levels) {
        levels.push_back({{"cell_kind", level.cell_kind},
                          {"level", level.name},
                          {"switches", count},
                          {"down_links", level.down_links},
                          {"down_gbit_s", level.down_gbit_s},
                          {"up_links", level.up_links},
                          {"up_gbit_s", level.up_gbit_s},
                          {"oversubscription", ratio_json(level.down_gbit_s, level.up_gbit_s)}});
    }
    return json_text({{"machine", machine.name},
                      {"topology", topology_names[index(fabric.topology)]},
                      {"routing", routing_names[index(fabric.routing)]},
                      {"cells", fabric.cells.size()},
                      {"switches", fabric.switches()},
                      {"leaves", fabric.leaves.size()},
                      {"spines", fabric.spines.size()},
                      {"cores", fabric.cores.size()},
                      {"gateways", fabric.gateways},
                      {"links", shape.links()},
                      {"node_links", shape.node_links},
                      {"server_links", shape.server_links},
                      {"gateway_links", shape.gateway_links},
                      {"local_links", shape.local_links},
                      {"global_links", shape.global_links},
                      {"failed_links", shape.failed_links},
                      {"oversubscription", ratio_json(shape.oversubscription, 1)},
                      {"diameter", shape.diameter},
                      {"connected", shape.connected},
                      {"injection_gbit_s", shape.injection_gbit_s},
                      {"bisection_gbit_s", shape.bisection_gbit_s},
                      {"levels", levels}});
}

/// `823: 405 leaves, 414 spines`, without the parts that there are none of.
std::string breakdown(std::int64_t all, std::initializer_list<std::pair<std::int64_t, std::string_view>> parts) {
    std::vector<std::string> texts;
    for (const auto& [count, what] : parts) {
        if (count > 0) texts.push_back(fmt::format("{} {}", with_commas(count), what));
    }
    return fmt::format("{}: {}", with_commas(all), join(texts, ", "));
}

std::string ratio_text(double down, double up) {
    return up > 0 && down > 0 ? fmt::format("{:.2f}:1", down / up) : "-";
}

std::string levels_table(const FabricShape& shape) {
    const auto links = [](std::int64_t count, double gbit_s) {
        return count == 0 ? "-" : fmt::format("{} × {:.4g}", count, gbit_s / static_cast<double>(count));
    };
    std::vector<TableRow> rows{{"CELLS", "LEVEL", "SWITCHES", "DOWN, Gbit/s", "UP, Gbit/s", "OVERSUBSCRIPTION"}};
    for (const auto& [level, count] : shape.levels) {
        rows.push_back({level.cell_kind.empty() ? "-" : level.cell_kind, level.name, with_commas(count),
                        links(level.down_links, level.down_gbit_s), links(level.up_links, level.up_gbit_s),
                        ratio_text(level.down_gbit_s, level.up_gbit_s)});
    }
    return format_table(rows, "llrrrr");
}

}  // namespace

std::string fabric_summary(const Network& network, bool json) {
    const Machine& machine = network.machine();
    const Fabric& fabric = machine.fabric;
    const FabricShape shape = shape_of(network);
    if (json) return shape_json(machine, shape);
    std::vector<TableRow> rows{
        {"switches",
         breakdown(fabric.switches(), {{std::ssize(fabric.leaves), fabric.leaves.size() == 1 ? "leaf" : "leaves"},
                                       {std::ssize(fabric.spines), fabric.spines.size() == 1 ? "spine" : "spines"},
                                       {std::ssize(fabric.cores), fabric.cores.size() == 1 ? "core" : "cores"},
                                       {fabric.gateways, fabric.gateways == 1 ? "gateway" : "gateways"}})},
        {"links", breakdown(shape.links(), {{shape.node_links, "to nodes"},
                                            {shape.server_links, "to storage servers"},
                                            {shape.gateway_links, "to gateways"},
                                            {shape.local_links, "within cells"},
                                            {shape.global_links, "out of cells"}})},
        {"oversubscription",
         shape.oversubscription > 0 ? ratio_text(shape.oversubscription, 1) + " at the worst leaf" : "none"},
        {"diameter",
         fmt::format("{} links, through {}{}", shape.diameter, counted(std::max(0, shape.diameter - 1), "switch", "es"),
                     shape.connected ? "" : "; but some nodes cannot reach each other")},
        {"injection", with_prefix(shape.injection_gbit_s * 1e9, "bit/s") + " from all compute nodes"},
        {"bisection", with_prefix(shape.bisection_gbit_s * 1e9, "bit/s") + " each way, at most"}};
    if (shape.failed_links > 0) rows.insert(rows.begin() + 2, {"failed", counted(shape.failed_links, "more link")});
    return fmt::format("{}: {}, {}, {} routing\n{}\n{}", machine.name, topology_names[index(fabric.topology)],
                       counted(std::ssize(fabric.cells), "cell"), routing_names[index(fabric.routing)],
                       format_table(rows, "", "  "), levels_table(shape));
}

}  // namespace gemello
