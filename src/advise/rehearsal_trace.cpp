#include "advise/rehearsal_trace.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/text.h"

namespace gemello {
namespace {

constexpr std::string_view trace_mark = "\x1Egemello ";

// A mark has the line, and after a failure the statuses of its pipeline. `"$_"` comes last so that it keeps its value.
// Failures in subshells and in other files count only if they fail the script's own line.
constexpr std::string_view traps =
    R"(exec 199>&2; set -E -o pipefail; )"
    R"(trap '{ printf "\036gemello %s\n%.0s" "$LINENO" "$_" >&199; } 2>/dev/null' DEBUG; )"
    R"(trap '{ printf "\036gemello %s\n%.0s" "$LINENO $BASH_SUBSHELL ${BASH_SOURCE[0]##*/} ${PIPESTATUS[*]}" "$_" >&199; } 2>/dev/null' ERR; )";

}  // namespace

std::string traced_script(const ScriptFile& script, std::vector<TextEdit> edits) {
    const Span first = script.line(script.first_command());
    if (first.is_set() && is_among(script.interpreter(), {"bash", "sh"})) {
        if (script.interpreter() == "sh") edits.push_back({script.line(1), "#!/usr/bin/env bash"});
        const std::string_view flags = script[script.line(1)].substr(script[script.line(1)].rfind("sh") + 2);
        const bool keeps_flags = script.interpreter() == "sh" && trim(flags).starts_with('-') &&
                                 flags.find_first_not_of(" -eux") == flags.npos;
        edits.push_back({{first.begin, first.begin},
                         (keeps_flags ? "set " + std::string(trim(flags)) + "; " : "") + std::string(traps)});
    }
    return script.edited(std::move(edits));
}

TraceReader::TraceReader(const ScriptFile& script, const ShellScript& shell)
    : script_(script), shell_(shell), starts_(static_cast<std::size_t>(script.lines()) + 1) {
    std::iota(starts_.begin(), starts_.end(), 0);
    for (const ShellStatement& statement : shell.statements) {
        const int first = script.line_of(statement.span);
        const int last = script.line_of({statement.span.end - 1, statement.span.end});
        std::fill(starts_.begin() + first, starts_.begin() + last + 1, start_of(first));
        if (statement.starts_with_block) unmarked_starts_.insert(start_of(first));
    }
}

int TraceReader::start_of(int line) const {
    return line > 0 && line <= script_.lines() ? starts_[static_cast<std::size_t>(line)] : line;
}

void TraceReader::feed(std::string_view bytes) {
    constexpr std::size_t longest_line = 4096;
    for (const char byte : bytes) {
        if (failed_) return;
        // A mark may follow output that has no line end.
        if (byte == '\n' || byte == '\r' || byte == trace_mark.front()) read_line(std::exchange(unread_, {}));
        if (byte != '\n' && byte != '\r' && unread_.size() < longest_line) unread_ += byte;
    }
}

void TraceReader::read_line(std::string_view line) {
    line.starts_with(trace_mark) ? read_mark(line.substr(trace_mark.size())) : keep_output(line);
}

void TraceReader::read_mark(std::string_view mark) {
    const auto words = split(mark, ' ');
    const int line = words.empty() ? 0 : start_of(parse_number<int>(words[0]).value_or(0));
    if (words.size() == 1 && line != line_ && !unmarked_starts_.contains(line)) output_.clear();
    if (words.size() == 1) line_ = line;
    if (words.size() < 4 || words[1] != "0" || words[2] != "slurm_script") return;
    const auto statuses = std::span(words).subspan(3);
    if (only_answers(line, statuses)) return;
    failed_ = true;
    line_ = line;
    for (const std::string_view status : statuses)
        status_ = status_ != 0 || status == "141" ? status_ : parse_number<int>(status).value_or(1);
}

/// A closed pipe is no failure, and neither is the "no" of a test or a search.
bool TraceReader::only_answers(int line, std::span<const std::string_view> statuses) const {
    const auto is_question = [&](const ShellCommand& command) {
        return start_of(script_.line_of(command.span())) == line &&
               is_among(command.program(), {"grep", "egrep", "pgrep", "test", "[", "[[", "diff", "cmp", "let", "which",
                                            "command", "read"});
    };
    const bool asks =
        std::ranges::any_of(shell_.commands, is_question) || trim(script_[script_.line(line)]).starts_with("((");
    return std::ranges::all_of(statuses, [&](std::string_view status) {
        return status == "0" || status == "141" || (status == "1" && asks && output_.empty());
    });
}

void TraceReader::keep_output(std::string_view line) {
    constexpr std::size_t most_lines = 5;
    constexpr std::string_view own_name = "slurm_script";
    if (trim(line).empty()) return;
    std::string text(line);
    if (const std::size_t name = text.find(own_name); name != std::string::npos) {
        // As bash and Python name it: `FILE: line 7:`, `File "FILE", line 7`.
        const std::size_t number = text.find(" line ", name);
        if (number != std::string::npos && number <= name + own_name.size() + 2)
            std::from_chars(text.data() + number + 6, text.data() + text.size(), named_line_);
        const std::size_t start = text.find_last_of("\" ", name) + 1;
        text.replace(start, name + own_name.size() - start, script_.name());
    }
    output_.push_back(std::move(text));
    if (output_.size() > most_lines) output_.pop_front();
}

RehearsalResult TraceReader::result(std::optional<int> status) {
    using End = RehearsalResult::End;
    if (!failed_) read_line(std::exchange(unread_, {}));
    if (!failed_ && status == 0) return {};
    RehearsalResult result{.end = End::failed,
                           .line = line_,
                           .status = failed_ ? status_ : status.value_or(0),
                           .output = {output_.begin(), output_.end()}};
    if (!failed_ && !status) result.end = End::still_running;
    if (!failed_ && status) result.line = std::max(line_, start_of(named_line_));
    // An overlay gives the second for a file of another group than the user's own.
    const auto meets_limit = [](const std::string& line) {
        return std::ranges::any_of(std::array{"Read-only file system", "Value too large for defined", "--max-tasks"},
                                   [&](const char* words) { return line.find(words) != std::string::npos; });
    };
    if (result.end == End::failed && std::ranges::any_of(output_, meets_limit)) result.end = End::stopped;
    return result;
}

}  // namespace gemello
