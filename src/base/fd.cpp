#include "base/fd.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace gemello {

std::string read_up_to(int fd, std::size_t size) {
    std::string bytes;
    std::array<char, 65536> buffer;
    while (bytes.size() < size) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer.data(), std::min(buffer.size(), size - bytes.size())));
        if (count <= 0) break;
        bytes.append(buffer.data(), count);
    }
    return bytes;
}

std::string read_file_up_to(const std::string& path, std::size_t size) {
    return read_up_to(Fd(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get(), size);
}

bool write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
        if (count < 0) return false;
        bytes.remove_prefix(count);
    }
    return true;
}

}  // namespace gemello
