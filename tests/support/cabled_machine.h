#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "machine/load.h"

namespace gemello::testing {

/// Nodes `n1` and so on, each with `ports` ports of 8 Gbit/s, which is 1 GB/s. `rest` is the rest of the file.
inline Machine cabled_machine(int nodes, const std::string& rest, int ports = 1,
                              std::vector<std::string> overrides = {}) {
    const std::string text =
        "format = 1\nname = \"cabled\"\npartitions.all = { nodes = \"ALL\" }\n"
        "node_types.plain = { nodes = \"n[1-" +
        std::to_string(nodes) +
        "]\", cores = 4, memory = \"1G\", nic = { port_gbit_s = 8, ports = " + std::to_string(ports) + " } }\n" + rest;
    return parse_machine({"cabled.toml", text, std::move(overrides)});
}

/// Sixteen nodes on four leaves, each of which has one link to each of two spines.
inline const std::string tapered_tree = R"([fabric]
link_gbit_s = 8
cells.all = { leaves = 4, nodes_per_leaf = 4, spines = 2 }
)";

inline std::string error_from(auto action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace gemello::testing
