#include "base/output_file.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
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

/// The drafts that a fatal signal must not leave behind.
std::array<std::atomic<const char*>, 16> drafts;

void remove_drafts(int signal) {
    for (const auto& draft : drafts) {
        if (const char* path = draft.load()) unlink(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void replace_draft(const char* old_path, const char* new_path) {
    for (auto& draft : drafts) {
        if (const char* expected = old_path; draft.compare_exchange_strong(expected, new_path)) return;
    }
}

void watch_draft(const char* path) {
    replace_draft(nullptr, path);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // A signal that is ignored, as under nohup, or handled stays so.
        if (const auto before = std::signal(signal, remove_drafts); before != SIG_DFL) std::signal(signal, before);
    }
}

}  // namespace

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)),
      draft_(is_replaceable(path_) ? path_.string() + ".part" + std::to_string(getpid()) : ""),
      file_(std::fopen(draft_.empty() ? path_.c_str() : draft_.c_str(), "we")) {
    if (file_ == nullptr) throw system_error("cannot write " + path_.string());
    if (!draft_.empty()) watch_draft(draft_.c_str());
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (draft_.empty()) return;
    std::remove(draft_.c_str());
    replace_draft(draft_.c_str(), nullptr);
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

void write_whole(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

void make_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) throw Error("cannot make the folder \"" + path.string() + "\": " + error.message());
}

}  // namespace gemello
