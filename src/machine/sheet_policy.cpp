#include <tuple>

#include "base/replace.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/moment.h"
#include "machine/read.h"
#include "machine/sheet.h"
#include "machine/views.h"

namespace gemello {
namespace {

std::string amounts(const Machine& machine, const Resources& resources, std::int64_t unset) {
    std::vector<std::string> parts;
    const auto add = [&](std::size_t tres, std::string text) {
        if (resources[tres] != unset) parts.push_back(std::move(text));
    };
    add(Tres::node, counted(resources[Tres::node], "node"));
    add(Tres::cpu, counted(resources[Tres::cpu], "CPU"));
    add(Tres::gpu, counted(resources[Tres::gpu], "GPU"));
    add(Tres::memory, format_memory_mib(resources[Tres::memory]) + " of memory");
    for (std::size_t tres = Tres::first_gres; tres < resource_count(machine); ++tres) {
        add(tres, fmt::format("{} of {}", format_count(resources[tres]), resource_key(machine, tres)));
    }
    return listed(parts);
}

std::string amounts(const Machine& machine, const Quota& quota) {
    return listed({amounts(machine, quota.tres, unlimited),
                   quota.running_jobs == unlimited ? "" : counted(quota.running_jobs, "running job"),
                   quota.submitted_jobs == unlimited ? "" : counted(quota.submitted_jobs, "submitted job"),
                   quota.accruing_jobs == unlimited ? "" : counted(quota.accruing_jobs, "job") + " gaining age"});
}

/// `label` before `text`, or nothing if there is no text.
std::string labelled(std::string_view label, const std::string& text) {
    return text.empty() ? "" : std::string(label) + text;
}

/// The words of the flags that are set.
std::string flags_text(std::initializer_list<std::tuple<const char*, bool, const char*>> flags, const Phrases& say) {
    std::vector<std::string> parts;
    for (const auto& [key, is_set, words] : flags) parts.push_back(say.text(key, is_set ? words : ""));
    return listed(parts);
}

std::string allowances_text(const Limits& limits, const Phrases& say) {
    std::vector<std::string> parts;
    for (const Allowance& each : limits.allowances) {
        const std::string_view key = allowance_keys[index(each.kind)];
        parts.push_back(say.text(key, fmt::format("{} {}={}", replaced(key, {{"_", " "}}), each.tres, each.amount)));
    }
    parts.push_back(say.number("min_priority_to_reserve", static_cast<double>(limits.min_priority_to_reserve),
                               "reserves from priority {}"));
    return listed(parts, "; ");
}

template <class Owner>
std::string when_preempted(const Owner& owner, const Phrases& say) {
    return listed(
        {say.text("preempt_mode",
                  owner.preempt_mode ? std::string(preempt_mode_names[index(*owner.preempt_mode)]) : ""),
         say.text("grace_time", owner.grace_time > Seconds(0) ? format_duration(owner.grace_time) + " of grace" : "")});
}

std::string limits_text(const Machine& machine, const Limits& limits, const Phrases& say) {
    return listed(
        {say.text("min_per_job", labelled("job at least ", amounts(machine, limits.min_per_job, 0))),
         say.text("max_per_job", labelled("job ", amounts(machine, limits.max_per_job, unlimited))),
         say.text("max_per_node", labelled("node ", amounts(machine, limits.max_per_node, unlimited))),
         say.text("per_user", labelled("user ", amounts(machine, limits.per_user))),
         say.text("per_account", labelled("account ", amounts(machine, limits.per_account))),
         say.text("group", labelled("in all ", amounts(machine, limits.group))), allowances_text(limits, say)},
        "; ");
}

std::string max_wall(const Limits& limits, const Phrases& say) {
    return say.text("max_wall", limits.max_wall == forever ? "" : format_duration(limits.max_wall));
}

std::string partition_sheet(const Machine& machine, const Partition& partition, const Phrases& say) {
    const auto memory = [&say](std::string_view key, std::string_view label, std::int64_t mib) {
        return say.text(key, labelled(label, mib == 0 ? "" : format_memory_mib(mib)));
    };
    const std::string own_limits = listed(
        {say.number("min_nodes", partition.min_nodes, "at least {} nodes"),
         say.text("max_nodes", labelled("at most ", partition.max_nodes ? counted(*partition.max_nodes, "node") : "")),
         say.number("max_cpus_per_node", partition.max_cpus_per_node, "at most {} CPUs of a node"),
         say.text("exclusive", partition.exclusive ? "whole nodes" : ""),
         say.text("qos", partition.qos ? "those of QOS " + machine.qos[*partition.qos].name : "")});
    const bool is_default = is_default_partition(machine, partition);
    return titled(
        listed({fmt::format("Partition {}{}", partition.name, is_default ? " (default)" : ""), say.references()}, "  "),
        {},
        {{"nodes", fmt::format("{}: {}", with_commas(partition.nodes.size()),
                               say.text("nodes", machine.nodes.hostlist(partition.nodes)))},
         {"time",
          listed(
              {say.text("max_time",
                        partition.max_time == forever ? "unlimited" : "at most " + format_duration(partition.max_time)),
               say.text("default_time",
                        partition.default_time ? "by default " + format_duration(*partition.default_time) : "")})},
         {"memory/CPU",
          listed({memory("max_memory_per_cpu", "at most ", partition.max_memory_per_cpu_mib),
                  memory("default_memory_per_cpu", "by default ", partition.default_memory_per_cpu_mib)})},
         {"memory/node",
          listed({memory("max_memory_per_node", "at most ", partition.max_memory_per_node_mib),
                  memory("default_memory_per_node", "by default ", partition.default_memory_per_node_mib)})},
         {"with a GPU",
          listed({say.number("default_cpus_per_gpu", partition.default_cpus_per_gpu, "by default {} CPUs"),
                  memory("default_memory_per_gpu", "by default ", partition.default_memory_per_gpu_mib)})},
         {"state",
          listed({say.text("state", partition.state == PartitionMode::up
                                        ? ""
                                        : std::string(partition_mode_names[index(partition.state)])),
                  flags_text({{"hidden", partition.hidden, "hidden"},
                              {"least_loaded_first", partition.least_loaded_first, "least loaded nodes first"}},
                             say)})},
         {"priority",
          listed(
              {say.text("priority_tier",
                        partition.priority_tier == 1 ? "" : fmt::format("tier {}", partition.priority_tier)),
               say.text("priority_factor",
                        partition.priority_factor == 1 ? "" : fmt::format("factor {}", partition.priority_factor))})},
         {"preempted", when_preempted(partition, say)},
         {"limits", own_limits},
         {"QOS", listed({say.text("allow_qos", listed(names_of(partition.allow_qos, machine.qos))),
                         say.text("deny_qos", labelled("not ", listed(names_of(partition.deny_qos, machine.qos))))},
                        "; ")},
         {"accounts", listed({say.text("allow_accounts", listed(partition.allow_accounts)),
                              say.text("deny_accounts", labelled("not ", listed(partition.deny_accounts)))},
                             "; ")},
         {"billing", say.text("billing", partition.billing.text)}});
}

std::string qos_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> rows;
    for (const Qos& qos : machine.qos) {
        const Phrases say(notes, dotted("qos", qos.name));
        const std::string others =
            listed({say.text("preempts", labelled("preempts ", listed(names_of(qos.preempts, machine.qos)))),
                    labelled("if preempted: ", when_preempted(qos, say)),
                    say.text("usage_factor", qos.usage_factor == 1 ? "" : fmt::format("usage × {}", qos.usage_factor)),
                    say.text("limit_factor", qos.limit_factor == 1 ? "" : fmt::format("limits × {}", qos.limit_factor)),
                    flags_text({{"no_reserve", qos.no_reserve, "no backfill reservations"},
                                {"no_decay", qos.no_decay, "no decay"},
                                {"requires_reservation", qos.requires_reservation, "only in reservations"}},
                               say)},
                   "; ");
        rows.push_back({listed({qos.name, say.references()}, " "), say.text("priority", std::to_string(qos.priority)),
                        max_wall(qos.limits, say), limits_text(machine, qos.limits, say), others});
    }
    return titled("QOS", {"NAME", "PRIORITY", "MAX TIME", "LIMITS", "ALSO"}, std::move(rows), "lrr");
}

std::string accounts_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> rows;
    const auto add = [&](std::string name, const std::string& parent, const auto& association, const Phrases& say) {
        rows.push_back(
            {std::move(name), parent,
             say.text("shares", association.shares == parents_shares ? "parent" : std::to_string(association.shares)),
             max_wall(association.limits, say), limits_text(machine, association.limits, say)});
    };
    if (const Limits& root = machine.accounting.limits;
        root.max_wall < forever || !limits_text(machine, root, {notes, "accounting"}).empty())
        add("root", "", Account{.limits = root}, {notes, "accounting"});
    for (const Account& account : machine.accounting.accounts) {
        const Phrases say(notes, dotted("accounts", account.name));
        const std::string remark = listed(
            {account.name == machine.accounting.default_account ? "default" : "",
             say.text("adopts",
                      account.adopts.empty() ? "" : fmt::format("adopts {}...", listed(account.adopts, "..., ")))});
        add(remark.empty() ? account.name : fmt::format("{} ({})", account.name, remark), account.parent, account, say);
    }
    for (const Membership& member : machine.accounting.memberships) {
        add("user " + member.user, member.account + labelled(", partition ", member.partition), member,
            {notes, dotted(dotted("users", member.user), member.account)});
    }
    return titled("Accounts", {"NAME", "IN", "SHARES", "MAX TIME", "LIMITS"}, std::move(rows), "llrr");
}

std::string scheduling_sheet(const Machine& machine, const Footnotes& notes) {
    const Priority& priority = machine.priority;
    const Scheduling& scheduling = machine.scheduling;
    const Phrases weigh(notes, "priority");
    const Phrases say(notes, "scheduling");
    const auto weight = [&weigh](std::string_view key, std::string_view label, std::int64_t value) {
        return weigh.text(key, labelled(label, value == 0 ? "" : std::to_string(value)));
    };
    std::vector<std::string> by_resource;
    by_resource.reserve(priority.weight_tres.size());
    for (const auto& [tres, value] : priority.weight_tres) by_resource.push_back(fmt::format("{} {}", tres, value));
    const std::string weights =
        listed({weight("weight_qos", "QOS ", priority.weight_qos), weight("weight_age", "age ", priority.weight_age),
                weight("weight_fair_share", "fair share ", priority.weight_fair_share),
                weight("weight_job_size", "job size ", priority.weight_job_size),
                weight("weight_partition", "partition ", priority.weight_partition),
                weight("weight_association", "association ", priority.weight_association),
                weigh.text("weight_tres", listed(by_resource))});
    const std::string backfill =
        listed({say.text("backfill_interval", "every " + format_duration(scheduling.backfill_interval)),
                say.text("backfill_window", format_duration(scheduling.backfill_window) + " ahead"),
                say.text("backfill_depth", counted(scheduling.backfill_depth, "job") + " deep"),
                say.number("backfill_per_user", static_cast<double>(scheduling.backfill_per_user), "{} of a user"),
                say.number("backfill_per_partition", static_cast<double>(scheduling.backfill_per_partition),
                           "{} of a partition")});
    const std::string fair_share = listed(
        {weigh.text("fair_share", std::string(share_algorithm_names[index(priority.fair_share)])),
         weigh.text("decay_half_life", priority.decay_half_life > Seconds(0)
                                           ? "usage halves in " + format_duration(priority.decay_half_life)
                                           : ""),
         weigh.text("usage_reset", priority.usage_reset == UsageReset::none
                                       ? ""
                                       : fmt::format("reset {}", usage_reset_names[index(priority.usage_reset)]))});
    const Preemption& preemption = machine.preemption;
    std::vector<std::string> licenses;
    licenses.reserve(machine.licenses.size());
    for (const License& each : machine.licenses)
        licenses.push_back(fmt::format("{} {}", with_commas(each.count), each.name));
    return titled("Scheduling", {},
                  {{"priority", weights.empty() ? "first come, first served" : weights},
                   {"fair share", priority.weight_fair_share > 0 ? fair_share : ""},
                   {"nodes", flags_text({{"whole_nodes", scheduling.whole_nodes, "whole, for one job"},
                                         {"count_memory", !scheduling.count_memory, "memory is not counted"},
                                         {"topology", scheduling.topology, "chosen by their switches"}},
                                        say)},
                   {"preemption", preemption.by == PreemptBy::none
                                      ? ""
                                      : fmt::format("by {}: {}", preempt_by_names[index(preemption.by)],
                                                    preempt_mode_names[index(preemption.mode)])},
                   {"licences", listed(licenses)},
                   {"limits", machine.accounting.enforce_limits ? "" : "those of QOS and accounts are not enforced"},
                   {"backfill", scheduling.backfill ? backfill : say.text("backfill", "off")},
                   {"billing", weigh.text("bill_largest_tres", priority.bill_largest_tres
                                                                   ? "the largest weighted resource"
                                                                   : "the sum of the weighted resources")}});
}

std::string calendar_sheet(const Machine& machine) {
    std::vector<TableRow> rows;
    const auto add = [&](const auto& event, std::string what) {
        rows.push_back({event.name, std::move(what), moment_text(event.start), format_duration(event.duration),
                        machine.nodes.hostlist(event.nodes)});
    };
    for (const PlannedReservation& each : machine.reservations) {
        add(each, listed({each.maintenance ? "maintenance" : "reservation",
                          each.every > Seconds(0) ? "every " + format_duration(each.every) : ""}));
    }
    const Failures& failures = machine.failures;
    for (const Outage& each : failures.outages) add(each, each.drain ? "drained" : "down");
    if (failures.node_mtbf < forever) {
        rows.push_back({"at random", "down, once in " + format_duration(failures.node_mtbf), "",
                        format_duration(failures.repair_time), "each"});
    }
    return titled("Reservations and outages", {"NAME", "WHAT", "FROM", "FOR", "NODES"}, std::move(rows));
}

std::string site_sheet(const Machine& machine, const Footnotes& notes) {
    const SiteRules& site = machine.site;
    const Phrases say(notes, "site");
    const std::string kept =
        fmt::format("a job without GPUs leaves {} for each GPU", counted(site.cores_kept_per_gpu, "core"));
    return titled(
        listed({"Site rules", say.references()}, "  "), {},
        {{"no partition", say.text("route", labelled("the first that admits the job: ",
                                                     listed(names_of(site.route, machine.partitions))))},
         {"cores", say.text("cores_kept_per_gpu", site.cores_kept_per_gpu > 0 ? kept : "")},
         {"memory",
          say.text("whole_node_gets_all_memory",
                   site.whole_node_gets_all_memory ? "a job with all of a node's cores gets all its memory" : "")},
         {"internet", say.text("offline_nodes", site.offline_nodes ? "not from compute nodes" : "")},
         {"no account", say.text("default_account_notice", labelled("says: ", site.default_account_notice))}});
}

}  // namespace

std::string policy_sheet(const Machine& machine, const Footnotes& notes) {
    std::string text;
    for (const Partition& partition : machine.partitions) {
        text += partition_sheet(machine, partition, {notes, dotted("partitions", partition.name)});
    }
    return text + qos_sheet(machine, notes) + accounts_sheet(machine, notes) + scheduling_sheet(machine, notes) +
           calendar_sheet(machine) + site_sheet(machine, notes);
}

}  // namespace gemello
