#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"

namespace gemello {

/// A record or message as MessagePack, with its fields by name: a reader skips those that it does not know.
template <class T>
[[nodiscard]] std::string encode(const T& value);

/// Throws `Error` if the bytes are no `T`.
template <class T>
[[nodiscard]] T decode(std::string_view bytes);

/// What `encode` would make of a `Reply`.
struct EncodedReply {
    std::string bytes;
};

struct JobRecord;
struct Step;

/// Encodes a `Listing` without one being made. Each record is a message within it, so that the reader needs a tree of
/// only one at a time.
class ListingWriter {
public:
    /// The bytes must last until `finish`.
    void add_submission(std::string_view encoded) { submissions_.push_back(encoded); }
    void add_job(const JobRecord& job, std::span<const Step> steps);
    [[nodiscard]] EncodedReply finish() const;

private:
    std::vector<std::string_view> submissions_;
    std::string jobs_;
    std::size_t job_count_ = 0;
    std::vector<const Step*> steps_;
    std::string scratch_;
};

/// On a stream, each message follows its size.
inline constexpr std::size_t frame_header_bytes = 4;

void append_frame(std::string& stream, std::string_view bytes);
[[nodiscard]] std::string frame(std::string_view bytes);
[[nodiscard]] std::size_t frame_size(std::string_view header);

/// Nothing if the stream ends first.
[[nodiscard]] std::optional<std::string> read_frame(int fd);

/// A file in memory from which a child can read these bytes as one message. No descriptor if that fails.
[[nodiscard]] Fd frame_file(std::string_view bytes);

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
