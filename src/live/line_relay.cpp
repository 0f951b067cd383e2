#include "live/line_relay.h"

#include <array>
#include <climits>

namespace gemello {

LineRelay::LineRelay(Fd from, int to, std::string label) : from_(std::move(from)), to_(to), label_(std::move(label)) {}

void LineRelay::pump() {
    std::array<char, 65536> buffer;
    const ssize_t count = read(from_.get(), buffer.data(), buffer.size());
    bool open = count > 0;
    if (open) unfinished_.append(buffer.data(), count);
    if (!open && !unfinished_.empty() && !label_.empty()) unfinished_ += '\n';

    std::string_view rest = unfinished_;
    std::string lines;
    while (!rest.empty()) {
        std::size_t size = rest.find('\n') + 1;
        if (size == 0 && count > 0 && rest.size() < buffer.size()) break;
        if (size == 0) size = rest.size();
        // A pipe keeps only writes up to this size in one piece.
        if (lines.size() + label_.size() + size > PIPE_BUF) open &= write_all(to_, std::exchange(lines, {}));
        lines.append(label_).append(rest.substr(0, size));
        rest.remove_prefix(size);
    }
    open &= write_all(to_, lines);
    unfinished_.erase(0, unfinished_.size() - rest.size());
    // When nobody reads on, this gives the task its SIGPIPE.
    if (!open) from_ = Fd();
}

}  // namespace gemello
