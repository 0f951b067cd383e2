#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "base/error.h"

namespace gemello {

/// A file with these bytes, for as long as it lives.
class TextFile {
public:
    explicit TextFile(std::string_view bytes) : descriptor_(memfd_create("test", MFD_CLOEXEC)) {
        if (write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes)) throw system_error("cannot write");
    }
    TextFile(const TextFile&) = delete;
    TextFile& operator=(const TextFile&) = delete;
    ~TextFile() { close(descriptor_); }

    [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(descriptor_); }

    /// The `Error` that `read(path())` throws, from after the file's name.
    [[nodiscard]] std::string error_of(auto read) const {
        try {
            static_cast<void>(read(path()));
        } catch (const Error& error) {
            const std::string message = error.what();
            return message.starts_with(path()) ? message.substr(path().size()) : "no file in: " + message;
        }
        return "no error";
    }

private:
    int descriptor_;
};

}  // namespace gemello
