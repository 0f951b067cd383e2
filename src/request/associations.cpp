#include "request/associations.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace gemello {
namespace {

void inherit(Association& child, const Association& parent) {
    const auto fill = [](std::int64_t& own, std::int64_t inherited) {
        if (own == unlimited) own = inherited;
    };
    Limits& limits = child.limits;
    for (std::size_t tres = 0; tres < Tres::count; ++tres) {
        fill(limits.max_per_job[tres], parent.limits.max_per_job[tres]);
        fill(limits.max_per_node[tres], parent.limits.max_per_node[tres]);
    }
    fill(limits.per_user.running_jobs, parent.limits.per_user.running_jobs);
    fill(limits.per_user.submitted_jobs, parent.limits.per_user.submitted_jobs);
    fill(limits.per_user.accruing_jobs, parent.limits.per_user.accruing_jobs);
    if (child.priority == 0) child.priority = parent.priority;
    if (limits.max_wall == forever) limits.max_wall = parent.limits.max_wall;
    if (child.qos.empty()) child.qos = parent.qos;
    if (!child.default_qos) child.default_qos = parent.default_qos;
}

}  // namespace

// Slurm keeps account names in lower case.
Associations::Associations(const Machine& machine, bool strict) : accounting_(machine.accounting), strict_(strict) {
    all_.add({.account = "root", .limits = accounting_.limits, .qos = accounting_.qos});
    accounts_[""] = accounts_["root"] = root;
    for (const Account& account : accounting_.accounts) {
        const std::string name = to_lower(account.name);
        const AssociationId parent = account_named(to_lower(account.parent));
        accounts_[name] = add({name, std::nullopt, parent, account.shares, account.limits, account.qos,
                               account.default_qos, account.priority});
    }
    for (const Membership& membership : accounting_.memberships) {
        User& user = user_named(membership.user);
        if (!std::exchange(user.listed, true)) user.default_account = to_lower(membership.account);
        join(user, membership);
    }
    for (const std::string& name : accounting_.removed_users) user_named(name).listed = true;
}

std::optional<AssociationId> Associations::find(const std::string& user, const std::string& account) {
    User& known = user_named(user);
    if (known.last && known.last->first == account) return known.last->second;
    if (const auto found = known.by_account.find(account); found != known.by_account.end())
        return known.last.emplace(*found).second;

    const std::string name = to_lower(!account.empty()                ? account
                                      : known.default_account.empty() ? accounting_.default_account
                                                                      : known.default_account);
    const bool is_default = !known.listed && equal_ignoring_case(name, accounting_.default_account);
    const auto found = known.by_account.find(name);
    if (found == known.by_account.end() && strict_ && !is_default) return std::nullopt;
    const AssociationId id = found != known.by_account.end() ? found->second : join(known, {user, name});
    known.by_account[account] = id;
    return id;
}

std::optional<AssociationId> Associations::find(const std::string& user, const std::string& account,
                                                std::string_view partition) {
    const User& known = user_named(user);
    for (const AssociationId id : known.by_partition) {
        const Association& own = all_[id];
        if (own.partition == partition &&
            equal_ignoring_case(own.account, account.empty() ? known.default_account : account))
            return id;
    }
    return find(user, account);
}

bool Associations::belongs_to(AssociationId id, const std::vector<std::string>& accounts) const {
    for (;; id = all_[id].parent) {
        const auto is_this = [&](const std::string& name) { return equal_ignoring_case(name, all_[id].account); };
        if (std::ranges::any_of(accounts, is_this)) return true;
        if (id == root) return false;
    }
}

Associations::User& Associations::user_named(const std::string& name) {
    const auto [named, added] = users_.try_emplace(name);
    if (added) {
        named->second.id = static_cast<UserId>(users_.size());
        user_names_.push_back(name);
    }
    return named->second;
}

AssociationId Associations::account_named(const std::string& name) {
    if (const auto found = accounts_.find(name); found != accounts_.end()) return found->second;
    AssociationId parent = root;
    for (const Account& account : accounting_.accounts) {
        const auto adopts = [&](const std::string& start) { return name.starts_with(to_lower(start)); };
        if (std::ranges::any_of(account.adopts, adopts)) parent = accounts_.at(to_lower(account.name));
    }
    const AssociationId id = add({.account = name, .parent = parent});
    return accounts_[name] = id;
}

AssociationId Associations::join(User& user, const Membership& membership) {
    const std::string name = to_lower(membership.account);
    const AssociationId id =
        add({name, user.id, account_named(name), membership.shares, membership.limits, membership.qos,
             membership.default_qos, membership.priority, membership.usage, membership.partition});
    any_by_partition_ |= !membership.partition.empty();
    if (!membership.partition.empty()) return user.by_partition.emplace_back(id);
    return user.by_account[name] = id;
}

AssociationId Associations::add(Association association) {
    inherit(association, all_[association.parent]);
    return all_.add(std::move(association));
}

}  // namespace gemello
