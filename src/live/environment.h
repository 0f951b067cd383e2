#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "live/records.h"
#include "live/state_folder.h"

namespace gemello {

/// This process's variable; empty if it is not set.
[[nodiscard]] std::string variable(const char* name);

/// Variables, as `NAME=VALUE`.
struct Environment {
    std::vector<std::string> entries;

    [[nodiscard]] static Environment current();
    /// Replaces this process's variables.
    void install() const;

    [[nodiscard]] std::optional<std::string> get(std::string_view name) const;
    void unset(std::string_view name);
    void put(std::string entry);
    template <class T>
    void set(std::string_view name, const T& value) {
        put(fmt::format("{}={}", name, value));
    }
};

/// What `--export` passes on.
[[nodiscard]] Environment exported(const Environment& all, std::string_view specification);

/// As `exported`, but a task gets none of a login's variables unasked. Unless it `assigns`, `NAME=VALUE` is read as
/// `NAME`.
[[nodiscard]] Environment exported_to_tasks(const Environment& all, std::string_view specification, bool assigns);

// environment_of_shell.cpp

/// Puts the twin's commands first on `PATH`.
void enter_twin(Environment& environment, const StateFolder& folder);

/// Writes the files that keep the commands first in bash, whose start-up files may reset `PATH`.
void write_bash_files(const StateFolder& folder, const std::string& machine);

/// The command of an interactive shell in the twin.
[[nodiscard]] std::vector<std::string> user_shell(const StateFolder& folder);

// environment_of_job.cpp

/// Adds what all processes of a running job are told.
void describe_job(Environment& environment, const std::string& cluster, const Submission& submission,
                  const JobRecord& job);

/// Adds the variables of each component of a heterogeneous job, such as `SLURM_JOB_ID_HET_GROUP_1`.
void describe_components(Environment& environment, const std::string& cluster, const Listing& components);

/// Adds what only processes on a job's nodes are told, and not `salloc`'s command.
void describe_host(Environment& environment, const std::string& cluster, const std::string& user);

/// Adds what the processes on one node are told.
void describe_node(Environment& environment, const NodePart& node, std::size_t position);

/// `0,1,3`.
[[nodiscard]] std::string device_list(std::uint64_t devices);

}  // namespace gemello
