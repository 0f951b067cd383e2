#pragma once

namespace gemello {

[[nodiscard]] constexpr bool is_digit(char c) {
    return static_cast<unsigned char>(c - '0') < 10;
}

/// The number that two digits spell, if it is less than `end`; else -1.
[[nodiscard]] constexpr int two_digits(const char* at, int end) {
    const int value = (at[0] - '0') * 10 + (at[1] - '0');
    return is_digit(at[0]) && is_digit(at[1]) && value < end ? value : -1;
}

}  // namespace gemello
