#include "live/accounting_edits.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "live/accounting_limits.h"
#include "live/qos_settings.h"

namespace gemello {
namespace {

using EditVerb = AccountingEdit::Verb;
using ListChange = AccountingSetting::Change;

/// Applies edits to one machine.
class AccountingEditor {
public:
    explicit AccountingEditor(Machine& machine) : machine_(machine), accounting_(machine.accounting) {}

    void edit_qos(const AccountingEdit& edit) {
        auto id = find_qos(machine_, edit.name);
        if (!id && edit.verb == EditVerb::add) id = machine_.qos.add({.name = edit.name});
        if (!id) return;
        if (edit.verb == EditVerb::remove) return remove_qos(*id);
        for (const AccountingSetting& setting : edit.settings) {
            set_limit(machine_.qos[*id].limits, setting.key, setting.value, machine_);
            set_qos(machine_, *id, setting);
        }
    }

    void edit_account(const AccountingEdit& edit) {
        if (edit.name == "root") return edit_root(edit);
        if (edit.verb == EditVerb::remove) return remove_account(edit.name);
        if (find_account(edit.name) == nullptr) {
            if (edit.verb == EditVerb::modify) return;
            accounting_.accounts.push_back({.name = edit.name});
        }
        for (const AccountingSetting& setting : edit.settings) {
            if (setting.key == "Parent") move_account(edit.name, setting.value);
        }
        Account& account = *find_account(edit.name);
        for (const AccountingSetting& setting : edit.settings) {
            set(account, account.parent, setting);
            pass_down(edit.name, setting);
        }
    }

    void edit_user(const AccountingEdit& edit) {
        auto& memberships = accounting_.memberships;
        const auto is_of_user = [&](const Membership& membership) { return membership.user == edit.name; };
        const auto is_in = [&](const Membership& membership, std::string_view account) {
            return is_of_user(membership) && equal_ignoring_case(membership.account, account);
        };
        const auto is_meant = [&](const Membership& membership) {
            return edit.account.empty() ? is_of_user(membership)
                                        : is_in(membership, edit.account) && membership.partition == edit.partition;
        };
        if (edit.verb == EditVerb::remove) return remove_memberships(is_meant);
        if (edit.verb != EditVerb::modify && std::ranges::none_of(memberships, is_meant)) {
            require_account(edit.account);
            memberships.push_back({.user = edit.name, .account = edit.account, .partition = edit.partition});
            std::erase(accounting_.removed_users, edit.name);
        }
        for (const AccountingSetting& setting : edit.settings) {
            const bool moves = setting.key == "DefaultAccount";
            const auto found = std::ranges::find_if(memberships, [&](const Membership& membership) {
                return moves ? is_in(membership, setting.value) : is_meant(membership);
            });
            if (found == memberships.end()) continue;
            set(*found, found->account, setting);
            if (moves) std::rotate(std::ranges::find_if(memberships, is_of_user), found, found + 1);
        }
    }

private:
    /// Null for the root too.
    [[nodiscard]] Account* find_account(std::string_view name) const {
        const auto found = std::ranges::find_if(
            accounting_.accounts, [&](const Account& account) { return equal_ignoring_case(account.name, name); });
        return found == accounting_.accounts.end() ? nullptr : &*found;
    }

    void require_account(const std::string& name) const {
        if (name != "root" && find_account(name) == nullptr)
            throw Error(fmt::format("account '{}' doesn't exist", name));
    }

    /// Every account is within itself.
    [[nodiscard]] bool is_within(std::string_view name, std::string_view ancestor) const {
        for (const Account* account = find_account(name); account != nullptr; account = find_account(account->parent)) {
            if (equal_ignoring_case(account->name, ancestor)) return true;
        }
        return ancestor == "root";
    }

    [[nodiscard]] std::vector<QosId> qos_of_account(std::string_view name) const {
        for (const Account* account = find_account(name); account != nullptr; account = find_account(account->parent)) {
            if (!account->qos.empty()) return account->qos;
        }
        std::vector<QosId> all;
        for (const Qos& qos : machine_.qos) all.push_back(machine_.qos.id_of(qos));
        return accounting_.qos.empty() ? all : accounting_.qos;
    }

    /// An empty list stands for that of the account `above`.
    void change_qos_list(std::vector<QosId>& list, std::string_view above, const AccountingSetting& setting) const {
        if (setting.change == ListChange::assign) {
            list.clear();
        } else if (list.empty()) {
            list = qos_of_account(above);
        }
        for (const std::string_view name : split(setting.value == "-1" ? "" : std::string_view(setting.value), ',')) {
            std::erase(list, qos_named(machine_, name));
            if (setting.change != ListChange::reduce) list.push_back(qos_named(machine_, name));
        }
        if (list.empty() && setting.change == ListChange::reduce)
            throw Error("the twin does not support an association without any QOS");
    }

    template <class Holder>
    void set(Holder& holder, std::string_view above, const AccountingSetting& setting) const {
        const auto& [key, value, change] = setting;
        set_limit(holder.limits, key, value, machine_);
        if (key == "Fairshare") holder.shares = value == "parent" ? parents_shares : setting_number(key, value, 1);
        if (key == "Priority") holder.priority = setting_number(key, value, 0);
        if (key == "QOS") change_qos_list(holder.qos, above, setting);
        if (key == "DefaultQOS")
            holder.default_qos = value == "-1" ? std::nullopt : std::optional(qos_named(machine_, value));
    }

    /// A QOS that is given to an account, or taken from it, also reaches those below it that have lists of their own.
    void pass_down(std::string_view name, const AccountingSetting& setting) {
        if (setting.key != "QOS" || setting.change == ListChange::assign) return;
        for (Account& account : accounting_.accounts) {
            if (!account.qos.empty() && is_within(account.name, name)) change_qos_list(account.qos, "", setting);
        }
        for (Membership& member : accounting_.memberships) {
            if (!member.qos.empty() && is_within(member.account, name)) change_qos_list(member.qos, "", setting);
        }
    }

    void edit_root(const AccountingEdit& edit) {
        Account root{.limits = accounting_.limits, .qos = accounting_.qos, .default_qos = accounting_.default_qos};
        for (const AccountingSetting& setting : edit.settings) {
            if (setting.key.starts_with("Grp") || setting.key == "Parent" || setting.key == "Priority")
                throw Error(fmt::format("the twin does not support {} on the root account", setting.key));
            set(root, "", setting);
            pass_down(edit.name, setting);
        }
        accounting_.limits = root.limits;
        accounting_.qos = root.qos;
        accounting_.default_qos =
            root.default_qos.value_or(find_qos(machine_, "normal").value_or(accounting_.default_qos));
    }

    void move_account(const std::string& name, const std::string& parent) {
        require_account(parent);
        if (is_within(parent, name)) throw Error(fmt::format("account '{}' would be its own ancestor", name));
        find_account(name)->parent = parent == "root" ? "" : parent;
        // Parents must stay before their children.
        std::vector<Account> others;
        std::vector<Account> moved;
        for (const Account& account : accounting_.accounts)
            (is_within(account.name, name) ? moved : others).push_back(account);
        others.insert(others.end(), moved.begin(), moved.end());
        accounting_.accounts = std::move(others);
    }

    template <class Test>
    void remove_memberships(Test goes) {
        std::vector<std::string> users;
        for (const Membership& membership : accounting_.memberships) {
            if (goes(membership)) users.push_back(membership.user);
        }
        std::erase_if(accounting_.memberships, goes);
        for (const std::string& user : users) {
            if (std::ranges::count(accounting_.memberships, user, &Membership::user) == 0)
                accounting_.removed_users.push_back(user);
        }
    }

    void remove_account(const std::string& name) {
        if (is_within(accounting_.default_account, name)) {
            throw Error(fmt::format("the twin does not support deleting '{}': new users join the account '{}'", name,
                                    accounting_.default_account));
        }
        remove_memberships([&](const Membership& membership) { return is_within(membership.account, name); });
        std::vector<Account> kept;
        std::ranges::copy_if(accounting_.accounts, std::back_inserter(kept),
                             [&](const Account& account) { return !is_within(account.name, name); });
        accounting_.accounts = std::move(kept);
    }

    void remove_qos(QosId gone) {
        const auto renumber = [&](QosId& id, std::string_view user) {
            if (id == gone) throw Error(fmt::format("the QOS '{}' is needed by {}", machine_.qos[gone].name, user));
            if (id > gone) id = static_cast<QosId>(index(id) - 1);
        };
        const auto renumber_all = [&](std::vector<QosId>& list, std::optional<QosId>& single, const std::string& user) {
            if (list.size() > 1) std::erase(list, gone);
            for (QosId& id : list) renumber(id, user);
            if (single) renumber(*single, user);
        };
        std::optional<QosId> none;
        renumber(accounting_.default_qos, "the account root");
        renumber_all(accounting_.qos, none, "the account root");
        for (Account& account : accounting_.accounts)
            renumber_all(account.qos, account.default_qos, "the account " + account.name);
        for (Membership& member : accounting_.memberships)
            renumber_all(member.qos, member.default_qos, "the user " + member.user);
        for (Partition& partition : machine_.partitions)
            renumber_all(partition.allow_qos, partition.qos, "the partition " + partition.name);
        const auto drop_from = [&](std::vector<QosId>& list) {
            std::erase(list, gone);
            renumber_all(list, none, "");
        };
        for (Partition& partition : machine_.partitions) drop_from(partition.deny_qos);
        for (Qos& qos : machine_.qos) drop_from(qos.preempts);
        machine_.qos.erase(machine_.qos.begin() + static_cast<std::ptrdiff_t>(gone));
    }

    Machine& machine_;
    Accounting& accounting_;
};

}  // namespace

void apply_edits(std::span<const AccountingEdit> edits, Machine& machine) {
    AccountingEditor editor(machine);
    for (const AccountingEdit& edit : edits) {
        switch (edit.entity) {
            case AccountingEdit::Entity::account: editor.edit_account(edit); break;
            case AccountingEdit::Entity::user: editor.edit_user(edit); break;
            case AccountingEdit::Entity::qos: editor.edit_qos(edit); break;
        }
    }
}

}  // namespace gemello
