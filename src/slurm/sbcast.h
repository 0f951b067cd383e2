#pragma once

#include <filesystem>
#include <string>

#include "live/protocol.h"
#include "live/state_folder.h"

namespace gemello {

/// A file to send to a job's nodes.
struct FileBroadcast {
    std::filesystem::path source;
    std::filesystem::path destination;  ///< Absolute, as the job sees it.
    bool force = false;
    bool preserve = false;  ///< Its times.
};

/// Throws `SlurmError`.
void copy_to_node(const StateFolder& folder, const News& job, const std::string& node, const FileBroadcast& file);

}  // namespace gemello
