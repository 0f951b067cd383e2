#include "mpi/world.h"

#include <fmt/core.h>

#include <algorithm>

namespace gemello {

std::vector<std::int32_t> nodes_of_ranks(const MpiWorld& world) {
    std::vector<std::int32_t> nodes;
    for (std::int32_t node = 0; node < std::ssize(world.nodes); ++node) {
        for (const std::size_t rank : world.nodes[node].ranks) {
            nodes.resize(std::max(nodes.size(), rank + 1));
            nodes[rank] = node;
        }
    }
    return nodes;
}

std::string process_mapping(const MpiWorld& world) {
    struct Block {
        std::int32_t first = 0;
        std::int32_t nodes = 0;
        std::ptrdiff_t ranks = 0;
    };
    std::vector<Block> blocks;
    const std::vector<std::int32_t> nodes = nodes_of_ranks(world);
    for (auto run = nodes.begin(); run != nodes.end();) {
        const auto end = std::find_if(run, nodes.end(), [&](std::int32_t node) { return node != *run; });
        if (blocks.empty() || blocks.back().first + blocks.back().nodes != *run || blocks.back().ranks != end - run)
            blocks.push_back({*run, 0, end - run});
        ++blocks.back().nodes;
        run = end;
    }
    std::string text = "(vector";
    for (const Block& block : blocks) text += fmt::format(",({},{},{})", block.first, block.nodes, block.ranks);
    return text + ')';
}

}  // namespace gemello
