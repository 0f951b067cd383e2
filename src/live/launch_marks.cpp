#include "live/launch_marks.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <set>

#include "base/ids.h"
#include "live/steady_wall.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

fs::path marks_folder(const StateFolder& folder) {
    return folder.path() / "starting";
}

fs::path launch_mark(const StateFolder& folder, const JobRecord& job) {
    return marks_folder(folder) / fmt::format("{}.{}.{}", index(job.id), job.restarts, boot_id());
}

}  // namespace

void mark_launch(const StateFolder& folder, const JobRecord& job) {
    const bool has_folder = mkdir(marks_folder(folder).c_str(), S_IRWXU) == 0 || errno == EEXIST;
    if (has_folder && Fd(open(launch_mark(folder, job).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600))) return;
    throw std::system_error(errno, std::generic_category(), "cannot write in " + folder.path().string());
}

void unmark_launch(const StateFolder& folder, const JobRecord& job) {
    unlink(launch_mark(folder, job).c_str());
}

bool is_marked_for_launch(const StateFolder& folder, const JobRecord& job) {
    return access(launch_mark(folder, job).c_str(), F_OK) == 0;
}

void unmark_all_but(const StateFolder& folder, std::span<const JobRecord* const> jobs) {
    std::set<fs::path> kept;
    for (const JobRecord* job : jobs) kept.insert(launch_mark(folder, *job));
    std::error_code none;
    for (const auto& mark : fs::directory_iterator(marks_folder(folder), none)) {
        if (!kept.contains(mark.path())) unlink(mark.path().c_str());
    }
}

}  // namespace gemello
