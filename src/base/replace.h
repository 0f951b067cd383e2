#pragma once

#include <absl/strings/str_replace.h>

#include <string>
#include <string_view>

namespace gemello {

/// With each first text of a pair replaced by the second, in one pass. Debian's Abseil has a `string_view` of its own.
[[nodiscard]] inline std::string replaced(
    std::string_view text, std::initializer_list<std::pair<absl::string_view, absl::string_view>> pairs) {
    return absl::StrReplaceAll({text.data(), text.size()}, pairs);
}

/// In double quotes, with the escapes that C, Lua and TOML share. Other control characters stay as they are.
[[nodiscard]] inline std::string string_literal(std::string_view text) {
    return '"' + replaced(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}}) + '"';
}

}  // namespace gemello
