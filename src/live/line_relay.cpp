#include "live/line_relay.h"

#include <algorithm>
#include <array>
#include <climits>
#include <thread>

#include "live/process.h"

namespace gemello {

LineRelay::LineRelay(Fd from, int to, std::string label, bool whole_lines)
    : from_(std::move(from)), to_(to), label_(std::move(label)), whole_lines_(whole_lines) {}

void LineRelay::pump() {
    std::array<char, 65536> buffer;
    const ssize_t count = read(from_.get(), buffer.data(), buffer.size());
    bool open = count > 0;
    if (!whole_lines_) {
        if (!open || !write_all(to_, {buffer.data(), static_cast<std::size_t>(count)})) from_ = Fd();
        return;
    }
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

Fd relay_in_background(std::vector<LineRelay> relays) {
    Pipe done;
    if (relays.empty()) return std::move(done.reader);
    std::thread([all = std::move(relays), running = std::move(done.writer)]() mutable {
        while (!all.empty()) {
            std::vector<int> fds(all.size());
            std::ranges::transform(all, fds.begin(), &LineRelay::fd);
            const auto ready = wait_readable(fds);
            for (std::size_t relay = 0; relay < all.size(); ++relay) {
                if (ready[relay]) all[relay].pump();
            }
            std::erase_if(all, [](const LineRelay& relay) { return relay.fd() < 0; });
        }
    }).detach();
    return std::move(done.reader);
}

}  // namespace gemello
