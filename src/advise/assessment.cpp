#include "advise/assessment.h"

#include <fmt/core.h>

#include <algorithm>

#include "advise/rehearsal.h"
#include "advise/review.h"
#include "base/replace.h"
#include "base/text.h"
#include "live/environment.h"
#include "slurm/idle_job.h"

namespace gemello {
namespace {

/// The codes that `# gemello: ignore` comments name. One after other text holds for its own line, and is kept under
/// that; one on a line by itself holds for all, and is kept under 0.
std::set<std::pair<Fault, int>> read_ignored(Review& review) {
    const ScriptFile& script = review.script;
    const std::string_view text = script.text();
    constexpr std::string_view marker = "gemello:";
    std::set<std::pair<Fault, int>> ignored;
    for (std::size_t at = text.find(marker); at != text.npos; at = text.find(marker, at)) {
        const int number = script.line_of({at, at});
        const Span line = script.line(number);
        const std::string_view before = trim(script[{line.begin, at}]);
        const std::string rest =
            replaced(trim(script[{at + marker.size(), line.end}]), {{",", " "}, {"=", " "}, {"\t", " "}});
        const auto words = split(rest, ' ');
        const Span comment{std::exchange(at, line.end), line.end};
        if (!before.ends_with('#') || words.empty() || !equal_ignoring_case(words.front(), "ignore")) continue;
        bool named = false;
        for (const std::string_view code : std::span(words).subspan(1)) {
            const FaultType* type = find_fault_type(code);
            if (type != nullptr) ignored.emplace(type->fault, before == "#" ? 0 : number);
            // Words after the codes may give a reason.
            if (type == nullptr && !code.empty() && !named)
                review.findings.add(Fault::unknown_code, comment,
                                    fmt::format("no finding has the code {:.60}{}", code, code_suggestion(code)),
                                    "see gemello explain");
            named = named || !code.empty();
        }
    }
    return ignored;
}

/// The variables of Slurm's that the script starts with.
std::vector<std::string> batch_variables(const News& job) {
    Environment environment;
    JobRecord record = job.job;
    if (const auto& tasks = job.submission.request.array.tasks; !tasks.empty()) record.task = tasks.front();
    describe_job(environment, job.cluster, job.submission, record);
    const Holding& first = record.holdings.front();
    describe_node(environment, {"", first.tasks, first.cpus, first.memory_mib, first.gpu_devices}, 0);
    environment.unset("TMPDIR");
    // These differ from run to run, so nothing may be concluded from them.
    for (const char* name : {"SLURM_ARRAY_TASK_ID", "SLURM_SUBMIT_DIR", "SLURM_JOB_NAME", "SLURMD_NODENAME"}) {
        if (environment.get(name)) environment.set(name, std::string("$") + name);
    }
    return std::move(environment.entries);
}

void check_budget(Review& review, const Cost& cost) {
    if (!cost.core_hours || !cost.budget_hours || *cost.core_hours <= *cost.budget_hours) return;
    const Trial& trial = review.components.front();
    review.findings
        .add(Fault::over_budget, review.span_of(trial.first_of({"array", "time", "nodes"})),
             fmt::format("the job can cost {} core-hours, and the budget is {}", rounded(*cost.core_hours),
                         rounded(*cost.budget_hours)),
             "shorten its time limit, or make it smaller")
        .only_a_note_if(!cost.is_own_budget);
}

void check_extent(Review& review, const ShellScript& shell) {
    if (shell.limit_passed.empty()) return;
    review.findings.add(Fault::partly_checked, shell.end_of_reading,
                        fmt::format("the rest is not checked, for it is past the limit of {}", shell.limit_passed),
                        "move some of the commands to a script of their own");
}

ShellScript read_body(const ScriptFile& script, std::span<const std::string> variables) {
    return script.is_shell_script() ? read_shell_script(script.text(), variables) : ShellScript();
}

}  // namespace

std::int64_t Assessment::count(Severity severity) const {
    return std::ranges::count(findings, severity, &Finding::severity);
}

std::string_view Assessment::verdict() const {
    return rejected ? "rejected" : count(Severity::warning) > 0 ? "accepted-with-warning" : "accepted";
}

Assessment assess(Examiner& examiner, const ScriptFile& script, const AssessOptions& options) {
    Review review{examiner, script};
    Assessment result{.shell = read_body(script, {})};
    check_first_line(review);
    check_line_ends(review);
    check_text(review, result.shell);
    read_and_try(review, options.outer);
    const bool starts = !review.components.empty() && std::ranges::all_of(review.components, &Trial::starts);
    for (const Trial& trial : review.components) {
        check_request(review, trial);
        if (trial.starts()) check_bill(review, trial);
    }
    if (starts && review.components.size() == 1) {
        const Trial& trial = review.components.front();
        const News job = news_of_run(examiner.machine(), trial.options, trial.admitted.value(), trial.run.value());
        result.shell = read_body(script, batch_variables(job));
        if (!result.shell.commands.empty()) check_launches(review, result.shell, job);
    }
    check_extent(review, result.shell);
    check_modules(review, result.shell);
    check_network(review, result.shell);
    check_storage(review, result.shell);

    const auto has_run = [](const Trial& trial) { return trial.run.has_value(); };
    if (!review.rejected && std::ranges::all_of(review.components, has_run)) {
        check_budget(review, result.cost.emplace(cost_of(examiner.machine(), review.components, options.budget)));
        if (starts && options.forecaster != nullptr) result.wait = options.forecaster->forecast(review.components);
        if (starts && options.rehearsal)
            result.rehearsal = rehearse_script(review, result.shell, options.outer, *options.rehearsal);
    }

    const auto ignored = read_ignored(review);
    result.findings = std::move(review.findings).sorted();
    std::erase_if(result.findings, [&](const Finding& finding) {
        const auto is_ignored_at = [&](Span span) { return ignored.contains({finding.fault, script.line_of(span)}); };
        return finding.severity != Severity::error &&
               (is_ignored_at({}) || is_ignored_at(finding.span) ||
                std::ranges::any_of(finding.related, is_ignored_at, &Finding::Related::span));
    });
    result.rejected = review.rejected;
    result.directives = std::move(review.directives);
    result.components = std::move(review.components);
    return result;
}

ScriptFile with_safe_fixes(Examiner& examiner, ScriptFile script, const CommandLine& outer) {
    constexpr int most_rounds = 8;
    for (int round = 0; round < most_rounds; ++round) {
        std::vector<TextEdit> edits;
        const auto overlaps = [&](const TextEdit& edit) {
            return std::ranges::any_of(edits, [&](const TextEdit& other) {
                return edit.span.begin < other.span.end && other.span.begin < edit.span.end;
            });
        };
        for (const Finding& finding : assess(examiner, script, {outer}).findings) {
            if (std::ranges::none_of(finding.edits, overlaps))
                edits.insert(edits.end(), finding.edits.begin(), finding.edits.end());
        }
        if (edits.empty()) break;
        script = ScriptFile(script.name(), script.edited(std::move(edits)));
    }
    return script;
}

}  // namespace gemello
