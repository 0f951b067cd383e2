#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "live/client.h"
#include "machine/load.h"

namespace gemello {

/// A twin as the command line names it.
struct TwinChoice {
    MachineChoice machine;
    std::string state;  ///< Its folder. If empty, that of the enclosing shell or else of the machine.
};

struct ShellOptions {
    bool ephemeral = false;
    bool on_host = false;       ///< Stay out of the site's view.
    std::int64_t max_jobs = 0;  ///< 0 was not given.
    std::int64_t max_tasks = 0;
    double speed = 0;
    std::string user;
    std::string trace;
    std::vector<std::string> command;  ///< Empty is the user's shell.
};

struct FailOptions {
    bool preempt = false;
    bool out_of_memory = false;
    bool requeue = false;
};

[[nodiscard]] StateFolder locate_twin(const TwinChoice& twin);
/// Throws `Error` if it does not run.
[[nodiscard]] Client running_twin(const TwinChoice& twin);
/// Starts it, or checks that the one that runs is as asked for. Throws `Error`.
StateFolder start_twin(const TwinChoice& twin, const ShellOptions& options = {});

// These return the exit status, or throw `Error`.

/// Starts or joins the twin, and runs the command with the twin's commands first on `PATH`.
int run_shell(const TwinChoice& twin, const ShellOptions& options);
int show_status(const TwinChoice& twin, bool json);
int advance_twin(const TwinChoice& twin, const std::string& duration, bool hurry, bool json);
/// `target` is a job's id, or a host list.
int fail_in_twin(const TwinChoice& twin, const std::string& target, const FailOptions& options, bool json);
int stop_twin(const TwinChoice& twin, bool json);

}  // namespace gemello
