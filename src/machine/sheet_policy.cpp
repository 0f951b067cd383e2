#include "base/text.h"
#include "base/units.h"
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
                   quota.submitted_jobs == unlimited ? "" : counted(quota.submitted_jobs, "submitted job")});
}

/// `label` before `text`, or nothing if there is no text.
std::string labelled(std::string_view label, const std::string& text) {
    return text.empty() ? "" : std::string(label) + text;
}

std::string limits_text(const Machine& machine, const Limits& limits, const Phrases& say) {
    return listed({say.text("min_per_job", labelled("job at least ", amounts(machine, limits.min_per_job, 0))),
                   say.text("max_per_job", labelled("job ", amounts(machine, limits.max_per_job, unlimited))),
                   say.text("max_per_node", labelled("node ", amounts(machine, limits.max_per_node, unlimited))),
                   say.text("per_user", labelled("user ", amounts(machine, limits.per_user))),
                   say.text("per_account", labelled("account ", amounts(machine, limits.per_account))),
                   say.text("group", labelled("in all ", amounts(machine, limits.group)))},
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
         say.text("exclusive", partition.exclusive ? "whole nodes" : ""),
         say.text("qos", partition.qos ? "those of QOS " + machine.qos[*partition.qos].name : "")});
    const bool is_default = machine.partitions.id_of(partition) == machine.default_partition;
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
         {"limits", own_limits},
         {"QOS", say.text("allow_qos", listed(names_of(partition.allow_qos, machine.qos)))},
         {"accounts", say.text("allow_accounts", listed(partition.allow_accounts))},
         {"billing", say.text("billing", partition.billing.text)}});
}

std::string qos_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> rows;
    for (const Qos& qos : machine.qos) {
        const Phrases say(notes, dotted("qos", qos.name));
        rows.push_back({listed({qos.name, say.references()}, " "), say.text("priority", std::to_string(qos.priority)),
                        max_wall(qos.limits, say), limits_text(machine, qos.limits, say)});
    }
    return titled("QOS", {"NAME", "PRIORITY", "MAX TIME", "LIMITS"}, std::move(rows), "lrr");
}

std::string accounts_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> rows;
    const auto add = [&](std::string name, const std::string& parent, const auto& association, const Phrases& say) {
        rows.push_back({std::move(name), parent, say.text("shares", std::to_string(association.shares)),
                        max_wall(association.limits, say), limits_text(machine, association.limits, say)});
    };
    for (const Account& account : machine.accounting.accounts) {
        const Phrases say(notes, dotted("accounts", account.name));
        const std::string remark = listed(
            {account.name == machine.accounting.default_account ? "default" : "",
             say.text("adopts",
                      account.adopts.empty() ? "" : fmt::format("adopts {}...", listed(account.adopts, "..., ")))});
        add(remark.empty() ? account.name : fmt::format("{} ({})", account.name, remark), account.parent, account, say);
    }
    for (const Membership& member : machine.accounting.memberships) {
        add("user " + member.user, member.account, member,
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
    const std::string weights =
        listed({weight("weight_qos", "QOS ", priority.weight_qos), weight("weight_age", "age ", priority.weight_age),
                weight("weight_fair_share", "fair share ", priority.weight_fair_share),
                weight("weight_job_size", "job size ", priority.weight_job_size),
                weight("weight_partition", "partition ", priority.weight_partition)});
    const std::string backfill =
        listed({say.text("backfill_interval", "every " + format_duration(scheduling.backfill_interval)),
                say.text("backfill_window", format_duration(scheduling.backfill_window) + " ahead"),
                say.text("backfill_depth", counted(scheduling.backfill_depth, "job") + " deep")});
    return titled("Scheduling", {},
                  {{"priority", weights.empty() ? "first come, first served" : weights},
                   {"backfill", scheduling.backfill ? backfill : say.text("backfill", "off")},
                   {"billing", weigh.text("bill_largest_tres", priority.bill_largest_tres
                                                                   ? "the largest weighted resource"
                                                                   : "the sum of the weighted resources")}});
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
           site_sheet(machine, notes);
}

}  // namespace gemello
