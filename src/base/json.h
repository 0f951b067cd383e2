#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>

namespace gemello {

/// As commands print it. Bytes that are not UTF-8, as a path may have, are replaced.
[[nodiscard]] inline std::string json_text(const nlohmann::ordered_json& json) {
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

inline void print_json(const nlohmann::ordered_json& json) {
    fmt::print("{}", json_text(json));
}

}  // namespace gemello
