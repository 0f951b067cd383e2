#pragma once

#include <nlohmann/json_fwd.hpp>

#include "slurm/cluster.h"

// The `Overview`, `Machine` and `Nodes` of `web/src/dashboard/api.ts`.

namespace gemello {

[[nodiscard]] nlohmann::ordered_json overview_json(const ClusterView& cluster);
[[nodiscard]] nlohmann::ordered_json room_json(const ClusterView& cluster);
[[nodiscard]] nlohmann::ordered_json node_states_json(const ClusterView& cluster);

/// It changes with the machine file and its settings.
[[nodiscard]] std::string machine_id(const Status& status);

/// Nodes that stand together.
struct RoomGroup {
    struct Rack {
        std::string name;
        NodeSet nodes;
    };

    std::string name;
    std::vector<Rack> racks;
};

/// The nodes that Slurm knows, each once: by cell and rack, else by leaf switch, else by type.
[[nodiscard]] std::vector<RoomGroup> room_groups(const Machine& machine);

}  // namespace gemello
