#pragma once

#include <string>

namespace gemello {

inline constexpr const char* password_variable = "GEMELLO_PASSWORD";
inline constexpr const char* code_variable = "GEMELLO_OTP";

// Each takes its variable if that is set, and else a line of standard input, for which it prompts on a terminal. It
// throws `Error` if there is neither.

[[nodiscard]] std::string ask_password();
/// A terminal is asked twice.
[[nodiscard]] std::string ask_new_password();
[[nodiscard]] std::string ask_code();

}  // namespace gemello
