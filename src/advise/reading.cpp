#include <fmt/core.h>

#include <algorithm>

#include "advise/remedies.h"
#include "advise/review.h"
#include "base/replace.h"
#include "base/text.h"
#include "live/environment.h"
#include "request/batch_script.h"
#include "slurm/submission.h"

namespace gemello {
namespace {

std::string in_one_line(const SlurmError& error) {
    const std::string text =
        error.style == SlurmError::Style::silent && !error.preamble.empty() ? error.preamble : error.what();
    return replaced(trim(text), {{"\n", " "}, {"sbatch: ", ""}, {"error: ", ""}});
}

/// Reads on past a bad line, as a compiler does. Returns whether there was none.
bool read_all_directives(Review& review, std::span<const GivenOption> outer) {
    constexpr int most_errors = 20;
    const ScriptFile& script = review.script;
    std::string blanked;
    for (int errors = 0; errors < most_errors; ++errors) {
        try {
            review.directives = read_script_options(errors == 0 ? script.text() : blanked, script.name(), outer);
            return errors == 0;
        } catch (const SlurmError& error) {
            const Span line = script.line(error.line);
            Finding* cause = review.findings.within(line);
            if (cause != nullptr) cause->details.push_back("sbatch: " + in_one_line(error));
            review.reject(cause != nullptr ? *cause : explain_directive_error(review, error.line, in_one_line(error)));
            if (!line.is_set()) break;
            if (errors == 0) blanked = script.text();
            blanked.replace(line.begin, line.end - line.begin, line.end - line.begin, ' ');
        }
    }
    return false;
}

std::vector<JobOptions> settled_components(const CommandLine& outer, std::span<const GivenOption> others, Instant now) {
    std::vector<JobOptions> components = resolve_components(Submitter::sbatch, outer, others, now);
    for (JobOptions& component : components) {
        if (component.client.text) throw SlurmError("an option asks for a list of its values, so nothing is submitted");
        limit_to_rights(component);
        if (components.size() > 1 && !component.request.array.tasks.empty())
            component.refusal = {std::string(Refusal{Refusal::Code::invalid_array}.message())};
    }
    return components;
}

/// The options that are to blame are those without any one of which the error goes.
void report_conflict(Review& review, const CommandLine& outer, const std::vector<GivenOption>& others,
                     const SlurmError& error) {
    constexpr std::size_t most_tried = 100;
    std::vector<const GivenOption*> blamed;
    for (const GivenOption& option : std::span(others).first(others.size() <= most_tried ? others.size() : 0)) {
        try {
            static_cast<void>(settled_components(outer, without_option(others, option.name), review.examiner.now()));
            blamed.push_back(&option);
        } catch (const SlurmError&) {
        }
    }
    const Span span = blamed.empty() ? review.script.line(error.line) : review.span_of(blamed.back());
    Finding& finding = review.reject(
        review.findings.add(blamed.size() > 1 ? Fault::conflicting_options : Fault::refused, span,
                            "sbatch refuses the options: " + in_one_line(error), "change the option, or leave it out"));
    std::vector<std::string> names;
    for (const GivenOption* option : blamed) {
        finding.relate(review.span_of(option), "this is one of them");
        names.push_back("--" + option->name);
    }
    if (!names.empty()) finding.fix = "change or leave out " + choice_of(names);
}

void report_sbatch_warnings(Review& review, const Trial& trial) {
    const JobOptions& options = trial.options;
    for (std::size_t position = 0; position < options.warnings.size(); ++position) {
        const std::string& warning = options.warnings[position];
        const auto blamed = std::ranges::find_if(options.given, [&](const GivenOption& option) {
            const auto rest = review.examiner.examine_given(without_option(options.given, option.name));
            return rest && std::ranges::count(rest->options.warnings, warning) == 0;
        });
        const GivenOption* option = blamed == options.given.end() ? nullptr : &*blamed;
        const bool lowers_nodes = warning.find("setting nnodes") != std::string::npos;
        review.findings
            .add(Fault::sbatch_warning, review.span_of(option),
                 "sbatch warns: " + replaced(warning, {{"Warning: ", ""}, {"error: ", ""}}),
                 lowers_nodes ? "ask for at least as many tasks as nodes" : "change the line as sbatch says")
            .relate(review.span_of(lowers_nodes ? trial.task_option() : nullptr), "the tasks are counted here");
    }
}

void report_overridden(Review& review) {
    for (const GivenOption& directive : review.directives) {
        const GivenOption* counts = review.components[directive.component].options.find(directive.name);
        if (counts == nullptr || counts->value == directive.value ||
            counts->origin == GivenOption::Origin::command_line)
            continue;
        const bool by_variable = counts->origin == GivenOption::Origin::environment;
        review.findings.add(
            Fault::overridden_directive, review.span_of(&directive),
            fmt::format("{} overrides this with {}",
                        by_variable ? "an SBATCH_ variable" : fmt::format("line {}", counts->line), spelt(*counts)),
            by_variable ? "unset the variable, if it is not meant to" : "take one of them out");
    }
}

}  // namespace

Finding& Review::reject(Finding& finding) {
    rejected = true;
    finding.severity = Severity::error;
    return finding;
}

void read_and_try(Review& review, const CommandLine& outer) {
    static const std::vector<GivenOption> variables = read_variables(Submitter::sbatch, Environment::current().entries);
    std::vector<GivenOption> others = variables;
    others.insert(others.end(), outer.options.begin(), outer.options.end());
    if (!read_all_directives(review, others)) return;
    others = review.directives;
    others.insert(others.end(), variables.begin(), variables.end());
    try {
        for (JobOptions& options : settled_components(outer, others, review.examiner.now()))
            review.components.push_back(review.examiner.examine(std::move(options)));
    } catch (const SlurmError& error) {
        return report_conflict(review, outer, others, error);
    }
    report_overridden(review);
    for (const Trial& trial : review.components) {
        if (!trial.starts()) report_obstacles(review, trial);
        report_sbatch_warnings(review, trial);
    }
}

}  // namespace gemello
