#pragma once

#include <string>

#include "base/fd.h"

namespace gemello {

/// Passes a task's output on in whole lines, so that those of several tasks do not mix.
class LineRelay {
public:
    LineRelay(Fd from, int to, std::string label);

    /// Negative once the output has ended.
    [[nodiscard]] int fd() const { return from_.get(); }
    /// Reads once.
    void pump();

private:
    Fd from_;
    int to_;
    std::string label_;
    std::string unfinished_;
};

}  // namespace gemello
