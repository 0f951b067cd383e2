#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "advise/review.h"
#include "advise/typography.h"
#include "base/text.h"
#include "request/batch_script.h"
#include "request/option_table.h"

namespace gemello {
namespace {

bool is_long_option(std::string_view name) {
    static const auto options = options_of(Submitter::sbatch);
    return std::ranges::any_of(options, [&](const JobOption* option) { return option->syntax.name == name; });
}

/// As an example of a command line has, and no directive.
bool has_operand(std::string_view rest) {
    try {
        static_cast<void>(read_directives(fmt::format("{} {}", directive_marker, in_plain_characters(rest))));
        return false;
    } catch (const SlurmError& error) {
        return std::string_view(error.what()).starts_with("Invalid directive");
    }
}

/// Such as `$USER`, `${HOME}`, `$(date)` or a leading `~/`; empty if there is none.
std::string_view shell_syntax_in(std::string_view word) {
    if (word.starts_with("~/") || word.find("=~/") != word.npos) return "~";
    for (std::size_t at = word.find_first_of("$`"); at < word.size() - 1; at = word.find_first_of("$`", at + 1)) {
        const std::string_view rest = word.substr(at + 1);
        const std::size_t closer = word[at] == '`'         ? rest.find('`')
                                   : rest.starts_with('{') ? rest.find('}')
                                   : rest.starts_with('(') ? rest.find(')')
                                                           : 0;
        const std::size_t length = closer == 0 ? name_length(rest) : std::min(closer, rest.size() - 1) + 1;
        if (rest.starts_with('(')) return "$(...)";
        if (length > 0) return word.substr(at, length + 1);
        if (std::isdigit(static_cast<unsigned char>(rest.front())) != 0 && (at == 0 || word[at - 1] != ' '))
            return word.substr(at, 2);
    }
    return "";
}

std::string advice_for_variable(std::string_view syntax) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> codes{{{"SLURM_JOB_ID", "%j"},
                                                                                  {"SLURM_JOBID", "%j"},
                                                                                  {"SLURM_JOB_NAME", "%x"},
                                                                                  {"SLURM_ARRAY_JOB_ID", "%A"},
                                                                                  {"SLURM_ARRAY_TASK_ID", "%a"},
                                                                                  {"USER", "%u"}}};
    const std::string_view name = syntax.substr(std::min(syntax.find_first_not_of("${"), syntax.size()));
    const auto* code = std::ranges::find(codes, name.substr(0, name_length(name)),
                                         &std::pair<std::string_view, std::string_view>::first);
    const std::string_view usual = "write the value out, or give the option on sbatch's command line";
    return code == codes.end() ? std::string(usual)
                               : fmt::format("in the name of an output file, write {}; else {}", code->second, usual);
}

/// Reads the lines of a script that are, or look like, directives.
class TextChecker {
public:
    TextChecker(Review& review, const ShellScript& shell) : review_(review), script_(review.script), shell_(shell) {
        for (int line = 1; line < script_.first_command(); ++line) {
            if (text_of(line).starts_with(directive_marker)) check_directive(line);
        }
    }

    void check_look_alikes() {
        // Not those in strings and here-documents, which may be for another job.
        const auto is_comment = [&](int line) {
            if (line < script_.first_command()) return true;
            if (!script_.is_shell_script()) return !in_block_string_;
            const auto comment = std::ranges::lower_bound(shell_.comments, script_.line(line).begin, {}, &Span::begin);
            return comment != shell_.comments.end() && script_.line_of(*comment) == line;
        };
        for (int line = 1; line <= script_.lines(); ++line) {
            const std::string_view text = text_of(line);
            if (trim(text).starts_with('#') ? is_comment(line) : line == script_.first_command())
                check_look_alike(line);
            for (std::size_t at = text.find(R"(""")"); at != text.npos; at = text.find(R"(""")", at + 3))
                in_block_string_ = !in_block_string_;
        }
    }

    void check_commands() {
        for (const ShellCommand& command : shell_.commands) {
            if (is_among(command.program(), {"echo", "printf", "#SBATCH", "SBATCH"})) continue;
            for (const ShellWord& word : command.words) {
                const std::string_view written = script_[word.span];
                const LookAlike* odd = look_alike_at(written.substr(written.starts_with('-') ? 1 : 0));
                if (odd == nullptr || odd->plain != "-") continue;
                add(Fault::typographic_character, word.span,
                    fmt::format("this has {}, so {} will not take it for an option", odd->name, command.program()),
                    "write " + in_plain_characters(written));
            }
        }
    }

private:
    [[nodiscard]] std::string_view text_of(int line) const { return script_[script_.line(line)]; }

    Finding& add(Fault fault, Span span, std::string message, std::string fix) {
        return review_.findings.add(fault, span, std::move(message), std::move(fix));
    }

    /// With their places in the script; none if the line is malformed.
    [[nodiscard]] std::vector<DirectiveWord> words_of(Span rest) const {
        try {
            std::vector<DirectiveWord> words = directive_words(script_[rest]);
            for (DirectiveWord& word : words)
                std::tie(word.begin, word.end) = std::pair(word.begin + rest.begin, word.end + rest.begin);
            return words;
        } catch (const SlurmError&) {
            return {};
        }
    }

    void check_directive(int line) {
        ++directives_;
        const Span whole = script_.line(line);
        const auto words = words_of({whole.begin + directive_marker.size(), whole.end});
        for (const DirectiveWord& word : words) {
            const Span span{word.begin, word.end};
            const std::string_view name = std::string_view(word.text).substr(0, word.text.find('='));
            if (const LookAlike* odd = slip_in(script_[span])) {
                const Span rest{word.begin, words.back().end};
                const std::string plain = in_plain_characters(script_[rest]);
                add(Fault::typographic_character, span,
                    fmt::format("this has {}, which sbatch takes for a letter", odd->name),
                    "write " + std::string(trim(plain)))
                    .edits = {{rest, plain}};
                return;
            }
            if (const std::string_view syntax = shell_syntax_in(word.text); !syntax.empty()) {
                add(Fault::variable_in_directive, span,
                    fmt::format("{:.60} stays as it is written, for no shell reads directives", syntax),
                    advice_for_variable(syntax));
            } else if (name.size() > 3 && name[0] == '-' && name[1] != '-' && is_long_option(name.substr(1))) {
                add(Fault::single_dash, span,
                    fmt::format("with one dash, sbatch reads this as -{} {:.60}", name[1], word.text.substr(2)),
                    fmt::format("write -{}", script_[span]))
                    .edits = {{{word.begin, word.begin}, "-"}};
            }
        }
    }

    void check_look_alike(int line) {
        const Span whole = script_.line(line);
        const std::string_view text = text_of(line);
        const std::size_t start = text.find_first_not_of(" \t#");
        if (start == text.npos) return;
        const std::string_view lead = text.substr(0, start);
        const std::string_view marker = text.substr(start, name_length(text.substr(start)));
        const std::string_view rest = trim(text.substr(start + marker.size()));
        const auto hashes = std::ranges::count(lead, '#');
        if (hashes > 1 || (hashes == 0 && marker != "SBATCH") || marker.size() < 5 || marker.size() > 7) return;
        const bool has_option = rest.starts_with('-') || look_alike_at(rest) != nullptr;
        const bool is_exact = text.starts_with(directive_marker);
        if (!has_option || (is_exact && line < script_.first_command())) return;
        const bool is_spaced = hashes == 1 && !lead.ends_with('#');
        // After `# `, anything but the very word is prose, or an example of a command line.
        if (is_spaced ? marker != "SBATCH" : !resembles_marker(marker)) return;
        if (++looked_at_ > 10 * Findings::most_of_a_kind || (!is_exact && has_operand(rest))) return;
        const Span span{whole.begin + (hashes == 1 ? lead.find('#') : start), whole.begin + start + marker.size()};
        if (line > script_.first_command()) {
            if (!is_spaced) report_late(line, span, rest);
            return;
        }
        const bool switched_off = is_spaced && directives_ > 0;
        const std::string cause =
            hashes == 0          ? "without its #, this is a command, and sbatch reads no directive after it"
            : marker != "SBATCH" ? fmt::format("{} is only a comment, so sbatch ignores this line", script_[span])
            : is_spaced          ? "with a blank after #, this is only a comment"
                                 : "sbatch ignores a directive that is indented";
        Finding& finding =
            add(Fault::misspelt_directive, span, cause, "start the line with #SBATCH").only_a_note_if(switched_off);
        if (!switched_off && can_count(rest))
            finding.edits = {{{whole.begin, span.end}, std::string(directive_marker)}};
    }

    /// It lacks or adds at most one of the letters, in any order and case.
    static bool resembles_marker(std::string_view marker) {
        std::string extra = to_upper(marker);
        int missing = 0;
        for (const char letter : directive_marker.substr(1)) {
            const std::size_t at = extra.find(letter);
            at == std::string::npos ? void(++missing) : void(extra.erase(at, 1));
        }
        return missing <= 1 && extra.size() <= 1;
    }

    void report_late(int line, Span marker, std::string_view rest) {
        const Span command = script_.line(script_.first_command());
        Finding& finding =
            add(Fault::late_directive, {marker.begin, script_.line(line).end},
                fmt::format("sbatch ignores this directive, for line {} is a command", script_.first_command()),
                fmt::format("move it above line {}", script_.first_command()));
        // Mending the line that hides it is enough.
        if (script_[command].starts_with("SBATCH") || review_.findings.has(Fault::missing_shebang)) return;
        if (script_[marker] != directive_marker || !shell_syntax_in(rest).empty() || !can_count(rest)) return;
        finding.edits = {{script_.place_for_directive(), fmt::format("\n{} {}", directive_marker, rest)},
                         script_.line_removal(line)};
    }

    /// Whether a line would be a valid directive, and no other has any of its options.
    bool can_count(std::string_view rest) {
        try {
            if (given_.emplace().second) {
                for (const GivenOption& option : read_directives(script_.text())) given_.insert(option.name);
            }
            const auto is_new = [&](const GivenOption& option) { return given_.insert(option.name).second; };
            return std::ranges::all_of(read_directives(fmt::format("{} {}", directive_marker, rest)), is_new);
        } catch (const SlurmError&) {
            return false;
        }
    }

    Review& review_;
    const ScriptFile& script_;
    const ShellScript& shell_;
    int directives_ = 0;
    std::size_t looked_at_ = 0;
    std::set<std::string> given_;  ///< With an empty name, once the script has been read for them.
    bool in_block_string_ = false;
};

}  // namespace

void check_text(Review& review, const ShellScript& shell) {
    TextChecker checker(review, shell);
    checker.check_look_alikes();
    checker.check_commands();
}

}  // namespace gemello
