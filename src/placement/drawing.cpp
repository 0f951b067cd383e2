#include <fmt/core.h>

#include <algorithm>

#include "base/table.h"
#include "base/text.h"
#include "placement/cpu_list.h"
#include "placement/views.h"
#include "request/notation.h"

namespace gemello {
namespace {

constexpr std::int32_t cpus_in_a_row = 16;

std::string ranges_or_dash(const std::vector<std::int32_t>& numbers) {
    return numbers.empty() ? "-" : format_ranges(numbers);
}

/// As `format_ranges`, but a long run at even distances reads `1,3,...,95`.
std::string rank_list(const std::vector<std::int32_t>& ranks) {
    if (ranks.size() < 5 || array_step(ranks) == 1) return format_ranges(ranks);
    return fmt::format("{},{},...,{}", ranks[0], ranks[1], ranks.back());
}

/// What each CPU of the node shows.
std::vector<std::string> cpu_marks(const PlacedNode& node) {
    std::vector<std::string> marks(node.topology.cpus(), ".");
    for (const std::int32_t cpu : node.job_cpus) marks[cpu] = "-";
    for (std::size_t local = 0; local < node.ranks.size(); ++local) {
        for (const std::int32_t cpu : node.cpus.of_task[local])
            marks[cpu] = marks[cpu] == "-" ? std::to_string(node.ranks[local]) : "*";
    }
    return marks;
}

std::string devices_in(const PlacedNode& node, std::int32_t domain) {
    std::vector<std::string> names;
    const auto add = [&](std::string_view kind, const std::vector<std::int32_t>& domains) {
        std::vector<std::int32_t> numbers;
        for (std::int32_t device = 0; device < std::ssize(domains); ++device) {
            if (domains[device] == domain) numbers.push_back(device);
        }
        if (!numbers.empty()) names.push_back(fmt::format("{} {}", kind, format_ranges(numbers)));
    };
    add("GPU", node.topology.gpu_domains);
    add("NIC", node.topology.nic_domains);
    return join(names, ", ");
}

std::string core_map(const PlacedNode& node) {
    const NodeTopology& topology = node.topology;
    const std::vector<std::string> marks = cpu_marks(node);
    const std::size_t width = std::ranges::max(marks, {}, &std::string::size).size();
    std::vector<TableRow> rows;
    for (std::int32_t cpu = 0; cpu < topology.cpus();) {
        const std::int32_t first = cpu;
        const std::int32_t socket = topology.socket_of(first);
        const std::int32_t domain = topology.domain_of(first);
        std::string cells;
        CpuList cpus;
        for (; cpu < topology.cpus() && cpu - first < cpus_in_a_row && topology.socket_of(cpu) == socket &&
               topology.domain_of(cpu) == domain;
             ++cpu) {
            const bool new_core = topology.threads_per_core > 1 && cpu % topology.threads_per_core == 0;
            cells += fmt::format("{}{:>{}}", cpu == first ? "" : new_core ? " | " : " ", marks[cpu], width);
            cpus.push_back(cpu);
        }
        const bool new_socket = first == 0 || topology.socket_of(first - 1) != socket;
        const bool new_domain = first == 0 || topology.domain_of(first - 1) != domain;
        rows.push_back({new_socket ? fmt::format("socket {}", socket) : "",
                        new_domain ? fmt::format("NUMA {}", domain) : "", format_ranges(cpus), cells,
                        new_domain ? devices_in(node, domain) : ""});
    }
    return format_table(rows, "llrll", "  ");
}

std::string task_table(const PlacedNode& node) {
    std::vector<TableRow> rows{{"rank", "CPUs", "socket", "NUMA", "GPUs", "NIC"}};
    std::string complaints;
    for (std::int32_t local = 0; local < std::ssize(node.ranks); ++local) {
        const CpuList& cpus = node.cpus.of_task[local];
        const std::uint64_t gpus = node.gpus[local].devices;
        const auto nic = closest_nic(node.topology, cpus, gpus, local);
        rows.push_back({std::to_string(node.ranks[local]), format_ranges(cpus),
                        format_ranges(places_of(node.topology, cpus, &NodeTopology::socket_of)),
                        format_ranges(places_of(node.topology, cpus, &NodeTopology::domain_of)),
                        ranges_or_dash(device_numbers_of(gpus)), nic ? std::to_string(*nic) : "-"});
        for (const std::string& complaint : node.gpus[local].complaints)
            complaints += fmt::format("  rank {}: error: {}\n", node.ranks[local], complaint);
    }
    return format_table(rows, "r", "  ") + complaints;
}

bool is_unbound(const PlacedNode& node) {
    const auto& tasks = node.cpus.of_task;
    return node.cpus.unit == CpuBinding::Unit::unset && tasks.size() > 1 &&
           std::ranges::count(tasks, tasks.front()) == std::ssize(tasks);
}

std::string binding_phrase(const PlacedNode& node) {
    if (is_unbound(node)) return ", all on the same CPUs";
    return node.cpus.unit == CpuBinding::Unit::unset ? "" : fmt::format(", bound to {}", unit_name(node.cpus.unit));
}

}  // namespace

bool looks_alike(const PlacedNode& a, const PlacedNode& b) {
    return a.topology == b.topology && a.job_cpus == b.job_cpus && a.cpus.of_task == b.cpus.of_task &&
           std::ranges::equal(a.gpus, b.gpus, {}, &TaskGpus::devices, &TaskGpus::devices);
}

std::string binding_remark(const PlacedStep& step) {
    if (!step.binds_tasks) return "This site binds no tasks: its site.binds_tasks is false.\n";
    const auto unasked = [](const PlacedNode& node) { return is_unbound(node) && node.cpus.by_default; };
    if (std::ranges::none_of(step.nodes, unasked)) return "";
    return "Slurm binds by itself only if the tasks' CPUs add up to the step's. Give --cpus-per-task or "
           "--cpu-bind=cores.\n";
}

std::string draw_placement(const PlacedStep& step) {
    std::int64_t tasks = 0;
    for (const PlacedNode& node : step.nodes) tasks += std::ssize(node.ranks);
    std::string text = fmt::format("{} on {} of {}, partition {}\n", counted(tasks, "task"),
                                   counted(std::ssize(step.nodes), "node"), step.machine, step.partition);
    std::vector<const PlacedNode*> drawn;
    bool after_line = false;
    for (const PlacedNode& node : step.nodes) {
        const auto like = std::ranges::find_if(drawn, [&](const auto* other) { return looks_alike(node, *other); });
        const bool is_line = like != drawn.end();
        text += fmt::format("{}{}: rank{} {}", is_line && after_line ? "" : "\n", node.name,
                            node.ranks.size() == 1 ? "" : "s", rank_list(node.ranks));
        text += is_line ? fmt::format(", placed as on {}\n", (*like)->name)
                        : fmt::format("{}\n{}\n{}", binding_phrase(node), core_map(node), task_table(node));
        if (!is_line) drawn.push_back(&node);
        after_line = is_line;
    }
    text += "\nA CPU shows its rank; * several ranks; - the job's, but no rank's; . not the job's.\n";
    return text + binding_remark(step);
}

}  // namespace gemello
