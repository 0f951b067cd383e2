#include "base/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace gemello {

Error::Error(std::string_view file, std::int64_t line, std::string_view cause)
    : std::runtime_error(line > 0 ? fmt::format("{}:{}: {}", file, line, cause) : fmt::format("{}: {}", file, cause)) {}

Error system_error(std::string_view action) {
    return Error(fmt::format("{}: {}", action, std::strerror(errno)));
}

}  // namespace gemello
