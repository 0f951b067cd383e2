#include "predict/team.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/si.h"
#include "base/text.h"
#include "base/units.h"
#include "fabric/node_choice.h"
#include "machine/document.h"

namespace gemello {
namespace {

constexpr double mebibyte = 1 << 20;
constexpr Efficiencies usual_on_cpus{
    .hpl = 0.82, .training = 0.4, .stream = 0.78, .hpcg = 0.72, .lbm = 0.55, .halo = 0.7};
constexpr Efficiencies usual_on_gpus{
    .hpl = 0.85, .training = 0.52, .stream = 0.9, .hpcg = 0.88, .lbm = 0.57, .halo = 0.7};

const NodeType& type_for(const Machine& machine, const PredictionQuery& query) {
    const NodeType& named = node_type_named(machine, query.node_type);
    if (!query.node_type.empty()) return named;
    if (!query.nodes.empty() && !parse_number(query.nodes))
        return machine.type_of(choose_nodes(machine, query.nodes, named).ranges().front().first);
    const auto has_them = [&](const NodeType& type) {
        return type.role == NodeRole::compute && std::int64_t{type.hardware.gpus} * type.nodes.size() >= query.gpus;
    };
    const auto found = std::ranges::find_if(machine.node_types, has_them);
    return found != machine.node_types.end() ? *found : named;
}

}  // namespace

Team::Team(const Machine& machine, const PredictionQuery& query, NodeCount usual_nodes, Parts parts)
    : machine_(&machine), type_(&type_for(machine, query)) {
    const Hardware& node = type_->hardware;
    const Allocatable& slurm = type_->slurm;
    const auto gpus = static_cast<std::int32_t>(parts == Parts::physical ? node.gpus : slurm.tres[Tres::gpu]);
    clocks_ = clocks_for(node, machine.power.clocks, gpus > 0 && !query.on_cpus);
    places_ = on_gpus() ? gpus : parts == Parts::physical ? node.cores : slurm.sockets * slurm.cores_per_socket;
    if (query.gpus > 0) {
        if (!query.nodes.empty() || query.on_cpus)
            throw Error(fmt::format("give either {} or --gpus", query.on_cpus ? "--cpu" : "--nodes"));
        if (gpus == 0) throw Error(fmt::format("nodes of the type {} have no GPU", type_->name));
        nodes_ = first_nodes(*type_, divide_rounding_up<std::int64_t>(query.gpus, gpus));
    } else {
        nodes_ = !query.nodes.empty() ? choose_nodes(machine, query.nodes, *type_)
                                      : first_nodes(*type_, usual_nodes > 0 ? usual_nodes : type_->nodes.size());
    }
    if (nodes_.intersection(NodeSet(type_->nodes)).size() < nodes_.size())
        throw Error(fmt::format("the nodes must all be of one type, such as {}", type_->name));
    ranks_ = static_cast<double>(query.gpus > 0 ? query.gpus : std::int64_t{places_} * nodes_.size());
    ranks_per_node_ = static_cast<std::int32_t>(std::ceil(ranks_ / nodes_.size()));
}

Team Team::slowed_to(ClockStep ceiling) const {
    Team slower = *this;
    slower.clocks_ = clocks_.at_most(ceiling);
    return slower;
}

double Team::needed(double figure, std::string_view key) const {
    if (figure > 0) return figure;
    throw Error(fmt::format("this needs a figure that {} lacks; give it as --set node_types.{}.{}=NUMBER",
                            machine_->name, type_->name, key));
}

double Team::peak(Precision precision) const {
    const Hardware& node = type_->hardware;
    if (!on_gpus()) {
        const double lanes = precision <= Precision::fp64_tensor ? 1 : 2;
        return 1e9 * needed(node.cpu.clock_ghz, "cpu.clock_ghz") * clocks_.cpu / full_clock * lanes *
               needed(node.cpu.flops_per_cycle, "cpu.flops_per_cycle");
    }
    double tflops = node.gpu.peak_tflops(precision);
    for (auto wider = index(precision); tflops == 0 && wider-- > 0;) {
        if (const auto next = static_cast<Precision>(wider); next != Precision::fp64_tensor)
            tflops = node.gpu.peak_tflops(next);
    }
    return 1e12 * needed(tflops, "gpu.fp64_tflops") * clocks_.gpu / full_clock;
}

double Team::memory_bytes() const {
    const Hardware& node = type_->hardware;
    return mebibyte * (on_gpus() ? needed(static_cast<double>(node.gpu.memory_mib), "gpu.memory")
                                 : needed(static_cast<double>(node.memory_mib), "memory") / places_);
}

double Team::memory_rate() const {
    const Hardware& node = type_->hardware;
    return 1e9 * (on_gpus() ? needed(node.gpu.memory_gb_s, "gpu.memory_gb_s")
                            : needed(node.cpu.memory_gb_s, "cpu.memory_gb_s") * node.sockets / places_);
}

double Team::efficiency(double Efficiencies::*kind) const {
    const double given = (on_gpus() ? type_->hardware.gpu.efficiency : type_->hardware.cpu.efficiency).*kind;
    return given > 0 ? given : (on_gpus() ? usual_on_gpus : usual_on_cpus).*kind;
}

Team::Level Team::level_for(double bytes) const {
    struct Cache {
        const char* name;
        double bytes;
        double per_cycle;
    };
    const Hardware& node = type_->hardware;
    const Cpu& cpu = node.cpu;
    // L1 feeds a core's vector units two words for every four flops, and each level below is slower.
    const double l1 = 4.0 * cpu.flops_per_cycle;
    const std::vector<Cache> caches =
        on_gpus()
            ? std::vector<Cache>{{"L2 cache", node.gpu.l2_mib * mebibyte, 32.0 * node.gpu.multiprocessors}}
            : std::vector<Cache>{{"L1 cache", 1024.0 * cpu.l1_kib, l1},
                                 {"L2 cache", 1024.0 * cpu.l2_kib / cpu.cores_per_l2, l1 / 2},
                                 {"L3 cache", cpu.l3_mib * mebibyte * node.sockets / places_, std::min(l1 / 4, 8.0)}};
    const double hertz =
        1e9 / full_clock * (on_gpus() ? node.gpu.clock_ghz * clocks_.gpu : cpu.clock_ghz * clocks_.cpu);
    for (const Cache& cache : caches) {
        if (bytes <= cache.bytes && cache.per_cycle * hertz > memory_rate())
            return {cache.name, cache.per_cycle * hertz};
    }
    return {"memory", memory_rate()};
}

double Team::problem_bytes(const PredictionQuery& query, double usual) const {
    if (query.bytes.empty()) return usual;
    const double bytes = bytes_option("--bytes", query.bytes) / ranks_per_node_;
    if (bytes < 256 || bytes > memory_bytes()) {
        throw Error(fmt::format("--bytes must be from {} to {}, which is the memory of a node's {}",
                                with_commas(std::int64_t{256} * ranks_per_node_),
                                format_memory_mib(std::llround(memory_bytes() * ranks_per_node_ / mebibyte)),
                                on_gpus() ? "GPUs" : "CPUs"));
    }
    return bytes;
}

std::string Team::text() const {
    const ClockStep step = on_gpus() ? clocks_.gpu : clocks_.cpu;
    return fmt::format("{} of {}{}", counted(std::llround(ranks_), on_gpus() ? "GPU" : "core"),
                       counted(nodes_.size(), type_->name + " node"),
                       step < full_clock ? fmt::format(" at {}% of their clock", step) : "");
}

Measurement Team::point(std::string_view model) const {
    Measurement point{.model = std::string(model), .node_type = type_->name};
    (node_shares() < nodes_.size() ? point.gpus : point.nodes) =
        node_shares() < nodes_.size() ? std::llround(ranks_) : nodes_.size();
    point.on_cpus = !on_gpus() && type_->hardware.gpus > 0;
    return point;
}

Precision precision_named(std::string_view name) {
    const std::string lower = equal_ignoring_case(name, "bf16") ? "fp16" : to_lower(name);
    const auto* found = std::ranges::find(precision_names, lower);
    if (found != precision_names.end()) return static_cast<Precision>(found - precision_names.begin());
    throw Error(unknown("precision", name, std::vector<std::string>(precision_names.begin(), precision_names.end())));
}

}  // namespace gemello
