#include "live/state_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

Fd open_folder(const fs::path& path) {
    return Fd(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// Calls `bind` or `connect`. The path goes through a descriptor, for a socket's address holds only 107 bytes.
template <class Call>
Fd open_socket(const fs::path& folder, Call call) {
    const Fd directory = open_folder(folder);
    Fd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format_to(address.sun_path, "/proc/self/fd/{}/socket", directory.get());
    const bool opened = directory && call(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    return opened ? std::move(fd) : Fd();
}

void lock(const Fd& fd, const fs::path& path) {
    if (!fd || TEMP_FAILURE_RETRY(flock(fd.get(), LOCK_EX)) != 0) throw system_error("cannot lock " + path.string());
}

/// In one step, as jobs may be using the old link.
void link_program(const fs::path& link) {
    std::error_code missing;
    if (fs::read_symlink(link, missing) == own_program()) return;
    const fs::path draft = fs::path(link) += ".new";
    fs::remove(draft);
    fs::create_symlink(own_program(), draft);
    fs::rename(draft, link);
}

}  // namespace

StateFolder::StateFolder(const fs::path& path) : path_(fs::weakly_canonical(fs::absolute(path))) {
    if (!path_.has_filename()) path_ = path_.parent_path();
}

std::optional<StateFolder> StateFolder::enclosing() {
    // The link that a command was called through tells, even where a tool has dropped our variable.
    const fs::path called(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));  // NOLINT(performance-no-int-to-ptr)
    if (called.parent_path().filename() == "bin") {
        StateFolder folder(called.parent_path() / "..");
        if (folder.has_twin()) return folder;
    }
    const std::string named = variable("GEMELLO_STATE");
    return named.empty() ? std::nullopt : std::optional(StateFolder(named));
}

StateFolder StateFolder::of_machine(const std::string& name) {
    fs::path base = variable("XDG_STATE_HOME");
    if (!base.is_absolute()) {
        if (variable("HOME").empty()) throw Error("HOME is not set; name a folder with --state, or use --ephemeral");
        base = fs::path(variable("HOME")) / ".local/state";
    }
    return StateFolder(base / "gemello" / fs::path(name).filename());
}

fs::path StateFolder::job(JobId id) const {
    return path_ / "jobs" / std::to_string(index(id));
}

std::vector<JobId> StateFolder::jobs() const {
    std::vector<JobId> ids;
    std::error_code none_yet;
    for (const auto& entry : fs::directory_iterator(path_ / "jobs", none_yet)) {
        if (const auto id = parse_number<std::uint32_t>(entry.path().filename().native())) ids.push_back(JobId{*id});
    }
    return ids;
}

bool StateFolder::has_twin() const {
    return access(store().c_str(), F_OK) == 0;
}

Fd StateFolder::claim() const {
    const auto refusal = [&](std::string_view cause) { return Error(path_.string(), 0, cause); };
    if (path_.native().find(':') != std::string::npos)
        throw refusal("a state folder goes on PATH, so it can have no ':'");
    std::error_code error;
    fs::create_directories(path_, error);
    if (error) throw refusal("cannot make the state folder: " + error.message());
    struct stat about {};
    Fd held = open_folder(path_);
    if ((held ? fstat(held.get(), &about) : stat(path_.c_str(), &about)) == 0 && about.st_uid != geteuid())
        throw refusal("the state folder belongs to another user");
    lock(held, path_);
    if (!has_twin() && fs::exists(libexec() / daemon_name, error))
        throw refusal("its twin.db is missing; put it back, or remove the folder to start afresh");
    if (!has_twin() && !fs::is_empty(path_)) throw refusal("it holds other files; a twin needs a new or empty folder");
    for (const fs::path& part : {path_, store()}) {
        if (access(part.c_str(), W_OK) != 0 && errno != ENOENT) throw system_error("cannot write " + part.string());
    }
    if ((about.st_mode & ALLPERMS) != S_IRWXU && fchmod(held.get(), S_IRWXU) != 0)
        throw system_error("cannot make " + path_.string() + " private");
    return held;
}

void StateFolder::link_commands() const {
    fs::create_directory(bin());
    fs::create_directory(libexec());
    for (const std::string_view command : slurm_commands) link_program(bin() / command);
    link_program(bin() / "gemello");
    link_program(libexec() / daemon_name);
    link_program(libexec() / shepherd_name);
    link_program(libexec() / pmix_server_name);
    link_program(libexec() / site_tool_name);
}

Fd StateFolder::daemon_lock() const {
    return Fd(open((path_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
}

void StateFolder::await_vacancy(const Fd& daemon_lock) const {
    lock(daemon_lock, path_);
}

Fd StateFolder::listen() const {
    fs::remove(path_ / "socket");
    Fd fd = open_socket(path_, ::bind);
    if (!fd || chmod((path_ / "socket").c_str(), S_IRUSR | S_IWUSR) != 0 || ::listen(fd.get(), SOMAXCONN) != 0)
        throw system_error("cannot make a socket in " + path_.string());
    return fd;
}

Fd StateFolder::connect() const {
    Fd fd = open_socket(path_, ::connect);
    if (struct stat about{};
        !fd && stat(path_.c_str(), &about) == 0 && about.st_uid != geteuid() && (has_twin() || errno == EACCES))
        throw Error(path_.string(), 0, "the twin belongs to another user");
    if (fd && !peer_is_owner(fd.get())) throw Error(path_.string(), 0, "the twin belongs to another user");
    return fd;
}

Fd lock_folder(const fs::path& folder) {
    Fd held = open_folder(folder);
    lock(held, folder);
    return held;
}

fs::path make_temporary_folder() {
    std::string name = fs::temp_directory_path() / "gemello-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw system_error("cannot make " + name);
    return name;
}

void remove_tree(const fs::path& path) {
    std::error_code error;
    fs::remove_all(path, error);
    if (!error) return;
    for (fs::recursive_directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
        if (fs::is_directory(entry->symlink_status(error))) chmod(entry->path().c_str(), S_IRWXU);
    }
    fs::remove_all(path, error);
}

void write_file(const fs::path& path, std::string_view text, mode_t mode) {
    const fs::path draft = fs::path(path) += ".new";
    const Fd file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
    if (!file || !write_all(file.get(), text) || rename(draft.c_str(), path.c_str()) != 0) {
        throw system_error("cannot write " + path.string());
    }
}

bool peer_is_owner(int socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace gemello
