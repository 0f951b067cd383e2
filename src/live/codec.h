#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.h"

namespace gemello {

/// A record or message as MessagePack, with its fields by name: a reader skips those that it does not know.
template <class T>
[[nodiscard]] std::string encode(const T& value);

/// Throws `Error` if the bytes are no `T`.
template <class T>
[[nodiscard]] T decode(std::string_view bytes);

/// On a stream, each message follows its size.
inline constexpr std::size_t frame_header_bytes = 4;

[[nodiscard]] std::string frame(std::string_view bytes);
[[nodiscard]] std::size_t frame_size(std::string_view header);

/// Nothing if the stream ends first.
[[nodiscard]] std::optional<std::string> read_frame(int fd);

/// In one write, so that small messages of several writers do not mix in a pipe.
template <class T>
bool send_message(int fd, const T& message) {
    return write_all(fd, frame(encode(message)));
}

template <class T>
[[nodiscard]] std::optional<T> receive_message(int fd) {
    const auto bytes = read_frame(fd);
    return bytes ? std::optional(decode<T>(*bytes)) : std::nullopt;
}

}  // namespace gemello
