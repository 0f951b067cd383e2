#pragma once

#include <span>
#include <string>
#include <vector>

#include "live/state_folder.h"
#include "machine/node_names.h"

namespace gemello {

// A node view is what bubblewrap shows a task: its node's host name, every node's name on loopback, and a /tmp of its
// job's own. It is for fidelity, and confines nothing.

/// Tries whether the host allows node views, and returns why not. Then it leaves a `hostname` among the twin's
/// commands.
[[nodiscard]] std::string prepare_node_views(const StateFolder& folder, const NodeNames& nodes);

/// What of the host's /tmp must stay in view for `paths` to be reached: the entries of /tmp that they lie in, or /tmp
/// itself if a file may have to be made there.
[[nodiscard]] std::vector<std::string> shared_tmp_for(std::span<const std::string> paths);

/// Where `path`, as a job sees it on a node, is on the host.
[[nodiscard]] std::filesystem::path path_on_node(const StateFolder& folder, JobId job, const std::string& node,
                                                 std::span<const std::string> shared_tmp,
                                                 const std::filesystem::path& path);

/// The words to put before a command so that it runs in a node's view.
[[nodiscard]] std::vector<std::string> node_view(const StateFolder& folder, JobId job, const std::string& node,
                                                 std::span<const std::string> shared_tmp);

}  // namespace gemello
