#pragma once

#include <vector>

#include "machine/document.h"
#include "machine/load.h"

namespace gemello {

inline constexpr std::string_view assumed_source = "assumed";
inline constexpr std::string_view override_source = "--set";

/// Takes the notes out of a document (`sources`, `require_sources`, and any table's `source`, `assumed`, `from_NAME`
/// and `site_only`), and stamps each value with what they say of it.
void trace_sources(Value& document);

/// The sources of the values in a table, for a message: `CITATION`, or `CITATION; assumed: KEY, KEY`.
[[nodiscard]] std::string summarize_sources(const Value& table);

[[nodiscard]] std::vector<Figure> collect_figures(const Value& document);

}  // namespace gemello
