#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "site/site_config.h"

namespace gemello {

/// A file that an import looked at.
struct SeenFile {
    std::string path;
    bool read = false;
    std::string what;  ///< What it holds, or why it was not read.
};

/// Reads into `config` each file of a folder that has a known content, or one file and what Slurm would read with it.
[[nodiscard]] std::vector<SeenFile> read_site_folder(const std::filesystem::path& path, SiteConfig& config);

}  // namespace gemello
