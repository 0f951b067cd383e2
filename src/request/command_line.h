#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace gemello {

/// A failure of one of Slurm's commands, in Slurm's words and with its exit status.
class SlurmError : public Error {
public:
    /// What stands before each line: `sbatch: error: `, `sbatch: fatal: `, `sbatch: ` or nothing. A silent one has no
    /// lines.
    enum class Style : std::uint8_t { error, fatal, usage, bare, silent };

    explicit SlurmError(const std::string& text, int exit_status = 1, Style how = Style::error)
        : Error(text), status(exit_status), style(how) {}

    /// All that `program` prints for it.
    [[nodiscard]] std::string render(std::string_view program) const;

    int status;
    Style style;
    int line = 0;          ///< Of the script, if a directive is the cause.
    std::string preamble;  ///< Whole lines that come first, as they are.
};

/// A message that stands by itself, without the command's name.
[[nodiscard]] SlurmError bare_error(const std::string& text);
[[nodiscard]] SlurmError fatal_error(const std::string& text);

/// How an option is written.
struct OptionSyntax {
    const char* name = "";
    char letter = 0;
    std::string_view value;  ///< Empty for a flag; in brackets if it may be left out.
    std::string_view help;
};

/// One option of a command line.
struct OptionUse {
    std::size_t option = 0;  ///< Its position in the table.
    std::string value;
    std::size_t word = 0;
};

struct ParsedWords {
    std::vector<OptionUse> options;
    std::vector<std::string> operands;
    /// What is wrong with the word at `error_word`, where parsing stopped.
    std::optional<std::string> error;
    std::size_t error_word = 0;
};

/// Reads options as `getopt_long` does, abbreviations included. With `options_first`, the first operand ends them.
[[nodiscard]] ParsedWords parse_words(std::span<const OptionSyntax> table, std::span<const std::string> words,
                                      bool options_first);

/// A line of `--help` for each option.
[[nodiscard]] std::string describe_options(std::span<const OptionSyntax> table);

/// For what Slurm has and the twin lacks.
[[nodiscard]] SlurmError unsupported(std::string_view what);

}  // namespace gemello
