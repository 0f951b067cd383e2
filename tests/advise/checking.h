#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "advise/assessment.h"
#include "base/text.h"

namespace gemello::testing {

inline Examiner& examiner_of(const std::string& machine) {
    static std::map<std::string, Examiner> examiners;
    return examiners.try_emplace(machine, MachineChoice{machine}).first->second;
}

/// A script whose line 2 is the first of `options`, each on a line of its own, with `body` right after them.
inline std::string script_of(const std::string& options, const std::string& body = "./app") {
    std::string text = "#!/bin/bash\n";
    for (const std::string_view option : split(options, ' ')) text += fmt::format("#SBATCH {}\n", option);
    return text + body + '\n';
}

inline Assessment assessed(const std::string& text, const std::string& machine = "leonardo") {
    return assess(examiner_of(machine), ScriptFile("job.sh", text));
}

/// `CODE@LINE` for each finding that is at least as severe, with blanks between.
inline std::string codes(const std::string& text, const std::string& machine = "leonardo",
                         Severity least = Severity::warning) {
    const ScriptFile script("job.sh", text);
    std::vector<std::string> found;
    for (const Finding& finding : assess(examiner_of(machine), script).findings) {
        if (finding.severity >= least)
            found.push_back(fmt::format("{}@{}", type_of(finding.fault).code, script.line_of(finding.span)));
    }
    return join(found, " ");
}

inline std::string notes(const std::string& text, const std::string& machine = "leonardo") {
    return codes(text, machine, Severity::note);
}

/// The message and the fix of each warning and error.
inline std::string said(const std::string& text, const std::string& machine = "leonardo") {
    std::string all;
    for (const Finding& finding : assessed(text, machine).findings) {
        if (finding.severity != Severity::note) all += fmt::format("{} | {}\n", finding.message, finding.fix);
    }
    return all;
}

inline std::string fixed(const std::string& text, const std::string& machine = "leonardo") {
    return with_safe_fixes(examiner_of(machine), ScriptFile("job.sh", text)).bytes();
}

}  // namespace gemello::testing
