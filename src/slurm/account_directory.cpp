#include "slurm/account_directory.h"

#include <pwd.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "live/accounting_limits.h"
#include "live/qos_settings.h"
#include "request/associations.h"

namespace gemello {
namespace {

using EditedKind = AccountingEdit::Entity;

/// Each association, followed by those below it.
std::vector<AssociationId> down_the_tree(const Associations& tree) {
    const auto order = [&](AssociationId id) {
        return std::tuple<bool, std::string_view, std::string_view>(
            !tree[id].user, tree[id].user ? tree.name_of(*tree[id].user) : tree[id].account, tree[id].partition);
    };
    IdVector<AssociationId, std::vector<AssociationId>> below(tree.size());
    for (std::size_t position = 1; position < tree.size(); ++position) {
        const auto id = static_cast<AssociationId>(position);
        below[tree[id].parent].push_back(id);
    }
    std::vector<AssociationId> ids;
    for (std::vector<AssociationId> stack{Associations::root}; !stack.empty();) {
        ids.push_back(stack.back());
        stack.pop_back();
        std::ranges::sort(below[ids.back()], std::greater(), order);
        stack.insert(stack.end(), below[ids.back()].begin(), below[ids.back()].end());
    }
    return ids;
}

/// Slurm gives 1 to the root and 2 to its user.
std::string association_number(const Associations& tree, AssociationId id) {
    if (tree[id].account == "root" && tree[id].user && tree.name_of(*tree[id].user) == "root") return "2";
    return std::to_string(id == Associations::root ? 1 : index(id) + 2);
}

/// The tree leaves the allowances for each job, and the priority that earns a reservation, where they were set.
Limits limits_with_inherited(const Associations& tree, AssociationId id) {
    using Kind = Allowance::Kind;
    Limits limits = tree[id].limits;
    while (id != Associations::root) {
        id = tree[id].parent;
        const Limits& above = tree[id].limits;
        if (limits.min_priority_to_reserve == 0) limits.min_priority_to_reserve = above.min_priority_to_reserve;
        for (const Allowance& allowance : above.allowances) {
            const auto overrides = [&](const Allowance& own) {
                return own.kind == allowance.kind && own.tres == allowance.tres;
            };
            const bool for_each_job = allowance.kind == Kind::max_per_job || allowance.kind == Kind::max_per_node ||
                                      allowance.kind == Kind::max_minutes_per_job;
            if (for_each_job && std::ranges::none_of(limits.allowances, overrides))
                limits.allowances.push_back(allowance);
        }
    }
    return limits;
}

DirectoryEntries sorted_by(DirectoryEntries entries, std::string_view key) {
    std::ranges::sort(entries, {}, [&](const DirectoryEntry& entry) { return std::string_view(entry.text(key)); });
    return entries;
}

}  // namespace

const std::string& DirectoryEntry::text(std::string_view key) const {
    static const std::string none;
    const auto found = find(key);
    return found == end() ? none : found->second;
}

std::vector<std::string> DirectoryEntry::texts(std::span<const std::string> keys) const {
    std::vector<std::string> found;
    found.reserve(keys.size());
    for (const std::string& key : keys) found.push_back(text(key));
    return found;
}

AssociationKey key_of_association(const DirectoryEntry& association) {
    return {association.text("Account"), association.text("User"), association.text("Partition")};
}

AssociationKey key_of_parent(const DirectoryEntry& association) {
    return {association.text(association.text("User").empty() ? "Parent" : "Account"), "", ""};
}

void indent_under_parent(DirectoryEntry& association, std::map<std::string, std::size_t>& indents) {
    const auto parent = indents.find(association.text("ParentID"));
    const std::size_t indent = parent == indents.end() ? 0 : parent->second + 1;
    indents[association.text("ID")] = indent;
    association["Account"].insert(0, indent, ' ');
}

AccountDirectory::AccountDirectory(Client& client)
    : status(client.ask<Status>(Describe{})),
      machine(machine_of(status.settings, status.operations)),
      shares(client.ask<Shares>(ListShares{}).rows) {
    take_notes(status.operations.edits);
    adopt_first_uses();
}

void AccountDirectory::adopt_first_uses() {
    Accounting& accounting = machine.accounting;
    std::set<std::pair<std::string, std::string>> known{{"root", ""}};
    std::set<std::string> listed(accounting.removed_users.begin(), accounting.removed_users.end());
    for (const Account& account : accounting.accounts) known.emplace(to_lower(account.name), "");
    for (const Membership& member : accounting.memberships) {
        known.emplace(to_lower(member.account), member.user);
        listed.insert(member.user);
    }
    const auto adopt_user = [&](const std::string& user, const std::string& account) {
        if (!known.emplace(account, user).second) return;
        accounting.memberships.push_back({user, account});
        adoptions_.push_back({AccountingEdit::Verb::adopt, EditedKind::user, user, account});
    };
    for (const ShareRow& row : shares) {
        if (!row.user.empty()) {
            if (listed.insert(row.user).second) adopt_user(row.user, to_lower(accounting.default_account));
            adopt_user(row.user, row.account);
        } else if (known.emplace(row.account, "").second) {
            const std::string& parent = shares[row.parent].account;
            accounting.accounts.push_back({row.account, row.parent == 0 ? "" : parent});
            adoptions_.push_back(
                {AccountingEdit::Verb::adopt, EditedKind::account, row.account, "", {{"Parent", parent}}});
        }
    }
    adopt_user("root", "root");
}

void AccountDirectory::take_notes(std::span<const AccountingEdit> edits) {
    for (const AccountingEdit& edit : edits) {
        DirectoryEntry& notes = notes_[{edit.entity, edit.name}];
        if (edit.verb == AccountingEdit::Verb::remove && edit.account.empty()) notes.clear();
        if (edit.verb == AccountingEdit::Verb::add) notes["Added " + edit.account] = "yes";
        for (const auto& [key, value, change] : edit.settings) {
            if (key == "Description" || key == "Organization" || key == "AdminLevel") notes[key] = value;
            if (key == "DefaultQOS" && edit.name == "root" && edit.entity == EditedKind::account)
                notes["RootDefault"] = value == "-1" ? "" : value;
        }
    }
}

DirectoryEntry AccountDirectory::noted(EditedKind entity, const std::string& name, DirectoryEntry entry) const {
    if (const auto found = notes_.find({entity, name}); found != notes_.end()) {
        for (const auto& [key, value] : found->second) entry[key] = value;
    }
    return entry;
}

std::string AccountDirectory::qos_list(const std::vector<QosId>& ids) const {
    std::vector<std::string> names;
    for (const Qos& one : machine.qos) {
        if (ids.empty() || std::ranges::count(ids, machine.qos.id_of(one)) > 0) names.push_back(one.name);
    }
    std::ranges::sort(names);
    return join(names, ",");
}

void AccountDirectory::add_limits(DirectoryEntry& entry, const Limits& limits) const {
    for (const std::string_view key : limit_keys()) {
        if (std::string text = limit_text(limits, key, machine); !text.empty()) entry.emplace(key, std::move(text));
    }
}

DirectoryEntries AccountDirectory::associations(bool inherited_limits) const {
    const Associations tree(machine, true);
    const Accounting& accounting = machine.accounting;
    const std::string root_default = noted(EditedKind::account, "root", {}).text("RootDefault");
    DirectoryEntries entries;
    for (const AssociationId id : down_the_tree(tree)) {
        const Association& association = tree[id];
        const bool is_root = id == Associations::root;
        const std::string user = association.user ? tree.name_of(*association.user) : "";
        // The machine's default QOS is shown as set on the users that the machine itself provides.
        const bool has_default =
            association.default_qos || (association.user && association.account != "root" &&
                                        !noted(EditedKind::user, user, {}).contains("Added " + association.account));
        DirectoryEntry& entry = entries.emplace_back(DirectoryEntry{
            {"Cluster", machine.name},
            {"Account", association.account},
            {"User", user},
            {"ID", association_number(tree, id)},
            {"ParentID", is_root ? "0" : association_number(tree, association.parent)},
            {"Parent", is_root || association.user ? "" : tree[association.parent].account},
            {"Partition", association.partition},
            {"Fairshare", association.shares == parents_shares ? "parent" : std::to_string(association.shares)},
            {"Priority", association.priority == 0 ? "" : std::to_string(association.priority)},
            {"QOS", qos_list(association.qos)},
            {"DefaultQOS", has_default ? machine.qos[tree.default_qos(id)].name : root_default}});
        // The tree has the root, the accounts and the memberships, in that order.
        const std::size_t accounts = accounting.accounts.size();
        add_limits(entry, inherited_limits || is_root ? limits_with_inherited(tree, id)
                          : association.user          ? accounting.memberships[index(id) - 1 - accounts].limits
                                                      : accounting.accounts[index(id) - 1].limits);
    }
    return entries;
}

DirectoryEntries AccountDirectory::accounts() const {
    DirectoryEntries entries{
        noted(EditedKind::account, "root",
              {{"Account", "root"}, {"Description", "default root account"}, {"Organization", "root"}})};
    for (const Account& account : machine.accounting.accounts) {
        const std::string name = to_lower(account.name);
        const std::string organization = account.parent.empty() ? name : to_lower(account.parent);
        entries.push_back(noted(EditedKind::account, name,
                                {{"Account", name}, {"Description", name}, {"Organization", organization}}));
    }
    return sorted_by(std::move(entries), "Account");
}

DirectoryEntries AccountDirectory::users() const {
    DirectoryEntries entries;
    std::set<std::string> seen;
    for (const Membership& member : machine.accounting.memberships) {
        if (!seen.insert(member.user).second) continue;
        entries.push_back(
            noted(EditedKind::user, member.user,
                  {{"User", member.user},
                   {"DefaultAccount", to_lower(member.account)},
                   {"AdminLevel", member.user == "root" && member.account == "root" ? "Administrator" : "None"}}));
    }
    return sorted_by(std::move(entries), "User");
}

DirectoryEntries AccountDirectory::qos() const {
    DirectoryEntries entries;
    for (const Qos& one : machine.qos) {
        entries.push_back(noted(EditedKind::qos, one.name,
                                {{"Name", one.name},
                                 {"ID", std::to_string(entries.size() + 1)},
                                 {"Description", one.name == "normal" ? "Normal QOS default" : one.name}}));
        for (auto& [key, text] : qos_texts(machine, one)) entries.back()[key] = std::move(text);
        add_limits(entries.back(), one.limits);
    }
    return entries;
}

std::vector<std::string> AccountDirectory::tres_names() const {
    std::vector<std::string> names{"cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages"};
    const Resources all = capacity(machine, scheduled_nodes(machine));
    for (std::size_t tres = Tres::gpu; tres < resource_count(machine); ++tres) {
        if (all[tres] > 0) names.push_back(tres_name(machine, tres));
    }
    for (const License& license : machine.licenses) names.push_back("license/" + license.name);
    return names;
}

bool AccountDirectory::is_spare(const DirectoryEntry& association) const {
    return association.text("User") == "root" && association.text("Account") == "root" &&
           std::ranges::count(machine.accounting.memberships, "root", &Membership::user) > 1;
}

bool AccountDirectory::knows_user(const std::string& name) const {
    return parse_number<std::uint32_t>(name) || getpwnam(name.c_str()) != nullptr ||
           std::ranges::count(machine.accounting.memberships, name, &Membership::user) > 0;
}

void AccountDirectory::apply(std::span<const AccountingEdit> edits) {
    apply_edits(edits, machine);
    take_notes(edits);
}

std::vector<AccountingEdit> AccountDirectory::with_adoptions(std::span<const AccountingEdit> edits) const {
    std::vector<AccountingEdit> all;
    for (const AccountingEdit& adoption : adoptions_) {
        const auto needs_it = [&](const AccountingEdit& edit) {
            const bool names_root =
                edit.account == "root" || std::ranges::count(edit.settings, "root", &AccountingSetting::value) > 0;
            return edit.entity == EditedKind::user && edit.name == adoption.name &&
                   (adoption.account != "root" || names_root);
        };
        if (adoption.entity == EditedKind::account || std::ranges::any_of(edits, needs_it)) all.push_back(adoption);
    }
    all.insert(all.end(), edits.begin(), edits.end());
    return all;
}

}  // namespace gemello
