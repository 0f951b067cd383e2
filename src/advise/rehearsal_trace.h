#pragma once

#include <deque>

#include "advise/assessment.h"

namespace gemello {

/// The script with traps that print where it is and what fails. Every line keeps its number. `edits` are made too.
[[nodiscard]] std::string traced_script(const ScriptFile& script, std::vector<TextEdit> edits);

/// Follows what a traced script prints.
class TraceReader {
public:
    TraceReader(const ScriptFile& script, const ShellScript& shell);

    void feed(std::string_view bytes);
    [[nodiscard]] bool has_failed() const { return failed_; }
    /// `status` is the job's, unless it has not ended.
    [[nodiscard]] RehearsalResult result(std::optional<int> status);

private:
    /// Bash names any line of a statement, and does so again while its first part already prints.
    [[nodiscard]] int start_of(int line) const;
    void read_line(std::string_view line);
    void read_mark(std::string_view mark);
    void keep_output(std::string_view line);
    [[nodiscard]] bool only_answers(int line, std::span<const std::string_view> statuses) const;

    const ScriptFile& script_;
    const ShellScript& shell_;
    std::vector<int> starts_;  ///< By line.
    /// Where a pipeline starts with a block, which may print before any mark comes.
    std::set<int> unmarked_starts_;
    std::string unread_;
    std::deque<std::string> output_;
    int line_ = 0;
    int named_line_ = 0;  ///< The last that a message of the interpreter has named.
    int status_ = 0;
    bool failed_ = false;
};

}  // namespace gemello
