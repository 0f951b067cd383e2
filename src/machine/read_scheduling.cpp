#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "machine/provenance.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr Seconds longest_setting = std::chrono::days(3650);

/// The weight at which all of a node's `tres` costs as much as all its CPUs.
double share_weight(const Section& section, std::size_t tres, const Partition& partition, const Machine& machine) {
    const std::string_view key = resource_key(machine, tres);
    if (tres == Tres::cpu || !section.has("cpus")) throw section.error(key, "a share needs a number for cpus");
    double weight = 0;
    for (const NodeType& type : machine.node_types) {
        const Resources& node = type.slurm.tres;
        if (node[tres] == 0 || NodeSet(type.nodes).intersection(partition.nodes).empty()) continue;
        const double own = partition.billing.weights[Tres::cpu] * static_cast<double>(node[Tres::cpu]) /
                           static_cast<double>(node[tres]);
        // A partition has one weight. Among unlike nodes, the least keeps each whole node at the price of its CPUs.
        weight = weight == 0 ? own : std::min(weight, own);
    }
    return weight;
}

/// As in TRESBillingWeights, `0.25G` is 0.25 for each GiB, or for each 1024³ of a gres.
double written_weight(const Section& section, std::string_view key, std::string_view written, bool is_memory) {
    const std::size_t unit_at = written.find_last_of("0123456789.") + 1;
    const auto number = parse_number<double>(written.substr(0, unit_at));
    const bool has_unit = unit_at < written.size();
    const auto unit = parse_count(fmt::format("1{}", written.substr(unit_at)));
    if (!number || !unit || !(*number >= 0 && *number <= 1e9)) {
        throw section.error(key, fmt::format(R"("{:.80}" is not a weight, such as 8, "0.25G" or "share")", written));
    }
    return *number / static_cast<double>(*unit) * (is_memory && has_unit ? 1 << 20 : 1);
}

void read_billing(Section section, Partition& partition, const Machine& machine) {
    if (section.value().items.empty()) return;
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) section.allow(resource_key(machine, tres));
    section.finish();
    auto& weights = partition.billing.weights;
    weights.fill(0);
    std::vector<std::string> terms;
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        const std::string_view key = resource_key(machine, tres);
        std::string written(section.scalar(key).value_or(""));
        if (!section.has(key)) continue;
        if (equal_ignoring_case(written, "share")) {
            weights[tres] = share_weight(section, tres, partition, machine);
            const double per_giga = weights[tres] * (tres == Tres::memory ? 1 << 10 : 1 << 30);
            const bool is_size = tres == Tres::memory || weights[tres] < 1e-6;
            written = is_size ? fmt::format("{:.6g}G", per_giga) : fmt::format("{:.6g}", weights[tres]);
        } else {
            weights[tres] = written_weight(section, key, written, tres == Tres::memory);
        }
        constexpr std::array names{"CPU", "Mem", "Node", "GRES/gpu"};
        terms.push_back(fmt::format("{}={}", tres < names.size() ? names[tres] : fmt::format("GRES/{}", key), written));
    }
    partition.billing.text = join(terms, ",");
}

void read_partition_limits(Section& section, Partition& partition) {
    section.duration("max_time", partition.max_time, Seconds(1));
    Seconds default_time{};
    section.duration("default_time", default_time, Seconds(1));
    if (section.has("default_time")) partition.default_time = default_time;
    section.integer("min_nodes", partition.min_nodes, 0, max_nodes);
    const Value* most = section.value().find("max_nodes");
    if (most != nullptr && !equal_ignoring_case(most->text, "unlimited")) {
        section.integer("max_nodes", partition.max_nodes.emplace(), 1, max_nodes);
    } else {
        section.allow("max_nodes");
    }
    section.memory("default_memory_per_cpu", partition.default_memory_per_cpu_mib);
    section.memory("max_memory_per_cpu", partition.max_memory_per_cpu_mib);
}

void check_partition(const Section& section, const Partition& partition, const Machine& machine) {
    if (partition.default_time > partition.max_time) {
        throw section.conflict(
            "default_time", "max_time",
            fmt::format("default_time is longer than max_time, {}", format_duration(partition.max_time)));
    }
    if (partition.min_nodes > partition.max_nodes.value_or(max_nodes)) {
        throw section.conflict("min_nodes", "max_nodes", "min_nodes is more than max_nodes");
    }
    for (const std::string& name : partition.allow_accounts) {
        const auto& accounts = machine.accounting.accounts;
        if (name == "root" || std::ranges::find(accounts, name, &Account::name) != accounts.end()) continue;
        throw section.error("allow_accounts", unknown("account", name, names_of(accounts)));
    }
}

void read_tmp(Section section, TmpRule& rule, const Machine& machine) {
    if (section.value().items.empty()) return;
    rule.path = "/tmp";
    read_folder(section, "path", rule.path, {"{job}"});
    section.memory("size", rule.size_mib);
    section.name("gres", rule.gres);
    section.flag("private_shm", rule.private_shm);
    section.finish();
    if (rule.path != "/tmp" && !rule.path.starts_with("/tmp/"))
        throw section.error("path", "must be /tmp, or a folder in it");
    if (section.has("gres") && std::ranges::count(machine.gres, rule.gres) == 0)
        throw section.error("gres", unknown("gres", rule.gres, machine.gres));
}

Partition read_partition(Section& section, const Machine& machine) {
    Partition partition{.name = section.name()};
    const auto nodes = section.words("nodes");
    read_partition_limits(section, partition);
    section.flag("exclusive", partition.exclusive);
    section.integer("priority_factor", partition.priority_factor, 0, 65'533);
    if (const auto qos = section.scalar("qos")) partition.qos = resolve(section, "qos", "QOS", *qos, machine.qos);
    partition.allow_qos = read_references(section, "allow_qos", "QOS", machine.qos);
    partition.allow_accounts = section.names("allow_accounts");
    const Section billing = section.table("billing");
    read_tmp(section.table("tmp"), partition.tmp, machine);
    section.finish({"nodes"});
    partition.nodes = select_nodes(section, "nodes", join(nodes, ","), machine);
    read_billing(billing, partition, machine);
    check_partition(section, partition, machine);
    if (std::ranges::count(partition.allow_accounts, "root") > 0) partition.allow_accounts.clear();
    partition.source = summarize_sources(section.value());
    return partition;
}

void read_priority(Section& section, Priority& priority) {
    section.integer("weight_age", priority.weight_age, 0, max_setting);
    section.integer("weight_fair_share", priority.weight_fair_share, 0, max_setting);
    section.integer("weight_job_size", priority.weight_job_size, 0, max_setting);
    section.integer("weight_partition", priority.weight_partition, 0, max_setting);
    section.integer("weight_qos", priority.weight_qos, 0, max_setting);
    section.duration("max_age", priority.max_age, Seconds(1), longest_setting);
    section.duration("decay_half_life", priority.decay_half_life, Seconds(0), longest_setting);
    section.duration("period", priority.period, Seconds(1), longest_setting);
    section.flag("bill_largest_tres", priority.bill_largest_tres);
    section.finish();
}

}  // namespace

void read_scheduling(Section section, Section priority, Machine& machine) {
    Scheduling& scheduling = machine.scheduling;
    // The two upper bounds are those of Slurm's MaxJobId and MaxArraySize.
    section.integer("first_job_id", scheduling.first_job_id, 1, 67'108'863);
    section.integer("max_array_size", scheduling.max_array_size, 0, 4'000'001);
    section.duration("min_job_age", scheduling.min_job_age, Seconds(0), longest_setting);
    section.duration("kill_wait", scheduling.kill_wait, Seconds(0), longest_setting);
    section.flag("backfill", scheduling.backfill);
    section.duration("backfill_interval", scheduling.backfill_interval, Seconds(1), longest_setting);
    section.duration("backfill_window", scheduling.backfill_window, Seconds(1), longest_setting);
    section.integer("backfill_depth", scheduling.backfill_depth, 1, 1'000'000);
    section.finish();
    read_priority(priority, machine.priority);
}

void read_partitions(const Section& partitions, Machine& machine) {
    for (Section& section : partitions.entries("partition")) machine.partitions.add(read_partition(section, machine));
}

}  // namespace gemello
