#include "mpi/loopback.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>

#include "base/error.h"

namespace gemello {
namespace {

sockaddr_in loopback_address(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/// It holds no small message back. Those that a listener accepts inherit that.
Fd prompt_socket() {
    Fd fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return fd;
}

}  // namespace

LoopbackPort listen_on_loopback() {
    Fd listener = prompt_socket();
    sockaddr_in address = loopback_address(0);
    auto* const general = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listener.get(), general, size) != 0 || listen(listener.get(), SOMAXCONN) != 0 ||
        getsockname(listener.get(), general, &size) != 0)
        throw system_error("cannot listen on 127.0.0.1");
    return {std::move(listener), ntohs(address.sin_port)};
}

Fd connect_to_loopback(std::uint16_t port) {
    Fd fd = prompt_socket();
    const sockaddr_in address = loopback_address(port);
    if (connect(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throw system_error("cannot connect to 127.0.0.1");
    return fd;
}

bool pass_on(const Fd& from, const Fd& to) {
    bool any = false;
    std::array<char, 16384> buffer;
    for (ssize_t count = 0; (count = read(from.get(), buffer.data(), buffer.size())) > 0; any = true)
        write_all(to.get(), {buffer.data(), static_cast<std::size_t>(count)});
    shutdown(to.get(), SHUT_WR);
    return any;
}

}  // namespace gemello
