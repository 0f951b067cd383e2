#pragma once

#include <cstdint>

#include "base/fd.h"

namespace gemello {

struct LoopbackPort {
    Fd listener;
    std::uint16_t number = 0;
};

/// Any free TCP port of 127.0.0.1. Throws `Error`.
[[nodiscard]] LoopbackPort listen_on_loopback();
/// Throws `Error`.
[[nodiscard]] Fd connect_to_loopback(std::uint16_t port);

/// Passes on what `from` sends until it ends, and then ends `to`'s input. Returns whether there was anything.
bool pass_on(const Fd& from, const Fd& to);

}  // namespace gemello
