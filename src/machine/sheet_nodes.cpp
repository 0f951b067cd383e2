#include <cmath>

#include "base/text.h"
#include "base/units.h"
#include "machine/read.h"
#include "machine/sheet.h"
#include "machine/watts.h"

namespace gemello {
namespace {

std::string memory_size(std::int64_t mib) {
    if (mib == 0) return "";
    return mib % 1024 == 0 ? with_commas(mib / 1024) + " GiB" : with_commas(mib) + " MiB";
}

std::string times(std::int64_t count, const std::string& what) {
    return what.empty() ? with_commas(count) : fmt::format("{} × {}", with_commas(count), what);
}

std::string processors(const Hardware& node, const Phrases& say) {
    const Cpu& cpu = node.cpu;
    return listed(
        {cpu.model.empty() ? counted(node.sockets, "socket") : say.text("cpu.model", times(node.sockets, cpu.model)),
         say.text("cores", counted(node.cores, "core")),
         node.threads_per_core > 1 ? say.number("threads_per_core", node.threads_per_core, "{} threads a core") : "",
         say.number("cpu.clock_ghz", cpu.clock_ghz, "{} GHz"),
         say.text("numa_domains", node.numa_domains > 0 ? counted(node.numa_domains, "NUMA domain") : "")});
}

std::string caches(const Cpu& cpu, const Phrases& say) {
    const std::string shared = cpu.cores_per_l2 > 1 ? fmt::format(" for {} cores", cpu.cores_per_l2) : "";
    return listed({say.number("cpu.l1_kib", cpu.l1_kib, "L1 {} KiB"),
                   say.number("cpu.l2_kib", cpu.l2_kib, "L2 {} KiB" + shared),
                   say.number("cpu.l3_mib", cpu.l3_mib, "L3 {} MiB a socket")});
}

std::string accelerators(const Hardware& node, const Phrases& say) {
    if (node.gpus == 0) return "";
    const Gpu& gpu = node.gpu;
    return listed({say.text("gpus", times(node.gpus, say.text("gpu.model", gpu.model))),
                   say.text("gpu.memory", memory_size(gpu.memory_mib)),
                   say.number("gpu.memory_gb_s", gpu.memory_gb_s, "{} GB/s"),
                   say.number(gpu.fp64_tflops > 0 ? "gpu.fp64_tflops" : "gpu.multiprocessors",
                              std::round(10 * gpu.peak_tflops(Precision::fp64)) / 10, "{} Tflop/s in FP64"),
                   say.number("gpu.tdp_w", gpu.tdp_w, "{} W")});
}

std::string disk(const Disk& local, const Phrases& say) {
    return listed({say.number("disk.size_tb", local.size_tb, "{} TB"), say.text("disk.kind", local.kind)}, " ");
}

std::string network(const Nic& nic, const Phrases& say) {
    if (nic.count == 0) return "";
    return listed({nic.model.empty() ? "" : say.text("nic.model", times(nic.count, nic.model)),
                   listed({counted(std::int64_t{nic.count} * nic.ports, "port"),
                           say.number("nic.port_gbit_s", nic.port_gbit_s, "of {} Gbit/s")},
                          " ")});
}

std::string allocatable(const Machine& machine, const Allocatable& slurm, const Phrases& say) {
    std::vector<std::string> parts{say.text("slurm.cores", counted(slurm.tres[Tres::cpu], "CPU")),
                                   say.text("slurm.memory", format_memory_mib(slurm.tres[Tres::memory]))};
    if (const std::int64_t gpus = slurm.tres[Tres::gpu]; gpus > 0) {
        parts.push_back(
            say.text("slurm.gpus",
                     listed({"gpu", slurm.gpu_types.size() > 1 ? "" : slurm.gpu_type, std::to_string(gpus)}, ":")));
    }
    for (std::size_t tres = Tres::first_gres; tres < resource_count(machine); ++tres) {
        const std::string_view name = resource_key(machine, tres);
        if (slurm.tres[tres] == 0) continue;
        parts.push_back(say.text(dotted("gres", name), fmt::format("{}:{}", name, format_count(slurm.tres[tres]))));
    }
    if (slurm.tmp_disk_mib > 0)
        parts.push_back(say.text("slurm.tmp_disk", format_memory_mib(slurm.tmp_disk_mib) + " of disk"));
    return listed(parts);
}

std::string node_type_sheet(const Machine& machine, const NodeType& type, const Phrases& say) {
    const Hardware& node = type.hardware;
    const NodeWatts watts(node);
    const std::string noun = fmt::format("{} node", role_names[index(type.role)]);
    return titled(
        listed({fmt::format("{}: {}", type.name, counted(type.nodes.size(), noun)), say.references()}, "  "), {},
        {{"names", say.text("nodes", machine.nodes.hostlist(NodeSet(type.nodes)))},
         {"model", say.text("model", node.model)},
         {"CPU", processors(node, say)},
         {"caches", caches(node.cpu, say)},
         {"memory",
          listed({say.text("memory", memory_size(node.memory_mib)), say.text("cpu.memory_kind", node.cpu.memory_kind),
                  say.number("cpu.memory_gb_s", node.cpu.memory_gb_s, "{} GB/s a socket")})},
         {"GPUs", accelerators(node, say)},
         {"disk", disk(node.disk, say)},
         {"network", network(node.nic, say)},
         {"power", fmt::format("by the model, {} W idle and {} W at full load", with_commas(std::llround(watts.idle())),
                               with_commas(std::llround(watts.most())))},
         {"for jobs", allocatable(machine, type.slurm, say)},
         {"weight", say.text("weight", type.slurm.weight == 1 ? "" : std::to_string(type.slurm.weight))},
         {"features", say.text("features", listed(type.slurm.features))}});
}

}  // namespace

std::string nodes_sheet(const Machine& machine, const Footnotes& notes) {
    const NodeSet scheduled = scheduled_nodes(machine);
    std::string text;
    std::vector<TableRow> others;
    for (const NodeType& type : machine.node_types) {
        const Phrases say(notes, dotted("node_types", type.name));
        const Hardware& node = type.hardware;
        if (type.role == NodeRole::compute || !NodeSet(type.nodes).intersection(scheduled).empty()) {
            text += node_type_sheet(machine, type, say);
            continue;
        }
        others.push_back({type.name, std::string(role_names[index(type.role)]),
                          say.text("nodes", machine.nodes.hostlist(NodeSet(type.nodes))),
                          say.text("like", say.text("cores", with_commas(node.cores))),
                          say.text("memory", memory_size(node.memory_mib)), say.number("gpus", node.gpus, "{}"),
                          disk(node.disk, say), say.references()});
    }
    return text + titled("Login and service nodes", {"TYPE", "ROLE", "NAMES", "CORES", "MEMORY", "GPUS", "DISK", ""},
                         std::move(others), "lllrrr");
}

}  // namespace gemello
