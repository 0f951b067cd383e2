#include "placement/task_cpus.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "placement/cpu_dealer.h"
#include "placement/cpu_list.h"

namespace gemello {
namespace {

using Unit = CpuBinding::Unit;
using Mode = CpuBinding::Mode;

std::string full_mask(const NodeTopology& node, const CpuList& cpus) {
    return "0x" + to_upper(mask_of(cpus, node.cpus()));
}

TaskCpus share_all(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks, const CpuBinding& asked) {
    return {std::vector(tasks, cpus), {asked.verbose, asked.unit, Mode::mask_cpu, {full_mask(node, cpus)}}};
}

/// Unasked, Slurm binds only if the tasks' CPUs are as many as the step's sockets, cores or threads.
Unit matching_unit(const NodeTopology& node, const CpuList& cpus, std::int64_t wanted) {
    const auto sockets = std::ssize(places_of(node, cpus, &NodeTopology::socket_of));
    if (wanted == sockets && sockets * node.cpus() == std::ssize(cpus) * node.sockets) return Unit::sockets;
    if (wanted * node.threads_per_core == std::ssize(cpus)) return Unit::cores;
    return wanted == std::ssize(cpus) ? Unit::threads : Unit::unset;
}

/// All the `cpus` that share a unit with one of the task's `own`.
CpuList widened(const NodeTopology& node, const CpuList& cpus, const CpuList& own, Unit unit) {
    if (unit == Unit::threads) return own;
    const auto place_of = unit == Unit::cores     ? &NodeTopology::core_of
                          : unit == Unit::sockets ? &NodeTopology::socket_of
                                                  : &NodeTopology::domain_of;
    const auto located = [&](std::int32_t cpu) { return (node.*place_of)(cpu); };
    CpuList wide;
    for (const std::int32_t place : places_of(node, own, place_of)) {
        wide.insert(wide.end(), std::ranges::lower_bound(cpus, place, {}, located),
                    std::ranges::upper_bound(cpus, place, {}, located));
    }
    return wide;
}

TaskCpus bind_to_units(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks, CpuTerms terms) {
    Unit& unit = terms.binding.unit;
    if (unit == Unit::unset) unit = matching_unit(node, cpus, std::int64_t{tasks} * terms.cpus_per_task);
    if (unit == Unit::unset || std::ssize(cpus) < tasks) return share_all(node, cpus, tasks, terms.binding);
    terms.cpus_per_task = std::min(terms.cpus_per_task, static_cast<std::int32_t>(cpus.size()) / tasks);
    TaskCpus result{deal_cpus(node, cpus, tasks, terms), {terms.binding.verbose, Unit::unset, Mode::mask_cpu}, unit};
    for (CpuList& own : result.of_task) {
        own = widened(node, cpus, own, unit);
        result.told.list.push_back(full_mask(node, own));
    }
    return result;
}

/// Numbers past the last domain go round.
CpuList cpus_of_domains(const NodeTopology& node, CpuList cpus, const std::vector<std::int32_t>& domains) {
    std::erase_if(cpus, [&](std::int32_t cpu) {
        return std::ranges::none_of(domains, [&](auto domain) { return domain % node.domains == node.domain_of(cpu); });
    });
    return cpus;
}

/// What the user has chosen for the node's task number `local`; nothing for an empty mask.
CpuList chosen_cpus(const NodeTopology& node, const CpuList& cpus, const CpuBinding& binding, std::size_t local) {
    const auto position = static_cast<std::int32_t>(local);
    if (binding.mode == Mode::none) return cpus;
    if (binding.mode == Mode::rank) return {position % node.cpus()};
    if (binding.mode == Mode::rank_ldom) return cpus_of_domains(node, cpus, {position});
    const std::string& item = binding.list[local % binding.list.size()];
    const bool masks = binding.mode == Mode::mask_cpu || binding.mode == Mode::mask_ldom;
    CpuList numbers = masks ? read_mask(item) : CpuList{parse_number<std::int32_t>(item).value_or(node.cpus())};
    const bool domains = binding.mode == Mode::map_ldom || binding.mode == Mode::mask_ldom;
    return domains ? cpus_of_domains(node, cpus, numbers) : numbers;
}

TaskCpus bind_as_chosen(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks, const CpuBinding& binding) {
    if (binding.mode == Mode::map_cpu || binding.mode == Mode::mask_cpu) {
        // Even the items that no task gets.
        for (std::size_t item = 0; item < binding.list.size(); ++item) {
            if (std::ranges::includes(cpus, chosen_cpus(node, cpus, binding, item))) continue;
            throw BindingRefused(fmt::format("CPU binding outside of job step allocation, allocated CPUs are: {}.",
                                             full_mask(node, cpus)));
        }
    } else if (std::ssize(cpus) < node.cpus()) {
        if (binding.mode == Mode::none) return share_all(node, cpus, tasks, binding);
        throw BindingRefused(fmt::format("Entire node must be allocated for {}{}{}", binding.verbose ? "verbose," : "",
                                         mode_name(binding.mode), node.threads_per_core == 1 ? ",one_thread" : ""));
    }
    TaskCpus result{{}, binding};
    for (std::int32_t local = 0; local < tasks; ++local) {
        const CpuList own = chosen_cpus(node, cpus, binding, local);
        result.of_task.push_back(own.empty() ? cpus : own);
    }
    return result;
}

}  // namespace

TaskCpus bind_cpus(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks, const CpuTerms& terms) {
    if (terms.binding.mode != Mode::automatic) return bind_as_chosen(node, cpus, tasks, terms.binding);
    TaskCpus result = bind_to_units(node, cpus, tasks, terms);
    result.by_default = !terms.binding.is_chosen() && std::ssize(cpus) >= tasks;
    return result;
}

}  // namespace gemello
