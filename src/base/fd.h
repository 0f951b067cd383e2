#pragma once

#include <unistd.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace gemello {

/// Owns a file descriptor.
class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : fd_(fd) {}
    Fd(Fd&& other) noexcept : fd_(other.release()) {}
    Fd& operator=(Fd other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Fd() {
        if (fd_ >= 0) close(fd_);
    }

    [[nodiscard]] int get() const { return fd_; }
    [[nodiscard]] int release() { return std::exchange(fd_, -1); }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_ = -1;
};

/// Reads until it has `size` bytes, the input ends or reading fails.
[[nodiscard]] std::string read_up_to(int fd, std::size_t size);

/// At most `size` bytes from its start; empty if it cannot be opened.
[[nodiscard]] std::string read_file_up_to(const std::string& path, std::size_t size);

/// False if writing fails.
bool write_all(int fd, std::string_view bytes);

}  // namespace gemello
