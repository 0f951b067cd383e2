#include "live/site_view.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

bool view_opened = false;

bool same_file(const fs::path& one, const fs::path& other) {
    std::error_code missing;
    return fs::equivalent(one, other, missing);
}

/// The site's folders that have no namesake at `/`. One that has stays the host's.
std::vector<fs::path> missing_folders(const StateFolder& folder) {
    std::vector<fs::path> missing;
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(folder.site_root(), none)) {
        if (!fs::exists(fs::symlink_status("/" / entry.path().filename(), none))) missing.push_back(entry.path());
    }
    return missing;
}

/// Nothing can be added to the host's `/`, so a new one is made of its entries.
void add_root(std::vector<std::string>& words, const std::vector<fs::path>& additions) {
    for (const auto& entry : fs::directory_iterator("/")) {
        if (entry.is_symlink()) {
            words.insert(words.end(), {"--symlink", fs::read_symlink(entry), entry.path()});
        } else {
            words.insert(words.end(), {"--dev-bind-try", entry.path(), entry.path()});
        }
    }
    for (const fs::path& addition : additions)
        words.insert(words.end(), {"--bind", addition, "/" / addition.filename()});
    // What was written there would be lost.
    words.insert(words.end(), {"--remount-ro", "/"});
}

/// Some programs call Slurm's commands by their usual path. `/usr/bin/mpirun` of Open MPI is one.
void cover_host_slurm(std::vector<std::string>& words, const StateFolder& folder) {
    for (const std::string_view command : slurm_commands) {
        const fs::path path = fs::path("/usr/bin") / command;
        std::error_code none;
        if (fs::is_regular_file(fs::symlink_status(path, none)))
            words.insert(words.end(), {"--ro-bind-try", slurm_cover(folder), path});
    }
}

bool enter_namespaces_of(pid_t process) {
    const Fd handle(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
    // Root's bubblewrap makes no user namespace, and a process cannot enter the one that it is in.
    return setns(handle.get(), CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWUTS) == 0 ||
           setns(handle.get(), CLONE_NEWNS | CLONE_NEWUTS) == 0;
}

}  // namespace

fs::path login_host_file(const StateFolder& folder) {
    return folder.path() / "hostname";
}

fs::path profile_folder(const StateFolder& folder) {
    return folder.libexec() / "profile.d";
}

fs::path slurm_cover(const StateFolder& folder) {
    return folder.libexec() / "slurm_cover";
}

std::vector<std::string> site_view(const StateFolder& folder, const std::string& host) {
    std::vector<std::string> words{"bwrap", "--unshare-uts"};
    if (!host.empty()) words.insert(words.end(), {"--hostname", host});
    if (const auto missing = missing_folders(folder); missing.empty()) {
        words.insert(words.end(), {"--dev-bind", "/", "/"});
    } else {
        add_root(words, missing);
    }
    if (same_file("/etc/hosts", folder.hosts())) return words;
    words.insert(words.end(), {"--ro-bind", folder.hosts(), "/etc/hosts"});
    cover_host_slurm(words, folder);
    if (fs::is_directory("/etc/profile.d"))
        words.insert(words.end(), {"--ro-bind-try", profile_folder(folder), "/etc/profile.d"});
    return words;
}

void open_site_view(const StateFolder& folder) {
    constexpr std::size_t longest_name = 64;
    auto command = site_view(folder, read_file_up_to(login_host_file(folder), longest_name));
    // The shell tells its id, and holds the view until its input ends.
    command.insert(command.end(), {"/bin/sh", "-c", "echo $$; exec >&-; read -r line"});
    Pipe input;
    Pipe output;
    pid_t bubblewrap = 0;
    try {
        bubblewrap = spawn({command, {input.reader.get(), output.writer.get(), -1}});
    } catch (const Error&) {
        return;
    }
    output.writer = Fd();
    std::array<char, 16> said{};
    const ssize_t size = std::max<ssize_t>(read(output.reader.get(), said.data(), said.size()), 0);
    const auto holder = parse_number<pid_t>(trim({said.data(), static_cast<std::size_t>(size)}));
    view_opened = holder && enter_namespaces_of(*holder);
    input.writer = Fd();
    waitpid(bubblewrap, nullptr, 0);
}

bool owns_site_view() {
    return view_opened;
}

void join_site_view(const StateFolder& folder, pid_t member) {
    std::error_code gone;
    const fs::path here = fs::current_path(gone);
    const std::string root = fmt::format("/proc/{}/root", member);
    if (gone || same_file("/etc/hosts", folder.hosts()) || !same_file(root + "/etc/hosts", folder.hosts())) return;
    if (here != "/" && !same_file(root + here.string(), here)) return;
    if (enter_namespaces_of(member)) fs::current_path(here);
}

std::string within_reach(const StateFolder& folder, const std::string& variable) {
    const std::size_t start = variable.find('=') + 1;
    const std::string kept = folder.site_root().string() + variable.substr(start);
    return same_file(variable.substr(start), kept) ? variable : variable.substr(0, start) + kept;
}

}  // namespace gemello
