#pragma once

#include "advise/cost.h"
#include "advise/findings.h"
#include "advise/shell_script.h"
#include "advise/wait.h"

namespace gemello {

/// How far a script came when it was really run.
struct RehearsalResult {
    enum class End : std::uint8_t { completed, failed, still_running, stopped };

    End end = End::completed;  ///< `stopped` is by a limit of the rehearsal's own.
    int line = 0;              ///< That failed, or that was running; 0 if it cannot be told.
    int status = 0;
    Seconds allowed{};
    std::vector<std::string> output;  ///< The last lines that it printed.
};

struct AssessOptions {
    CommandLine outer;  ///< What `sbatch` is given beside the script.
    std::optional<double> budget;
    Forecaster* forecaster = nullptr;
    std::optional<Seconds> rehearsal;
};

/// All that `check` has to say of a script.
struct Assessment {
    bool rejected = false;
    std::vector<Finding> findings;
    std::vector<GivenOption> directives;
    std::vector<Trial> components;
    ShellScript shell;
    std::optional<Cost> cost;  ///< Only if it is accepted, and the machine can hold it.
    std::optional<WaitForecast> wait;
    std::optional<RehearsalResult> rehearsal;

    [[nodiscard]] std::int64_t count(Severity severity) const;
    /// `accepted`, `accepted-with-warning` or `rejected`.
    [[nodiscard]] std::string_view verdict() const;
};

/// It runs nothing of the script, unless the options ask for a rehearsal.
[[nodiscard]] Assessment assess(Examiner& examiner, const ScriptFile& script, const AssessOptions& options = {});

/// The script with its safe fixes, and with those that they bring to light.
[[nodiscard]] ScriptFile with_safe_fixes(Examiner& examiner, ScriptFile script, const CommandLine& outer = {});

}  // namespace gemello
