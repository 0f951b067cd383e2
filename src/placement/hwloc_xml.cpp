#include "placement/hwloc_xml.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/replace.h"
#include "placement/cpu_list.h"

namespace gemello {
namespace {

constexpr std::int64_t bytes_in_kib = 1024;

/// A machine file's texts have no control characters.
std::string xml_escaped(std::string_view text) {
    return replaced(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

/// In words of 32 bits: `0x00000001,0xffff0000`.
std::string hwloc_set(const CpuList& members) {
    const std::string digits = mask_of(members, (members.back() / 32 + 1) * 32);
    std::string text;
    for (std::size_t at = 0; at < digits.size(); at += 8) text += (at == 0 ? "0x" : ",0x") + digits.substr(at, 8);
    return text;
}

/// A kind of object that holds runs of cores.
struct Tier {
    std::string type;
    std::int32_t cores = 1;                            ///< Of the largest.
    std::function<std::int32_t(std::int32_t)> number;  ///< Of the one that a built core is in.
    std::string attributes;
};

class HwlocWriter {
public:
    explicit HwlocWriter(const NodeType& type) : built_(type.hardware), node_(topology_of(type)) {
        number_threads();
        order_tiers(type.name);
    }

    std::string write(const std::string& name) && {
        text_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE topology SYSTEM \"hwloc2.dtd\">\n";
        line("<topology version=\"2.0\">");
        const Run all{0, built_.cores};
        open("Machine", fmt::format(R"( os_index="0"{} allowed_cpuset="{}" allowed_nodeset="{}")", sets(all),
                                    hwloc_set(threads_of(all)), hwloc_set(domains_of(all))));
        info("HostName", name);
        info("DMIProductName", built_.model);
        write_tier(0, all);
        close();
        return std::move(text_) + "</topology>\n";
    }

private:
    /// Of built cores.
    struct Run {
        std::int32_t first = 0;
        std::int32_t end = 0;
    };

    void number_threads() {
        threads_.resize(built_.cores);
        for (std::int32_t cpu = 0; cpu < node_.cpus(); ++cpu) threads_[node_.built_core_of(cpu)].push_back(cpu);
        std::int32_t next = node_.cpus();
        for (CpuList& core : threads_) {
            while (std::ssize(core) < built_.threads_per_core) core.push_back(next++);
        }
    }

    /// The largest first, but nothing may cut a NUMA domain: a cache that would is itself cut.
    void order_tiers(const std::string& type_name) {
        const std::int32_t each = built_.cores / built_.sockets;
        if (node_.domains % built_.sockets != 0 && built_.sockets % node_.domains != 0)
            throw Error(fmt::format("hwloc cannot show the node type {}: its {} NUMA domains do not fit its {} sockets",
                                    type_name, node_.domains, built_.sockets));
        const Cpu& cpu = built_.cpu;
        const auto add_cache = [&](int depth, double kib, std::int32_t cores) {
            if (kib <= 0) return;
            tiers_.push_back({fmt::format("L{}Cache", depth), std::min(cores, each),
                              [=](std::int32_t core) { return core / each * each + core % each / cores; },
                              fmt::format(R"( cache_size="{:.0f}" depth="{}" cache_linesize="0" cache_type="{}")",
                                          kib * bytes_in_kib, depth, depth == 1 ? 1 : 0)});
        };
        tiers_.push_back({"Package", each, [=](std::int32_t core) { return core / each; }});
        const std::int32_t cores_per_l3 = cpu.cores_per_l3 > 0 ? std::min(cpu.cores_per_l3, each) : each;
        add_cache(3, cpu.l3_mib * bytes_in_kib * cores_per_l3 / each, cores_per_l3);
        add_cache(2, cpu.l2_kib, cpu.cores_per_l2);
        add_cache(1, cpu.l1_kib, 1);
        tiers_.push_back({"Core", 1, std::identity()});
        std::ranges::stable_sort(tiers_, std::greater(), &Tier::cores);
        const auto cuts_a_domain = [&](const Tier& tier) {
            for (std::int32_t core = 1; core < built_.cores; ++core) {
                const bool same_domain = node_.domain_of_built_core(core) == node_.domain_of_built_core(core - 1);
                if (same_domain && tier.number(core) != tier.number(core - 1)) return true;
            }
            return tier.type != "Package" && tier.cores * node_.domains <= built_.cores;
        };
        tiers_.insert(std::ranges::find_if(tiers_, cuts_a_domain),
                      {"Group", 0, [this](std::int32_t core) { return node_.domain_of_built_core(core); },
                       R"( kind="1001" subkind="0")"});
    }

    [[nodiscard]] CpuList threads_of(Run run) const {
        CpuList all;
        for (std::int32_t core = run.first; core < run.end; ++core)
            all.insert(all.end(), threads_[core].begin(), threads_[core].end());
        std::ranges::sort(all);
        return all;
    }

    [[nodiscard]] CpuList domains_of(Run run) const {
        CpuList all{node_.domain_of_built_core(run.first)};
        while (all.back() < node_.domain_of_built_core(run.end - 1)) all.push_back(all.back() + 1);
        return all;
    }

    static std::string sets(const CpuList& threads, const CpuList& domains) {
        return fmt::format(R"( cpuset="{0}" complete_cpuset="{0}" nodeset="{1}" complete_nodeset="{1}")",
                           hwloc_set(threads), hwloc_set(domains));
    }
    [[nodiscard]] std::string sets(Run run) const { return sets(threads_of(run), domains_of(run)); }

    void write_tier(std::size_t level, Run within) {
        if (level == tiers_.size()) {
            for (const std::int32_t thread : threads_[within.first])
                leaf("PU", fmt::format(R"( os_index="{}"{})", thread, sets({thread}, domains_of(within))));
            return;
        }
        const Tier& tier = tiers_[level];
        std::vector<Run> runs;
        for (std::int32_t core = within.first; core < within.end; ++core) {
            if (runs.empty() || tier.number(core) != tier.number(core - 1)) runs.push_back({core, core});
            ++runs.back().end;
        }
        // hwloc wants them by their lowest thread.
        std::ranges::sort(runs, {}, [&](Run run) { return threads_of(run).front(); });
        for (const Run run : runs) {
            const std::int32_t number = tier.number(run.first);
            open(tier.type, (tier.attributes.empty() ? fmt::format(R"( os_index="{}")", number) : "") + sets(run) +
                                tier.attributes);
            if (tier.type == "Package") info("CPUModel", built_.cpu.model);
            if (tier.type == "Group") write_memory(number, run);
            write_tier(level + 1, run);
            if (tier.type == "Group") write_devices(number);
            close();
        }
    }

    void write_memory(std::int32_t domain, Run run) {
        leaf("NUMANode", fmt::format(R"( os_index="{}"{} local_memory="{}")", domain, sets(run),
                                     built_.memory_mib * bytes_in_kib / node_.domains * bytes_in_kib));
    }

    void write_devices(std::int32_t domain) {
        for (std::size_t gpu = 0; gpu < node_.gpu_domains.size(); ++gpu) {
            if (node_.gpu_domains[gpu] != domain) continue;
            open_pci_device("0302", built_.gpu.model, built_.gpu.host_link_gb_s);
            open("OSDev", fmt::format(R"( name="cuda{}" subtype="CUDA" osdev_type="5")", gpu));
            info("GPUModel", built_.gpu.model);
            if (built_.gpu.memory_mib > 0)
                info("CUDAGlobalMemorySize", std::to_string(built_.gpu.memory_mib * bytes_in_kib));
            close(3);
        }
        for (std::size_t nic = 0; nic < node_.nic_domains.size(); ++nic) {
            if (node_.nic_domains[nic] != domain) continue;
            open_pci_device("0207", built_.nic.model, 0);
            leaf("OSDev", fmt::format(R"( name="hca{}" osdev_type="3")", nic));
            close(2);
        }
    }

    /// Each has a bridge and a bus of its own. Machine files give no addresses and no vendors' numbers.
    void open_pci_device(std::string_view kind, const std::string& model, double gb_s) {
        constexpr std::int32_t buses = 256;
        const std::int32_t segment = ++devices_ / buses;
        const std::int32_t bus = devices_ % buses;
        open("Bridge",
             fmt::format(R"( bridge_type="0-1" depth="0" bridge_pci="{0:04x}:[{1:02x}-{1:02x}]")", segment, bus));
        open("PCIDev",
             fmt::format(
                 R"( pci_busid="{:04x}:{:02x}:00.0" pci_type="{} [0000:0000] [0000:0000] 00" pci_link_speed="{:f}")",
                 segment, bus, kind, gb_s));
        info("PCIDevice", model);
    }

    void line(std::string_view content) { text_ += fmt::format("{:{}}{}\n", "", 2 * depth_, content); }

    void open(std::string_view type, std::string_view attributes) {
        ++depth_;
        line(fmt::format(R"(<object type="{}"{} gp_index="{}">)", type, attributes, ++objects_));
    }

    void close(std::int32_t count = 1) {
        for (; count > 0; --count, --depth_) line("</object>");
    }

    void leaf(std::string_view type, std::string_view attributes) {
        line(fmt::format(R"(  <object type="{}"{} gp_index="{}"/>)", type, attributes, ++objects_));
    }

    void info(std::string_view name, std::string_view value) {
        if (!value.empty()) line(fmt::format(R"(  <info name="{}" value="{}"/>)", name, xml_escaped(value)));
    }

    const Hardware& built_;
    NodeTopology node_;
    std::vector<CpuList> threads_;  ///< The numbers of each built core's.
    std::vector<Tier> tiers_;
    std::string text_;
    std::int32_t depth_ = 0;
    std::int32_t objects_ = 0;
    std::int32_t devices_ = 0;
};

}  // namespace

std::string hwloc_xml(const NodeType& type, const std::string& node_name) {
    return HwlocWriter(type).write(node_name);
}

}  // namespace gemello
