#pragma once

#include <string>
#include <vector>

#include "live/state_folder.h"
#include "machine/machine.h"

namespace gemello {

/// Throws `Error` if a command of the site has the name of one of the twin's own.
void check_site_commands(const Machine& machine);

/// Writes what a twin's folder has of the site: its host names, the tops of its folders, and its commands.
void furnish_site(const StateFolder& folder, const Machine& machine);

/// The `PATH` that the twin was started with. Modules and containers use the programs on it.
[[nodiscard]] std::string host_path(const StateFolder& folder);

/// Makes the folders that this user has in this account, if they are missing.
void make_areas(const StateFolder& folder, const Machine& machine, const std::string& user, const std::string& account);

/// An area's folder, by the site's own path.
[[nodiscard]] std::string area_path(const Area& area, const std::string& user, const std::string& account);

[[nodiscard]] const std::string& default_account_of(const Machine& machine, const std::string& user);

/// `NAME=FOLDER` for each area of the user's default account. `HOME` is not among them, for it stays the host's.
[[nodiscard]] std::vector<std::string> area_variables(const Machine& machine, const std::string& user);

}  // namespace gemello
