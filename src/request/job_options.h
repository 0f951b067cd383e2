#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "request/job_request.h"
#include "request/refusal.h"

namespace gemello {

/// The commands that ask for a job.
enum class Submitter : std::uint8_t { sbatch, srun, salloc };

[[nodiscard]] std::string_view submitter_name(Submitter submitter);

/// `--signal`: what a job is sent shortly before its time limit.
struct WarningSignal {
    int number = 0;  ///< 0 for none.
    Seconds lead{60};
    bool batch_only = false;

    GEMELLO_FIELDS(number, lead, batch_only)
};

/// What a job needs beyond its resources, and what Slurm's commands show of its options.
struct LaunchOptions {
    std::string directory;
    std::string input;  ///< These three are file name patterns.
    std::string output;
    std::string error;
    bool append = false;
    std::string comment;
    std::string cluster;
    WarningSignal warning;
    bool requeue = true;
    bool kill_on_invalid_dependency = false;
    std::string tres_per_node;  ///< As Slurm prints them: `gres:gpu:4`.
    std::string tres_per_job;
    std::string tres_per_task;

    GEMELLO_FIELDS(directory, input, output, error, append, comment, cluster, warning, requeue,
                   kill_on_invalid_dependency, tres_per_node, tres_per_job, tres_per_task)
};

/// The options that shape a step's tasks.
struct StepOptions {
    std::optional<JobId> job;
    std::int32_t plane = 0;  ///< How many ranks a node gets in its turn: 1 is cyclic, and 0 is block.
    std::int32_t relative = 0;
    std::string gpu_bind;
    Seconds wait_after_first{0};  ///< 0 waits for all tasks.
    bool exact = false;
    bool overlap = false;
    bool no_gpus = false;
    bool label = false;
    bool unbuffered = false;
    bool pty = false;
    bool kill_on_bad_exit = false;
    bool preserve_environment = false;
};

/// The options that change only what the command itself does.
struct ClientOptions {
    std::optional<std::string> wrap;
    std::string exported = "ALL";
    std::optional<Seconds> immediate;
    int kill_signal = 0;  ///< For `salloc`'s command, when the job is revoked.
    bool help = false;
    bool version = false;
    bool quiet = false;
    bool parsable = false;
    bool test_only = false;
    bool wait = false;
    bool no_shell = false;
};

/// An option as the user gave it.
struct GivenOption {
    /// In rising order of precedence.
    enum class Origin : std::uint8_t { script, environment, command_line };

    std::string name;  ///< The long one, in full.
    std::string value;
    Origin origin = Origin::command_line;
    int line = 0;  ///< Of the script.
};

/// All that `sbatch`, `srun` or `salloc` was told.
struct JobOptions {
    JobRequest request;
    LaunchOptions launch;
    StepOptions step;
    ClientOptions client;
    std::vector<GivenOption> given;     ///< Those that count: the last of each name.
    std::vector<std::string> warnings;  ///< Slurm prints each after the command's name.
    /// A malformed value that Slurm's commands pass on, for its controller to refuse.
    std::optional<Refusal> refusal;

    [[nodiscard]] const GivenOption* find(std::string_view name) const;
    /// Whether the option was given by other means than a variable.
    [[nodiscard]] bool stated(std::string_view name) const;
};

struct CommandLine {
    std::vector<GivenOption> options;
    std::vector<std::string> operands;  ///< The script or program, and its arguments.
};

// These throw `SlurmError`.

[[nodiscard]] CommandLine read_command_line(Submitter submitter, std::span<const std::string> words);

/// The options that `SBATCH_*`, `SALLOC_*` or, for `srun`, `SLURM_*` variables stand for. Each entry is `NAME=VALUE`.
[[nodiscard]] std::vector<GivenOption> read_variables(Submitter submitter, std::span<const std::string> environment);

/// Refuses an option whose value is bad whatever the others are.
void check_option(Submitter submitter, const GivenOption& option);

/// Lets each option override those of lower precedence, and makes the checks that Slurm's commands make before they
/// send a request. `now` is what `--begin` counts from.
[[nodiscard]] JobOptions resolve_options(Submitter submitter, std::vector<GivenOption> given, Instant now);

/// The variables that repeat a job's options to it, such as `SLURM_CPUS_PER_TASK=4`.
[[nodiscard]] std::vector<std::string> option_variables(const JobOptions& options);

/// The text of `--help`.
[[nodiscard]] std::string submitter_help(Submitter submitter);

}  // namespace gemello
