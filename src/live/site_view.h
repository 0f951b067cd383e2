#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "live/state_folder.h"

namespace gemello {

// The site's view is the host as a login node shows it: with that node's name, every node's name on loopback, and the
// site's folders at `/`. The daemon lives in it, shells join it, and a node's view starts from it.

/// The file that has the login node's name; it is empty if the machine has no such node.
[[nodiscard]] std::filesystem::path login_host_file(const StateFolder& folder);

/// What the view has for /etc/profile.d.
[[nodiscard]] std::filesystem::path profile_folder(const StateFolder& folder);

/// The script that the view has in place of each command of a Slurm on the host.
[[nodiscard]] std::filesystem::path slurm_cover(const StateFolder& folder);

/// The start of a command line of bubblewrap that shows all that, under this host name if it is not empty.
[[nodiscard]] std::vector<std::string> site_view(const StateFolder& folder, const std::string& host);

/// Moves this process into a new view, if the host allows one. It must have no other thread, as for `join_site_view`.
void open_site_view(const StateFolder& folder);

/// Whether this process, or the one that it was forked from, has opened a view. Then it may mount file systems there.
[[nodiscard]] bool owns_site_view();

/// Moves this process into the view of `member`, unless it is in one of this twin's, or would lose its working folder.
void join_site_view(const StateFolder& folder, pid_t member);

/// `NAME=FOLDER` with a site's own path, as this process can use it: in the twin's folder, if it is not in view.
[[nodiscard]] std::string within_reach(const StateFolder& folder, const std::string& variable);

}  // namespace gemello
