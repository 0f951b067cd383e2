#pragma once

#include <optional>

namespace gemello {

/// If this program was started as `site_tool_name`, runs the tool that its first argument names, and returns its
/// status.
[[nodiscard]] std::optional<int> run_as_site_tool(int argc, char** argv);

}  // namespace gemello
