#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/ids.h"
#include "base/units.h"
#include "request/option_table.h"

namespace gemello {
namespace {

std::vector<OptionSyntax> options_with(Submitter submitter, JobOption::Support support) {
    std::vector<OptionSyntax> syntax;
    for (const JobOption* option : options_of(submitter)) {
        if (option->support == support && !option->is(JobOption::unspelt)) syntax.push_back(option->syntax);
    }
    std::ranges::sort(syntax, [](const auto& a, const auto& b) { return std::strcmp(a.name, b.name) < 0; });
    return syntax;
}

std::string list_options(std::string_view title, std::span<const OptionSyntax> options) {
    constexpr std::size_t width = 80;
    std::string text = fmt::format("\n{}\n ", title);
    for (const OptionSyntax& option : options) {
        const std::string word = fmt::format(" --{}", option.name);
        if (text.size() - text.rfind('\n') + word.size() > width) text += "\n ";
        text += word;
    }
    return text + '\n';
}

/// As Slurm spells what it has read.
std::string understood_value(const JobOptions& options, const GivenOption& option) {
    const JobRequest& request = options.request;
    const std::string& name = option.name;
    if (name == "time" && request.time_limit) return format_duration(*request.time_limit);
    if (name == "time-min" && request.min_time_limit) return format_duration(*request.min_time_limit);
    if (name == "begin" && request.begin) return format_local_time(*request.begin);
    if (name == "deadline" && request.deadline) return format_local_time(*request.deadline);
    if (name == "mem" || name == "mem-per-cpu" || name == "mem-per-gpu" || name == "tmp") {
        std::string size = format_memory_mib(name == "tmp" ? request.geometry.tmp_mib : request.geometry.memory_mib);
        if (size.ends_with('M')) size.pop_back();
        return size;
    }
    if (name == "chdir") return options.launch.directory;
    if (name == "gres") return options.launch.tres_per_node;
    if (name == "mail-type") return options.launch.mail_type.empty() ? "NONE" : options.launch.mail_type;
    if (name == "nice") return std::to_string(request.nice);
    if (name == "open-mode") return options.launch.append ? "a" : "t";
    if (name == "verbose") return std::to_string(options.client.verbosity);
    if (!option.value.empty()) return option.value;
    return name == "exclusive" || name == "oversubscribe" || name.ends_with("requeue") ? name : "set";
}

}  // namespace

std::string submitter_help(Submitter submitter) {
    using Support = JobOption::Support;
    constexpr std::array<std::string_view, 3> operands{
        "[ : [OPTIONS(N)...]] script(0) [args(0)...]",
        "[executable(0) [args(0)...]] [ : [OPTIONS(N)...]] executable(N) [args(N)...]",
        "[ : [OPTIONS(N)]] [command(0) [args(0)...]]"};
    return fmt::format(
        "Usage: {} [OPTIONS(0)...] {}\n\n{}{}{}", submitter_name(submitter), operands[index(submitter)],
        describe_options(options_with(submitter, Support::honoured)),
        list_options("Accepted, with no effect in the twin:", options_with(submitter, Support::meaningless)),
        list_options("Refused by the twin:", options_with(submitter, Support::refused)));
}

std::vector<std::string> defined_options(const JobOptions& options) {
    std::vector<std::string> lines;
    for (const GivenOption& option : options.given) {
        if (option.name == "hetjob") continue;
        lines.push_back(fmt::format("{:20}: {}", option.name, understood_value(options, option)));
    }
    std::ranges::sort(lines);
    const std::string rule = "-------------------- --------------------";
    lines.insert(lines.begin(), {"defined options", rule});
    lines.insert(lines.end(), {rule, "end of defined options"});
    return lines;
}

}  // namespace gemello
