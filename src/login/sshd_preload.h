#pragma once

#include <string_view>

namespace gemello {

/// The shared library that is built from `sshd_preload.c`.
[[nodiscard]] std::string_view sshd_preload();

}  // namespace gemello
