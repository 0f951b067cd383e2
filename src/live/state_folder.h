#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "base/fd.h"
#include "request/job_request.h"

namespace gemello {

/// The names under which this program is the daemon, a shepherd, a node's PMIx server and a site's command. The kernel
/// keeps 15 letters of a name.
inline constexpr std::string_view daemon_name = "gemello-daemon";
inline constexpr std::string_view shepherd_name = "gemello-node";
inline constexpr std::string_view pmix_server_name = "gemello-pmix";
inline constexpr std::string_view site_tool_name = "gemello-site";

/// All of Slurm's commands, even those that the twin lacks: in a twin, none may reach a real Slurm of the host.
inline constexpr std::array<std::string_view, 20> slurm_commands{
    "sacct", "sacctmgr", "salloc", "sattach", "sbatch",  "sbcast", "scancel", "scontrol", "scrontab", "sdiag",
    "seff",  "sinfo",    "sprio",  "squeue",  "sreport", "srun",   "sshare",  "sstat",    "strigger", "sview"};

/// The folder that holds all of one twin. Only its owner can enter it.
class StateFolder {
public:
    explicit StateFolder(const std::filesystem::path& path);

    /// That of the enclosing shell or job, if there is one.
    [[nodiscard]] static std::optional<StateFolder> enclosing();
    /// `$XDG_STATE_HOME/gemello/MACHINE`.
    [[nodiscard]] static StateFolder of_machine(const std::string& name);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path store() const { return path_ / "twin.db"; }
    [[nodiscard]] std::filesystem::path log() const { return path_ / "log"; }
    [[nodiscard]] std::filesystem::path clock() const { return path_ / "clock"; }
    [[nodiscard]] std::filesystem::path hosts() const { return path_ / "hosts"; }
    [[nodiscard]] std::filesystem::path bin() const { return path_ / "bin"; }
    [[nodiscard]] std::filesystem::path libexec() const { return path_ / "libexec"; }
    /// What the site has at `/`, such as `leonardo_work`.
    [[nodiscard]] std::filesystem::path site_root() const { return path_ / "fs"; }
    [[nodiscard]] std::filesystem::path modules() const { return path_ / "modules"; }
    [[nodiscard]] std::filesystem::path job(JobId id) const;
    /// Those that have a folder.
    [[nodiscard]] std::vector<JobId> jobs() const;
    [[nodiscard]] bool has_twin() const;

    /// Creates the folder if need be, and returns a lock that keeps others from starting or stopping its daemon.
    /// Throws `Error` if it is another user's, or holds something else than a twin.
    [[nodiscard]] Fd claim() const;
    /// Points the commands in `bin` and `libexec` at this program.
    void link_commands() const;
    /// The file that a daemon keeps locked while it runs.
    [[nodiscard]] Fd daemon_lock() const;
    /// Waits until no daemon runs, and takes the lock.
    void await_vacancy(const Fd& daemon_lock) const;

    [[nodiscard]] Fd listen() const;
    /// No descriptor if no daemon listens.
    [[nodiscard]] Fd connect() const;

private:
    std::filesystem::path path_;
};

/// Waits for a lock on a folder, which lasts as long as the descriptor. Throws `Error`.
[[nodiscard]] Fd lock_folder(const std::filesystem::path& folder);

/// A new one of this user's, in `$TMPDIR`. Throws `Error`.
[[nodiscard]] std::filesystem::path make_temporary_folder();

/// Also what a job left read-only. It never fails: what cannot be removed stays.
void remove_tree(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, std::string_view text, mode_t mode = 0600);

/// Whether the other end of a socket is this user's.
[[nodiscard]] bool peer_is_owner(int socket);

}  // namespace gemello
