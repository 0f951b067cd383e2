#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "machine/provenance.h"
#include "machine/read.h"

namespace gemello {
namespace {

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
        section.integer("max_nodes", partition.max_nodes.emplace(), 0, max_nodes);
    } else {
        section.allow("max_nodes");
    }
    section.memory("default_memory_per_cpu", partition.default_memory_per_cpu_mib);
    section.memory("max_memory_per_cpu", partition.max_memory_per_cpu_mib);
    section.memory("default_memory_per_node", partition.default_memory_per_node_mib);
    section.memory("max_memory_per_node", partition.max_memory_per_node_mib);
    section.memory("default_memory_per_gpu", partition.default_memory_per_gpu_mib);
    section.integer("default_cpus_per_gpu", partition.default_cpus_per_gpu, 0, 65'533);
    section.integer("max_cpus_per_node", partition.max_cpus_per_node, 0, max_setting);
}

/// What Slurm's commands show of a partition, and the scheduler does not use.
void read_shown(Section& section, Partition& partition) {
    section.flag("root_only", partition.root_only);
    partition.allow_groups = section.names("allow_groups");
    const auto written = section.scalar("oversubscribe");
    if (!written) return;
    partition.oversubscribe = to_upper(*written);
    const auto parts = split(partition.oversubscribe, ':');
    if (parts.size() != 2 || (parts[0] != "YES" && parts[0] != "FORCE") || !parse_number<std::uint16_t>(parts[1]))
        throw section.error("oversubscribe", R"(must be YES or FORCE with a count, such as "FORCE:2")");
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
    if (partition.default_memory_per_cpu_mib > 0 && partition.default_memory_per_node_mib > 0)
        throw section.conflict("default_memory_per_node", "default_memory_per_cpu",
                               "give only one of the two defaults");
    if (partition.max_memory_per_cpu_mib > 0 && partition.max_memory_per_node_mib > 0)
        throw section.conflict("max_memory_per_node", "max_memory_per_cpu",
                               "give only one of the two limits on memory");
    const auto check_accounts = [&](std::string_view key, const std::vector<std::string>& names) {
        const auto& accounts = machine.accounting.accounts;
        for (const std::string& name : names) {
            if (name == "root" || std::ranges::find(accounts, name, &Account::name) != accounts.end()) continue;
            throw section.error(key, unknown("account", name, names_of(accounts)));
        }
    };
    check_accounts("allow_accounts", partition.allow_accounts);
    check_accounts("deny_accounts", partition.deny_accounts);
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
    partition.deny_qos = read_references(section, "deny_qos", "QOS", machine.qos);
    partition.deny_accounts = section.names("deny_accounts");
    section.choice("state", partition.state, partition_mode_names);
    section.flag("hidden", partition.hidden);
    section.flag("least_loaded_first", partition.least_loaded_first);
    section.integer("priority_tier", partition.priority_tier, 0, 65'533);
    read_shown(section, partition);
    read_preempted(section, partition.preempt_mode, partition.grace_time);
    const Section billing = section.table("billing");
    read_tmp(section.table("tmp"), partition.tmp, machine);
    section.finish({"nodes"});
    if (!nodes.empty()) partition.nodes = select_nodes(section, "nodes", join(nodes, ","), machine);
    read_billing(billing, partition, machine);
    check_partition(section, partition, machine);
    if (std::ranges::count(partition.allow_accounts, "root") > 0) partition.allow_accounts.clear();
    partition.source = summarize_sources(section.value());
    return partition;
}

void read_priority_flags(Section& section, Priority& priority) {
    section.flag("bill_largest_tres", priority.bill_largest_tres);
    section.flag("favor_small", priority.favor_small);
    section.flag("small_relative_to_time", priority.small_relative_to_time);
    section.flag("accrue_always", priority.accrue_always);
    section.flag("increase_only", priority.increase_only);
    section.flag("calculate_running", priority.calculate_running);
    section.flag("normalize_association", priority.normalize_association);
    section.flag("normalize_partition", priority.normalize_partition);
    section.flag("normalize_qos", priority.normalize_qos);
    section.flag("normalize_tres", priority.normalize_tres);
}

void read_backfill(Section& section, Scheduling& scheduling) {
    section.flag("backfill", scheduling.backfill);
    section.duration("backfill_interval", scheduling.backfill_interval, Seconds(1), longest_setting);
    section.duration("backfill_window", scheduling.backfill_window, Seconds(1), longest_setting);
    section.duration("backfill_resolution", scheduling.backfill_resolution, Seconds(1), std::chrono::hours(1));
    section.integer("backfill_depth", scheduling.backfill_depth, 1, 1'000'000);
    section.integer("backfill_per_user", scheduling.backfill_per_user, 0, max_setting);
    section.integer("backfill_per_partition", scheduling.backfill_per_partition, 0, max_setting);
    section.integer("backfill_per_association", scheduling.backfill_per_association, 0, max_setting);
    section.integer("backfill_per_user_partition", scheduling.backfill_per_user_partition, 0, max_setting);
    section.integer("backfill_starts", scheduling.backfill_starts, 0, max_setting);
    section.duration("backfill_min_age", scheduling.backfill_min_age, Seconds(0), longest_setting);
    section.integer("backfill_min_priority", scheduling.backfill_min_priority, 0, max_amount);
    std::int64_t named = 0;
    section.integer("backfill_named", named, 0, 1'000'000);
    if (section.has("backfill_named")) scheduling.backfill_named = named;
}

void read_priority(Section& section, Machine& machine) {
    Priority& priority = machine.priority;
    Section tres = section.table("weight_tres");
    for (TresKey& item : tres_keys(tres, true, machine))
        item.table.real(item.key, priority.weight_tres.emplace_back(item.tres, 0).second);
    tres.finish();
    section.integer("weight_association", priority.weight_association, 0, max_priority);
    section.integer("weight_age", priority.weight_age, 0, max_priority);
    section.integer("weight_fair_share", priority.weight_fair_share, 0, max_priority);
    section.integer("weight_job_size", priority.weight_job_size, 0, max_priority);
    section.integer("weight_partition", priority.weight_partition, 0, max_priority);
    section.integer("weight_qos", priority.weight_qos, 0, max_priority);
    section.duration("max_age", priority.max_age, Seconds(1), longest_setting);
    section.duration("decay_half_life", priority.decay_half_life, Seconds(0), longest_setting);
    section.duration("period", priority.period, Seconds(1), longest_setting);
    section.choice("fair_share", priority.fair_share, share_algorithm_names);
    section.integer("dampening", priority.dampening, 1, 65'533);
    section.choice("usage_reset", priority.usage_reset, usage_reset_names);
    read_priority_flags(section, priority);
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
    read_backfill(section, scheduling);
    section.flag("whole_nodes", scheduling.whole_nodes);
    section.flag("count_memory", scheduling.count_memory);
    section.flag("requeue", scheduling.requeue);
    section.flag("topology", scheduling.topology);
    section.flag("topology_optional", scheduling.topology_optional);
    section.duration("max_switch_wait", scheduling.max_switch_wait, Seconds(0), longest_setting);
    section.finish();
    read_priority(priority, machine);
}

void read_licenses(Section section, Machine& machine) {
    for (const Value& item : section.value().items) {
        section.check_name(item.key, item.key);
        section.integer(item.key, machine.licenses.emplace_back(License{item.key}).count, 0, max_setting);
    }
}

void read_preemption(Section section, Machine& machine) {
    Preemption& preemption = machine.preemption;
    section.choice("by", preemption.by, preempt_by_names);
    if (preemption.by != PreemptBy::none) preemption.mode = PreemptMode::requeue;
    section.choice("mode", preemption.mode, preempt_mode_names);
    section.duration("exempt_time", preemption.exempt_time, Seconds(0), longest_setting);
    section.flag("youngest_first", preemption.youngest_first);
    section.finish();
}

void read_preempted(Section& section, std::optional<PreemptMode>& mode, Seconds& grace_time) {
    PreemptMode written{};
    section.choice("preempt_mode", written, preempt_mode_names);
    if (section.has("preempt_mode")) mode = written;
    section.duration("grace_time", grace_time, Seconds(0), longest_setting);
}

void read_partitions(const Section& partitions, Machine& machine) {
    for (Section& section : partitions.entries("partition")) machine.partitions.add(read_partition(section, machine));
}

}  // namespace gemello
