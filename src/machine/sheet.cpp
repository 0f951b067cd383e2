#include "machine/sheet.h"

#include <algorithm>

#include "base/si.h"
#include "base/text.h"
#include "machine/moment.h"
#include "machine/read.h"
#include "machine/views.h"
#include "machine/watts.h"

namespace gemello {
namespace {

std::string headline(const Machine& machine) {
    const Totals sum = totals(machine);
    std::string gpus = sum.gpus > 0 ? counted(sum.gpus, "GPU") : "";
    if (sum.allocatable_gpus != sum.gpus) gpus += fmt::format(" ({} for jobs)", with_commas(sum.allocatable_gpus));
    const std::int64_t switches = switch_count(machine);
    return fmt::format("{}\n{}\n", listed({machine.name, machine.description}, ": "),
                       listed({counted(sum.nodes, "compute node"), counted(sum.cores, "core"), gpus,
                               switches > 0 ? counted(switches, "switch", "es") : ""}));
}

/// A row for each kind of cell. Those of one kind are consecutive.
std::string cells_sheet(const Machine& machine, const Footnotes& notes) {
    const Fabric& fabric = machine.fabric;
    std::vector<TableRow> rows;
    auto leaf = fabric.leaves.begin();
    for (auto cell = fabric.cells.begin(); cell != fabric.cells.end();) {
        const auto end =
            std::find_if(cell, fabric.cells.end(), [&](const Cell& next) { return next.kind != cell->kind; });
        const auto leaves_end = leaf + (end - cell) * cell->leaves;
        const std::string names = leaf == leaves_end ? "" : fmt::format("{} to {}", leaf->name, (leaves_end - 1)->name);
        NodeSet nodes;
        for (; leaf != leaves_end; ++leaf) {
            nodes.add_all(leaf->nodes);
        }
        const Phrases say(notes, dotted("fabric.cells", cell->kind));
        rows.push_back(
            {cell->kind, say.text("count", with_commas(end - cell)),
             say.text("racks", listed({counted(cell->racks, "rack"), counted(cell->spines, "spine"),
                                       fmt::format("{} {}", cell->leaves, cell->leaves == 1 ? "leaf" : "leaves")})),
             notes.mark(names, "fabric", "leaf_name"), with_commas(nodes.size()), say.references()});
        cell = end;
    }
    return titled("Cells", {"KIND", "COUNT", "EACH HAS", "LEAVES", "NODES", ""}, std::move(rows), "lrllr");
}

std::string fabric_sheet(const Machine& machine, const Footnotes& notes) {
    const Fabric& fabric = machine.fabric;
    if (fabric.switches() == 0) return "";
    const Phrases say(notes, "fabric");
    const auto switches = [&](const std::string& kind, std::int64_t count, const std::string& model, double ports) {
        return listed(
            {with_commas(count), say.text(kind + "_model", model), say.number(kind + "_ports", ports, "{} ports")});
    };
    return titled(listed({"Fabric", say.references()}, "  "), {},
                  {{"network", listed({say.text("topology", std::string(topology_names[index(fabric.topology)])),
                                       say.text("technology", fabric.technology),
                                       say.number("link_gbit_s", fabric.link_gbit_s, "{} Gbit/s a link"),
                                       say.number("switch_latency_ns", fabric.switch_latency_ns, "{} ns a switch")})},
                   {"leaves", switches("leaf", std::ssize(fabric.leaves), fabric.leaf_model, fabric.leaf_ports)},
                   {"spines", switches("spine", std::ssize(fabric.spines), fabric.spine_model, fabric.spine_ports)},
                   {"cores",
                    fabric.cores.empty() ? "" : switches("core", std::ssize(fabric.cores), "", fabric.core_ports)},
                   {"gateways", say.number("gateways", fabric.gateways, "{}")}}) +
           cells_sheet(machine, notes);
}

std::string storage_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> file_systems;
    for (const FileSystem& each : machine.file_systems) {
        const Phrases say(notes, dotted("file_systems", each.name));
        std::vector<std::string> servers;
        servers.reserve(each.servers.size());
        for (const StorageServers& kind : each.servers) {
            servers.push_back(fmt::format("{} × {}", kind.count, kind.model.empty() ? kind.name : kind.model));
        }
        file_systems.push_back({each.name, say.text("kind", each.kind.empty() ? "-" : each.kind),
                                say.number("capacity_tb", each.capacity_tb, "{} TB"),
                                say.number("bandwidth_gb_s", each.bandwidth_gb_s, "{} GB/s"),
                                say.text("servers", listed(servers)), say.references()});
    }
    std::vector<TableRow> areas;
    for (const Area& area : machine.areas) {
        const Phrases say(notes, dotted("areas", area.variable));
        areas.push_back({"$" + area.variable, say.text("path", area.path), say.text("file_system", area.file_system),
                         say.number("quota_gb", area.quota_gb, "{} GB"),
                         say.text("purge_after", area.purge_after == forever ? "" : format_duration(area.purge_after)),
                         say.references()});
    }
    return titled("File systems", {"NAME", "KIND", "CAPACITY", "BANDWIDTH", "SERVERS", ""}, file_systems, "llrr") +
           titled("Areas", {"VARIABLE", "PATH", "FILE SYSTEM", "QUOTA", "PURGED AFTER", ""}, areas, "lllr");
}

std::string power_sheet(const Machine& machine, const Footnotes& notes) {
    const PowerSettings& power = machine.power;
    const Phrases say(notes, "power");
    std::vector<TableRow> rows{
        {"idle", with_prefix(idle_watts(machine), "W") + ", by the model"},
        {"cap", power.cap_w ? say.text("cap", with_prefix(*power.cap_w, "W")) : ""},
        {"kept by", power.is_capped() ? std::string(cap_method_names[index(power.keep_cap_by)]) : ""},
        {"suspend", power.suspend_after < forever ? "after " + format_duration(power.suspend_after) : ""},
        {"PUE", say.number("pue", power.pue, "{}")}};
    for (const TimedCap& cap : power.caps) {
        rows.push_back(
            {"cap " + cap.name, listed({with_prefix(cap.watts, "W") + " from " + moment_text(cap.start),
                                        cap.duration < forever ? "for " + format_duration(cap.duration) : "",
                                        cap.every > Seconds(0) ? "every " + format_duration(cap.every) : ""})});
    }
    return titled(listed({"Power", say.references()}, "  "), {}, std::move(rows));
}

}  // namespace

std::string listed(std::vector<std::string> parts, std::string_view separator) {
    std::erase(parts, "");
    return join(parts, separator);
}

std::string titled(std::string_view title, TableRow headings, std::vector<TableRow> rows, std::string_view alignment) {
    std::erase_if(rows, [](const TableRow& row) { return std::ranges::count(row, "") + 1 == std::ssize(row); });
    if (rows.empty()) return "";
    std::string aligned(alignment);
    for (std::size_t column = headings.size(); column-- > 0;) {
        if (std::ranges::any_of(rows, [column](const TableRow& row) { return !row[column].empty(); })) continue;
        for (TableRow& row : rows) row.erase(row.begin() + column);
        headings.erase(headings.begin() + column);
        if (column < aligned.size()) aligned.erase(column, 1);
    }
    if (!headings.empty()) rows.insert(rows.begin(), std::move(headings));
    return fmt::format("\n{}\n{}", title, format_table(rows, aligned, "  "));
}

std::string machine_sheet(const Machine& machine, std::span<const Figure> figures) {
    const Footnotes notes(figures);
    const std::string legend = notes.legend();
    return headline(machine) + nodes_sheet(machine, notes) + policy_sheet(machine, notes) +
           fabric_sheet(machine, notes) + storage_sheet(machine, notes) + power_sheet(machine, notes) +
           users_sheet(machine, notes) + (legend.empty() ? "" : "\n" + legend);
}

}  // namespace gemello
