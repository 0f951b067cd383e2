#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "replay/replay.h"

namespace gemello {

inline constexpr const char* settings_file_name = "settings.json";

[[nodiscard]] nlohmann::ordered_json settings_json(const ReplaySettings& settings);
/// Throws nlohmann's exceptions.
[[nodiscard]] ReplaySettings settings_from(const nlohmann::ordered_json& json);

/// Null if the file is missing, or is not JSON.
[[nodiscard]] nlohmann::ordered_json read_json_file(const std::filesystem::path& path);

/// Those of a run, if its folder has them. The trace's path may be relative to that folder.
[[nodiscard]] std::optional<ReplaySettings> read_settings(const std::filesystem::path& run);

}  // namespace gemello
