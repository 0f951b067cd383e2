#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

namespace gemello {

/// The text of a JSON object, member by member. A large member can come as text, and so needs no tree.
class JsonObject {
public:
    /// Bytes that are not UTF-8 are replaced.
    JsonObject& add(std::string_view key, const nlohmann::ordered_json& value);
    /// `json` must be valid.
    JsonObject& add_json(std::string_view key, std::string_view json);

    [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }

private:
    std::string members_;
};

/// On one line. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string compact_json(const nlohmann::ordered_json& json);

/// The array of these JSON texts.
[[nodiscard]] std::string json_array(std::span<const std::string> items);

}  // namespace gemello
