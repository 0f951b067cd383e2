#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hostlist.h"
#include "base/replace.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/moment.h"
#include "machine/read.h"
#include "machine/views.h"
#include "site/conf_keys.h"
#include "site/gres_items.h"
#include "site/slurm_export.h"

namespace gemello {
namespace {

/// What Slurm needs to start on one host, and a machine file does not say.
constexpr std::string_view host_settings = R"(
# Change these to suit your hosts.
SlurmctldHost=localhost
SlurmUser=slurm
StateSaveLocation=/var/spool/slurmctld
ProctrackType=proctrack/linuxproc
AccountingStorageType=accounting_storage/slurmdbd

)";

template <class Owner, std::size_t Size>
void add_keys(const std::array<ConfKey<Owner>, Size>& keys, const Owner& owner, ConfSettings& settings) {
    for (const ConfKey<Owner>& key : keys) {
        const std::int64_t value = key.value_in(owner);
        if (value == key.default_value()) continue;
        settings.emplace_back(key.name, key.form == ConfForm::flag   ? (value != 0 ? "YES" : "NO")
                                        : key.form == ConfForm::time ? format_duration(Seconds(value))
                                        : key.form == ConfForm::minutes
                                            ? std::to_string(divide_rounding_up<std::int64_t>(value, 60))
                                            : std::to_string(value));
    }
}

void add_list(std::string_view key, const std::vector<std::string>& items, ConfSettings& settings) {
    if (!items.empty()) settings.emplace_back(key, join(items, ","));
}

std::vector<std::string> setting_texts(const ConfSettings& settings) {
    std::vector<std::string> texts;
    for (const auto& [key, value] : settings) texts.push_back(fmt::format("{}={}", key, value));
    return texts;
}

/// Slurm shows a node's gres in this order, so it is one that agrees with what each node shows.
std::vector<std::string> gres_type_names(const Machine& machine) {
    std::vector<std::vector<GresItem>> lists;
    for (const NodeType& type : machine.node_types) lists.push_back(parse_gres_items(type.declared.gres));
    std::vector<std::string> names;
    for (;;) {
        std::erase_if(lists, [](const auto& list) { return list.empty(); });
        if (lists.empty()) return names;
        const auto next = std::ranges::find_if(lists, [&](const auto& list) {
            return std::ranges::none_of(lists, [&](const auto& other) {
                return other.front().name != list.front().name &&
                       std::ranges::count(other, list.front().name, &GresItem::name) > 0;
            });
        });
        names.push_back((next == lists.end() ? lists.front() : *next).front().name);
        for (auto& list : lists) std::erase_if(list, [&](const GresItem& item) { return item.name == names.back(); });
    }
}

/// Limits and weights can name only what the database tracks.
std::vector<std::string> tracked_resources(const Machine& machine) {
    std::set<std::string> names;
    const auto add_limits = [&](const Limits& limits) {
        for (const Allowance& allowance : limits.allowances) names.insert(allowance.tres);
        if (limits.group.tres[Tres::gpu] != unlimited) names.insert("gres/gpu");
    };
    for (const Qos& qos : machine.qos) add_limits(qos.limits);
    for (const Account& account : machine.accounting.accounts) add_limits(account.limits);
    for (const Membership& member : machine.accounting.memberships) add_limits(member.limits);
    add_limits(machine.accounting.limits);
    for (const auto& weight : machine.priority.weight_tres) names.insert(weight.first);
    if (offers_gpus(machine)) names.insert("gres/gpu");
    for (const std::string& name : machine.gres) names.insert("gres/" + name);
    std::erase_if(names, [](const std::string& name) { return name.find('/') == std::string::npos; });
    return {names.begin(), names.end()};
}

void add_priority(const Priority& priority, ConfSettings& settings) {
    settings.emplace_back("PriorityType", "priority/multifactor");
    add_keys(priority_conf_keys, priority, settings);
    settings.emplace_back("PriorityUsageResetPeriod", to_upper(usage_reset_names[index(priority.usage_reset)]));
    std::vector<std::string> flags;
    for (const ConfKey<Priority>& flag : priority_flag_keys) {
        if (flag.value_in(priority) != flag.default_value()) flags.emplace_back(flag.name);
    }
    if (priority.fair_share == ShareAlgorithm::depth_oblivious) flags.emplace_back("DEPTH_OBLIVIOUS");
    if (priority.fair_share != ShareAlgorithm::fair_tree) flags.emplace_back("NO_FAIR_TREE");
    add_list("PriorityFlags", flags, settings);
    std::vector<std::string> weights;
    weights.reserve(priority.weight_tres.size());
    for (const auto& [tres, weight] : priority.weight_tres) weights.push_back(fmt::format("{}={}", tres, weight));
    add_list("PriorityWeightTRES", weights, settings);
}

void add_scheduling(const Machine& machine, ConfSettings& settings) {
    const Scheduling& scheduling = machine.scheduling;
    add_keys(scheduling_conf_keys, scheduling, settings);
    settings.emplace_back("EnforcePartLimits", "ALL");
    settings.emplace_back("SchedulerType", scheduling.backfill ? "sched/backfill" : "sched/builtin");
    ConfSettings items;
    add_keys(scheduler_parameter_keys, scheduling, items);
    std::vector<std::string> parameters = setting_texts(items);
    if (machine.preemption.youngest_first) parameters.emplace_back("preempt_youngest_first");
    add_list("SchedulerParameters", parameters, settings);
    settings.emplace_back("SelectType", scheduling.whole_nodes ? "select/linear" : "select/cons_tres");
    if (!scheduling.whole_nodes || scheduling.count_memory) {
        settings.emplace_back("SelectTypeParameters", scheduling.whole_nodes    ? "CR_MEMORY"
                                                      : scheduling.count_memory ? "CR_CORE_MEMORY"
                                                                                : "CR_CORE");
    }
    settings.emplace_back("TopologyPlugin", scheduling.topology ? "topology/tree" : "topology/none");
    if (scheduling.topology_optional) settings.emplace_back("TopologyParam", "TopoOptional");
    if (machine.preemption.by == PreemptBy::none) return;
    settings.emplace_back("PreemptType",
                          machine.preemption.by == PreemptBy::qos ? "preempt/qos" : "preempt/partition_prio");
    settings.emplace_back("PreemptMode", preempt_mode_text(machine));
    settings.emplace_back("PreemptExemptTime", format_duration(machine.preemption.exempt_time));
}

std::string enforcement(const Accounting& accounting) {
    const auto has_list = [](const auto& association) { return !association.qos.empty(); };
    const bool qos = has_list(accounting) || std::ranges::any_of(accounting.accounts, has_list) ||
                     std::ranges::any_of(accounting.memberships, has_list);
    return fmt::format("associations{}{}{}", accounting.enforce_limits ? ",limits" : "", qos ? ",qos" : "",
                       accounting.enforce_limits && accounting.safe_limits ? ",safe" : "");
}

std::string node_line(const NodeType& type, const std::string& hostlist) {
    const Declared& node = type.declared;
    ConfSettings settings{{"NodeName", hostlist}};
    const auto add = [&](std::string_view key, std::int64_t value, std::int64_t usual = -1) {
        if (value != usual) settings.emplace_back(key, std::to_string(value));
    };
    add("CPUs", node.cpus, std::int64_t{node.sockets} * node.cores_per_socket * node.threads_per_core);
    add("Sockets", node.sockets);
    add("CoresPerSocket", node.cores_per_socket);
    add("ThreadsPerCore", node.threads_per_core);
    add("RealMemory", node.memory_mib);
    add("CoreSpecCount", node.system_cores, 0);
    add("MemSpecLimit", node.system_memory_mib, 0);
    add("TmpDisk", type.slurm.tmp_disk_mib, 0);
    add("Weight", type.slurm.weight, 1);
    if (!node.gres.empty()) settings.emplace_back("Gres", node.gres);
    add_list("Features", type.slurm.features, settings);
    return join(setting_texts(settings), " ") + '\n';
}

std::string partition_line(const Machine& machine, const Partition& partition) {
    ConfSettings settings{{"PartitionName", partition.name},
                          {"Nodes", partition.nodes.empty() ? "\"\"" : machine.nodes.hostlist(partition.nodes)}};
    if (is_default_partition(machine, partition)) settings.emplace_back("Default", "YES");
    if (partition.state != PartitionMode::up)
        settings.emplace_back("State", to_upper(partition_mode_names[index(partition.state)]));
    if (partition.default_time) settings.emplace_back("DefaultTime", format_duration(*partition.default_time));
    if (partition.max_nodes) settings.emplace_back("MaxNodes", std::to_string(*partition.max_nodes));
    add_keys(partition_conf_keys, partition, settings);
    if (partition.exclusive || !partition.oversubscribe.empty())
        settings.emplace_back("OverSubscribe", partition.exclusive ? "EXCLUSIVE" : partition.oversubscribe);
    if (partition.preempt_mode)
        settings.emplace_back("PreemptMode", preempt_mode_text(machine, partition.preempt_mode));
    if (partition.qos) settings.emplace_back("QOS", to_lower(machine.qos[*partition.qos].name));
    // In Slurm, as in admission, an Allow list makes the Deny list void.
    const bool allows_some = !partition.allow_qos.empty();
    add_list(allows_some ? "AllowQos" : "DenyQos",
             names_of(allows_some ? partition.allow_qos : partition.deny_qos, machine.qos), settings);
    add_list("AllowAccounts", partition.allow_accounts, settings);
    add_list("DenyAccounts", partition.deny_accounts, settings);
    add_list("AllowGroups", partition.allow_groups, settings);
    if (!partition.billing.text.empty()) settings.emplace_back("TRESBillingWeights", partition.billing.text);
    return join(setting_texts(settings), " ") + '\n';
}

/// Calls `visit` with each node type that Slurm knows nodes of, and their host list.
template <class Visit>
void each_known_type(const Machine& machine, Visit visit) {
    const NodeSet known = known_nodes(machine);
    for (const NodeType& type : machine.node_types) {
        const NodeSet nodes = NodeSet(type.nodes).intersection(known);
        if (!nodes.empty()) visit(type, machine.nodes.hostlist(nodes));
    }
}

}  // namespace

std::string preempt_mode_text(const Machine& machine, std::optional<PreemptMode> mode) {
    if (!mode && machine.preemption.by == PreemptBy::none) return "OFF";
    std::string name = to_upper(preempt_mode_names[index(mode.value_or(machine.preemption.mode))]);
    if (mode) return name;
    // Only the gang scheduler resumes suspended jobs. It is also the only mode beside a PreemptType that preempts none.
    if (machine.preemption.mode == PreemptMode::off) return "GANG";
    const auto suspends = [](const auto& owner) { return owner.preempt_mode == PreemptMode::suspend; };
    const bool gang = machine.preemption.mode == PreemptMode::suspend ||
                      std::ranges::any_of(machine.partitions, suspends) || std::ranges::any_of(machine.qos, suspends);
    return gang ? "GANG," + name : name;
}

ConfSettings conf_settings(const Machine& machine) {
    ConfSettings settings{{"ClusterName", machine.name}, {"AccountingStorageEnforce", enforcement(machine.accounting)}};
    add_list("AccountingStorageTRES", tracked_resources(machine), settings);
    add_list("GresTypes", gres_type_names(machine), settings);
    std::vector<std::string> licenses;
    licenses.reserve(machine.licenses.size());
    for (const License& license : machine.licenses)
        licenses.push_back(fmt::format("{}:{}", license.name, license.count));
    add_list("Licenses", licenses, settings);
    settings.emplace_back("MpiDefault", machine.site.mpi_default.empty() ? "none" : machine.site.mpi_default.front());
    settings.emplace_back("TaskPlugin", machine.site.binds_tasks ? "task/affinity" : "task/none");
    add_scheduling(machine, settings);
    add_priority(machine.priority, settings);
    return settings;
}

std::string slurm_conf_text(const Machine& machine) {
    std::string text = fmt::format("{}{}\n\n", host_settings, join(setting_texts(conf_settings(machine)), "\n"));
    each_known_type(machine, [&](const NodeType& type, const std::string& nodes) { text += node_line(type, nodes); });
    for (const Outage& outage : machine.failures.outages) {
        const NodeSet nodes = outage.nodes.intersection(known_nodes(machine));
        if (!is_standing(outage) || nodes.empty()) continue;
        text += fmt::format(
            "DownNodes={} State={} Reason=\"{}\"\n", machine.nodes.hostlist(nodes), outage.drain ? "DRAIN" : "DOWN",
            outage.reason.empty() ? "none" : replaced(outage.reason, {{"\"", "'"}, {"\\", "/"}, {"#", "\\#"}}));
    }
    text += '\n';
    for (const Partition& partition : machine.partitions) text += partition_line(machine, partition);
    return text;
}

std::string gres_conf_text(const Machine& machine) {
    std::string text;
    each_known_type(machine, [&](const NodeType& type, const std::string& nodes) {
        std::int64_t device = 0;
        for (const GresItem& item : parse_gres_items(type.declared.gres)) {
            const bool shares_gpus = item.name == "shard" || item.name == "mps";
            text += fmt::format("NodeName={} Name={}", nodes, item.name);
            if (!item.type.empty() && !shares_gpus) text += " Type=" + item.type;
            if (item.name != "gpu") {
                text += fmt::format(" Count={}{}\n", format_count(item.count), shares_gpus ? "" : " Flags=CountOnly");
            } else if (item.count == 1) {
                text += fmt::format(" File=/dev/nvidia{}\n", device++);
            } else {
                text += fmt::format(" File=/dev/nvidia[{}-{}]\n", device, device + item.count - 1);
                device += item.count;
            }
        }
    });
    return text;
}

std::string topology_conf_text(const Machine& machine) {
    std::string text;
    for (const KnownSwitch& each : known_switches(machine)) {
        text += fmt::format("SwitchName={} {}\n", each.name,
                            each.children.empty() ? "Nodes=" + machine.nodes.hostlist(each.nodes)
                                                  : "Switches=" + compress_hostlist(each.children));
    }
    return text;
}

std::string reservations_script(const Machine& machine) {
    std::string text;
    for (const PlannedReservation& each : machine.reservations) {
        ConfSettings settings{
            {"ReservationName", each.name},
            {"StartTime", each.start.date ? moment_text(each.start) : fmt::format("now+{}", each.start.after.count())},
            {"Duration", format_duration(each.duration)},
            {"Nodes", machine.nodes.hostlist(each.nodes)}};
        std::vector<std::string> flags;
        if (each.maintenance) flags.emplace_back("MAINT");
        for (const auto& [flag, every] : reservation_periods) {
            if (each.every == every) flags.emplace_back(flag);
        }
        add_list("Flags", flags, settings);
        add_list("Users", each.users, settings);
        add_list("Accounts", each.accounts, settings);
        std::vector<std::string> words = setting_texts(settings);
        for (std::string& word : words) {
            if (!is_plain_name(replaced(word, {{"=", ""}, {",", ""}, {":", ""}, {"+", ""}}))) word = shell_word(word);
        }
        text += fmt::format("scontrol create {}\n", join(words, " "));
    }
    return text;
}

}  // namespace gemello
