#include "request/job_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/ids.h"
#include "base/text.h"
#include "request/option_checks.h"
#include "request/option_table.h"

namespace gemello {
namespace {

using Origin = GivenOption::Origin;

/// As in Slurm.
constexpr int most_components = 128;

void apply_option(Submitter submitter, const GivenOption& given, JobOptions& to, Instant now) {
    const JobOption& option = find_option(submitter, given.name);
    try {
        if (option.support == JobOption::Support::refused) throw unsupported("--" + given.name);
        if (option.apply != nullptr) option.apply({to, given.name, given.value, now, submitter});
    } catch (SlurmError& error) {
        error.line = given.line;
        throw;
    }
}

/// Adds the options of one component, and returns the words after them; none if an option asks for help.
std::optional<std::vector<std::string>> read_component(Submitter submitter, std::span<const std::string> words,
                                                       CommandLine& line) {
    const auto table = syntax_for(submitter, words);
    ParsedWords parsed = parse_words(table, words, true);
    for (const OptionUse& use : parsed.options) {
        line.options.push_back({.name = table[use.option].name,
                                .value = use.value,
                                .component = static_cast<int>(line.later_operands.size())});
        const GivenOption& option = line.options.back();
        check_option(submitter, option);
        if (option.name == "help" || option.name == "usage" || option.name == "version") return std::nullopt;
    }
    if (parsed.error) throw SlurmError(*parsed.error, 255, SlurmError::Style::usage);
    return std::move(parsed.operands);
}

void check_component_count(std::size_t count) {
    if (count > most_components) throw SlurmError(fmt::format("A job may have at most {} components", most_components));
}

/// As those of a script, so that all else overrides them.
std::vector<GivenOption> kept_options(Submitter submitter, std::span<const GivenOption> given) {
    std::vector<GivenOption> kept;
    for (const GivenOption& option : given) {
        if (option.origin == Origin::environment || !find_option(submitter, option.name).is(JobOption::kept)) continue;
        kept.push_back(option);
        if (submitter == Submitter::sbatch) kept.back().origin = Origin::script;
    }
    return kept;
}

/// A component without a program runs that of the next which has one.
void share_programs(const CommandLine& line, std::vector<JobOptions>& components) {
    components.front().operands = line.operands;
    for (std::size_t at = line.later_operands.size(); at > 0; --at) {
        components[at].operands = line.later_operands[at - 1];
    }
    for (std::size_t at = components.size() - 1; at > 0; --at) {
        std::vector<std::string>& earlier = components[at - 1].operands;
        if (earlier.empty()) earlier = components[at].operands;
        if (!earlier.empty() && components[at].operands.empty()) {
            throw fatal_error("No command given to execute.");
        }
    }
}

}  // namespace

std::string_view submitter_name(Submitter submitter) {
    constexpr std::array<std::string_view, 3> names{"sbatch", "srun", "salloc"};
    return names[index(submitter)];
}

const GivenOption* JobOptions::find(std::string_view name) const {
    const auto found = std::ranges::find(given, name, &GivenOption::name);
    return found == given.end() ? nullptr : &*found;
}

bool JobOptions::stated(std::string_view name) const {
    const GivenOption* option = find(name);
    return option != nullptr && option->origin != Origin::environment;
}

CommandLine read_command_line(Submitter submitter, std::span<const std::string> words) {
    CommandLine line;
    std::vector<std::string> rest(words.begin(), words.end());
    while (auto operands = read_component(submitter, rest, line)) {
        // Only for `srun` may the colon follow a program and its arguments.
        auto colon = std::ranges::find(*operands, ":");
        if (submitter != Submitter::srun && colon != operands->begin()) colon = operands->end();
        const bool own = submitter == Submitter::srun && !line.later_operands.empty();
        (own ? line.later_operands.back() : line.operands).assign(operands->begin(), colon);
        if (colon == operands->end()) break;
        rest.assign(colon + 1, operands->end());
        line.later_operands.emplace_back();
        check_component_count(line.later_operands.size() + 1);
    }
    return line;
}

void check_option(Submitter submitter, const GivenOption& option) {
    // Slurm reads a hint only if no other option overrides it.
    if (option.name == "hint") return;
    JobOptions scratch;
    apply_option(submitter, option, scratch, Instant());
}

JobOptions resolve_options(Submitter submitter, std::vector<GivenOption> given, Instant now) {
    std::ranges::stable_sort(given, {}, &GivenOption::origin);
    JobOptions options;
    for (GivenOption& option : given) {
        // A bad value is an error even where a later one overrides it.
        check_option(submitter, option);
        if (option.name == "verbose") ++options.client.verbosity;
        if (option.name == "jobid") apply_option(submitter, option, options, now);
        std::erase_if(options.given, [&](const GivenOption& earlier) { return earlier.name == option.name; });
        options.given.push_back(std::move(option));
    }
    try {
        drop_overridden(options);
        for (const GivenOption& option : options.given) apply_option(submitter, option, options, now);
        if (!options.client.text) reconcile(submitter, options);
    } catch (SlurmError& error) {
        error.preamble.insert(0, printed_warnings(submitter, options));
        throw;
    }
    return options;
}

bool names_cluster(const std::string& list, const std::string& cluster) {
    const auto is_ours = [&](std::string_view name) { return name == "all" || equal_ignoring_case(name, cluster); };
    return list.empty() || std::ranges::any_of(split(list, ','), is_ours);
}

std::string printed_warnings(Submitter submitter, const JobOptions& options) {
    std::string text;
    for (const std::string& warning : options.warnings) {
        if (options.client.quiet && !warning.starts_with("error: ")) continue;
        text += fmt::format("{}: {}\n", submitter_name(submitter), warning);
    }
    return text;
}

std::vector<JobOptions> resolve_components(Submitter submitter, const CommandLine& line,
                                           std::span<const GivenOption> others, Instant now) {
    const auto last_typed = static_cast<int>(line.later_operands.size());
    int last = last_typed;
    for (const GivenOption& option : others) last = std::max(last, option.component);
    check_component_count(last + 1);
    // `sbatch` reads its whole command line once before the script, so the first component has a share in the others'.
    std::vector<GivenOption> given;
    if (submitter == Submitter::sbatch && last_typed > 0) given = kept_options(submitter, line.options);
    std::vector<JobOptions> components;
    for (int component = 0; component <= last; ++component) {
        for (const GivenOption& option : others) {
            if (option.origin == Origin::environment || option.component == component) given.push_back(option);
        }
        // The command line's last component also holds for those that only the script has.
        for (const GivenOption& option : line.options) {
            if (option.component == std::min(component, last_typed)) given.push_back(option);
        }
        components.push_back(resolve_options(submitter, std::move(given), now));
        given = kept_options(submitter, components.back().given);
    }
    if (submitter == Submitter::srun) {
        share_programs(line, components);
    } else {
        for (JobOptions& component : components) component.operands = line.operands;
    }
    return components;
}

}  // namespace gemello
