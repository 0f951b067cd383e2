#include "placement/hwloc_export.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/text.h"
#include "placement/hwloc_xml.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

std::vector<NodeIndex> nodes_to_export(const Machine& machine, const std::string& name, bool many) {
    std::vector<NodeIndex> firsts;
    std::vector<std::string> names;
    for (const NodeType& type : machine.node_types) {
        if (equal_ignoring_case(type.name, name)) return {type.nodes.first};
        firsts.push_back(type.nodes.first);
        names.push_back(type.name);
    }
    if (const auto node = machine.nodes.find(name)) return {*node};
    if (!name.empty()) {
        throw Error(
            fmt::format("{} has no node type or node \"{}\"; its types are {}", machine.name, name, join(names, ", ")));
    }
    if (many) return firsts;
    return {std::ranges::min(firsts, {}, [&](NodeIndex node) { return machine.type_of(node).role; })};
}

}  // namespace

std::string export_hwloc(const Machine& machine, const std::string& node_type, const std::string& out, bool json) {
    std::error_code ignored;
    const bool folder = out.ends_with('/') || (out != "-" && fs::is_directory(out, ignored));
    const std::vector<NodeIndex> nodes = nodes_to_export(machine, node_type, folder);
    const auto xml_of = [&](NodeIndex node) {
        return hwloc_xml(machine.type_of(node), machine.nodes.hostlist(NodeSet({node, node + 1})));
    };
    if (out == "-") {
        if (json) throw Error("--json prints a summary in place of the XML, so it needs --out FILE");
        return xml_of(nodes.front());
    }
    if (folder) make_folder(out);
    nlohmann::ordered_json files;
    std::string lines;
    for (const NodeIndex node : nodes) {
        const std::string& type = machine.type_of(node).name;
        const std::string path = folder ? (fs::path(out) / (type + ".xml")).string() : out;
        const std::string xml = xml_of(node);
        write_whole(path, xml);
        files["files"].push_back({{"path", path}, {"node_type", type}});
        lines += fmt::format("{}: the node type {} of {}\n", path, type, machine.name);
    }
    return json ? json_text(files) : lines;
}

}  // namespace gemello
