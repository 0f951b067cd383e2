#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/ids.h"
#include "base/text.h"
#include "request/distribution.h"
#include "request/option_values.h"

namespace gemello {
namespace {

/// The name that a variable of the table has for this command; empty if it is another command's.
std::string variable_name(Submitter submitter, std::string_view variable) {
    constexpr std::array<std::string_view, 3> prefixes{"SBATCH_", "SLURM_", "SALLOC_"};
    const std::string_view prefix = variable.starts_with('+') ? "SLURM_" : prefixes[index(submitter)];
    if (variable.starts_with('*') || variable.starts_with('+')) return std::string(prefix).append(variable.substr(1));
    const bool own = variable.starts_with(prefix) || variable.starts_with("PYXIS_") ||
                     (submitter == Submitter::srun && variable.starts_with("SRUN_"));
    return own ? std::string(variable) : std::string();
}

bool turns_flag_on(std::string_view value) {
    return value.empty() || is_one_of(value, {"yes"}) || whole_number(value).value_or(0) != 0;
}

/// `SLURM_` variables in the making. One of no value is left out.
struct RepeatedOptions {
    std::vector<std::string> entries;

    void add(std::string_view name, std::string_view value) {
        if (!value.empty()) entries.push_back(fmt::format("SLURM_{}={}", name, value));
    }
    void add(std::string_view name, std::int32_t count) {
        if (count > 0) add(name, std::to_string(count));
    }
};

void repeat_distribution(const JobOptions& options, RepeatedOptions& variables) {
    const Distribution distribution = read_distribution(options.launch.distribution);
    if (distribution.nodes == Distribution::Nodes::plane) variables.add("DIST_PLANESIZE", options.step.plane);
    variables.add("DISTRIBUTION", distribution.name);
    variables.add("ARBITRARY_NODELIST", join(options.step.arbitrary_nodes, ","));
}

void repeat_memory_binding(const std::string& binding, RepeatedOptions& variables) {
    if (binding.empty()) return;
    variables.add("MEM_BIND", binding);
    variables.add("MEM_BIND_VERBOSE", binding.starts_with("verbose") ? "verbose" : "quiet");
    if (binding.find("sort") != std::string::npos) variables.add("MEM_BIND_SORT", "sort");
}

}  // namespace

std::vector<GivenOption> read_variables(Submitter submitter, std::span<const std::string> environment) {
    std::vector<std::string_view> slurms;
    for (const std::string& entry : environment) {
        if (entry.starts_with('S') || entry.starts_with("PYXIS_")) slurms.push_back(entry);
    }
    std::vector<GivenOption> given;
    for (const JobOption* option : options_of(submitter)) {
        for (const std::string_view variable : split(option->variables, ' ')) {
            const std::string start = variable_name(submitter, variable) + '=';
            const auto entry = std::ranges::find_if(slurms, [&](std::string_view e) { return e.starts_with(start); });
            if (entry == slurms.end()) continue;
            const std::string_view value = entry->substr(start.size());
            const bool is_flag = option->syntax.value.empty();
            if (is_flag && !turns_flag_on(value)) continue;
            given.push_back({option->syntax.name, std::string(is_flag ? "" : value), GivenOption::Origin::environment});
        }
    }
    return given;
}

std::vector<std::string> option_variables(const JobOptions& options) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 11> as_given{{
        {"acctg-freq", "ACCTG_FREQ"},
        {"dependency", "JOB_DEPENDENCY"},
        {"gpu-bind", "GPU_BIND"},
        {"gpu-freq", "GPU_FREQ"},
        {"gpus", "GPUS"},
        {"gpus-per-node", "GPUS_PER_NODE"},
        {"gpus-per-socket", "GPUS_PER_SOCKET"},
        {"gpus-per-task", "GPUS_PER_TASK"},
        {"hint", "HINT"},
        {"reservation", "JOB_RESERVATION"},
        {"tres-per-task", "TRES_PER_TASK"},
    }};
    RepeatedOptions variables;
    for (const auto& [name, variable] : as_given) {
        if (const GivenOption* option = options.find(name)) variables.add(variable, option->value);
    }
    const Geometry& geometry = options.request.geometry;
    variables.add("CPUS_PER_GPU", geometry.cpus_per_gpu);
    variables.add("CPUS_PER_TASK", geometry.cpus_per_task);
    variables.add("NTASKS_PER_CORE", geometry.tasks_per_core);
    variables.add("NTASKS_PER_GPU", geometry.tasks_per_gpu);
    variables.add("NTASKS_PER_NODE", geometry.tasks_per_node);
    variables.add("NTASKS_PER_SOCKET", geometry.tasks_per_socket);
    variables.add("THREADS_PER_CORE", geometry.threads_per_core);
    variables.add("OVERCOMMIT", geometry.overcommit ? "1" : "");
    variables.add("CPU_FREQ_REQ", options.launch.cpu_freq);
    variables.add("PROFILE", options.launch.profile);
    if (!is_one_of(options.client.exported, {"ALL"})) variables.add("EXPORT_ENV", options.client.exported);
    if (options.find("open-mode") != nullptr) variables.add("OPEN_MODE", options.launch.append ? "a" : "t");
    repeat_distribution(options, variables);
    repeat_memory_binding(options.step.mem_bind, variables);
    return std::move(variables.entries);
}

}  // namespace gemello
