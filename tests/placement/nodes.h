#pragma once

#include <rapidcheck.h>

#include <algorithm>

#include "placement/cpu_list.h"
#include "request/notation.h"
#include "support/pick.h"

namespace gemello::testing {

/// Two sockets of four cores, with a GPU in each of four NUMA domains and an adapter on each socket.
inline const NodeTopology plain_node{2, 4, 1, 8, 4, {0, 1, 2, 3}, {0, 3}};
/// Two sockets of two cores with two threads each.
inline const NodeTopology threaded_node{2, 2, 2, 4, 2};

/// `0-1 4,6`.
inline std::string lists_text(const std::vector<CpuList>& lists) {
    std::string text;
    for (const CpuList& list : lists) text += (text.empty() ? "" : " ") + format_ranges(list);
    return text;
}

inline NodeTopology any_node() {
    NodeTopology node{pick(1, 4), pick(1, 8), pick(1, 3)};
    node.built_cores = node.cores() + node.sockets * pick(0, 2);
    node.domains = node.sockets * pick(1, std::min(node.cores_per_socket, 2));
    return node;
}

/// At least one whole core.
inline CpuList any_cores(const NodeTopology& node) {
    CpuList cpus;
    const std::int32_t surely = pick(0, node.cores() - 1);
    for (std::int32_t core = 0; core < node.cores(); ++core) {
        if (core != surely && pick(0, 2) == 0) continue;
        for (std::int32_t thread = 0; thread < node.threads_per_core; ++thread)
            cpus.push_back(core * node.threads_per_core + thread);
    }
    return cpus;
}

}  // namespace gemello::testing
