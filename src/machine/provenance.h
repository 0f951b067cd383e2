#pragma once

#include <optional>
#include <vector>

#include "machine/document.h"

namespace gemello {

inline constexpr std::string_view assumed_source = "assumed";
inline constexpr std::string_view override_source = "--set";

/// One value of a machine file, and where it comes from.
struct Figure {
    std::string key;  ///< As `--set` takes it.
    std::string value;
    Citation source;
};

/// Takes the notes out of a document (`sources`, `require_sources`, and any table's `source`, `assumed`, `from_NAME`
/// and `site_only`), and stamps each value with what they say of it.
/// A fault in the notes is returned, not thrown: it often follows from a misspelt key, which is the better thing to
/// report.
[[nodiscard]] std::optional<Error> trace_sources(Value& document);

/// The sources of the values in a table, for a message: `CITATION`, or `CITATION; assumed: KEY, KEY`.
[[nodiscard]] std::string summarize_sources(const Value& table);

/// In the file's order.
[[nodiscard]] std::vector<Figure> collect_figures(const Value& document);

}  // namespace gemello
