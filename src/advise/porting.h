#pragma once

#include "advise/assessment.h"

namespace gemello {

/// A script rewritten for another machine.
struct Port {
    /// `line` is of the old script; 0 for none.
    struct Remark {
        int line = 0;
        std::string text;
    };

    std::vector<TextEdit> edits;
    std::vector<Remark> changes;
    std::vector<Remark> undecided;
};

/// Keeps the job's totals of tasks and GPUs and its time limit, as far as the other machine allows. `old` is the job
/// on the machine that it was written for. An empty `account` keeps the old one.
void port_directives(Port& port, const ScriptFile& script, const Assessment& old, const Machine& from, Examiner& to,
                     const std::string& account);

/// Modules, the old site's folders, and directives for other jobs.
void port_body(Port& port, const ScriptFile& script, const ShellScript& shell, const Machine& from, const Machine& to);

}  // namespace gemello
