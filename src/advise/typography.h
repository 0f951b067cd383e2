#pragma once

#include <string>
#include <string_view>

namespace gemello {

/// A word processor's character, and the one that it stands for.
struct LookAlike {
    std::string_view letter;
    std::string_view plain;
    std::string_view name;
};

/// The one that the text starts with; null if none.
[[nodiscard]] const LookAlike* look_alike_at(std::string_view text);

/// The first in a directive's word that was surely not meant; null if none.
[[nodiscard]] const LookAlike* slip_in(std::string_view word);

/// The words with plain characters. A word processor makes one dash of the two before a long option.
[[nodiscard]] std::string in_plain_characters(std::string_view words);

}  // namespace gemello
