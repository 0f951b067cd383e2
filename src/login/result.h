#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace gemello {

inline void print_login_json(const nlohmann::ordered_json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

}  // namespace gemello
