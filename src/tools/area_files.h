#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "live/state_folder.h"
#include "machine/storage.h"

namespace gemello {

/// The caller's folders of an area, or those of an account, by the site's paths. `*` is all accounts that have one.
[[nodiscard]] std::vector<std::string> folders_of(const StateFolder& twin, const Area& area,
                                                  const std::string& account = "*");

/// `$HOME` is the host's, which holds much else and can take minutes to count.
[[nodiscard]] inline bool is_counted(const Area& area) {
    return area.variable != "HOME";
}

[[nodiscard]] inline bool is_of_accounts(const Area& area) {
    return area.path.find("{user}") == std::string::npos;
}

/// Visits the files below one of those, by the host's paths, with their sizes. Links are not followed.
void for_each_file(const StateFolder& twin, const std::string& folder,
                   const std::function<void(const std::filesystem::path&, std::uintmax_t)>& visit);

}  // namespace gemello
