#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "machine/machine.h"
#include "site/import_notes.h"
#include "site/site_folder.h"

namespace gemello {

/// A site as a machine file.
struct ImportedSite {
    std::string toml;  ///< Without the notes.
    Machine machine;
    std::vector<SeenFile> files;
    std::vector<ImportNote> notes;
};

/// Reads a folder of a site's files, or one file. Throws `Error` with the file, line and cause.
[[nodiscard]] ImportedSite import_site(const std::filesystem::path& path);

/// Writes the machine file, with the notes as comments, and returns what `gemello import` prints.
[[nodiscard]] std::string import_to_file(const std::string& path, const std::string& out, bool json);

}  // namespace gemello
