#pragma once

#include <sys/types.h>

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"

namespace gemello {

/// How to start a program. It starts with every signal at its default.
struct Spawn {
    std::vector<std::string> command;  ///< The program is looked for on this process's `PATH`.
    std::vector<int> fds;              ///< Its descriptors from 0 up, where -1 is /dev/null. If empty, it inherits all.
    bool own_session = false;
    bool signals_blocked = false;
};

/// Throws `Error`, and leaves `errno` set.
pid_t spawn(const Spawn& spawn);

/// The first executable file of this name in the folders of `path`, a list like `PATH`; empty if there is none.
[[nodiscard]] std::string find_program(std::string_view name, std::string_view path);

/// For `exec`; it lasts as long as `words`.
[[nodiscard]] std::vector<char*> c_strings(std::span<const std::string> words);

struct Pipe {
    Pipe();

    Fd reader;
    Fd writer;
};

/// Opens /dev/null on those that are closed, lest a socket or the store take their number and be printed to.
void occupy_standard_streams();

/// Makes sure that this process can open `count` more files, as far as its hard limit allows.
void allow_open_files(std::size_t count);

/// Takes signals as they come, in place of handlers.
class SignalReader {
public:
    struct Caught {
        int number = 0;
        bool from_terminal = false;  ///< Then the whole foreground group has had it.

        /// Unless the child has had it too, or it is no concern of the child's.
        void pass_to(pid_t child) const;
    };

    explicit SignalReader(std::initializer_list<int> signals);

    [[nodiscard]] int fd() const { return fd_.get(); }
    /// Waits for one.
    Caught next();

private:
    Fd fd_;
};

/// Waits until one of `fds` can be read or has ended, and tells which. Negative ones are skipped, as is a negative
/// time.
[[nodiscard]] std::vector<bool> wait_readable(std::span<const int> fds, int timeout_ms = -1);

/// Makes orphans among this process's descendants its children.
void become_subreaper();

/// But for processes with one of the `spared` names, and all below them.
void signal_descendants(int signal, std::span<const std::string_view> spared = {});

/// Kills the processes that were started with all of these variables, each `NAME=VALUE`. It finds those whose shepherd
/// was killed, which are nobody's descendants.
void kill_marked(std::span<const std::string> variables);

/// A small file under `/proc/ID`; empty if the process has gone.
[[nodiscard]] std::string read_process_file(pid_t id, std::string_view name);

/// Returns when a subreaper has no descendant left that it can kill.
void kill_descendants();

/// A shell's `$?` for a status from `waitpid`.
[[nodiscard]] int exit_code(int status);

/// This program's file.
[[nodiscard]] const std::filesystem::path& own_program();

}  // namespace gemello
