#include "request/batch_script.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cctype>

#include "base/fd.h"
#include "base/text.h"
#include "request/option_table.h"

namespace gemello {
namespace {

constexpr std::string_view marker = "#SBATCH";

[[noreturn]] void fail_at(int line, SlurmError error) {
    error.line = line;
    throw SlurmError(error);
}

/// Splits at blanks. Quotes protect what they hold, a backslash any letter but a blank, and `#` starts a comment.
void add_words(std::string_view text, int line, std::vector<std::string>& words) {
    bool in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size() && (quote != 0 || text[at] != '#'); ++at) {
        const char letter = text[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            in_word = false;
            continue;
        }
        if (!in_word) words.emplace_back();
        in_word = true;
        if (letter == '\\' && at + 1 < text.size()) {
            if (quote == 0 && text[at + 1] == ' ') continue;
            words.back() += text[++at];
        } else if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            words.back() += letter;
        }
    }
    if (quote == 0) return;
    fail_at(line,
            SlurmError(fmt::format("line {}: Unmatched `{}` in [{}]", line, quote, text), 1, SlurmError::Style::fatal));
}

}  // namespace

std::string read_script(const std::string& path) {
    const Fd file(path.empty() ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw SlurmError("Unable to open file " + path);
    std::string script = read_up_to(file.get(), max_script_bytes + 1);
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

std::vector<GivenOption> read_directives(std::string_view script) {
    std::vector<std::string> words;
    std::vector<int> lines;
    int line = 0;
    for (const std::string_view text : split(script, '\n')) {
        ++line;
        if (!trim(text).empty() && !trim(text).starts_with('#')) break;
        if (text.starts_with(marker)) add_words(text.substr(marker.size()), line, words);
        lines.resize(words.size(), line);
    }
    const auto table = syntax_of(options_of(Submitter::sbatch));
    const ParsedWords parsed = parse_words(table, words, true);
    std::vector<GivenOption> given;
    given.reserve(parsed.options.size());
    for (const OptionUse& use : parsed.options) {
        given.push_back({table[use.option].name, use.value, GivenOption::Origin::script, lines[use.word]});
        // Before any later word is found wrong: `--time = 5` is a bad time, not a stray `5`.
        check_option(Submitter::sbatch, given.back());
    }
    if (parsed.error) fail_at(lines[parsed.error_word], SlurmError(*parsed.error, 255, SlurmError::Style::usage));
    if (!parsed.operands.empty()) {
        const std::string& stray = parsed.operands.front();
        const bool separator = equal_ignoring_case(stray, "hetjob") || equal_ignoring_case(stray, "packjob");
        fail_at(lines[words.size() - parsed.operands.size()],
                separator ? unsupported("a heterogeneous job")
                          : SlurmError("Invalid directive found in batch script: " + stray, 255));
    }
    return given;
}

}  // namespace gemello
