#pragma once

#include <span>

#include "advise/examiner.h"
#include "advise/findings.h"
#include "advise/shell_script.h"
#include "live/protocol.h"

namespace gemello {

/// A script under review, with what has been learnt of it so far.
struct Review {
    Examiner& examiner;
    const ScriptFile& script;
    Findings findings;
    bool rejected = false;
    std::vector<GivenOption> directives;  ///< Those that could be read.
    std::vector<Trial> components;        ///< None if `sbatch` could not read the options.

    [[nodiscard]] const Machine& machine() const { return examiner.machine(); }
    /// No place for null, or for an option from outside the script.
    [[nodiscard]] Span span_of(const GivenOption* option) const {
        return option != nullptr ? script.span_of(*option) : Span();
    }
    /// Makes an error of it, and rejects the script.
    Finding& reject(Finding& finding);
};

// The stages of a review, in their order.

void check_first_line(Review& review);
void check_line_ends(Review& review);
/// Directives as text, and what only looks like one.
void check_text(Review& review, const ShellScript& shell);
/// Reads the options as `sbatch` does, and tries the job. `outer` is from the command line.
void read_and_try(Review& review, const CommandLine& outer);
/// For a trial that does not start.
void report_obstacles(Review& review, const Trial& trial);
/// Options that are valid, and may not do what was meant.
void check_request(Review& review, const Trial& trial);
/// For a trial that has a run.
void check_bill(Review& review, const Trial& trial);
/// Compares what the script starts with what the job holds.
void check_launches(Review& review, const ShellScript& shell, const News& news);
void check_modules(Review& review, const ShellScript& shell);
void check_network(Review& review, const ShellScript& shell);
void check_storage(Review& review, const ShellScript& shell);

/// An error of `sbatch` in a directive, as a finding.
Finding& explain_directive_error(Review& review, int line, const std::string& words);

}  // namespace gemello
