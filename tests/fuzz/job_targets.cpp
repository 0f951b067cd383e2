// A job's options and its script.

#include <algorithm>
#include <iterator>

#include "advise/porting.h"
#include "advise/report.h"
#include "base/json.h"
#include "base/text.h"
#include "fuzz/targets.h"
#include "request/batch_script.h"
#include "request/constraint.h"
#include "request/cpu_binding.h"
#include "request/gpu_binding.h"
#include "support/small_machine.h"

namespace gemello::fuzz {
namespace {

void resolve(Submitter submitter, const CommandLine& line, std::span<const GivenOption> others) {
    static const Machine small = testing::small_machine();
    for (const JobOptions& job : resolve_components(submitter, line, others, Instant(Seconds(1'750'000'000)))) {
        static_cast<void>(option_variables(job));
        static_cast<void>(defined_options(job));
        if (const GivenOption* constraint = job.find("constraint"))
            static_cast<void>(read_constraint(small, constraint->value));
        attempt([&] { return cpu_binding_of(job); });
        attempt([&] { return gpu_binding_of(job); });
    }
}

void port_to(Examiner& to, const Machine& from, const ScriptFile& script, const Assessment& assessment) {
    Port port;
    port_directives(port, script, assessment, from, to, "");
    port_body(port, script, assessment.shell, from, to.machine());
    static_cast<void>(script.edited(port.edits));
}

}  // namespace

/// A command line, above a variable on each line.
void options(std::string_view input) {
    const auto cut = words_and_rest(input);
    const auto lines = split(cut.second.substr(0, cut.second.find('\0')), '\n');
    const std::vector<std::string> variables(lines.begin(), lines.end());
    for (const Submitter submitter : {Submitter::sbatch, Submitter::srun, Submitter::salloc})
        attempt(
            [&] { resolve(submitter, read_command_line(submitter, cut.first), read_variables(submitter, variables)); });
}

/// A script without its first line.
void directives(std::string_view input) {
    const std::string script = "#!/bin/sh\n" + std::string(input);
    check_script(script);
    resolve(Submitter::sbatch, {}, read_script_options(script, "job.sh", {}));
}

void shell(std::string_view input) {
    const std::vector<std::string> environment{"SLURM_NTASKS=4", "SLURM_JOB_NAME=$SLURM_JOB_NAME"};
    for (const ShellCommand& command : read_shell_script(input, environment).commands) {
        require(!command.words.empty(), "a command has a word");
        for (const ShellWord& word : command.words)
            require(word.span.begin <= word.span.end && word.span.end <= input.size(), "a word lies in its script");
    }
}

/// The options for `sbatch`, above a script. It is checked, mended and ported.
void check(std::string_view input) {
    static Examiner examiner(MachineChoice{"leonardo"});
    static Examiner other(MachineChoice{"ascend"});
    const auto [words, text] = words_and_rest(input);
    const CommandLine outer = read_command_line(Submitter::sbatch, words);
    const ScriptFile script("job.sh", std::string(text));
    const Assessment assessment = assess(examiner, script, {outer});
    static_cast<void>(findings_text(script, assessment.findings, false));
    static_cast<void>(summary_text(examiner.machine(), script, assessment, false));
    static_cast<void>(github_annotations(script, assessment.findings));
    static_cast<void>(json_text(assessment_json(examiner.machine(), script, assessment)));
    if (std::ranges::any_of(assessment.findings, [](const Finding& finding) { return !finding.edits.empty(); }))
        static_cast<void>(unified_diff(script.name(), text, with_safe_fixes(examiner, script, outer).bytes()));
    if (words.empty() && !assessment.components.empty()) port_to(other, examiner.machine(), script, assessment);
}

}  // namespace gemello::fuzz
