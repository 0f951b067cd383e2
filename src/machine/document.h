#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace gemello {

inline constexpr std::size_t max_machine_file_bytes = 16 << 20;
inline constexpr std::size_t max_nesting = 64;
inline constexpr std::size_t max_name_bytes = 255;

/// Where a value was written. It points into the `MachineSource`.
struct Place {
    std::string_view origin;  ///< The file's name, or the `KEY=VALUE` of an override.
    std::int64_t line = 0;
    bool is_override = false;

    [[nodiscard]] Error error(std::string_view cause) const;
};

/// Where a figure comes from.
struct Citation {
    std::string work;   ///< A publication, `assumed` or `--set`; empty if the file does not say.
    std::string where;  ///< The place in it.

    [[nodiscard]] std::string text() const { return where.empty() ? work : work + ", " + where; }
};

/// A value of a machine file. Unlike TOML's own tables, these keep the file's order. Scalars are kept as text, and
/// their key decides how they are read, so that `--set` needs no quotes.
struct Value {
    enum class Kind : std::uint8_t { scalar, list, table };

    Kind kind = Kind::table;
    std::string key;
    std::string text;
    std::vector<Value> items;
    Place place;
    std::shared_ptr<const Citation> source;  ///< Set by `trace_sources`.
    bool implied = false;    ///< The file lacks it, and an override's dotted key passes through it or ends at it.
    bool removed = false;    ///< By an override with no value.
    bool site_only = false;  ///< A strict machine lacks it.
    mutable std::uint32_t last_found = 0;  ///< Of `items`, by `find`.

    [[nodiscard]] const Value* find(std::string_view name) const;
    [[nodiscard]] Value* find(std::string_view name);
    [[nodiscard]] std::vector<std::string> keys() const;
    /// The texts of a list, or the parts of a scalar between its commas.
    [[nodiscard]] std::vector<std::string> words() const;
};

/// Stops soon after the limit, which the parser then reports.
[[nodiscard]] std::string read_document_file(const std::string& path);
[[nodiscard]] Value parse_document(std::string_view file, std::string_view text);

/// Applies one `KEY=VALUE`.
void apply_override(Value& document, std::string_view assignment);

/// Erases the values that have `flag`, at any depth, and tells whether there were any.
bool erase_flagged(Value& table, bool Value::*flag);

/// `a.b`, or `b` at the top of the file.
[[nodiscard]] std::string dotted(std::string_view path, std::string_view key);

/// `unknown NOUN "WORD"`, with the nearest of the known words, or else a few of them.
[[nodiscard]] std::string unknown(std::string_view noun, std::string_view word, std::span<const std::string> known);

}  // namespace gemello
