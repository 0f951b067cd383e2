#include "request/option_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/hostlist.h"
#include "base/text.h"
#include "request/option_values.h"

namespace gemello {
namespace {

bool is_variable(const GivenOption& option) {
    return option.origin == GivenOption::Origin::environment;
}

SlurmError fatal_conflict(const std::string& text) {
    return SlurmError(text, 1, SlurmError::Style::fatal);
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
    SlurmError error = fatal_conflict(
        is_variable(first) ? "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive."
                           : "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
    error.line = first.line;
    throw SlurmError(error);
}

/// A hint yields to the options that say the same more exactly, unless it is stated and they are variables.
void settle_hint(std::vector<GivenOption>& given) {
    const auto is_exact = [](const GivenOption& option) {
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
    if (options.find("core-spec") != nullptr && options.find("thread-spec") != nullptr) {
        throw fatal_conflict("-S/--core-spec and --thred-spec options are mutually exclusive");
    }
    if (geometry.tasks_per_gpu > 0) {
        const char* rival = geometry.gpus_per_task > 0     ? "gpus-per-task"
                            : geometry.gpus_per_socket > 0 ? "gpus-per-socket"
                            : geometry.tasks_per_node > 0  ? "ntasks-per-node"
                                                           : nullptr;
        if (rival != nullptr) {
            throw fatal_conflict(
                fmt::format("--{} is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU", rival));
        }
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
        throw fatal_conflict("--relative option invalid for job allocation request");
    }
    const JobRequest& request = options.request;
    if (request.begin && request.deadline && *request.begin > *request.deadline) {
        throw SlurmError("Incompatible begin and deadline time specification");
    }
}

/// No machine of the twin lets jobs set cores aside.
void ignore_specialised_cores(JobOptions& options) {
    for (const auto& [name, spelt] : {std::pair{"core-spec", "-S"}, std::pair{"thread-spec", "--thread-spec"}}) {
        if (options.find(name) == nullptr) continue;
        options.warnings.push_back(fmt::format(
            "error: Ignoring {} since it's not allowed by configuration (AllowSpecResourcesUsage = No)", spelt));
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
    }
    if (is_one_of(options.launch.distribution, {"plane"})) {
        const GivenOption* size = options.find("plane-size");
        set_distribution(setting("distribution", "plane=" + (size != nullptr ? size->value : "")));
    }
    if (!to_lower(options.launch.distribution).starts_with("arbitrary")) return;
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

void reconcile_nodes(Submitter submitter, JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    auto names = expand_hostlist(geometry.nodelist);
    std::ranges::sort(names);
    auto listed = static_cast<std::int32_t>(std::unique(names.begin(), names.end()) - names.begin());
    const auto keep_first = [&](std::int32_t count) {
        listed = count;
        geometry.nodelist = compress_hostlist(std::span(names).first(count));
    };
    if (geometry.max_nodes > 0 && listed > geometry.max_nodes && !options.step.job) {
        if (submitter != Submitter::srun) {
            throw SlurmError(fmt::format("invalid number of nodes (-N {}-{})", listed, geometry.max_nodes));
        }
        options.warnings.push_back(fmt::format(
            "error: Required nodelist includes more nodes than permitted by max-node count ({} > {}). Eliminating "
            "nodes from the nodelist.",
            listed, geometry.max_nodes));
        keep_first(geometry.max_nodes);
    }
    const std::int32_t least =
        options.step.job && geometry.min_nodes > 0 ? geometry.min_nodes : std::max(geometry.min_nodes, listed);
    if (least == 0 && geometry.tasks == 0 && options.find("nodes") != nullptr) {
        if (submitter == Submitter::sbatch) throw unsupported("a job of no nodes");
        foresee(options, Refusal::Code::invalid_node_count);
    }
    if (geometry.tasks > 0 && !options.step.job) geometry.max_nodes = std::min(geometry.max_nodes, geometry.tasks);
    if (geometry.tasks == 0 || geometry.tasks >= least) return;
    options.warnings.push_back(
        fmt::format("Warning: can't run {0} processes on {1} nodes, setting nnodes to {0}", geometry.tasks, least));
    geometry.min_nodes = geometry.max_nodes = geometry.tasks;
    if (listed > geometry.tasks) keep_first(geometry.tasks);
}

/// On a known number of nodes, each thread that was asked for gets a task.
void imply_tasks(JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    if (geometry.tasks > 0 || geometry.tasks_per_node > 0 || geometry.tasks_per_gpu > 0) return;
    if (geometry.sockets_per_node == 0 && geometry.cores_per_socket == 0 && geometry.threads_per_core == 0) return;
    const auto listed = static_cast<std::int64_t>(expand_hostlist(geometry.nodelist).size());
    std::int64_t tasks = std::max<std::int64_t>(geometry.min_nodes, listed);
    if (geometry.max_nodes > tasks || (tasks == 0 && options.find("extra-node-info") == nullptr)) return;
    for (const std::int32_t each : {geometry.sockets_per_node, geometry.cores_per_socket, geometry.threads_per_core}) {
        tasks = std::min<std::int64_t>(std::max<std::int64_t>(tasks, 1) * std::max(each, 1),
                                       std::numeric_limits<std::int32_t>::max());
    }
    geometry.tasks = static_cast<std::int32_t>(tasks);
}

/// A step's count of tasks wins over the count for each node, even if it has the first only from its job.
void reconcile_tasks(JobOptions& options) {
    Geometry& geometry = options.request.geometry;
    const std::int32_t each = geometry.tasks_per_node;
    if (each == 0 || geometry.tasks <= each || geometry.min_nodes == 0) return;
    const std::int64_t room = std::int64_t{each} * geometry.min_nodes;
    if (geometry.tasks == room || (geometry.tasks > room && !options.step.job)) return;
    options.warnings.push_back(fmt::format(
        "Warning: can't honor --ntasks-per-node set to {} which doesn't match the requested tasks {} with the "
        "number of requested nodes {}. Ignoring --ntasks-per-node.",
        each, geometry.tasks, geometry.min_nodes));
    if (options.step.job) geometry.tasks_per_node = 0;
}

}  // namespace

void drop_overridden(std::vector<GivenOption>& given) {
    keep_one_memory_option(given);
    settle_hint(given);
    // Whatever their order, `--gres` has the last word on the GPUs of a node, unless it is only a variable.
    const auto gres = std::ranges::find(given, "gres", &GivenOption::name);
    if (gres != given.end() && !is_variable(*gres)) std::rotate(gres, gres + 1, given.end());
}

void reconcile(Submitter submitter, JobOptions& options) {
    check_exclusions(options);
    ignore_specialised_cores(options);
    check_batch_features(options);
    settle_distribution(submitter, options);
    reconcile_nodes(submitter, options);
    const std::int32_t tasks_per_gpu = options.request.geometry.tasks_per_gpu;
    if (tasks_per_gpu > 0 && options.step.gpu_bind.empty())
        options.step.gpu_bind = fmt::format("single:{}", tasks_per_gpu);
    if (options.stated("whole")) options.step.exact = false;
    if (submitter == Submitter::srun) reconcile_tasks(options);
    if (options.step.job) return;
    if (submitter != Submitter::srun || options.find("extra-node-info") != nullptr) imply_tasks(options);
    check_gpu_counts(options);
}

}  // namespace gemello
