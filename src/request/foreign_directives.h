#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/command_line.h"
#include "request/job_options.h"

namespace gemello {

/// The directives of another batch system, as far as `sbatch` reads them.
struct ForeignDialect {
    struct Option {
        OptionSyntax syntax;
        std::string_view slurm_name;  ///< Empty if Slurm ignores it, or if it needs `convert`.
        /// Adds the options of `sbatch` that a value stands for.
        void (*convert)(std::string_view value, std::vector<GivenOption>& given) = nullptr;
    };

    std::string_view marker;
    std::span<const Option> options;

    /// `lines` has the line of each word. Throws `SlurmError`.
    [[nodiscard]] std::vector<GivenOption> translate(std::span<const std::string> words,
                                                     std::span<const int> lines) const;
};

/// In the order in which Slurm looks for them; it reads only the first that a script uses.
[[nodiscard]] std::span<const ForeignDialect> foreign_dialects();

}  // namespace gemello
