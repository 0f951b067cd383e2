#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "machine/read.h"
#include "machine/views.h"
#include "site/accounting_keys.h"
#include "site/slurm_export.h"

namespace gemello {
namespace {

std::string resource_limit(const Machine& machine, const Limits& limits, std::string_view key) {
    const auto kind = static_cast<Allowance::Kind>(std::ranges::find(allowance_keys, key) - allowance_keys.begin());
    const std::array tables{&limits.per_user.tres, &limits.per_account.tres, &limits.group.tres,
                            &limits.max_per_job,   &limits.max_per_node,     &limits.min_per_job};
    std::vector<std::string> items;
    for (std::size_t tres = 0; index(kind) < tables.size() && tres < resource_count(machine); ++tres) {
        const std::int64_t amount = (*tables[index(kind)])[tres];
        if (amount != (kind == Allowance::Kind::min_per_job ? 0 : unlimited))
            items.push_back(fmt::format("{}={}", tres_name(machine, tres), amount));
    }
    for (const Allowance& allowance : limits.allowances) {
        if (allowance.kind == kind && allowance.tres != "wall")
            items.push_back(fmt::format("{}={}", allowance.tres, allowance.amount));
    }
    return join(items, ",");
}

std::int64_t single_limit(const Limits& limits, std::string_view key) {
    if (key == "max_wall")
        return limits.max_wall == forever ? unlimited : divide_rounding_up<std::int64_t>(limits.max_wall.count(), 60);
    if (key == "min_priority_to_reserve")
        return limits.min_priority_to_reserve > 0 ? limits.min_priority_to_reserve : unlimited;
    if (key == "group_wall") {
        const auto wall = std::ranges::find(limits.allowances, "wall", &Allowance::tres);
        return wall == limits.allowances.end() ? unlimited : wall->amount;
    }
    const Quota& quota = key.starts_with("group")      ? limits.group
                         : key.starts_with("per_user") ? limits.per_user
                                                       : limits.per_account;
    return key.ends_with("running_jobs")     ? quota.running_jobs
           : key.ends_with("submitted_jobs") ? quota.submitted_jobs
                                             : quota.accruing_jobs;
}

/// Each of these has a blank before it.
std::string limit_settings(const Machine& machine, const Limits& limits, bool of_qos) {
    std::string text;
    for (const SacctmgrLimit& limit : sacctmgr_limits()) {
        const std::string_view name = of_qos ? limit.name : limit.association_name;
        std::string value;
        if (limit.form == SacctmgrLimit::Form::resources) {
            value = resource_limit(machine, limits, limit.key);
        } else if (const std::int64_t amount = single_limit(limits, limit.key); amount != unlimited) {
            value = std::to_string(amount);
        }
        if (!name.empty() && !value.empty()) text += fmt::format(" {}={}", name, value);
    }
    return text;
}

std::string qos_settings_text(const Machine& machine, const Qos& qos) {
    std::string text;
    if (qos.priority > 0) text += fmt::format(" Priority={}", qos.priority);
    std::vector<std::string> flags;
    for (const QosFlag& flag : qos_flags) {
        if (qos.*flag.member) flags.emplace_back(flag.name);
    }
    if (!flags.empty()) text += " Flags=" + join(flags, ",");
    if (qos.usage_factor != 1) text += fmt::format(" UsageFactor={}", qos.usage_factor);
    if (qos.limit_factor != 1) text += fmt::format(" LimitFactor={}", qos.limit_factor);
    if (qos.preempt_mode.value_or(PreemptMode::off) != PreemptMode::off)
        text += fmt::format(" PreemptMode={}", preempt_mode_names[index(*qos.preempt_mode)]);
    if (qos.preempt_exempt_time) text += " PreemptExemptTime=" + format_duration(*qos.preempt_exempt_time);
    if (qos.grace_time > Seconds(0)) text += fmt::format(" GraceTime={}", qos.grace_time.count());
    return text + limit_settings(machine, qos.limits, true);
}

template <class Association>
std::string association_settings(const Machine& machine, const Association& association) {
    std::string text;
    if (association.shares != 1)
        text += " Fairshare=" + (association.shares == parents_shares ? "parent" : std::to_string(association.shares));
    if (association.priority > 0) text += fmt::format(" Priority={}", association.priority);
    if (!association.qos.empty()) text += " QOS=" + join(names_of(association.qos, machine.qos), ",");
    if (association.default_qos) text += " DefaultQOS=" + machine.qos[*association.default_qos].name;
    return text + limit_settings(machine, association.limits, false);
}

std::string cluster_settings(const Machine& machine) {
    const Accounting& accounting = machine.accounting;
    const std::string qos =
        join(accounting.qos.empty() ? names_of(machine.qos) : names_of(accounting.qos, machine.qos), ",");
    const std::string& default_qos = machine.qos[accounting.default_qos].name;
    return (qos == "normal" ? "" : " QOS=" + qos) + (default_qos == "normal" ? "" : " DefaultQOS=" + default_qos) +
           limit_settings(machine, accounting.limits, false);
}

/// The caller is `$USER`, so that whoever starts this Slurm has the caller's place in it. One plain association keeps
/// the name, as a plain `$USER` only says what the default account is.
std::string exported_user(const Machine& machine, const Membership& member, const std::string& caller) {
    if (member.user != caller) return member.user;
    const bool plain = std::ranges::count(machine.accounting.memberships, caller, &Membership::user) == 1 &&
                       member.partition.empty() && member.usage == 0 && association_settings(machine, member).empty();
    return plain ? caller : "$USER";
}

}  // namespace

std::string accounting_script(const Machine& machine) {
    const Accounting& accounting = machine.accounting;
    std::string text;
    // sacctmgr fails at a command that changes nothing.
    const auto modify = [&](std::string_view what, const std::string& name, const std::string& settings) {
        if (!settings.empty()) text += fmt::format("modify {} Name={} set{}\n", what, name, settings);
    };
    for (const Qos& qos : machine.qos) {
        if (qos.name == "normal") {
            modify("qos", qos.name, qos_settings_text(machine, qos));
        } else {
            text += fmt::format("add qos Name={}{}\n", qos.name, qos_settings_text(machine, qos));
        }
    }
    for (const Qos& qos : machine.qos) {
        if (!qos.preempts.empty())
            modify("qos", qos.name, " Preempt=" + join(names_of(qos.preempts, machine.qos), ","));
    }
    modify("cluster", to_lower(machine.name), cluster_settings(machine));
    for (const Account& account : accounting.accounts) {
        text += fmt::format("add account Name={}{}{}\n", account.name,
                            account.parent.empty() ? "" : " Parent=" + account.parent,
                            association_settings(machine, account));
    }
    const std::string caller = invoking_user();
    for (const Membership& member : accounting.memberships) {
        text += fmt::format("add user Name={} Account={}{}{}\n", exported_user(machine, member, caller), member.account,
                            member.partition.empty() ? "" : " Partition=" + member.partition,
                            association_settings(machine, member));
    }
    if (std::ranges::count(accounting.memberships, caller, &Membership::user) == 0)
        text += fmt::format("add user Name=$USER Account={}\n", accounting.default_account);
    return text;
}

std::string usage_table(const Machine& machine) {
    const std::string caller = invoking_user();
    std::string rows;
    for (const Membership& member : machine.accounting.memberships) {
        if (member.usage == 0) continue;
        rows += fmt::format("{}|{}|{}|{}\n", member.account, exported_user(machine, member, caller), member.partition,
                            member.usage);
    }
    return rows.empty() ? "" : "Account|User|Partition|RawUsage\n" + rows;
}

}  // namespace gemello
