#pragma once

#include <cstdint>

#include "base/fd.h"

namespace gemello {

struct LoopbackPort {
    Fd socket;  ///< It does not block.
    std::int64_t number = 0;
};

/// Listens on 127.0.0.1; on a free port if `number` is 0. Throws `Error`, as does the next.
[[nodiscard]] LoopbackPort open_loopback_port(std::int64_t number);
[[nodiscard]] Fd connect_to_loopback(std::int64_t number);

}  // namespace gemello
