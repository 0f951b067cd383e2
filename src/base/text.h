#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

/// Without blanks, tabs and line ends at either end.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Keeps empty parts; empty text has no parts.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string to_upper(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Whether `word` is a start of `name` of at least `least` letters, in any letter case.
[[nodiscard]] bool abbreviates(std::string_view word, std::string_view name, std::size_t least = 1);

/// How many letters must be added, dropped or changed to make one of the other, in any letter case.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate that `word` is most likely a misspelling of, if any is close.
[[nodiscard]] std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

/// 4992 as `4,992`.
[[nodiscard]] std::string with_commas(std::int64_t number);

/// `1 node`, `4,992 nodes`.
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = "s");

/// Whether it has only letters, digits, `_`, `-` and `.`, and starts with neither of the last two.
[[nodiscard]] bool is_plain_name(std::string_view name);

/// With `?` for each control character, and so fit for a terminal.
[[nodiscard]] std::string legible(std::string_view text);

/// Quoted, so that a shell reads it as this one word.
[[nodiscard]] std::string shell_word(std::string_view text);

/// The whole of `text` as a number that `T` can hold.
template <class T = std::int64_t>
[[nodiscard]] std::optional<T> parse_number(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace gemello
