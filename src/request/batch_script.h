#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "request/job_options.h"

namespace gemello {

inline constexpr std::size_t max_script_bytes = std::size_t{4} << 20;

// These throw `SlurmError`.

/// The text of a script that `sbatch` would take. An empty path is standard input.
[[nodiscard]] std::string read_script(const std::string& path);

/// Refuses what `sbatch` does not take for a script.
void check_script(std::string_view script);

/// The options of the `#SBATCH` lines before the first command, each with its line. `file` is for messages.
[[nodiscard]] std::vector<GivenOption> read_directives(std::string_view script, std::string_view file = "stdin");

/// What the script's `#BSUB` lines, or else its `#PBS` lines, stand for. They override its `#SBATCH` lines.
[[nodiscard]] std::vector<GivenOption> read_foreign_directives(std::string_view script, std::string_view file);

/// Both kinds, unless the script or one of the `outer` options, from variables or the command line, has `--ignore-pbs`.
[[nodiscard]] std::vector<GivenOption> read_script_options(std::string_view script, std::string_view file,
                                                           std::span<const GivenOption> outer);

/// A word of a directive, without its quotes.
struct DirectiveWord {
    std::string text;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The words of what follows `#SBATCH` on a line, up to any comment.
[[nodiscard]] std::vector<DirectiveWord> directive_words(std::string_view text);

/// Whether `sbatch` reads no directive after this line.
[[nodiscard]] bool ends_directives(std::string_view line);

}  // namespace gemello
