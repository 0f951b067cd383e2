#pragma once

#include <optional>
#include <span>

#include "live/client.h"
#include "request/command_line.h"
#include "request/job_options.h"
#include "slurm/commands.h"

namespace gemello {

/// What `sbatch`, `srun` and `salloc` do alike: read their options, and ask for a job.
class Applicant {
public:
    Applicant(Submitter submitter, Words words);

    /// Prints what `--help` or `--version` asks for, if either was given.
    [[nodiscard]] bool answered_help() const;
    /// Says where the script, the first operand, was found.
    void locate_script(std::string path) { line_.operands.front() = std::move(path); }
    [[nodiscard]] std::optional<std::string> command_line_value(std::string_view name) const;
    /// Fills in `options` and `components`, from the script's, the environment's and the command line's. What an option
    /// such as `--hint=help` asks for is printed, and a silent `SlurmError` ends the command.
    void resolve(std::vector<GivenOption> directives = {});

    /// None after `--test-only`. `name` is the job's unless it was given one.
    [[nodiscard]] std::optional<Accepted> submit(Client& client, const std::string& name, Script script = {}) const;
    /// Follows the job until it runs. A signal meanwhile cancels it.
    [[nodiscard]] News await_start(Client& client, JobId job) const;

    /// `srun: TEXT`, but not with `--quiet`.
    void inform(std::string_view text) const;
    /// The paths that the job's processes must be able to reach.
    [[nodiscard]] std::vector<std::string> needed_paths() const;
    [[nodiscard]] const std::vector<std::string>& operands() const { return line_.operands; }

    JobOptions options;  ///< Of a heterogeneous job, the first component's.
    /// The components after the first. `submit` asks for them all, and `News::components` tells what they got.
    std::vector<JobOptions> components;

private:
    void settle(JobOptions& component) const;
    [[nodiscard]] Submission submission_of(const JobOptions& component, const std::string& name) const;
    [[nodiscard]] Accepted send(Client& client, Submit request) const;
    void rehearse(Client& client, std::span<const Submission> parts) const;
    void announce_wait(const JobRecord& job) const;
    [[nodiscard]] SlurmError rejection(const Refused& refused) const;
    /// `salloc` prints the error now, for it also hears that its job is gone.
    [[nodiscard]] SlurmError followed_by_revocation(SlurmError error, JobId job) const;
    [[nodiscard]] SlurmError impatience(Client& client, const JobRecord& job) const;
    [[nodiscard]] SlurmError abandonment(Client& client, JobId job) const;

    Submitter submitter_;
    Words words_;
    CommandLine line_;
};

/// Refuses or drops the options that are the administrator's alone, unless that is the caller. Throws `SlurmError`.
void limit_to_rights(JobOptions& options);

/// The status that a variable such as `SLURM_EXIT_ERROR` chooses in place of 1.
[[nodiscard]] int chosen_status(const char* variable_name);

}  // namespace gemello
