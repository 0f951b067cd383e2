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
    bool kill_on_invalid_dependency = false;
    std::string tres_per_node;  ///< As Slurm prints them: `gres:gpu:4`.
    std::string tres_per_job;
    std::string tres_per_task;
    std::string tres_per_socket;
    std::string cpus_per_tres;  ///< `gres:gpu:8`.
    std::string mem_per_tres;   ///< `gres:gpu:1024`.
    std::string tres_bind;      ///< `gpu:closest`.
    std::string tres_freq;      ///< `gpu:high`.
    std::string mail_user;
    std::string mail_type;  ///< As `scontrol` prints it: `BEGIN,END`. Empty for none.
    std::string wckey;
    std::string network;
    std::string mcs_label;
    std::string exclusive_to;  ///< `user` or `mcs`.
    std::string distribution;  ///< As given.
    std::string propagate;     ///< `ALL`, `NONE` or limits such as `STACK,CORE`. Empty if not given.
    std::string batch_features;
    std::string cluster_features;
    std::string power;       ///< `LEVEL`, or empty.
    std::string profile;     ///< `Energy,Task`.
    std::string gres_flags;  ///< `enforce-binding` or `disable-binding`.
    std::string cpu_freq;    ///< `Low-High:OnDemand`.
    std::string burst_buffer;
    Seconds delay_boot{0};
    std::int32_t thread_spec = 0;
    bool reboot = false;
    bool oversubscribe = false;
    bool no_kill = false;
    bool keep_on_invalid_dependency = false;  ///< `--kill-on-invalid-dep=no`.

    GEMELLO_FIELDS(directory, input, output, error, append, comment, cluster, warning, kill_on_invalid_dependency,
                   tres_per_node, tres_per_job, tres_per_task, tres_per_socket, cpus_per_tres, mem_per_tres, tres_bind,
                   tres_freq, mail_user, mail_type, wckey, network, mcs_label, exclusive_to, distribution, propagate,
                   batch_features, cluster_features, power, profile, gres_flags, cpu_freq, delay_boot, thread_spec,
                   reboot, oversubscribe, no_kill, keep_on_invalid_dependency, burst_buffer)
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
    bool multi_prog = false;
    bool pack = false;  ///< `--distribution=block,Pack`.
    /// With `--distribution=arbitrary`, the node of each task in turn.
    std::vector<std::string> arbitrary_nodes;
    std::vector<std::int32_t> het_groups;  ///< Ascending.
    std::string prolog;                    ///< These four are programs; empty for none.
    std::string epilog;
    std::string task_prolog;
    std::string task_epilog;
    std::optional<std::string> bcast;  ///< Where the program is copied to; empty for the default place.
    std::string cpu_bind;              ///< These two are as given.
    std::string mem_bind;
    std::string mpi;  ///< `none`, `pmi2` or `pmix`; empty for what the site offers.
    bool disable_status = false;
    bool quit_on_interrupt = false;
};

/// The options that change only what the command itself does.
struct ClientOptions {
    std::optional<std::string> wrap;
    std::string exported = "ALL";
    std::optional<Seconds> immediate;
    int kill_signal = 0;  ///< For `salloc`'s command, when the job is revoked.
    int verbosity = 0;    ///< How often `-v` was given.
    std::string export_file;
    std::string user;                 ///< `--uid`, by name.
    std::optional<std::string> text;  ///< What an option such as `--hint=help` prints in place of a submission.
    int text_status = 0;
    bool bell = false;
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
    int line = 0;       ///< Of the script.
    int component = 0;  ///< Of a heterogeneous job.
    /// Its bytes in the script, if an `#SBATCH` line has it.
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A bad value that Slurm's commands pass on, and what its controller then says.
struct ForeseenRefusal {
    std::string words;
    std::string detail;  ///< The line before.

    [[nodiscard]] std::string_view message() const { return words; }
};

/// All that `sbatch`, `srun` or `salloc` was told of one job, or of one component of a heterogeneous job.
struct JobOptions {
    JobRequest request;
    LaunchOptions launch;
    StepOptions step;
    ClientOptions client;
    std::vector<std::string> operands;  ///< The script or program, and its arguments.
    std::vector<GivenOption> given;     ///< Those that count: the last of each name.
    /// Slurm prints each after the command's name. `--quiet` silences all but those that start with `error: `.
    std::vector<std::string> warnings;
    std::optional<ForeseenRefusal> refusal;

    [[nodiscard]] const GivenOption* find(std::string_view name) const;
    /// Whether the option was given by other means than a variable.
    [[nodiscard]] bool stated(std::string_view name) const;
};

struct CommandLine {
    std::vector<GivenOption> options;
    std::vector<std::string>
        operands;  ///< The script or program, and its arguments. For `srun`, the first component's.
    /// For each component after the first, the program that `srun` was given for it, which may be none.
    std::vector<std::vector<std::string>> later_operands;
};

// These throw `SlurmError`.

/// Checks each value in its turn. An option that asks for help is the last that it reads.
[[nodiscard]] CommandLine read_command_line(Submitter submitter, std::span<const std::string> words);

/// The options that `SBATCH_*`, `SALLOC_*` or, for `srun`, `SLURM_*` variables stand for. Each entry is `NAME=VALUE`.
[[nodiscard]] std::vector<GivenOption> read_variables(Submitter submitter, std::span<const std::string> environment);

/// Refuses an option whose value is bad whatever the others are.
void check_option(Submitter submitter, const GivenOption& option);

/// Lets each option override those of lower precedence, and makes the checks that Slurm's commands make before they
/// send a request. `now` is what `--begin` counts from.
[[nodiscard]] JobOptions resolve_options(Submitter submitter, std::vector<GivenOption> given, Instant now);

/// One for each component of a heterogeneous job, or else just one. `others` are from the script and the environment.
[[nodiscard]] std::vector<JobOptions> resolve_components(Submitter submitter, const CommandLine& line,
                                                         std::span<const GivenOption> others, Instant now);

/// The variables that repeat a job's options to it, such as `SLURM_CPUS_PER_TASK=4`.
[[nodiscard]] std::vector<std::string> option_variables(const JobOptions& options);

/// Whether the list of `--clusters` has this one. So does an empty list.
[[nodiscard]] bool names_cluster(const std::string& list, const std::string& cluster);

/// The text of `--help`.
[[nodiscard]] std::string submitter_help(Submitter submitter);

/// The lines in which `--verbose` lists the options.
[[nodiscard]] std::vector<std::string> defined_options(const JobOptions& options);

}  // namespace gemello
