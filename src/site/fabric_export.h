#pragma once

#include <string>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// A file for another tool, and what its user should know.
struct FabricFile {
    std::string text;
    std::string summary;
    std::vector<std::string> notes;
};

// These leave out the parts that have failed, and throw `Error`.

/// As ibnetdiscover prints it, and ibsim reads it.
[[nodiscard]] FabricFile ibnetdiscover_file(const Machine& machine);
/// A platform of SimGrid, with a link for each bundle of cables.
[[nodiscard]] FabricFile simgrid_file(const Machine& machine);

/// Writes it to `out`, and returns what is to be printed, which for `-` is the file itself.
[[nodiscard]] std::string export_fabric(const FabricFile& file, const std::string& out, bool json);

}  // namespace gemello
