#pragma once

#include <nlohmann/json_fwd.hpp>

#include "advise/assessment.h"

namespace gemello {

// The forms in which `check` prints an assessment.

/// As a compiler prints its messages.
[[nodiscard]] std::string findings_text(const ScriptFile& script, std::span<const Finding> findings, bool colour);
/// The verdict, and what the job would get and cost.
[[nodiscard]] std::string summary_text(const Machine& machine, const ScriptFile& script, const Assessment& assessment,
                                       bool colour);
/// Workflow commands of GitHub Actions.
[[nodiscard]] std::string github_annotations(const ScriptFile& script, std::span<const Finding> findings);
[[nodiscard]] std::string github_error(const std::string& file, std::string_view message);
[[nodiscard]] nlohmann::ordered_json assessment_json(const Machine& machine, const ScriptFile& script,
                                                     const Assessment& assessment);

/// Valid UTF-8, with `?` for each control character, so that a script cannot steer the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Counted in characters from 1; 0 for no place.
[[nodiscard]] int column_of(const ScriptFile& script, Span span);

}  // namespace gemello
