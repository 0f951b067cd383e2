#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "live/state_folder.h"

namespace gemello {

/// The host's Apptainer or Singularity.
struct ContainerRuntime {
    /// It prefers the one of this name. Throws `Error` if there is none.
    ContainerRuntime(const StateFolder& folder, const std::string& preferred);

    /// What `exec` and its like need in order to work on one of the twin's nodes.
    [[nodiscard]] std::vector<std::string> node_options() const;

    std::filesystem::path program;
    bool is_apptainer = false;
};

}  // namespace gemello
