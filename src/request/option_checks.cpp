#include "request/option_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/hostlist.h"
#include "base/text.h"
#include "request/cpu_binding.h"
#include "request/distribution.h"
#include "request/option_values.h"

namespace gemello {
namespace {

bool is_variable(const GivenOption& option) {
    return option.origin == GivenOption::Origin::environment;
}

std::int32_t saturated(std::int64_t count) {
    return static_cast<std::int32_t>(std::min<std::int64_t>(count, std::numeric_limits<std::int32_t>::max()));
}

/// Of options that exclude one another, a variable yields to any that is stated.
template <class Predicate>
void drop_yielding_variables(std::vector<GivenOption>& given, Predicate is_rival) {
    if (std::ranges::none_of(given, [&](const auto& option) { return is_rival(option) && !is_variable(option); }))
        return;
    std::erase_if(given, [&](const auto& option) { return is_rival(option) && is_variable(option); });
}

void keep_one_memory_option(std::vector<GivenOption>& given) {
    const auto is_memory = [](const GivenOption& option) {
        return is_one_of(option.name, {"mem", "mem-per-cpu", "mem-per-gpu"});
    };
    drop_yielding_variables(given, is_memory);
    if (std::ranges::count_if(given, is_memory) < 2) return;
    const GivenOption& first = *std::ranges::find_if(given, is_memory);
    SlurmError error = fatal_error(
        is_variable(first) ? "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive."
                           : "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
    error.line = first.line;
    throw SlurmError(error);
}

/// A hint yields to the options that say the same more exactly, unless it is stated and they are variables.
void settle_hint(std::vector<GivenOption>& given) {
    const auto is_exact = [](const GivenOption& option) {
        if (is_one_of(option.name, {"cpu-bind", "cpu_bind"}))
            return !is_one_of(option.value, {"help"}) && read_cpu_binding(option.value).is_chosen();
        return is_one_of(option.name, {"threads-per-core", "ntasks-per-core", "extra-node-info"});
    };
    const auto hint = std::ranges::find(given, "hint", &GivenOption::name);
    if (hint == given.end()) return;
    if (!is_variable(*hint))
        std::erase_if(given, [&](const auto& option) { return is_exact(option) && is_variable(option); });
    if (std::ranges::any_of(given, is_exact))
        std::erase_if(given, [](const auto& option) { return option.name == "hint"; });
}

void check_exclusions(const JobOptions& options) {
    const auto both = [&](std::string_view a, std::string_view b) { return options.stated(a) && options.stated(b); };
    const Geometry& geometry = options.request.geometry;
    for (const auto& [name, count] :
         {std::pair{"gpus-per-task", geometry.gpus_per_task}, std::pair{"gpus-per-socket", geometry.gpus_per_socket},
          std::pair{"ntasks-per-node", geometry.tasks_per_node}}) {
        if (geometry.tasks_per_gpu == 0 || count == 0) continue;
        std::string variable = "SLURM_" + to_upper(name);
        std::ranges::replace(variable, '-', '_');
        throw fatal_error(fmt::format("{} is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU",
                                      options.stated(name) ? fmt::format("--{}", name) : variable));
    }
    if (options.client.quiet && options.client.verbosity > 0) {
        throw SlurmError("don't specify both --verbose (-v) and --quiet (-Q)");
    }
    if (both("exact", "whole")) throw SlurmError("--exact and --whole are mutually exclusive.");
    if (both("exclusive", "overlap")) throw SlurmError("--exclusive and --overlap are mutually exclusive");
    if (both("pty", "input") || both("pty", "output") || both("pty", "error")) {
        throw SlurmError("--error/--input/--output are incompatible with --pty");
    }
    if (options.stated("relative") && !options.step.job) {
        throw fatal_error("--relative option invalid for job allocation request");
    }
}

void check_batch_features(JobOptions& options) {
    const auto names = [](std::string text) {
        std::ranges::replace_if(
            text, [](char letter) { return std::string_view("&|[]()*").find(letter) != std::string_view::npos; }, ',');
        return ',' + text + ',';
    };
    if (options.find("batch") == nullptr) return;
    const std::string offered = names(options.request.geometry.constraint);
    const std::string wanted = names(options.launch.batch_features);
    for (const std::string_view name : split(wanted, ',')) {
        if (name.empty() || offered.find(fmt::format(",{},", name)) != std::string::npos) continue;
        options.refusal = {"Job --batch option is invalid or not a subset of --constraints"};
    }
}

void settle_distribution(Submitter submitter, JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    const auto setting = [&](std::string_view name, const std::string& value) {
        return Setting{options, name, value, Instant(), submitter};
    };
    if (const GivenOption* file = options.find("hostfile"); file != nullptr && geometry.nodelist.empty()) {
        geometry.nodelist = node_list(setting(file->name, file->value));
        options.launch.distribution = "arbitrary";
        if (options.stated("ntasks") && geometry.tasks > std::ssize(expand_hostlist(geometry.nodelist))) {
            throw SlurmError("Too few NodeNames in Slurm Hostfile\nFailure getting NodeNames from hostfile");
        }
    }
    if (is_one_of(options.launch.distribution, {"plane"})) {
        const GivenOption* size = options.find("plane-size");
        set_distribution(setting("distribution", "plane=" + (size != nullptr ? size->value : "")));
    }
    if (read_distribution(options.launch.distribution).nodes != Distribution::Nodes::arbitrary) return;
    if (const GivenOption* nodes = options.find("arbitrary-nodes"); nodes != nullptr && geometry.nodelist.empty()) {
        geometry.nodelist = node_list(setting(nodes->name, nodes->value));
    }
    if (geometry.nodelist.empty()) {
        throw SlurmError(
            submitter == Submitter::srun && geometry.tasks == 0
                ? "invalid number of tasks (-n 0)"
                : "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option");
    }
    std::vector<std::string>& nodes = options.step.arbitrary_nodes = expand_hostlist(geometry.nodelist);
    if (options.stated("ntasks") && std::cmp_less(geometry.tasks, nodes.size())) nodes.resize(geometry.tasks);
    if (!options.stated("ntasks") && submitter == Submitter::srun)
        geometry.tasks = static_cast<std::int32_t>(nodes.size());
    if (!options.stated("nodes")) geometry.min_nodes = geometry.max_nodes = 0;
    geometry.nodelist = compress_hostlist(nodes);
}

/// Each node must get a task.
void check_plane(const JobOptions& options, std::int32_t nodes) {
    const Geometry& geometry = options.request.geometry;
    if (!to_lower(options.launch.distribution).starts_with("plane") || nodes < 2) return;
    const std::int64_t tasks =
        geometry.tasks > 0 ? geometry.tasks : std::int64_t{nodes} * std::max(geometry.tasks_per_node, 1);
    if (tasks > std::int64_t{nodes - 1} * options.step.plane) return;
    throw SlurmError("Too few processes for the requested {plane,node} distribution");
}

void shorten_nodelist(Geometry& geometry, std::int32_t count) {
    const auto names = listed_nodes(geometry);
    if (std::ssize(names) > count) geometry.nodelist = compress_hostlist(std::span(names).first(count));
}

/// Returns whether the list of nodes fits their number. Slurm goes on to its other checks even if not.
bool reconcile_nodelist(Submitter submitter, JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    const auto listed = std::ssize(listed_nodes(geometry));
    if (geometry.max_nodes == 0 || listed <= geometry.max_nodes || options.step.job) return true;
    if (submitter != Submitter::srun) {
        options.warnings.push_back(
            fmt::format("error: invalid number of nodes (-N {}-{})", listed, geometry.max_nodes));
        return false;
    }
    options.warnings.push_back(fmt::format(
        "error: Required nodelist includes more nodes than permitted by max-node count ({} > {}). Eliminating "
        "nodes from the nodelist.",
        listed, geometry.max_nodes));
    shorten_nodelist(geometry, geometry.max_nodes);
    return true;
}

std::int32_t least_nodes(const JobOptions& options) {
    const Geometry& geometry = options.request.geometry;
    if (options.step.job && geometry.min_nodes > 0) return geometry.min_nodes;
    return std::max(geometry.min_nodes, saturated(std::ssize(listed_nodes(geometry))));
}

void reconcile_nodes(Submitter submitter, JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    const std::int32_t least = least_nodes(options);
    if (submitter != Submitter::srun) check_plane(options, least);
    if (least == 0 && options.find("nodes") != nullptr) {
        if (options.request.held && geometry.tasks == 0) throw unsupported("a held job of no nodes");
        if (!options.request.held) foresee(options, Refusal::Code::invalid_node_count);
    }
    if (geometry.tasks > 0 && !options.step.job) geometry.max_nodes = std::min(geometry.max_nodes, geometry.tasks);
    if (geometry.tasks == 0 || geometry.tasks >= least) return;
    options.warnings.push_back(
        fmt::format("Warning: can't run {0} processes on {1} nodes, setting nnodes to {0}", geometry.tasks, least));
    geometry.min_nodes = geometry.max_nodes = geometry.tasks;
    shorten_nodelist(geometry, geometry.tasks);
}

/// On a known number of nodes, each thread that was asked for gets a task.
void imply_tasks(Submitter submitter, JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    if (geometry.tasks > 0 || geometry.tasks_per_gpu > 0) return;
    std::int64_t tasks = least_nodes(options);
    if (geometry.tasks_per_node > 0) {
        if (submitter != Submitter::sbatch)
            geometry.tasks = saturated(std::max<std::int64_t>(tasks, 1) * geometry.tasks_per_node);
        if (submitter == Submitter::salloc) geometry.max_nodes = std::min(geometry.max_nodes, geometry.tasks);
        return;
    }
    if (geometry.sockets_per_node == 0 && geometry.cores_per_socket == 0 && geometry.threads_per_core == 0) return;
    const bool shaped = options.find("extra-node-info") != nullptr;
    const bool complete =
        std::min({geometry.sockets_per_node, geometry.cores_per_socket, geometry.threads_per_core}) > 0;
    if ((submitter == Submitter::srun && !complete) || (!shaped && tasks == 0)) return;
    if (geometry.max_nodes > tasks) return;
    for (const std::int32_t each : {geometry.sockets_per_node, geometry.cores_per_socket, geometry.threads_per_core}) {
        tasks = saturated(std::max<std::int64_t>(tasks, 1) * std::max(each, 1));
    }
    geometry.tasks = static_cast<std::int32_t>(tasks);
}

/// For `srun`, the count of tasks wins over the count for each node, even if it has the first only from its job.
void reconcile_tasks(JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    const std::int32_t each = geometry.tasks_per_node;
    const std::int32_t nodes = least_nodes(options);
    if (each == 0 || geometry.tasks == 0 || nodes == 0) return;
    const bool agrees = geometry.tasks / nodes == each;
    if (!agrees || (options.step.job && geometry.tasks % nodes != 0)) geometry.tasks_per_node = 0;
    if (agrees || geometry.tasks <= each) return;
    options.warnings.push_back(fmt::format(
        "Warning: can't honor --ntasks-per-node set to {} which doesn't match the requested tasks {} with the "
        "number of requested nodes {}. Ignoring --ntasks-per-node.",
        each, geometry.tasks, nodes));
}

}  // namespace

void drop_overridden(JobOptions& options) {
    // No machine of the twin lets jobs set cores aside.
    if (options.find("core-spec") != nullptr && options.find("thread-spec") != nullptr) {
        throw fatal_error("-S/--core-spec and --thred-spec options are mutually exclusive");
    }
    if (options.find("core-spec") != nullptr || options.find("thread-spec") != nullptr) {
        options.warnings.push_back(
            fmt::format("error: Ignoring {} since it's not allowed by configuration (AllowSpecResourcesUsage = No)",
                        options.find("core-spec") != nullptr ? "-S" : "--thread-spec"));
    }
    keep_one_memory_option(options.given);
    settle_hint(options.given);
    // Whatever their order, a hint has the last word on sockets and cores, and `--gres` on the GPUs of a node.
    std::stable_partition(options.given.begin(), options.given.end(), [&](const GivenOption& option) {
        return option.name != "hint" && (option.name != "gres" || (options.step.job && is_variable(option)));
    });
}

void reconcile(Submitter submitter, JobOptions& options) {
    check_exclusions(options);
    check_batch_features(options);
    settle_distribution(submitter, options);
    const bool nodes_fit = reconcile_nodelist(submitter, options);
    reconcile_nodes(submitter, options);
    if (submitter == Submitter::srun) reconcile_tasks(options);
    const JobRequest& request = options.request;
    if (request.begin && request.deadline && *request.begin > *request.deadline) {
        throw SlurmError("Incompatible begin and deadline time specification");
    }
    if (!nodes_fit) throw SlurmError("invalid number of nodes", 1, SlurmError::Style::silent);
    if (options.stated("whole")) options.step.exact = false;
    if (options.step.job) return;
    imply_tasks(submitter, options);
    check_gpu_counts(submitter, options);
}

std::int64_t tasks_known_to_command(const Geometry& geometry) {
    if (geometry.tasks > 0) return geometry.tasks;
    const std::int64_t nodes = std::max<std::int64_t>(geometry.min_nodes, std::ssize(listed_nodes(geometry)));
    return geometry.max_nodes > nodes ? 0 : geometry.tasks_per_node * std::max<std::int64_t>(nodes, 1);
}

std::vector<std::string> listed_nodes(const Geometry& geometry) {
    auto names = expand_hostlist(geometry.nodelist);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

}  // namespace gemello
