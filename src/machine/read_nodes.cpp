#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/read.h"

namespace gemello {
namespace {

/// Slurm counts a node's CPUs in 16 bits.
constexpr std::int64_t max_cpus = 65'533;
constexpr std::size_t max_gres = Tres::count - Tres::first_gres;

void read_watts(Section& section, std::string_view key, std::optional<double>& watts) {
    double value = 0;
    section.real(key, value, max_part_watts);
    if (section.has(key)) watts = value;
}

/// The keys that a CPU and a GPU have alike.
template <class Part>
void read_processor(Section& section, Part& part) {
    section.real("tdp_w", part.tdp_w, max_part_watts);
    read_watts(section, "idle_w", part.idle_w);
    section.real("tdp_clock_ghz", part.tdp_clock_ghz);
    section.real("min_clock_ghz", part.min_clock_ghz);
    Section shares = section.table("efficiency");
    for (const auto& [key, member] : efficiency_keys) {
        read_share(shares, key, part.efficiency.*member);
        if (shares.has(key) && part.efficiency.*member == 0) throw shares.error(key, "must be more than 0");
    }
    shares.finish();
}

void read_board_power(Section section, BoardPower& power) {
    read_watts(section, "base_w", power.base_w);
    read_watts(section, "memory_w", power.memory_w);
    read_watts(section, "memory_idle_w", power.memory_idle_w);
    read_watts(section, "suspended_w", power.suspended_w);
    section.finish();
}

void read_cpu(Section section, Cpu& cpu) {
    section.text("model", cpu.model);
    section.real("clock_ghz", cpu.clock_ghz);
    section.integer("flops_per_cycle", cpu.flops_per_cycle, 1, max_setting);
    section.integer("l1_kib", cpu.l1_kib, 0, max_setting);
    section.integer("l2_kib", cpu.l2_kib, 0, max_setting);
    section.integer("cores_per_l2", cpu.cores_per_l2, 1, max_cpus);
    section.real("l3_mib", cpu.l3_mib);
    section.integer("cores_per_l3", cpu.cores_per_l3, 1, max_cpus);
    section.text("memory_kind", cpu.memory_kind);
    section.real("memory_gb_s", cpu.memory_gb_s);
    read_processor(section, cpu);
    section.finish();
}

void read_gpu(Section section, Gpu& gpu) {
    section.name("type", gpu.type);
    section.text("model", gpu.model);
    section.memory("memory", gpu.memory_mib);
    section.real("memory_gb_s", gpu.memory_gb_s);
    section.real("clock_ghz", gpu.clock_ghz);
    section.integer("multiprocessors", gpu.multiprocessors, 1, max_setting);
    section.real("l2_mib", gpu.l2_mib);
    section.real("fp64_tflops", gpu.fp64_tflops);
    section.real("fp64_tensor_tflops", gpu.fp64_tensor_tflops);
    section.real("host_link_gb_s", gpu.host_link_gb_s);
    section.real("peer_link_gb_s", gpu.peer_link_gb_s);
    read_processor(section, gpu);
    Section flops = section.table("flops_per_cycle");
    for (std::size_t at = 0; at < precision_names.size(); ++at)
        flops.integer(precision_names[at], gpu.flops_per_cycle[at], 1, max_setting);
    flops.finish();
    section.finish();
}

void read_disk(Section section, Disk& disk) {
    section.text("kind", disk.kind);
    section.real("size_tb", disk.size_tb);
    section.finish();
}

void read_nic(Section section, Nic& nic) {
    if (!section.value().items.empty()) nic.count = std::max(nic.count, 1);
    section.text("model", nic.model);
    section.integer("count", nic.count, 0, 64);
    section.integer("ports", nic.ports, 1, 64);
    section.real("port_gbit_s", nic.port_gbit_s);
    section.real("latency_ns", nic.latency_ns);
    section.finish();
}

/// A list that `like` has supplied is dropped if it does not suit this node.
void read_domains(Section& section, std::string_view key, std::int32_t devices, std::int32_t domains,
                  std::vector<std::int32_t>& list) {
    const auto given = section.integers(key, 0, domains - 1);
    if (section.has(key)) {
        if (std::ssize(given) != devices) {
            throw section.error(
                key, fmt::format("needs a NUMA domain for each of the node's {}, but has {}", devices, given.size()));
        }
        list.assign(given.begin(), given.end());
    }
    if (std::ssize(list) != devices || std::ranges::any_of(list, [&](auto domain) { return domain >= domains; }))
        list.clear();
}

Hardware read_hardware(Section& section, const Machine& machine) {
    Hardware hardware;
    if (const auto like = section.scalar("like")) {
        hardware =
            machine.node_types[resolve(section, "like", "earlier node type", *like, machine.node_types)].hardware;
    }
    section.text("model", hardware.model);
    section.integer("sockets", hardware.sockets, 1, max_cpus);
    section.integer("cores", hardware.cores, 1, max_cpus);
    section.integer("threads_per_core", hardware.threads_per_core, 1, max_cpus);
    section.integer("numa_domains", hardware.numa_domains, 1, max_cpus);
    section.memory("memory", hardware.memory_mib);
    section.integer("gpus", hardware.gpus, 0, max_gpus);
    read_cpu(section.table("cpu"), hardware.cpu);
    read_gpu(section.table("gpu"), hardware.gpu);
    read_disk(section.table("disk"), hardware.disk);
    read_nic(section.table("nic"), hardware.nic);
    read_board_power(section.table("power"), hardware.power);
    read_domains(section, "gpu_domains", hardware.gpus, hardware.domains(), hardware.gpu_domains);
    read_domains(section, "nic_domains", hardware.nic.count, hardware.domains(), hardware.nic_domains);
    return hardware;
}

void check_cores(const Section& section, std::int64_t cores, std::int64_t sockets, std::int64_t threads) {
    if (cores % sockets != 0) {
        throw section.conflict("cores", "sockets",
                               fmt::format("{} sockets cannot share {} cores evenly", sockets, cores));
    }
    if (cores * threads > max_cpus) {
        throw section.conflict("threads_per_core", "cores",
                               fmt::format("a node can have at most {} threads", with_commas(max_cpus)));
    }
}

/// Takes from `slurm` what Slurm knows of and keeps from jobs.
void read_kept_parts(Section& section, Allocatable& slurm, Declared& declared) {
    declared = {slurm.sockets, slurm.cores_per_socket, slurm.threads_per_core, 0, slurm.tres[Tres::memory]};
    std::int32_t cores = slurm.sockets * slurm.cores_per_socket;
    bool cpus_are_cores = false;
    section.flag("cpus_are_cores", cpus_are_cores);
    section.integer("system_cores", declared.system_cores, 0, cores - 1);
    section.memory("system_memory", declared.system_memory_mib);
    if (declared.system_memory_mib > 0 && declared.system_memory_mib >= declared.memory_mib)
        throw section.error("system_memory", "leaves no memory for jobs");
    if (cpus_are_cores) slurm.threads_per_core = 1;
    declared.cpus = cores * slurm.threads_per_core;
    cores -= declared.system_cores;
    slurm.sockets = std::gcd(slurm.sockets, cores);
    slurm.cores_per_socket = cores / slurm.sockets;
    slurm.tres[Tres::cpu] = std::int64_t{cores} * slurm.threads_per_core;
    slurm.tres[Tres::memory] -= declared.system_memory_mib;
}

void read_gpu_types(Section section, Allocatable& slurm) {
    std::int64_t sum = 0;
    for (const Value& item : section.value().items) {
        section.check_name(item.key, item.key);
        section.integer(item.key, slurm.gpu_types.emplace_back(item.key, 0).second, 1, max_gpus);
        sum += slurm.gpu_types.back().second;
    }
    if (sum > slurm.tres[Tres::gpu])
        throw section.error(
            "", fmt::format("they add up to more than the node's {}", counted(slurm.tres[Tres::gpu], "GPU")));
    if (sum > 0) slurm.gpu_type = slurm.gpu_types.front().first;
}

std::string gres_text(const Allocatable& slurm, const Machine& machine) {
    std::vector<std::string> items;
    std::int64_t gpus = slurm.tres[Tres::gpu];
    for (const auto& [type, count] : slurm.gpu_types) {
        items.push_back(fmt::format("gpu:{}:{}", type, count));
        gpus -= count;
    }
    const bool typed = slurm.gpu_types.empty() && !slurm.gpu_type.empty();
    if (gpus > 0) items.push_back(fmt::format("gpu{}:{}", typed ? ':' + slurm.gpu_type : "", gpus));
    for (std::size_t kind = 0; kind < machine.gres.size(); ++kind) {
        const std::int64_t count = slurm.tres[Tres::first_gres + kind];
        if (count > 0) items.push_back(machine.gres[kind] + ':' + format_count(count));
    }
    return join(items, ",");
}

void read_shown_gres(Section& section, std::string& gres) {
    section.text("shown_gres", gres);
    for (const std::string_view item : split(gres, ',')) {
        for (const std::string_view part : split(item, ':')) section.check_name("shown_gres", part);
    }
}

std::vector<std::string> read_features(Section& section) {
    std::vector<std::string> features = section.words("features");
    std::set<std::string_view> seen;
    for (const std::string& feature : features) {
        if (!is_valid_feature(feature))
            throw section.error("features",
                                fmt::format(R"("{:.80}" is not a name that --constraint can take)", feature));
        if (!seen.insert(feature).second)
            throw section.error("features", fmt::format(R"("{}" is listed twice)", feature));
    }
    return features;
}

/// The `slurm` table says what jobs can have, where that is less than the hardware.
void read_allocatable(Section section, NodeType& type, const Machine& machine) {
    const Hardware& hardware = type.hardware;
    Allocatable& slurm = type.slurm;
    std::int32_t cores = hardware.cores;
    slurm.sockets = hardware.sockets;
    slurm.threads_per_core = hardware.threads_per_core;
    slurm.tres[Tres::node] = 1;
    slurm.tres[Tres::memory] = hardware.memory_mib;
    slurm.tres[Tres::gpu] = hardware.gpus;
    section.integer("cores", cores, 1, hardware.cores);
    section.integer("threads_per_core", slurm.threads_per_core, 1, hardware.threads_per_core);
    section.memory("memory", slurm.tres[Tres::memory]);
    section.integer("gpus", slurm.tres[Tres::gpu], 0, hardware.gpus);
    section.memory("tmp_disk", slurm.tmp_disk_mib);
    check_cores(section, cores, slurm.sockets, slurm.threads_per_core);
    if (slurm.tres[Tres::memory] > hardware.memory_mib) {
        throw section.error(
            "memory", fmt::format("{} for jobs is more than the node's {}", format_memory_mib(slurm.tres[Tres::memory]),
                                  format_memory_mib(hardware.memory_mib)));
    }
    slurm.cores_per_socket = cores / slurm.sockets;
    if (slurm.tres[Tres::gpu] > 0) slurm.gpu_type = hardware.gpu.type;
    read_kept_parts(section, slurm, type.declared);
    read_gpu_types(section.table("gpu_types"), slurm);
    type.declared.gres = gres_text(slurm, machine);
    read_shown_gres(section, type.declared.gres);
    section.finish();
}

void read_gres(Section section, Machine& machine, Resources& tres) {
    constexpr std::array<std::string_view, 11> reserved{
        "cpu", "cpus", "mem", "memory", "node", "nodes", "gpu", "gpus", "billing", "running_jobs", "submitted_jobs"};
    for (const Value& item : section.value().items) {
        section.check_name(item.key, item.key);
        if (std::ranges::find(reserved, to_lower(item.key)) != reserved.end()) {
            throw section.error(item.key, "this name is taken; a node's GPUs are given by its key \"gpus\"");
        }
        const std::size_t position = std::ranges::find(machine.gres, item.key) - machine.gres.begin();
        if (position == machine.gres.size()) {
            if (item.implied && nearest(item.key, machine.gres)) {
                throw section.error("", unknown("resource", item.key, machine.gres));
            }
            if (position == max_gres) {
                throw section.error(item.key, fmt::format("a machine can have at most {} kinds of gres", max_gres));
            }
            machine.gres.push_back(item.key);
        }
        section.count(item.key, tres[Tres::first_gres + position]);
    }
}

std::vector<std::string> expand(const Section& section, std::string_view key, std::string_view hostlist) {
    std::vector<std::string> names;
    try {
        names = expand_hostlist(hostlist);
    } catch (const Error& error) {
        throw section.error(key, error.what());
    }
    if (names.empty()) throw section.error(key, "names no node");
    return names;
}

NodeRange add_names(const Section& section, std::string_view hostlist, std::vector<std::string>& all) {
    std::vector<std::string> names = expand(section, "nodes", hostlist);
    if (std::ssize(all) + std::ssize(names) > max_nodes) {
        throw section.error("nodes", fmt::format("a machine can have at most {} nodes", with_commas(max_nodes)));
    }
    for (const std::string& name : names) section.check_name("nodes", name);
    const auto first = static_cast<NodeIndex>(all.size());
    all.insert(all.end(), std::move_iterator(names.begin()), std::move_iterator(names.end()));
    return {first, static_cast<NodeIndex>(all.size())};
}

NodeType read_node_type(Section& section, Machine& machine, std::vector<std::string>& names) {
    NodeType type{.name = section.name()};
    const std::string hostlist = join(section.words("nodes"), ",");
    section.choice("role", type.role, role_names);
    type.hardware = read_hardware(section, machine);
    type.slurm.features = read_features(section);
    section.integer("weight", type.slurm.weight, 0, std::numeric_limits<std::uint32_t>::max());
    read_gres(section.table("gres"), machine, type.slurm.tres);
    const Section slurm = section.table("slurm");
    section.finish({"nodes"});
    if (!section.has("like")) section.finish({"cores", "memory"});
    check_cores(section, type.hardware.cores, type.hardware.sockets, type.hardware.threads_per_core);
    if (type.hardware.numa_domains > type.hardware.cores) {
        throw section.conflict("numa_domains", "cores", "a node cannot have more NUMA domains than cores");
    }
    read_allocatable(slurm, type, machine);
    type.nodes = add_names(section, hostlist, names);
    return type;
}

}  // namespace

void read_node_types(const Section& node_types, Machine& machine) {
    std::vector<Section> sections = node_types.entries("node type");
    std::vector<std::string> names;
    Resources room = Resources::all(max_amount);
    for (Section& section : sections) {
        const NodeType& type = machine.node_types.emplace_back(read_node_type(section, machine, names));
        for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
            if (type.slurm.tres[tres] > room[tres] / type.nodes.size()) {
                throw section.error(tres == Tres::memory ? "memory" : "gres",
                                    fmt::format("the machine's {} adds up to more than {}", resource_key(machine, tres),
                                                format_count(max_amount)));
            }
            room[tres] -= type.slurm.tres[tres] * type.nodes.size();
        }
    }
    machine.nodes = NodeNames(std::move(names));
    if (const auto node = machine.nodes.repeated()) {
        const Section& section = sections[index(machine.node_types.id_of(machine.type_of(*node)))];
        throw section.error("nodes", fmt::format("two nodes are named \"{}\"", machine.nodes[*node]));
    }
}

NodeSet select_nodes(const Section& section, std::string_view key, std::string_view hostlist, const Machine& machine) {
    if (auto printed = machine.nodes.parse_printed(hostlist)) return *std::move(printed);
    std::vector<NodeRange> ranges;
    for (const std::string& name : expand(section, key, hostlist)) {
        if (const auto node = machine.nodes.find(name)) {
            ranges.push_back({*node, *node + 1});
        } else if (const auto id = machine.node_types.find(name)) {
            ranges.push_back(machine.node_types[*id].nodes);
        } else if (equal_ignoring_case(name, "ALL")) {
            for (const NodeType& type : machine.node_types) {
                if (type.role == NodeRole::compute) ranges.push_back(type.nodes);
            }
        } else {
            throw section.error(key, unknown("node or node type", name, names_of(machine.node_types)));
        }
    }
    std::ranges::sort(ranges, {}, &NodeRange::first);
    NodeSet nodes;
    for (const NodeRange range : ranges) nodes.add(range);
    if (nodes.empty()) throw section.error(key, "names no node");
    return nodes;
}

}  // namespace gemello
