#include "live/loopback.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "base/error.h"

namespace gemello {
namespace {

sockaddr_in loopback_address(std::int64_t number) {
    return {AF_INET, htons(static_cast<std::uint16_t>(number)), {htonl(INADDR_LOOPBACK)}};
}

/// It holds no small message back. Those that a listener accepts inherit that.
Fd prompt_socket(int flags) {
    Fd fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
    const int on = 1;
    setsockopt(fd.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return fd;
}

}  // namespace

LoopbackPort open_loopback_port(std::int64_t number) {
    Fd fd = prompt_socket(SOCK_NONBLOCK);
    sockaddr_in address = loopback_address(number);
    auto* general = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (!fd || bind(fd.get(), general, size) != 0 || listen(fd.get(), SOMAXCONN) != 0 ||
        getsockname(fd.get(), general, &size) != 0) {
        throw system_error(number == 0 ? "cannot listen on 127.0.0.1"
                                       : fmt::format("cannot listen on port {} of 127.0.0.1", number));
    }
    return {std::move(fd), ntohs(address.sin_port)};
}

Fd connect_to_loopback(std::int64_t number) {
    Fd fd = prompt_socket(0);
    const sockaddr_in address = loopback_address(number);
    if (connect(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throw system_error(fmt::format("cannot connect to port {} of 127.0.0.1", number));
    return fd;
}

}  // namespace gemello
