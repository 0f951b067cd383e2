#pragma once

#include <optional>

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
    [[nodiscard]] std::optional<std::string> command_line_value(std::string_view name) const;
    /// Fills in `options`, from the script's, the environment's and the command line's.
    void resolve(std::vector<GivenOption> directives = {});

    /// None after `--test-only`. `name` is the job's unless it was given one.
    [[nodiscard]] std::optional<Accepted> submit(Client& client, const std::string& name, Script script = {}) const;
    /// Follows the job until it runs.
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
    [[nodiscard]] SlurmError rejection(const Refused& refused) const;

    Submitter submitter_;
    Words words_;
    CommandLine line_;
};

}  // namespace gemello
