#include "slurm/input_broadcast.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

namespace gemello {
namespace {

struct Reader {
    Fd pipe;
    std::size_t sent = 0;  ///< Of the backlog.
};

void copy_input(std::vector<Reader> readers) {
    std::string backlog;
    std::array<char, 65536> buffer{};
    for (bool more = true; !readers.empty();) {
        const auto is_served = [&](const Reader& reader) { return reader.sent == backlog.size(); };
        std::vector<pollfd> polled{{more && std::ranges::any_of(readers, is_served) ? STDIN_FILENO : -1, POLLIN, 0}};
        for (const Reader& reader : readers) polled.push_back({is_served(reader) ? -1 : reader.pipe.get(), POLLOUT, 0});
        poll(polled.data(), polled.size(), -1);
        if (polled.front().revents != 0) {
            const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
            more = count > 0;
            if (more) backlog.append(buffer.data(), count);
        }
        std::size_t least = backlog.size();
        for (Reader& reader : readers) {
            const ssize_t count = write(reader.pipe.get(), &backlog[reader.sent], backlog.size() - reader.sent);
            if (count > 0) reader.sent += count;
            if ((count < 0 && errno != EAGAIN) || (!more && is_served(reader))) reader.pipe = Fd();
            if (reader.pipe) least = std::min(least, reader.sent);
        }
        std::erase_if(readers, [](const Reader& reader) { return !reader.pipe; });
        if (least < backlog.size() / 2) continue;
        backlog.erase(0, least);
        for (Reader& reader : readers) reader.sent -= least;
    }
}

}  // namespace

void broadcast_input(std::vector<Fd> pipes) {
    std::vector<Reader> readers;
    for (Fd& pipe : pipes) {
        fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
        readers.push_back({std::move(pipe)});
    }
    if (!readers.empty()) std::thread(copy_input, std::move(readers)).detach();
}

}  // namespace gemello
