#include "base/output_file.h"

#include <unistd.h>

#include <string>
#include <utility>

#include "base/error.h"

namespace gemello {

namespace {

namespace fs = std::filesystem;

/// A device, a pipe or a link must be written through, not replaced.
bool is_replaceable(const fs::path& path) {
    std::error_code missing;
    const fs::file_status status = fs::symlink_status(path, missing);
    return !fs::exists(status) || fs::is_regular_file(status);
}

}  // namespace

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)),
      draft_(is_replaceable(path_) ? path_.string() + ".part" + std::to_string(getpid()) : ""),
      file_(std::fopen(draft_.empty() ? path_.c_str() : draft_.c_str(), "we")) {
    if (file_ == nullptr) throw system_error("cannot write " + path_.string());
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        throw system_error("cannot write " + path_.string());
    }
}

void OutputFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
        (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0)) {
        throw system_error("cannot write " + path_.string());
    }
}

}  // namespace gemello
