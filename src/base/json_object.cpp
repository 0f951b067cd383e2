#include "base/json_object.h"

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace gemello {

JsonObject& JsonObject::add(std::string_view key, const nlohmann::ordered_json& value) {
    return add_json(key, compact_json(value));
}

JsonObject& JsonObject::add_json(std::string_view key, std::string_view json) {
    if (!members_.empty()) members_ += ',';
    members_.append(compact_json(key)).append(":").append(json);
    return *this;
}

std::string compact_json(const nlohmann::ordered_json& json) {
    return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::string json_array(std::span<const std::string> items) {
    return '[' + join(items, ",") + ']';
}

}  // namespace gemello
