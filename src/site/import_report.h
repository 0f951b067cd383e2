#pragma once

#include <span>
#include <string>

#include "site/import.h"

namespace gemello {

/// What was written to `out`, and from which files.
[[nodiscard]] std::string import_summary(const ImportedSite& site, const std::string& out);

/// The notes under a heading for each kind. Those that differ only in their line share a row.
[[nodiscard]] std::string import_notes_text(std::span<const ImportNote> notes);

[[nodiscard]] std::string import_json(const ImportedSite& site, const std::string& out);

}  // namespace gemello
