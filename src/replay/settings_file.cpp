#include "replay/settings_file.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "machine/document.h"

namespace gemello {

nlohmann::ordered_json settings_json(const ReplaySettings& settings) {
    return {{"trace", settings.trace.path},
            {"since", settings.trace.since},
            {"time_format", settings.trace.time_format},
            {"dumped", settings.trace.dumped},
            {"policy", settings.policy},
            {"seed", settings.seed},
            {"jitter_s", settings.jitter.count()},
            {"set", settings.machine.overrides},
            {"machine_file", settings.machine.file},
            {"machine_text", settings.machine.text}};
}

ReplaySettings settings_from(const nlohmann::ordered_json& json) {
    return {{json.at("trace"), json.at("since"), json.at("time_format"), json.at("dumped")},
            {json.at("machine_file"), json.at("machine_text"), json.at("set").get<std::vector<std::string>>()},
            json.at("policy"),
            json.at("seed"),
            Seconds(json.at("jitter_s").get<std::int64_t>())};
}

nlohmann::ordered_json read_json_file(const std::filesystem::path& path) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing)) return {};
    // Copying a value recurses once for each of its levels.
    const auto check_depth = [&](int depth, nlohmann::ordered_json::parse_event_t, const nlohmann::ordered_json&) {
        if (std::cmp_greater(depth, max_nesting))
            throw Error(path.string(), 0, fmt::format("more than {} levels of nesting", max_nesting));
        return true;
    };
    auto json = nlohmann::ordered_json::parse(std::ifstream(path), check_depth, false);
    return json.is_discarded() ? nlohmann::ordered_json() : std::move(json);
}

std::optional<ReplaySettings> read_settings(const std::filesystem::path& run) {
    try {
        return settings_from(read_json_file(run / settings_file_name));
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

}  // namespace gemello
