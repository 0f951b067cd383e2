#pragma once

#include <span>
#include <string_view>

namespace gemello {

/// A machine file that the binary carries.
struct BuiltInMachine {
    std::string_view name;
    std::string_view text;
};

/// The flagship comes first.
[[nodiscard]] std::span<const BuiltInMachine> built_in_machines();

}  // namespace gemello
