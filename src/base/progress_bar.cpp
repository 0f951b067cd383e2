#include "base/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <string>

namespace gemello {
namespace {

constexpr std::chrono::milliseconds between_draws{150};
constexpr int width = 30;

}  // namespace

ProgressBar::ProgressBar()
    : on_terminal_(isatty(STDERR_FILENO) == 1), next_draw_(std::chrono::steady_clock::now() + between_draws) {}

ProgressBar::~ProgressBar() {
    if (drawn_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double done, std::string_view note) {
    const auto now = std::chrono::steady_clock::now();
    if (!on_terminal_ || now < next_draw_) return;
    next_draw_ = now + between_draws;
    drawn_ = true;
    done = std::clamp(done, 0.0, 1.0);
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {}\033[K", std::string(static_cast<std::size_t>(done * width), '#'), width,
               done * 100, note);
}

}  // namespace gemello
