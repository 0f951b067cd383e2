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
};

/// One option of `sbatch`, `srun` or `salloc`.
struct JobOption {
    enum class Support : std::uint8_t {
        honoured,
        meaningless,  ///< Accepted, for it can change nothing in a twin.
        refused,
    };

    OptionSyntax syntax;
    unsigned submitters = 0;  ///< A bit for each `Submitter`.
    /// The variables that set it, with blanks between. `*` stands for each command's own prefix.
    std::string_view variables;
    void (*apply)(const Setting&) = nullptr;
    Support support = Support::honoured;

    [[nodiscard]] bool belongs_to(Submitter submitter) const {
        return (submitters >> static_cast<unsigned>(submitter) & 1U) != 0;
    }
};

/// The options of one command, by name.
[[nodiscard]] std::vector<const JobOption*> options_of(Submitter submitter);

/// Throws `SlurmError` if the command has no option of that full name.
[[nodiscard]] const JobOption& find_option(Submitter submitter, std::string_view name);

[[nodiscard]] std::vector<OptionSyntax> syntax_of(std::span<const JobOption* const> options);

}  // namespace gemello
