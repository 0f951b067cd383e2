#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/provenance.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::string_view normal_qos = "normal";
constexpr std::string_view root_account = "root";

using AccountIndex = absl::flat_hash_map<std::string, std::size_t, std::hash<std::string>>;

void read_amount(Section& section, std::string_view key, bool is_memory, std::int64_t& amount) {
    const Value* written = section.value().find(key);
    if (written != nullptr && amount == unlimited && equal_ignoring_case(written->text, "unlimited")) {
        section.allow(key);
    } else if (is_memory) {
        section.memory(key, amount);
    } else {
        section.count(key, amount);
    }
}

using LimitKind = Allowance::Kind;

/// Reads the table of one kind of limit, but for its counts of jobs. Without `amounts`, all its keys are allowances.
Section read_amounts(Section& owner, LimitKind kind, Resources* amounts, Limits& limits, const Machine& machine) {
    Section section = owner.table(allowance_keys[index(kind)]);
    for (std::size_t tres = 0; amounts != nullptr && tres < resource_count(machine); ++tres) {
        read_amount(section, resource_key(machine, tres), tres == Tres::memory, (*amounts)[tres]);
    }
    for (TresKey& item : tres_keys(section, amounts == nullptr, machine)) {
        std::int64_t amount = unlimited;
        read_amount(item.table, item.key, item.tres == "mem", amount);
        if (amount != unlimited) limits.allowances.push_back({kind, item.tres, amount});
    }
    return section;
}

void read_job_counts(Section section, Quota& quota) {
    read_amount(section, "running_jobs", false, quota.running_jobs);
    read_amount(section, "submitted_jobs", false, quota.submitted_jobs);
    read_amount(section, "accruing_jobs", false, quota.accruing_jobs);
    section.finish();
}

void read_quota(Section& owner, LimitKind kind, Quota& quota, Limits& limits, const Machine& machine) {
    read_job_counts(read_amounts(owner, kind, &quota.tres, limits, machine), quota);
}

/// The limits that a QOS and an association read alike.
Limits read_common_limits(Section& section, const Machine& machine) {
    Limits limits;
    section.duration("max_wall", limits.max_wall, Seconds(0));
    read_amounts(section, LimitKind::max_per_job, &limits.max_per_job, limits, machine).finish();
    read_amounts(section, LimitKind::max_per_node, &limits.max_per_node, limits, machine).finish();
    read_quota(section, LimitKind::group, limits.group, limits, machine);
    for (const LimitKind kind :
         {LimitKind::group_minutes, LimitKind::group_run_minutes, LimitKind::max_minutes_per_job})
        read_amounts(section, kind, nullptr, limits, machine).finish();
    Seconds wall = forever;
    section.duration("group_wall", wall, Seconds(0));
    if (wall < forever) limits.allowances.push_back({LimitKind::group_minutes, "wall", wall / std::chrono::minutes(1)});
    section.integer("min_priority_to_reserve", limits.min_priority_to_reserve, 0, max_amount);
    return limits;
}

Qos read_one_qos(Section& section, const Machine& machine) {
    Qos qos{.name = section.name(), .limits = read_common_limits(section, machine)};
    Limits& limits = qos.limits;
    section.integer("priority", qos.priority, 0, max_priority);
    read_amounts(section, LimitKind::min_per_job, &limits.min_per_job, limits, machine).finish();
    read_quota(section, LimitKind::per_user, limits.per_user, limits, machine);
    read_quota(section, LimitKind::per_account, limits.per_account, limits, machine);
    for (const LimitKind kind : {LimitKind::per_user_run_minutes, LimitKind::per_account_run_minutes})
        read_amounts(section, kind, nullptr, limits, machine).finish();
    section.flag("deny_on_limit", qos.deny_on_limit);
    section.flag("over_partition_qos", qos.over_partition_qos);
    section.flag("over_partition_time", qos.over_partition_time);
    section.flag("over_partition_max_nodes", qos.over_partition_max_nodes);
    section.flag("over_partition_min_nodes", qos.over_partition_min_nodes);
    section.flag("no_reserve", qos.no_reserve);
    section.flag("no_decay", qos.no_decay);
    section.flag("requires_reservation", qos.requires_reservation);
    section.real("usage_factor", qos.usage_factor);
    section.real("limit_factor", qos.limit_factor);
    read_preempted(section, qos.preempt_mode, qos.grace_time);
    Seconds exempt_time{};
    section.duration("preempt_exempt_time", exempt_time, Seconds(0), longest_setting);
    if (section.has("preempt_exempt_time")) qos.preempt_exempt_time = exempt_time;
    section.allow("preempts");
    section.finish();
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        if (limits.min_per_job[tres] <= limits.max_per_job[tres]) continue;
        throw section.conflict(
            "min_per_job", "max_per_job",
            fmt::format("min_per_job.{0} is more than max_per_job.{0}", resource_key(machine, tres)));
    }
    qos.source = summarize_sources(section.value());
    return qos;
}

Limits read_association_limits(Section& section, const Machine& machine) {
    Limits limits = read_common_limits(section, machine);
    read_job_counts(section.table("per_user"), limits.per_user);
    return limits;
}

/// What an account and a membership have in common.
template <class Association>
void read_association(Section& section, Association& association, const Machine& machine) {
    if (equal_ignoring_case(section.scalar("shares").value_or(""), "parent")) {
        association.shares = parents_shares;
    } else {
        section.integer("shares", association.shares, 0, max_priority);
    }
    section.integer("priority", association.priority, 0, max_priority);
    association.qos = read_references(section, "qos", "QOS", machine.qos);
    if (const auto name = section.scalar("default_qos"))
        association.default_qos = resolve(section, "default_qos", "QOS", *name, machine.qos);
    association.limits = read_association_limits(section, machine);
}

Account read_account(Section& section, const Machine& machine) {
    Account account{.name = section.name()};
    if (account.name == root_account) throw section.error("", "the root account is given, and has no table");
    section.name("parent", account.parent);
    if (account.parent == root_account) account.parent.clear();
    account.adopts = section.names("adopts");
    read_association(section, account, machine);
    section.finish();
    return account;
}

/// The accounts in their order, but that each is put after its parent.
std::vector<Account> parents_first(const std::vector<Account>& accounts, std::span<const Section> sections,
                                   const AccountIndex& by_name) {
    std::vector<Account> ordered;
    std::vector<bool> placed(accounts.size());
    for (std::size_t start = 0; start < accounts.size(); ++start) {
        std::vector<std::size_t> lineage{start};
        for (std::size_t child = start; !accounts[child].parent.empty(); lineage.push_back(child)) {
            const Section& section = sections[child];
            const auto parent = by_name.find(accounts[child].parent);
            if (parent == by_name.end()) {
                throw section.error("parent", unknown("account", accounts[child].parent, names_of(accounts)));
            }
            child = parent->second;
            if (std::ranges::find(lineage, child) != lineage.end()) {
                throw section.error("parent", fmt::format("\"{}\" would be its own ancestor", accounts[child].name));
            }
            if (lineage.size() == max_nesting) {
                throw sections[start].error("parent", fmt::format("more than {} levels of accounts", max_nesting));
            }
        }
        for (; !lineage.empty(); lineage.pop_back()) {
            if (!placed[lineage.back()]) ordered.push_back(accounts[lineage.back()]);
            placed[lineage.back()] = true;
        }
    }
    return ordered;
}

void read_memberships(const Section& user, const AccountIndex& by_name, Machine& machine) {
    Accounting& accounting = machine.accounting;
    for (Section& section : user.entries("account")) {
        if (!by_name.contains(section.name()) && section.name() != root_account) {
            throw section.error("", unknown("account", section.name(), names_of(accounting.accounts)));
        }
        const auto read = [&](Section& own, const std::string& partition) {
            Membership membership{.user = user.name(), .account = section.name(), .partition = partition};
            read_association(own, membership, machine);
            own.integer("usage", membership.usage, 0, max_amount);
            own.finish();
            accounting.memberships.push_back(std::move(membership));
        };
        // A table that has nothing but `partitions` admits the user to those alone.
        std::vector<Section> partitions = section.table("partitions").entries("partition");
        if (partitions.empty() || section.value().items.size() > 1) read(section, "");
        for (Section& partition : partitions) read(partition, partition.name());
    }
}

}  // namespace

std::string_view resource_key(const Machine& machine, std::size_t tres) {
    constexpr std::array<std::string_view, Tres::first_gres> keys{"cpus", "memory", "nodes", "gpus"};
    return tres < Tres::first_gres ? keys[tres] : machine.gres.at(tres - Tres::first_gres);
}

void read_qos(const Section& qos, Machine& machine) {
    if (!qos.has(normal_qos)) machine.qos.add({.name = std::string(normal_qos)});
    std::vector<Section> sections = qos.entries("QOS", normal_qos);
    for (Section& section : sections) machine.qos.add(read_one_qos(section, machine));
    for (Section& section : sections) {
        const QosId id = *machine.qos.find(section.name());
        machine.qos[id].preempts = read_references(section, "preempts", "QOS", machine.qos);
        if (const auto other = preempts_in_turn(machine, id))
            throw section.error("preempts", fmt::format(R"("{}" preempts it in turn)", machine.qos[*other].name));
    }
}

std::vector<TresKey> tres_keys(Section& section, bool all, const Machine& machine) {
    std::vector<TresKey> keys;
    const auto add = [&](std::string_view key, std::string tres) {
        section.allow(key);
        if (section.has(key)) keys.push_back({section, key, std::move(tres)});
    };
    for (std::size_t tres = 0; all && tres < resource_count(machine); ++tres)
        add(resource_key(machine, tres), tres_name(machine, tres));
    add("billing", "billing");
    const Section licenses = section.table("licenses");
    for (const Value& item : licenses.value().items) {
        if (std::ranges::count(machine.licenses, item.key, &License::name) == 0)
            throw licenses.error(item.key, unknown("licence", item.key, names_of(machine.licenses)));
        keys.push_back({licenses, item.key, "license/" + item.key});
    }
    const Section gpu_types = section.table("gpu_types");
    for (const Value& item : gpu_types.value().items) {
        std::vector<std::string> known;
        for (const NodeType& type : machine.node_types) {
            if (!type.slurm.gpu_type.empty()) known.push_back(type.slurm.gpu_type);
            for (const auto& each : type.slurm.gpu_types) known.push_back(each.first);
        }
        if (std::ranges::count(known, item.key) == 0)
            throw gpu_types.error(item.key, unknown("GPU type", item.key, known));
        keys.push_back({gpu_types, item.key, "gres/gpu:" + item.key});
    }
    return keys;
}

void check_memberships(const Section& users, const Machine& machine) {
    for (const Section& user : users.entries("user")) {
        for (Section& account : user.entries("account")) {
            for (const Section& partition : account.table("partitions").entries("partition"))
                static_cast<void>(resolve(partition, "", "partition", partition.name(), machine.partitions));
        }
    }
}

void read_accounting(Section section, const Section& accounts, const Section& users, Machine& machine) {
    Accounting& accounting = machine.accounting;
    section.name("default_account", accounting.default_account);
    const std::string_view default_qos = section.scalar("default_qos").value_or(normal_qos);
    accounting.default_qos = resolve(section, "default_qos", "QOS", default_qos, machine.qos);
    accounting.qos = read_references(section, "qos", "QOS", machine.qos);
    accounting.limits = read_association_limits(section, machine);
    section.flag("enforce_limits", accounting.enforce_limits);
    section.flag("safe_limits", accounting.safe_limits);
    section.finish();
    if (section.has("default_qos") && !accounting.qos.empty() &&
        std::ranges::count(accounting.qos, accounting.default_qos) == 0) {
        throw section.conflict("qos", "default_qos", fmt::format("qos must have the default QOS, \"{}\"", default_qos));
    }
    if (accounting.default_account == root_account) throw section.error("default_account", "cannot be the root");

    std::vector<Section> sections = accounts.entries("account", accounting.default_account);
    std::vector<Account> listed;
    listed.reserve(sections.size() + 1);
    for (Section& account : sections) listed.push_back(read_account(account, machine));
    if (!accounts.has(accounting.default_account)) listed.push_back({.name = accounting.default_account});
    AccountIndex by_name;
    for (const Account& account : listed) by_name.emplace(account.name, by_name.size());
    accounting.accounts = parents_first(listed, sections, by_name);
    for (const Section& user : users.entries("user")) read_memberships(user, by_name, machine);
}

}  // namespace gemello
