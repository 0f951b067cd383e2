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

void read_amounts(Section& section, Resources& amounts, const Machine& machine) {
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        read_amount(section, resource_key(machine, tres), tres == Tres::memory, amounts[tres]);
    }
}

void read_resources(Section section, Resources& amounts, const Machine& machine) {
    read_amounts(section, amounts, machine);
    section.finish();
}

void read_job_counts(Section& section, Quota& quota) {
    read_amount(section, "running_jobs", false, quota.running_jobs);
    read_amount(section, "submitted_jobs", false, quota.submitted_jobs);
    section.finish();
}

void read_quota(Section section, Quota& quota, const Machine& machine) {
    read_amounts(section, quota.tres, machine);
    read_job_counts(section, quota);
}

/// The limits that a QOS and an association read alike.
Limits read_common_limits(Section& section, const Machine& machine) {
    Limits limits;
    section.duration("max_wall", limits.max_wall, Seconds(1));
    read_resources(section.table("max_per_job"), limits.max_per_job, machine);
    read_resources(section.table("max_per_node"), limits.max_per_node, machine);
    read_quota(section.table("group"), limits.group, machine);
    return limits;
}

Qos read_one_qos(Section& section, const Machine& machine) {
    Qos qos{.name = section.name(), .limits = read_common_limits(section, machine)};
    section.integer("priority", qos.priority, 0, max_setting);
    read_resources(section.table("min_per_job"), qos.limits.min_per_job, machine);
    read_quota(section.table("per_user"), qos.limits.per_user, machine);
    read_quota(section.table("per_account"), qos.limits.per_account, machine);
    section.flag("deny_on_limit", qos.deny_on_limit);
    section.flag("over_partition_qos", qos.over_partition_qos);
    section.flag("over_partition_time", qos.over_partition_time);
    section.flag("over_partition_max_nodes", qos.over_partition_max_nodes);
    section.finish();
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        if (qos.limits.min_per_job[tres] <= qos.limits.max_per_job[tres]) continue;
        throw section.conflict(
            "min_per_job", "max_per_job",
            fmt::format("min_per_job.{0} is more than max_per_job.{0}", resource_key(machine, tres)));
    }
    qos.source = summarize_sources(section.value());
    return qos;
}

/// What an account and a membership have in common.
template <class Association>
void read_association(Section& section, Association& association, const Machine& machine) {
    section.integer("shares", association.shares, 0, max_setting);
    association.qos = read_references(section, "qos", "QOS", machine.qos);
    association.limits = read_common_limits(section, machine);
    Section per_user = section.table("per_user");
    read_job_counts(per_user, association.limits.per_user);
    section.finish();
}

Account read_account(Section& section, const Machine& machine) {
    Account account{.name = section.name()};
    if (account.name == root_account) throw section.error("", "the root account is given, and has no table");
    section.name("parent", account.parent);
    if (account.parent == root_account) account.parent.clear();
    account.adopts = section.names("adopts");
    read_association(section, account, machine);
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
        if (!by_name.contains(section.name())) {
            throw section.error("", unknown("account", section.name(), names_of(accounting.accounts)));
        }
        Membership membership{.user = user.name(), .account = section.name()};
        read_association(section, membership, machine);
        accounting.memberships.push_back(std::move(membership));
    }
}

}  // namespace

std::string_view resource_key(const Machine& machine, std::size_t tres) {
    constexpr std::array<std::string_view, Tres::first_gres> keys{"cpus", "memory", "nodes", "gpus"};
    return tres < Tres::first_gres ? keys[tres] : machine.gres.at(tres - Tres::first_gres);
}

void read_qos(const Section& qos, Machine& machine) {
    if (!qos.has(normal_qos)) machine.qos.add({.name = std::string(normal_qos)});
    for (Section& section : qos.entries("QOS", normal_qos)) machine.qos.add(read_one_qos(section, machine));
}

void read_accounting(Section section, const Section& accounts, const Section& users, Machine& machine) {
    Accounting& accounting = machine.accounting;
    section.name("default_account", accounting.default_account);
    const std::string_view default_qos = section.scalar("default_qos").value_or(normal_qos);
    accounting.default_qos = resolve(section, "default_qos", "QOS", default_qos, machine.qos);
    accounting.qos = read_references(section, "qos", "QOS", machine.qos);
    section.finish();
    if (!accounting.qos.empty() && std::ranges::find(accounting.qos, accounting.default_qos) == accounting.qos.end()) {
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
