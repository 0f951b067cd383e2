#include "tools/area_files.h"

#include <glob.h>

#include <span>

#include "base/replace.h"
#include "live/environment.h"
#include "live/process.h"
#include "live/site_files.h"

namespace gemello {
namespace fs = std::filesystem;

std::vector<std::string> folders_of(const StateFolder& twin, const Area& area, const std::string& account) {
    const std::string root = twin.site_root().string();
    const std::string literal_root = replaced(root, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
    glob_t found{};
    glob((literal_root + area_path(area, user_name(), account)).c_str(), GLOB_ONLYDIR, nullptr, &found);
    std::vector<std::string> folders;
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) folders.emplace_back(path + root.size());
    globfree(&found);
    return folders;
}

void for_each_file(const StateFolder& twin, const std::string& folder,
                   const std::function<void(const fs::path&, std::uintmax_t)>& visit) {
    std::error_code gone;
    fs::recursive_directory_iterator entry(twin.site_root().string() + folder,
                                           fs::directory_options::skip_permission_denied, gone);
    for (; entry != fs::recursive_directory_iterator(); entry.increment(gone)) {
        if (!fs::is_regular_file(entry->symlink_status(gone))) continue;
        if (const std::uintmax_t size = entry->file_size(gone); !gone) visit(entry->path(), size);
    }
}

}  // namespace gemello
