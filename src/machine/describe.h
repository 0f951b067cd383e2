#pragma once

#include <string>

#include "machine/load.h"

namespace gemello {

/// What `gemello describe` is asked for.
struct DescribeOptions {
    bool json = false;
    bool sources = false;  ///< Every figure with its source.
    bool toml = false;     ///< The machine file itself.
    std::string node;      ///< This node alone.
};

[[nodiscard]] std::string describe(const MachineChoice& choice, const DescribeOptions& options);

/// The totals of the built-in machines; or of `choice` alone, if it names or changes a machine.
[[nodiscard]] std::string list_machines(const MachineChoice& choice, bool json);

}  // namespace gemello
