#pragma once

#include <span>
#include <string>
#include <vector>

#include "live/protocol.h"
#include "live/state_folder.h"

namespace gemello {

// A node view is what bubblewrap shows a task: the site's view, with its node's host name and a /tmp of its job's own.
// It is for fidelity, and confines nothing.

/// Tries whether the host allows node views, and returns why not. Then it leaves a `hostname` among the twin's
/// commands.
[[nodiscard]] std::string prepare_node_views(const StateFolder& folder);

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

/// The `$TMPDIR` of a job whose partition has a rule. Without a /tmp of its own, it gets a folder in the twin's.
[[nodiscard]] std::string tmpdir_on_nodes(const StateFolder& folder, const News& news);

}  // namespace gemello
