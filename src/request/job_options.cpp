#include "request/job_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "request/option_table.h"

namespace gemello {
namespace {

using Origin = GivenOption::Origin;
using Support = JobOption::Support;

constexpr std::array<std::string_view, 3> memory_options{"mem", "mem-per-cpu", "mem-per-gpu"};

bool is_memory(const GivenOption& option) {
    return std::ranges::find(memory_options, option.name) != memory_options.end();
}

void apply(Submitter submitter, const GivenOption& given, JobOptions& to, Instant now) {
    const JobOption& option = find_option(submitter, given.name);
    try {
        if (option.support == Support::refused) throw unsupported("--" + given.name);
        if (option.apply != nullptr) option.apply({to, given.name, given.value, now});
    } catch (SlurmError& error) {
        error.line = given.line;
        throw;
    }
}

/// Of the ways to ask for memory, a variable yields to an option; two options are an error.
void keep_one_memory_option(std::vector<GivenOption>& given) {
    const auto stated = std::ranges::count_if(
        given, [](const GivenOption& option) { return is_memory(option) && option.origin != Origin::environment; });
    if (stated == 0) return;
    std::erase_if(given, [](const auto& option) { return is_memory(option) && option.origin == Origin::environment; });
    if (stated == 1) return;
    SlurmError error("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.", 1, SlurmError::Style::fatal);
    error.line = std::ranges::find_if(given, is_memory)->line;
    throw SlurmError(error);
}

void reconcile_nodes(JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    auto names = expand_hostlist(geometry.nodelist);
    std::ranges::sort(names);
    const auto listed = static_cast<std::int32_t>(std::unique(names.begin(), names.end()) - names.begin());
    if (geometry.max_nodes > 0 && listed > geometry.max_nodes && !options.step.job) {
        throw SlurmError(fmt::format("invalid number of nodes (-N {}-{})", listed, geometry.max_nodes));
    }
    const std::int32_t least = geometry.min_nodes > 0 ? geometry.min_nodes : listed;
    if (geometry.tasks == 0 || geometry.tasks >= least) return;
    options.warnings.push_back(
        fmt::format("Warning: can't run {0} processes on {1} nodes, setting nnodes to {0}", geometry.tasks, least));
    geometry.min_nodes = geometry.max_nodes = geometry.tasks;
    if (listed > geometry.tasks) geometry.nodelist = compress_hostlist(std::span(names).first(geometry.tasks));
}

/// A step's count of tasks wins over the count for each node, even if it has the first only from its job.
void reconcile_tasks(JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    const std::int32_t each = geometry.tasks_per_node;
    if (each == 0 || geometry.tasks <= each || geometry.min_nodes == 0) return;
    if (geometry.tasks == std::int64_t{each} * geometry.min_nodes) return;
    options.warnings.push_back(fmt::format(
        "Warning: can't honor --ntasks-per-node set to {} which doesn't match the requested tasks {} with the "
        "number of requested nodes {}. Ignoring --ntasks-per-node.",
        each, geometry.tasks, geometry.min_nodes));
    geometry.tasks_per_node = 0;
}

void check_gpus(const Geometry& geometry) {
    if (geometry.gpus_per_task > 0 && geometry.gpus == 0 && geometry.tasks == 0 && geometry.tasks_per_node == 0) {
        throw SlurmError(
            "Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.\n"
            "Invalid generic resource (gres) specification");
    }
}

/// The name that a variable of the table has for this command; empty if it is another command's.
std::string variable_name(Submitter submitter, std::string_view variable) {
    constexpr std::array<std::string_view, 3> prefixes{"SBATCH_", "SLURM_", "SALLOC_"};
    const std::string_view prefix = prefixes[index(submitter)];
    if (variable.starts_with('*')) return std::string(prefix).append(variable.substr(1));
    const bool own = variable.starts_with(prefix) || (submitter == Submitter::srun && variable.starts_with("SRUN_"));
    return own ? std::string(variable) : std::string();
}

std::string list_options(std::string_view title, std::span<const JobOption* const> options, Support support) {
    constexpr std::size_t width = 80;
    std::string text = fmt::format("\n{}\n ", title);
    for (const JobOption* option : options) {
        if (option->support != support) continue;
        const std::string word = fmt::format(" --{}", option->syntax.name);
        if (text.size() - text.rfind('\n') + word.size() > width) text += "\n ";
        text += word;
    }
    return text + '\n';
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
    const auto table = syntax_of(options_of(submitter));
    ParsedWords parsed = parse_words(table, words, true);
    if (parsed.error) throw SlurmError(*parsed.error, 255, SlurmError::Style::usage);
    // For `srun` the colon may also follow the program and its arguments.
    const auto colon = std::ranges::find(parsed.operands, ":");
    if (colon != parsed.operands.end() && (colon == parsed.operands.begin() || submitter == Submitter::srun)) {
        throw unsupported("a heterogeneous job");
    }
    CommandLine line{.operands = std::move(parsed.operands)};
    for (const OptionUse& use : parsed.options) line.options.push_back({table[use.option].name, use.value});
    return line;
}

std::vector<GivenOption> read_variables(Submitter submitter, std::span<const std::string> environment) {
    std::vector<GivenOption> given;
    for (const JobOption* option : options_of(submitter)) {
        for (const std::string_view variable : split(option->variables, ' ')) {
            const std::string start = variable_name(submitter, variable) + '=';
            const auto entry = std::ranges::find_if(environment, [&](const auto& e) { return e.starts_with(start); });
            if (start.size() == 1 || entry == environment.end()) continue;
            const std::string value = entry->substr(start.size());
            const bool is_flag = option->syntax.value.empty();
            if (is_flag ? value == "0" || equal_ignoring_case(value, "no") : value.empty()) continue;
            given.push_back({option->syntax.name, value, Origin::environment});
        }
    }
    return given;
}

void check_option(Submitter submitter, const GivenOption& option) {
    JobOptions scratch;
    apply(submitter, option, scratch, Instant());
}

JobOptions resolve_options(Submitter submitter, std::vector<GivenOption> given, Instant now) {
    std::ranges::stable_sort(given, {}, &GivenOption::origin);
    JobOptions options;
    for (GivenOption& option : given) {
        // A bad value is an error even where a later one overrides it.
        check_option(submitter, option);
        std::erase_if(options.given, [&](const GivenOption& earlier) { return earlier.name == option.name; });
        options.given.push_back(std::move(option));
    }
    keep_one_memory_option(options.given);
    for (const GivenOption& option : options.given) apply(submitter, option, options, now);
    reconcile_nodes(options);
    options.step.job ? reconcile_tasks(options) : check_gpus(options.request.geometry);
    return options;
}

std::vector<std::string> option_variables(const JobOptions& options) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 16> repeated{{
        {"cpus-per-gpu", "CPUS_PER_GPU"},
        {"cpus-per-task", "CPUS_PER_TASK"},
        {"dependency", "JOB_DEPENDENCY"},
        {"distribution", "DISTRIBUTION"},
        {"export", "EXPORT_ENV"},
        {"gpu-bind", "GPU_BIND"},
        {"gpus", "GPUS"},
        {"gpus-per-node", "GPUS_PER_NODE"},
        {"gpus-per-task", "GPUS_PER_TASK"},
        {"ntasks-per-core", "NTASKS_PER_CORE"},
        {"ntasks-per-node", "NTASKS_PER_NODE"},
        {"ntasks-per-socket", "NTASKS_PER_SOCKET"},
        {"overcommit", "OVERCOMMIT"},
        {"reservation", "JOB_RESERVATION"},
        {"tasks-per-node", "NTASKS_PER_NODE"},
        {"threads-per-core", "THREADS_PER_CORE"},
    }};
    std::vector<std::string> variables;
    for (const auto& [name, variable] : repeated) {
        const GivenOption* option = options.find(name);
        if (option == nullptr) continue;
        variables.push_back(fmt::format("SLURM_{}={}", variable, name == "overcommit" ? "1" : option->value));
    }
    return variables;
}

std::string submitter_help(Submitter submitter) {
    constexpr std::array<std::string_view, 3> operands{"[SCRIPT [ARGUMENT...]]", "PROGRAM [ARGUMENT...]",
                                                       "[COMMAND [ARGUMENT...]]"};
    const auto options = options_of(submitter);
    auto honoured = options;
    std::erase_if(honoured, [](const JobOption* option) { return option->support != Support::honoured; });
    return fmt::format("Usage: {} [OPTION...] {}\n\n{}{}{}", submitter_name(submitter), operands[index(submitter)],
                       describe_options(syntax_of(honoured)),
                       list_options("Accepted, with no effect in the twin:", options, Support::meaningless),
                       list_options("Refused by the twin:", options, Support::refused));
}

}  // namespace gemello
