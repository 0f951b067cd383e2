#include "request/batch_script.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "base/fd.h"
#include "base/text.h"
#include "request/foreign_directives.h"
#include "request/option_table.h"

namespace gemello {
namespace {

[[noreturn]] void fail_at(int line, SlurmError error) {
    error.line = line;
    throw SlurmError(error);
}

bool is_blank(char letter) {
    return std::isspace(static_cast<unsigned char>(letter)) != 0;
}

/// The words of a script's directives, each with its line.
struct DirectiveWords {
    std::string_view file;
    std::string_view script;
    std::vector<std::string> words;
    std::vector<int> lines;
    std::vector<std::pair<std::size_t, std::size_t>> spans;  ///< In `script`.

    /// Returns the word that starts another component of a heterogeneous job, if the line has it.
    std::string add_line(std::string_view text, int line) {
        // As in Slurm, an empty word ends the line.
        for (;;) {
            const std::size_t begin = std::ranges::find_if_not(text, is_blank) - script.begin();
            const std::string word = next_word(text, line);
            if (word.empty()) return "";
            if (equal_ignoring_case(word, "hetjob") || equal_ignoring_case(word, "packjob")) return to_lower(word);
            words.push_back(word);
            lines.push_back(line);
            spans.emplace_back(begin, text.begin() - script.begin());
        }
    }

    /// Quotes protect what they hold, a backslash any letter but a blank, and `#` starts a comment.
    std::string next_word(std::string_view& text, int line) const {
        const auto fault = [&](std::string_view cause, char letter) {
            return fatal_error(fmt::format("{}: line {}: {} `{}` in [{}]", file, line, cause, letter, text));
        };
        std::size_t at = std::ranges::find_if_not(text, is_blank) - text.begin();
        if (text.substr(at).starts_with(':')) fail_at(line, fault("Unexpected", ':'));
        std::string word;
        char quote = 0;
        for (; at < text.size() && (quote != 0 || (text[at] != '#' && !is_blank(text[at]))); ++at) {
            const char letter = text[at];
            if (letter == '\\') {
                if (at + 1 < text.size() && (quote != 0 || !is_blank(text[at + 1]))) word += text[++at];
            } else if (letter == quote) {
                quote = 0;
            } else if (quote == 0 && (letter == '"' || letter == '\'')) {
                quote = letter;
            } else {
                word += letter;
            }
        }
        if (quote != 0) fail_at(line, fault("Unmatched", quote));
        text.remove_prefix(at);
        return word;
    }
};

/// Moves the words to `given`, as options.
void take_options(DirectiveWords& directives, int component, std::vector<GivenOption>& given) {
    const auto words = std::exchange(directives.words, {});
    const auto lines = std::exchange(directives.lines, {});
    const auto spans = std::exchange(directives.spans, {});
    const auto table = syntax_for(Submitter::sbatch, words);
    const ParsedWords parsed = parse_words(table, words, true);
    for (const OptionUse& use : parsed.options) {
        const bool apart = use.word + 1 < words.size() && words[use.word + 1] == use.value &&
                           !words[use.word].ends_with(use.value) && lines[use.word + 1] == lines[use.word];
        const GivenOption option{table[use.option].name,
                                 use.value,
                                 GivenOption::Origin::script,
                                 lines[use.word],
                                 component,
                                 spans[use.word].first,
                                 spans[use.word + (apart ? 1 : 0)].second};
        // Before any later word is found wrong: `--time = 5` is a bad time, not a stray `5`.
        check_option(Submitter::sbatch, option);
        if (option.name != "wrap") given.push_back(option);
    }
    if (parsed.error) fail_at(lines[parsed.error_word], SlurmError(*parsed.error, 255, SlurmError::Style::usage));
    if (parsed.operands.empty()) return;
    fail_at(lines[words.size() - parsed.operands.size()],
            SlurmError("Invalid directive found in batch script: " + parsed.operands.front(), 255));
}

}  // namespace

bool ends_directives(std::string_view line) {
    return !trim(line).empty() && !trim(line).starts_with('#');
}

std::vector<DirectiveWord> directive_words(std::string_view text) {
    DirectiveWords directive{"", text};
    directive.add_line(text, 0);
    std::vector<DirectiveWord> words;
    words.reserve(directive.spans.size());
    for (const auto& [begin, end] : directive.spans) words.push_back({directive.words[words.size()], begin, end});
    return words;
}

std::string read_script(const std::string& path) {
    const Fd file(path.empty() ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw SlurmError("Unable to open file " + path);
    const bool is_folder = !path.empty() && std::filesystem::is_directory(path);
    std::string script = is_folder ? "" : read_up_to(file.get(), max_script_bytes + 1);
    check_script(script);
    return script;
}

void check_script(std::string_view script) {
    if (script.size() > max_script_bytes) throw SlurmError("Batch script is larger than the limit of 4 MiB");
    if (script.empty()) throw SlurmError("Batch script is empty!");
    if (trim(script).empty()) throw SlurmError("Batch script contains only whitespace!");
    if (!script.starts_with("#!")) {
        throw SlurmError(
            "This does not look like a batch script.  The first\n"
            "line must start with #! followed by the path to an interpreter.\n"
            "For instance: #!/bin/sh");
    }
    if (script.find('\0') != script.npos) {
        throw SlurmError("The Slurm controller does not allow scripts that\ncontain a NULL character '\\0'.");
    }
    if (script.find("\r\n") != script.npos) {
        throw SlurmError("Batch script contains DOS line breaks (\\r\\n)\ninstead of expected UNIX line breaks (\\n).");
    }
}

std::vector<GivenOption> read_directives(std::string_view script, std::string_view file) {
    constexpr std::string_view marker = "#SBATCH";
    constexpr std::string_view old_marker = "#SLURM";
    DirectiveWords directives{file, script};
    std::vector<GivenOption> given;
    int line = 0;
    int component = 0;
    for (const std::string_view text : split(script, '\n')) {
        ++line;
        if (ends_directives(text)) break;
        const bool old = text.starts_with(old_marker);
        if (!old && !text.starts_with(marker)) continue;
        if (old) given.push_back({"old-marker", "", GivenOption::Origin::script, line, component});
        const std::string separator = directives.add_line(text.substr(old ? old_marker.size() : marker.size()), line);
        if (separator.empty()) continue;
        take_options(directives, component, given);
        given.push_back({"hetjob", separator, GivenOption::Origin::script, line, ++component});
    }
    take_options(directives, component, given);
    return given;
}

std::vector<GivenOption> read_foreign_directives(std::string_view script, std::string_view file) {
    // Slurm looks for them among the first commands too.
    constexpr int most_commands = 100;
    for (const ForeignDialect& dialect : foreign_dialects()) {
        DirectiveWords directives{file, script};
        int line = 0;
        int commands = 0;
        for (const std::string_view text : split(script, '\n')) {
            ++line;
            if (ends_directives(text) && ++commands > most_commands) break;
            if (text.starts_with(dialect.marker)) directives.add_line(text.substr(dialect.marker.size()), line);
        }
        if (!directives.words.empty()) return dialect.translate(directives.words, directives.lines);
    }
    return {};
}

std::vector<GivenOption> read_script_options(std::string_view script, std::string_view file,
                                             std::span<const GivenOption> outer) {
    std::vector<GivenOption> given = read_directives(script, file);
    const auto ignores_pbs = [](const GivenOption& option) { return option.name == "ignore-pbs"; };
    if (std::ranges::none_of(outer, ignores_pbs) && std::ranges::none_of(given, ignores_pbs))
        std::ranges::move(read_foreign_directives(script, file), std::back_inserter(given));
    return given;
}

}  // namespace gemello
