#pragma once

#include <chrono>
#include <string_view>

namespace gemello {

/// A bar on standard error, if that is a terminal and the work takes a while. It is wiped at the end.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// `done` is from 0 to 1.
    void show(double done, std::string_view note);

private:
    bool on_terminal_;
    bool drawn_ = false;
    std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace gemello
