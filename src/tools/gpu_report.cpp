#include "tools/gpu_report.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "placement/node_topology.h"

namespace gemello {
namespace {

/// One GPU at one time.
struct Reading {
    const NodeGpus& gpus;
    std::int32_t device = 0;
    Instant now;

    [[nodiscard]] const Gpu& gpu() const { return gpus.type->hardware.gpu; }
};

/// Empty for a figure that the machine file does not give.
std::string figure(double value, int decimals = 0) {
    return value > 0 ? fmt::format("{:.{}f}", value, decimals) : "";
}

std::string gpu_name(const Reading& at) {
    return at.gpu().model.empty() ? at.gpus.type->slurm.gpu_type : at.gpu().model;
}

/// Made up from the node's name and the GPU's index, so it never changes.
std::string gpu_uuid(const Reading& at) {
    const std::string key = fmt::format("{}/{}", at.gpus.node, at.device);
    std::array<std::uint32_t, 5> bits{};
    std::seed_seq(key.begin(), key.end()).generate(bits.begin(), bits.end());
    return fmt::format("GPU-{:08x}-{:04x}-{:04x}-{:04x}-{:04x}{:08x}", bits[0], bits[1] >> 16, bits[1] & 0xffff,
                       bits[2] >> 16, bits[2] & 0xffff, bits[3]);
}

std::string bus_id(const Reading& at) {
    return fmt::format("00000000:{:02X}:00.0", at.device + 1);
}

std::string all_memory(const Reading& at) {
    return figure(static_cast<double>(at.gpu().memory_mib));
}

std::string nought(const Reading& /*at*/) {
    return "0";
}

std::tm local_time_of(Instant time) {
    return fmt::localtime(std::chrono::system_clock::to_time_t(time));
}

struct GpuField {
    std::string_view name;
    std::string_view unit;
    std::string (*value)(const Reading&) = nullptr;  ///< Without one, it is not available.
    std::string_view alias;
};

// clang-format off
constexpr GpuField gpu_fields[] = {
    {"timestamp", "", [](const Reading& at) { return fmt::format("{:%Y/%m/%d %H:%M:%S}.000", local_time_of(at.now)); }},
    {"index", "", [](const Reading& at) { return std::to_string(at.device); }},
    {"count", "", [](const Reading& at) { return std::to_string(at.gpus.devices.size()); }},
    {"name", "", gpu_name, "gpu_name"},
    {"uuid", "", gpu_uuid, "gpu_uuid"},
    {"pci.bus_id", "", bus_id, "gpu_bus_id"},
    {"memory.total", "MiB", all_memory},
    {"memory.free", "MiB", all_memory},
    {"memory.used", "MiB", nought},
    {"memory.reserved", "MiB", nought},
    {"utilization.gpu", "%", nought},
    {"utilization.memory", "%", nought},
    {"power.limit", "W", [](const Reading& at) { return figure(at.gpu().tdp_w, 2); }, "enforced.power.limit"},
    {"clocks.max.sm", "MHz", [](const Reading& at) { return figure(at.gpu().clock_ghz * 1000); }},
    {"compute_mode", "", [](const Reading&) { return std::string("Default"); }},
    {"power.draw", "W"}, {"clocks.current.sm", "MHz", nullptr, "clocks.sm"},
    {"clocks.current.memory", "MHz", nullptr, "clocks.mem"}, {"clocks.current.graphics", "MHz", nullptr, "clocks.gr"},
    {"temperature.gpu"}, {"temperature.memory"}, {"fan.speed", "%"}, {"pstate"}, {"driver_version"}, {"vbios_version"},
    {"compute_cap"}, {"serial", "", nullptr, "gpu_serial"}, {"persistence_mode"}, {"display_mode"}, {"display_active"},
    {"mig.mode.current"}, {"pcie.link.gen.current"}, {"pcie.link.gen.max"}, {"pcie.link.width.current"},
};
// clang-format on

const GpuField& gpu_field(std::string_view name) {
    for (const GpuField& field : gpu_fields) {
        if (name == field.name || (!name.empty() && name == field.alias)) return field;
    }
    throw Error(fmt::format("Field \"{}\" is not a valid field to query; --help-query-gpu lists the twin's", name));
}

std::string field_text(const GpuField& field, const Reading& at, bool units) {
    const std::string value = field.value != nullptr ? field.value(at) : "";
    if (value.empty()) return "[N/A]";
    return units && !field.unit.empty() ? fmt::format("{} {}", value, field.unit) : value;
}

/// As the legend of `nvidia-smi topo -m` has it.
std::string gpu_link(const Gpu& gpu, bool same_domain) {
    constexpr double nvlink_gb_s = 50;
    if (gpu.peer_link_gb_s >= nvlink_gb_s) return fmt::format("NV{:.0f}", gpu.peer_link_gb_s / nvlink_gb_s);
    return same_domain ? "PHB" : "SYS";
}

}  // namespace

void NodeGpus::keep(std::string_view names) {
    std::erase_if(devices, [&](std::int32_t device) {
        const Reading at{*this, device};
        return std::ranges::none_of(split(names, ','), [&](std::string_view name) {
            return name == std::to_string(device) || name == gpu_uuid(at) || name == bus_id(at);
        });
    });
}

std::string gpu_table(const NodeGpus& gpus, Instant now) {
    const std::string rule = fmt::format("+{:-<87}+\n", "");
    const auto line = [](std::string_view text) { return fmt::format("| {:<85} |\n", text); };
    const auto row = [&](const std::array<std::string, 5>& cells) {
        return line(
            fmt::format("{:>3}  {:<28} | {:<16} | {:>21} | {:>6}", cells[0], cells[1], cells[2], cells[3], cells[4]));
    };
    std::string text =
        fmt::format("{:%a %b %e %H:%M:%S %Y}\n", local_time_of(now)) + rule +
        line(fmt::format("{:<28}{:<32}{}", "NVIDIA-SMI N/A", "Driver Version: N/A", "CUDA Version: N/A")) +
        line(gpu_disclaimer) + rule + row({"GPU", "Name", "Bus-Id", "Memory-Usage", "Util"}) +
        fmt::format("|{:=<87}|\n", "");
    for (const std::int32_t device : gpus.devices) {
        const Reading at{gpus, device, now};
        const std::string memory = all_memory(at).empty() ? "N/A" : fmt::format("0MiB / {}MiB", all_memory(at));
        text += row({std::to_string(device), gpu_name(at), bus_id(at), memory, "0%"});
    }
    return text + rule + line("No running processes found") + rule;
}

std::string gpu_list(const NodeGpus& gpus) {
    std::string text;
    for (const std::int32_t device : gpus.devices)
        text += fmt::format("GPU {}: {} (UUID: {})\n", device, gpu_name({gpus, device}), gpu_uuid({gpus, device}));
    return text;
}

std::string gpu_matrix(const NodeGpus& gpus) {
    const std::vector<std::int32_t> domains = topology_of(*gpus.type).gpu_domains;
    std::vector<TableRow> rows{{""}};
    for (const std::int32_t device : gpus.devices) {
        rows.front().push_back(fmt::format("GPU{}", device));
        TableRow row{rows.front().back()};
        for (const std::int32_t other : gpus.devices) {
            row.push_back(other == device ? "X"
                                          : gpu_link(gpus.type->hardware.gpu, domains.at(other) == domains.at(device)));
        }
        row.push_back(std::to_string(domains.at(device)));
        rows.push_back(std::move(row));
    }
    rows.front().emplace_back("NUMA Affinity");
    return format_table(rows);
}

std::string gpu_query(const NodeGpus& gpus, const GpuQuery& query, Instant now) {
    std::vector<TableRow> rows(1 + gpus.devices.size());
    for (const std::string_view name : split(query.fields, ',')) {
        const GpuField& field = gpu_field(trim(name));
        rows.front().push_back(field.unit.empty() ? std::string(field.name)
                                                  : fmt::format("{} [{}]", field.name, field.unit));
        for (std::size_t gpu = 0; gpu < gpus.devices.size(); ++gpu)
            rows[gpu + 1].push_back(field_text(field, {gpus, gpus.devices[gpu], now}, query.units));
    }
    std::string text;
    for (const TableRow& row : std::span(rows).subspan(query.heading ? 0 : 1)) text += join(row, ", ") + '\n';
    return text;
}

std::string gpu_field_names() {
    std::string text;
    for (const GpuField& field : gpu_fields)
        text += fmt::format("{}{}\n", field.name, field.value != nullptr ? "" : " (always [N/A])");
    return text;
}

}  // namespace gemello
