#include "request/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace gemello {
namespace {

std::string_view resource_word(const Meter& meter, Allowance::Kind kind, bool of_qos) {
    if (meter.kind == Meter::Kind::billing) return "Billing";
    if (meter.kind == Meter::Kind::license) return "License";
    if (meter.kind == Meter::Kind::gpu_type || meter.which >= Tres::gpu) return "GRES";
    if (meter.which == Tres::cpu) return kind == Allowance::Kind::max_minutes_per_job ? "Cpu" : "CPU";
    return meter.which == Tres::node ? "Node" : of_qos ? "Memory" : "Mem";
}

std::string rule_word(const Meter& meter, Allowance::Kind kind, bool of_qos) {
    constexpr std::array<std::string_view, 11> patterns{
        "{0}Max{1}PerUser",        "Max{1}PerAccount",      "{0}Grp{1}",
        "{0}Max{1}PerJob",         "{0}Max{1}PerNode",      "{0}Min{1}",
        "{0}Grp{1}Minutes",        "{0}Grp{1}RunMinutes",   "Max{1}RunMinsPerUser",
        "Max{1}RunMinsPerAccount", "{0}Max{1}MinutesPerJob"};
    const std::string_view owner = of_qos ? "QOS" : "Assoc";
    if (meter.kind == Meter::Kind::wall) return fmt::format("{}GrpWallLimit", owner);
    const bool of_cpus = meter.kind == Meter::Kind::resource && meter.which == Tres::cpu;
    return fmt::format(fmt::runtime(patterns[index(kind)]), owner, resource_word(meter, kind, of_qos)) +
           (of_cpus ? "Limit" : "");
}

std::optional<std::size_t> find_license(const Machine& machine, std::string_view name) {
    const auto found = std::ranges::find(machine.licenses, name, &License::name);
    if (found == machine.licenses.end()) return std::nullopt;
    return found - machine.licenses.begin();
}

}  // namespace

std::optional<Meter> find_meter(const Machine& machine, std::string_view tres) {
    constexpr std::string_view license = "license/";
    constexpr std::string_view gpu = "gres/gpu:";
    if (tres == "billing") return Meter{Meter::Kind::billing};
    if (tres == "wall") return Meter{Meter::Kind::wall};
    if (tres.starts_with(gpu)) return Meter{Meter::Kind::gpu_type, 0, std::string(tres.substr(gpu.size()))};
    if (tres.starts_with(license)) {
        const auto which = find_license(machine, tres.substr(license.size()));
        return which ? std::optional(Meter{Meter::Kind::license, *which}) : std::nullopt;
    }
    for (std::size_t which = 0; which < resource_count(machine); ++which) {
        if (tres_name(machine, which) == tres) return Meter{Meter::Kind::resource, which};
    }
    return std::nullopt;
}

std::optional<std::vector<std::int64_t>> parse_licenses(const Machine& machine, std::string_view list) {
    std::vector<std::int64_t> counts;
    std::string items(list);
    std::ranges::replace(items, ';', ',');
    for (const std::string_view item : split(items, ',')) {
        if (item.empty()) continue;
        const std::size_t mark = item.find_first_of(":=");
        const auto which = find_license(machine, item.substr(0, mark));
        const auto count = mark == item.npos ? 1 : parse_number<std::uint32_t>(item.substr(mark + 1));
        if (!which || !count) return std::nullopt;
        counts.resize(machine.licenses.size());
        if ((counts[*which] += *count) > machine.licenses[*which].count) return std::nullopt;
    }
    return counts;
}

std::int64_t measure(const Meter& meter, const Machine& machine, PartitionId partition, const Resources& job,
                     const Extras& extras) {
    switch (meter.kind) {
        case Meter::Kind::resource: return job[meter.which];
        case Meter::Kind::billing:
            return static_cast<std::int64_t>(billing(machine, machine.partitions[partition], job));
        case Meter::Kind::license: return extras.licenses.empty() ? 0 : extras.licenses[meter.which];
        case Meter::Kind::gpu_type: return extras.gpu_type == meter.gpu_type ? job[Tres::gpu] : 0;
        default: return 1;
    }
}

void add_rule(std::vector<Rule>& rules, const Machine& machine, const Allowance& allowance, std::optional<QosId> qos,
              std::uint32_t holder) {
    const auto meter = find_meter(machine, allowance.tres);
    if (!meter) return;
    Rule rule{allowance.kind,
              allowance.tres,
              *meter,
              qos,
              holder,
              allowance.amount,
              rule_word(*meter, allowance.kind, qos.has_value())};
    const auto overrides = [&](const Rule& earlier) {
        return earlier.kind == rule.kind && earlier.tres == rule.tres && (earlier.qos || !rule.spans_jobs());
    };
    if (std::ranges::any_of(rules, overrides)) rule.amount = unlimited;
    rules.push_back(std::move(rule));
}

}  // namespace gemello
