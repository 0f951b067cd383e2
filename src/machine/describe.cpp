#include "machine/describe.h"

#include <fmt/core.h>

#include "base/table.h"
#include "base/text.h"
#include "machine/built_in.h"
#include "machine/footnotes.h"
#include "machine/read.h"
#include "machine/views.h"

namespace gemello {
namespace {

std::string figure_list(std::span<const Figure> figures) {
    Footnotes notes(figures);
    std::vector<TableRow> rows{{"KEY", "SOURCE", "VALUE"}};
    for (const Figure& figure : figures) rows.push_back({figure.key, notes.cite(figure.source), figure.value});
    const std::string works = notes.works();
    return format_table(rows) + (works.empty() ? "" : "\n" + works);
}

std::string node_sheet(const Machine& machine, NodeIndex node) {
    const NodeType& type = machine.type_of(node);
    const std::vector<std::string> partitions = partitions_of(machine, node);
    std::vector<TableRow> rows{{"node", machine.nodes[node]},
                               {"type", fmt::format("{} ({})", type.name, role_names[index(type.role)])},
                               {"partitions", partitions.empty() ? "none" : join(partitions, ", ")}};
    if (const auto id = machine.fabric.leaf_of(node)) {
        const Switch& leaf = machine.fabric.leaves[*id];
        rows.push_back({"leaf", fmt::format("{}, which has {}", leaf.name, machine.nodes.hostlist(leaf.nodes))});
        rows.push_back({"cell", fmt::format("{} ({}), rack {}", index(leaf.cell) + 1,
                                            machine.fabric.cells[leaf.cell].kind, leaf.rack)});
    }
    return format_table(rows);
}

}  // namespace

std::vector<std::string> partitions_of(const Machine& machine, NodeIndex node) {
    std::vector<std::string> names;
    for (const Partition& partition : machine.partitions) {
        if (partition.nodes.contains(node)) names.push_back(partition.name);
    }
    return names;
}

std::string describe(const MachineChoice& choice, const DescribeOptions& options) {
    const bool one_node = !options.node.empty();
    if (options.toml && (options.json || options.sources || one_node || choice.strict || !choice.overrides.empty())) {
        throw Error("--toml prints the machine file as it is written, so it goes with no option but --machine");
    }
    if (options.sources && one_node) throw Error("--sources is for the whole machine, so it does not go with --node");
    const MachineSource source = find_machine(choice);
    const Machine machine = parse_machine(source);
    if (options.toml) return source.text;
    if (one_node) {
        const auto node = machine.nodes.find(options.node);
        if (!node) throw Error(fmt::format("{} has no node named \"{}\"", machine.name, options.node));
        return options.json ? node_json(machine, *node) : node_sheet(machine, *node);
    }
    if (options.json) return machine_json(machine, options.sources ? list_figures(source) : std::vector<Figure>());
    return options.sources ? figure_list(list_figures(source)) : machine_sheet(machine, list_figures(source));
}

std::string list_machines(const MachineChoice& choice, bool json) {
    std::vector<Machine> machines;
    if (choice.name.empty() && choice.overrides.empty()) {
        for (const BuiltInMachine& file : built_in_machines())
            machines.push_back(load_machine({std::string(file.name)}));
    } else {
        machines.push_back(load_machine(choice));
    }
    if (json) return totals_json(machines);
    std::vector<TableRow> rows{{"NAME", "NODES", "CORES", "GPUS", "DESCRIPTION"}};
    for (const Machine& machine : machines) {
        const Totals sum = totals(machine);
        rows.push_back(
            {machine.name, with_commas(sum.nodes), with_commas(sum.cores), with_commas(sum.gpus), machine.description});
    }
    return format_table(rows, "lrrr");
}

}  // namespace gemello
