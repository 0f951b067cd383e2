#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "request/option_checks.h"

namespace gemello {
namespace {

void require_of_gpus(bool condition, std::string_view complaint) {
    if (!condition) throw SlurmError(fmt::format("{}\n{}", complaint, Refusal{Refusal::Code::invalid_gres}.message()));
}

/// Where two counts of GPUs are given, their ratio is a count of something else, which must agree with the one given.
void require_ratio(std::int64_t whole, std::int64_t part, std::int64_t& ratio, std::string_view not_multiple,
                   std::string_view differs) {
    if (whole == 0 || part == 0) return;
    require_of_gpus(whole % part == 0, fmt::format("Failed to validate job spec, {}", not_multiple));
    require_of_gpus(ratio == 0 || ratio == whole / part,
                    fmt::format("Failed to validate job spec. Based on {}", differs));
    ratio = whole / part;
}

/// What Slurm's commands know of a job's size when they check its GPUs; 0 is unknown.
struct KnownCounts {
    explicit KnownCounts(const Geometry& asked)
        : least_nodes(std::max<std::int64_t>(asked.min_nodes, std::ssize(listed_nodes(asked)))),
          most_nodes(asked.max_nodes),
          tasks(tasks_known_to_command(asked)),
          tasks_per_node(asked.tasks_per_node),
          tasks_per_socket(asked.tasks_per_socket),
          sockets(asked.sockets_per_node) {
        if (tasks == 0 && most_nodes <= least_nodes && asked.min_nodes > 0 && asked.cpus_per_task == 0)
            tasks = least_nodes;
    }

    std::int64_t least_nodes;
    std::int64_t most_nodes;
    std::int64_t tasks;
    std::int64_t tasks_per_node;
    std::int64_t tasks_per_socket;
    std::int64_t sockets;
};

/// The counts that were given for one type of GPU, or for none. Slurm checks each type's by themselves.
struct GpuCounts {
    std::string_view type;
    std::int64_t gpus = 0;
    std::int64_t gpus_per_node = 0;
    std::int64_t gpus_per_socket = 0;
    std::int64_t gpus_per_task = 0;
};

std::vector<GpuCounts> gpus_by_type(const LaunchOptions& launch) {
    std::vector<GpuCounts> types;
    const auto add = [&](std::string_view list, std::int64_t GpuCounts::*field) {
        for (const std::string_view item : split(list, ',')) {
            const auto parts = split(item, ':');
            if (parts.size() < 2 || parts[1] != "gpu") continue;
            const auto count = parse_count(parts.back());
            if (count == 0) continue;
            const std::string_view type = parts.size() > (count ? 3 : 2) ? parts[2] : "";
            auto known = std::ranges::find(types, type, &GpuCounts::type);
            if (known == types.end()) known = types.insert(known, {type});
            (*known).*field = count.value_or(1);
        }
    };
    add(launch.tres_per_job, &GpuCounts::gpus);
    add(launch.tres_per_node, &GpuCounts::gpus_per_node);
    add(launch.tres_per_socket, &GpuCounts::gpus_per_socket);
    add(launch.tres_per_task, &GpuCounts::gpus_per_task);
    return types;
}

void check_gpu_order(const GpuCounts& asked, const KnownCounts& known) {
    const std::int64_t smaller = std::max(asked.gpus_per_socket, asked.gpus_per_task);
    require_of_gpus(asked.gpus == 0 || asked.gpus >= std::max(asked.gpus_per_node, smaller),
                    "Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket");
    require_of_gpus(asked.gpus_per_node == 0 || asked.gpus_per_node >= smaller,
                    "Failed to ensure --gpus >= --gpus-per-task");
    require_of_gpus(asked.gpus_per_socket == 0 || known.sockets > 0,
                    "--gpus-per-socket option requires --sockets-per-node specification");
}

void check_gpu_nodes(const GpuCounts& asked, KnownCounts& known) {
    if (asked.gpus == 0 || asked.gpus_per_node == 0) return;
    require_of_gpus(asked.gpus % asked.gpus_per_node == 0,
                    "Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node");
    const std::int64_t nodes = asked.gpus / asked.gpus_per_node;
    constexpr std::int64_t unset = 4'294'967'294;
    require_of_gpus(
        nodes >= known.least_nodes && (known.most_nodes == 0 || nodes <= known.most_nodes),
        fmt::format("Failed to validate job spec. Based on --gpu and --gres=gpu/--gpus-per-node required nodes ({}) "
                    "doesn't fall between min_nodes ({}) and max_nodes ({}) boundaries.",
                    nodes, known.least_nodes, known.most_nodes > 0 ? known.most_nodes : unset));
    known.least_nodes = nodes;
}

void check_gpu_ratios(const GpuCounts& asked, KnownCounts& known) {
    require_ratio(
        asked.gpus_per_node, asked.gpus_per_socket, known.sockets,
        "--gres=gpu/--gpus-per-node not multiple of --gpus-per-socket.",
        "--gres=gpu/--gpus-per-node and --gpus-per-socket required number of sockets differ from --sockets-per-node.");
    require_ratio(asked.gpus, asked.gpus_per_task, known.tasks, "--gpus not multiple of --gpus-per-task",
                  "--gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks.");
    require_of_gpus(
        asked.gpus_per_task == 0 || known.tasks > 0,
        "Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.");
    require_ratio(asked.gpus_per_node, asked.gpus_per_task, known.tasks_per_node,
                  "--gres=gpu/--gpus-per-node not multiple of --gpus-per-task.",
                  "--gres=gpu/--gpus-per-node and --gpus-per-task requested number of tasks per node differ from "
                  "--ntasks-per-node.");
    require_ratio(
        asked.gpus_per_socket, asked.gpus_per_task, known.tasks_per_socket,
        "--gpus-per-socket not multiple of --gpus-per-task.",
        "--gpus-per-socket and --gpus-per-task requested number of tasks per sockets differ from --ntasks-per-socket.");
}

}  // namespace

void check_gpu_counts(Submitter submitter, const JobOptions& options) try {
    const Geometry& asked = options.request.geometry;
    KnownCounts known(asked);
    std::vector<GpuCounts> types = gpus_by_type(options.launch);
    if (asked.tasks_per_gpu > 0 && types.empty()) {
        require_of_gpus(known.tasks > 0 || (asked.min_nodes > 0 && asked.max_nodes <= asked.min_nodes),
                        "gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a "
                        "node/ntask specification");
        require_of_gpus(asked.tasks % asked.tasks_per_gpu == 0,
                        "Failed to validate job spec, -n/--ntasks has to be a multiple of --ntasks-per-gpu.");
        types.push_back({.gpus = asked.tasks / asked.tasks_per_gpu});
    }
    require_of_gpus(asked.memory_per != MemoryPer::gpu || asked.memory_mib == 0 || !types.empty(),
                    fmt::format("Requested mem_per_tres={} but did not request any GPU.", options.launch.mem_per_tres));
    if (!types.empty() && types.front().type.empty()) check_gpu_order(types.front(), known);
    require_of_gpus(asked.cpus_per_gpu == 0 || asked.cpus_per_task == 0,
                    "--cpus-per-gpu is mutually exclusive with --cpus-per-task");
    for (const GpuCounts& counts : types) {
        check_gpu_order(counts, known);
        check_gpu_nodes(counts, known);
        check_gpu_ratios(counts, known);
        require_of_gpus(counts.gpus == 0 || counts.gpus >= known.least_nodes,
                        "Failed to validate job spec, --gpus < -N");
    }
    if (types.size() > 1 && std::ranges::any_of(types, [](const GpuCounts& counts) { return counts.type.empty(); })) {
        throw SlurmError("Invalid GRES specification (with and without type identification)");
    }
} catch (const SlurmError& error) {
    if (submitter != Submitter::srun || !options.client.test_only) throw;
    // `srun` reports the trial as well, which it never sent.
    SlurmError trial("allocation failure: No error", error.status, SlurmError::Style::bare);
    trial.preamble = error.render(submitter_name(submitter));
    throw SlurmError(trial);
}

}  // namespace gemello
