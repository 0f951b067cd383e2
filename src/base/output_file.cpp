#include "base/output_file.h"

#include <absl/cleanup/cleanup.h>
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

using Leftovers = std::array<std::atomic<const char*>, 16>;

/// What a fatal signal must not leave behind.
Leftovers drafts;
Leftovers new_folders;
/// The signal may go to any thread, so it is put off by these and not by a mask.
std::atomic<bool> renaming;
std::atomic<int> caught_signal;

void clean_up_and_die(int signal) {
    caught_signal = signal;
    if (renaming) return;
    for (const auto& draft : drafts) {
        if (const char* path = draft.load()) unlink(path);
    }
    for (const auto& folder : new_folders) {
        if (const char* path = folder.load()) rmdir(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void set_renaming(bool now) {
    renaming = now;
    if (const int signal = caught_signal) {
        renaming = false;
        clean_up_and_die(signal);
    }
}

void replace_leftover(Leftovers& leftovers, const char* old_path, const char* new_path) {
    for (auto& each : leftovers) {
        if (const char* expected = old_path; each.compare_exchange_strong(expected, new_path)) return;
    }
}

void watch_leftover(Leftovers& leftovers, const char* path) {
    replace_leftover(leftovers, nullptr, path);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGXFSZ}) {
        // A signal that is ignored, as under nohup, or handled stays so.
        struct sigaction before {};
        if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
            std::signal(signal, clean_up_and_die);
    }
}

std::FILE* open_output(const fs::path& path, const fs::path& draft) {
    if (!draft.empty()) watch_leftover(drafts, draft.c_str());
    if (std::FILE* file = std::fopen(draft.empty() ? path.c_str() : draft.c_str(), "we")) return file;
    replace_leftover(drafts, draft.c_str(), nullptr);
    throw system_error("cannot write " + path.string());
}

}  // namespace

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)),
      draft_(is_replaceable(path_) ? path_.string() + ".part" + std::to_string(getpid()) : ""),
      file_(open_output(path_, draft_)) {}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (draft_.empty()) return;
    std::remove(draft_.c_str());
    replace_leftover(drafts, draft_.c_str(), nullptr);
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        throw system_error("cannot write " + path_.string());
    }
}

void OutputFile::commit() {
    commit_together(std::array{this});
}

void OutputFile::commit_together(std::span<OutputFile* const> files, std::span<const fs::path> outdated) {
    // A full disk often shows only here, so no file is renamed before all are closed.
    for (OutputFile* file : files) {
        if (std::fclose(std::exchange(file->file_, nullptr)) != 0)
            throw system_error("cannot write " + file->path_.string());
    }
    set_renaming(true);
    const absl::Cleanup done = [] { set_renaming(false); };
    for (const fs::path& path : outdated) unlink(path.c_str());
    for (const OutputFile* file : files) {
        if (!file->draft_.empty() && std::rename(file->draft_.c_str(), file->path_.c_str()) != 0)
            throw system_error("cannot write " + file->path_.string());
    }
}

OutputFolder::OutputFolder(const fs::path& path) {
    std::error_code error;
    for (fs::path part = path; part.has_relative_path() && !fs::exists(part, error); part = part.parent_path())
        made_.push_back(part);
    make_folder(path);
    for (const fs::path& part : made_) watch_leftover(new_folders, part.c_str());
}

OutputFolder::~OutputFolder() {
    for (const fs::path& part : made_) {
        rmdir(part.c_str());
        replace_leftover(new_folders, part.c_str(), nullptr);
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
