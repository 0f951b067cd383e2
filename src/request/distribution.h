#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gemello {

/// `--distribution`: how tasks go over nodes, and their CPUs over sockets and cores.
struct Distribution {
    enum class Nodes : std::uint8_t { unset, block, cyclic, plane, arbitrary };
    /// Whether to move on to the next socket or core when it is full, after each task, or after each CPU.
    enum class Pace : std::uint8_t { block, cyclic, fcyclic };

    Nodes nodes = Nodes::unset;
    Pace sockets = Pace::cyclic;
    Pace cores = Pace::block;
    std::int32_t plane = 0;  ///< How many ranks a node gets in its turn; 0 for all of its own, or if not yet known.
    bool pack = false;
    std::string name;  ///< As Slurm repeats it: `block:cyclic,pack`.

    /// Planes keep their tasks together on a socket too.
    [[nodiscard]] Pace socket_pace() const { return nodes == Nodes::plane ? Pace::block : sockets; }
};

/// No text is the default. Throws `SlurmError`.
[[nodiscard]] Distribution read_distribution(std::string_view given);

/// Whether the text starts as a distribution does, well formed or not.
[[nodiscard]] bool looks_like_distribution(std::string_view text);

}  // namespace gemello
