#pragma once

#include <string>
#include <vector>

#include "live/client.h"
#include "machine/machine.h"

namespace gemello {

/// In the order in which `sinfo` lists them.
enum class NodeState : std::uint8_t { mixed, allocated, idle };

/// The twin's machine, and what its jobs hold of each node.
struct ClusterView {
    explicit ClusterView(Client& client);

    [[nodiscard]] const Allocatable& parts(NodeIndex node) const { return machine.type_of(node).slurm; }
    [[nodiscard]] NodeState state(NodeIndex node) const;
    /// `gpu:a100:4`; empty for a node that has none.
    [[nodiscard]] std::string gres(NodeIndex node) const;
    [[nodiscard]] std::string gres_used(NodeIndex node) const;
    /// Empty for a node that Slurm does not know.
    [[nodiscard]] std::vector<std::string> partitions_of(NodeIndex node) const;

    Status status;
    Machine machine;
    std::vector<Resources> used;  ///< These two are for each node.
    std::vector<std::uint64_t> used_gpus;
};

/// `idle`, `mixed` or `allocated`.
[[nodiscard]] std::string state_word(NodeState state);

}  // namespace gemello
