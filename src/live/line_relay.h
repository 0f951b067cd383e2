#pragma once

#include <string>
#include <vector>

#include "base/fd.h"

namespace gemello {

/// Passes a task's output on as it comes, or in whole lines, so that those of several tasks do not mix.
class LineRelay {
public:
    LineRelay(Fd from, int to, std::string label, bool whole_lines);

    /// Negative once the output has ended.
    [[nodiscard]] int fd() const { return from_.get(); }
    /// Reads once.
    void pump();

private:
    Fd from_;
    int to_;
    std::string label_;
    bool whole_lines_;
    std::string unfinished_;
};

/// Pumps them all on a thread of its own, so that a reader who stalls holds up nothing else. The descriptor that it
/// returns ends when all the output has.
[[nodiscard]] Fd relay_in_background(std::vector<LineRelay> relays);

}  // namespace gemello
