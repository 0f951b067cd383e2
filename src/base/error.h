#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gemello {

/// Something that the user can put right: bad usage, a bad file, a folder that cannot be written. Exit status 2.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error(cause) {}
    /// Reads `FILE:LINE: CAUSE`, or `FILE: CAUSE` for line 0.
    Error(std::string_view file, std::int64_t line, std::string_view cause);
};

/// Reads `ACTION: REASON`, with the reason that `errno` gives.
[[nodiscard]] Error system_error(std::string_view action);

}  // namespace gemello
