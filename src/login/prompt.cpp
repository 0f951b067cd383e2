#include "login/prompt.h"

#include <fmt/core.h>
#include <termios.h>

#include <array>
#include <csignal>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"

namespace gemello {
namespace {

/// A byte at a time, so that the next line stays for whoever reads next.
std::optional<std::string> read_answer() {
    constexpr std::size_t longest = 4096;
    std::string line;
    for (std::string letter; line.size() < longest && (letter = read_up_to(STDIN_FILENO, 1)) != "\n"; line += letter) {
        if (letter.empty()) return line.empty() ? std::nullopt : std::optional(line);
    }
    if (line.ends_with('\r')) line.pop_back();
    return line;
}

/// Signals wait until the terminal echoes again.
std::optional<std::string> read_unseen(const termios& settings, std::string_view prompt) {
    sigset_t before;
    sigprocmask(SIG_SETMASK, nullptr, &before);
    const SignalReader signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    termios silent = settings;
    silent.c_lflag &= ~ECHO;
    tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    fmt::print(stderr, "{}: ", prompt);
    auto line = wait_readable(std::array{signals.fd(), STDIN_FILENO})[0] ? std::nullopt : read_answer();
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
    fmt::print(stderr, "\n");
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return line;
}

std::string ask_secret(std::string_view prompt, const char* name) {
    if (std::string given = variable(name); !given.empty()) return given;
    termios settings{};
    const auto line = tcgetattr(STDIN_FILENO, &settings) == 0 ? read_unseen(settings, prompt) : read_answer();
    if (!line)
        throw Error(fmt::format("no {} was given: set {}, or send it as a line of input", to_lower(prompt), name));
    return *line;
}

}  // namespace

std::string ask_password() {
    return ask_secret("Password", password_variable);
}

std::string ask_new_password() {
    std::string password = ask_secret("New password", password_variable);
    if (isatty(STDIN_FILENO) == 1 && ask_secret("Password again", password_variable) != password)
        throw Error("the passwords differ");
    return password;
}

std::string ask_code() {
    return ask_secret("One-time code", code_variable);
}

}  // namespace gemello
