#pragma once

#include <optional>
#include <string>

namespace gemello {

struct TypedLine {
    std::string text;
    bool ended = false;  ///< By a line end, and not by the end of the input.
};

/// The next line of standard input, of which it reads no more. Throws `Error` at a line that is too long.
[[nodiscard]] std::optional<TypedLine> read_typed_line();

}  // namespace gemello
