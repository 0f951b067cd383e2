#pragma once

#include <span>
#include <string_view>

#include "request/command_line.h"
#include "request/job_options.h"

namespace gemello {

/// An option's value on its way into `JobOptions`.
struct Setting {
    JobOptions& to;
    std::string_view name;
    const std::string& value;
    Instant now;
    Submitter submitter;
};

/// One option of `sbatch`, `srun` or `salloc`.
struct JobOption {
    enum class Support : std::uint8_t {
        honoured,
        meaningless,  ///< Accepted, for it can change nothing in a twin. Slurm's commands may still show it.
        refused,
    };

    /// The low bits are those of the `Submitter`s that have it.
    enum Trait : std::uint8_t {
        kept = 8,       ///< It carries over to the next component of a heterogeneous job.
        later = 16,     ///< It is of a later Slurm. Only its full name counts, so that no abbreviation turns ambiguous.
        unspelt = 32,   ///< Only a variable or a mark in a script gives it.
        of_pyxis = 64,  ///< It is not Slurm's own, but that of NVIDIA's plugin for containers.
    };

    OptionSyntax syntax;
    unsigned traits = 0;
    /// The variables that set it, with blanks between, the last winning. `*` stands for each command's own prefix, and
    /// `+` for `SLURM_` with every command.
    std::string_view variables;
    void (*apply)(const Setting&) = nullptr;
    Support support = Support::honoured;

    [[nodiscard]] bool is(Trait trait) const { return (traits & trait) != 0; }
    [[nodiscard]] bool belongs_to(Submitter submitter) const {
        return (traits >> static_cast<unsigned>(submitter) & 1U) != 0;
    }
};

/// The options of one command, in the order in which Slurm lists them.
[[nodiscard]] std::vector<const JobOption*> options_of(Submitter submitter);

/// Throws `SlurmError` if the command has no option of that full name.
[[nodiscard]] const JobOption& find_option(Submitter submitter, std::string_view name);

/// The options by which these words are read.
[[nodiscard]] std::vector<OptionSyntax> syntax_for(Submitter submitter, std::span<const std::string> words);

}  // namespace gemello
