#include "base/output_file.h"

#include <unistd.h>

#include <string>
#include <utility>

#include "base/error.h"

namespace gemello {

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)),
      draft_(path_.string() + ".part" + std::to_string(getpid())),
      file_(std::fopen(draft_.c_str(), "we")) {
    if (file_ == nullptr) throw system_error("cannot write " + path_.string());
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        throw system_error("cannot write " + path_.string());
    }
}

void OutputFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0) {
        throw system_error("cannot write " + path_.string());
    }
}

}  // namespace gemello
