#include "site/account_book.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/section.h"
#include "site/accounting_keys.h"

namespace gemello {
namespace {

bool is_relative_list(const SiteSetting& setting) {
    return setting.operation != '=' || setting.value.starts_with('+') || setting.value.starts_with('-');
}

void change_names(SiteRecord& record, SiteSetting change) {
    const SiteSetting* own = record.find(change.key);
    if (change.is("QOS") && is_relative_list(change) && (own == nullptr || is_relative_list(*own))) {
        std::string marked = own != nullptr ? own->value : "";
        for (const std::string& name : change.names())
            marked += fmt::format("{}{}{}", marked.empty() ? "" : ",",
                                  change.operation == '=' ? "" : std::string(1, change.operation), name);
        change.value = marked;
    } else {
        change.value = join(changed_list(own != nullptr ? own->names() : std::vector<std::string>(), change), ",");
    }
    change.operation = '=';
    record.take(change.key);
    if (!change.value.empty()) record.set(std::move(change));
}

/// A value of -1 clears a setting.
void change_setting(SiteRecord& record, const SiteSetting& change) {
    const auto limit = std::ranges::find(sacctmgr_limits(), change.key, &SacctmgrLimit::name);
    if (is_listed(change.key, "QOS Preempt Flags") && change.value != "-1") {
        change_names(record, change);
    } else if (limit != sacctmgr_limits().end() && limit->form == SacctmgrLimit::Form::resources) {
        if (change.value == "-1")
            std::erase_if(record.settings,
                          [&](const SiteSetting& each) { return each.key.starts_with(change.key + '='); });
        for (const SiteSetting& item : SiteRecord{{}, {change}}.take_items(change.key).settings) {
            if (item.key != "-1")
                change_setting(record, {change.key + '=' + to_lower(item.key), item.value, change.origin});
        }
    } else if (change.value == "-1" || change.value.empty()) {
        record.take(change.key);
    } else {
        if (change.operation != '=') throw change.origin.error(change.text() + ": += and -= are read only for lists");
        record.set(change);
    }
}

std::vector<std::string> condition(const SacctmgrEdit& edit, std::string_view key) {
    const SiteSetting* setting = edit.where.find(key);
    if (setting == nullptr) return {};
    const bool keeps_case = key == "Partition" || (key == "Name" && edit.entity == SacctmgrEdit::Entity::user);
    return keeps_case ? setting->list() : setting->names();
}

std::vector<std::string> clusters_of(const SacctmgrEdit& edit) {
    return condition(edit, edit.entity == SacctmgrEdit::Entity::cluster ? "Name" : "Cluster");
}

bool is_among_or_any(const std::vector<std::string>& names, const std::string& name) {
    return names.empty() || std::ranges::count(names, name) > 0;
}

class BookKeeper {
public:
    explicit BookKeeper(ImportNotes& notes) : notes_(notes) {
        book_.qos("normal", {});
        book_.accounts("root", {});
    }

    void apply(SacctmgrEdit edit) {
        for (const SiteSetting& each : edit.where.settings) {
            if (is_listed(each.key, edit.entity == Entity::user ? "Name Cluster Account Partition" : "Name Cluster"))
                continue;
            return notes_.unmodelled(each, "a command with this condition is passed over");
        }
        edit_ = std::move(edit);
        book_.has_associations |= edit_.entity != Entity::qos;
        std::vector<std::string> names = condition(edit_, "Name");
        if (edit_.entity == Entity::cluster) return change(book_.accounts("root", edit_.origin));
        if (names.empty() && adds()) throw edit_.origin.error("a name is missing");
        if (names.empty()) {
            names = edit_.entity == Entity::user  ? book_.user_order
                    : edit_.entity == Entity::qos ? book_.qos.names()
                                                  : book_.accounts.names();
        }
        for (std::string& name : names) {
            if (name == "$USER") {
                name = invoking_user();
                book_.has_placeholder = true;
            }
            if (!is_valid_name(name)) {
                notes_.unmodelled({"Name", name, edit_.origin}, "a machine file cannot have such a name");
            } else if (edit_.entity == Entity::user) {
                apply_to_user(name);
            } else {
                apply_to(edit_.entity == Entity::qos ? book_.qos : book_.accounts, name);
            }
        }
    }

    AccountBook finish() && { return std::move(book_); }

private:
    using Entity = SacctmgrEdit::Entity;
    using Verb = SacctmgrEdit::Verb;

    [[nodiscard]] bool adds() const { return edit_.verb == Verb::add || edit_.verb == Verb::note_usage; }

    void change(SiteRecord& record) const {
        for (const SiteSetting& setting : edit_.settings) change_setting(record, setting);
    }

    void apply_to(RecordList& records, const std::string& name) {
        const bool is_qos = edit_.entity == Entity::qos;
        if (edit_.verb == Verb::remove) {
            if (is_qos) book_.removed_qos.insert(name);
            if (name != (is_qos ? "normal" : "root")) records.erase(name);
            if (is_qos) return;
            for (auto& each : book_.users)
                std::erase_if(each.second.members, [&](const BookedMember& member) { return member.account == name; });
            return;
        }
        if (is_qos && adds()) book_.removed_qos.erase(name);
        if (!adds() && records.find(name) == nullptr)
            notes_.assume(edit_.origin, fmt::format("{} is changed but was never added; it is created", name));
        SiteRecord& record = records(name, edit_.origin);
        change(record);
        if (edit_.verb == Verb::note_usage) record.take("RawUsage");
    }

    void apply_to_user(const std::string& name) {
        const auto [place, is_new] = book_.users.try_emplace(name);
        if (is_new) book_.user_order.push_back(name);
        BookedUser& user = place->second;
        std::vector<std::string> accounts = condition(edit_, "Account");
        std::vector<std::string> partitions = condition(edit_, "Partition");
        for (const SiteSetting& setting : edit_.settings) {
            if (setting.is("DefaultAccount")) user.default_account = to_lower(setting.value);
        }
        const auto is_meant = [&](const BookedMember& member) {
            return is_among_or_any(accounts, member.account) && is_among_or_any(partitions, member.partition);
        };
        if (edit_.verb == Verb::remove) {
            std::erase_if(user.members, is_meant);
        } else if (edit_.verb == Verb::modify) {
            for (BookedMember& member : user.members) {
                if (is_meant(member)) change(member.record);
            }
        } else if (edit_.verb == Verb::note_usage && std::ranges::any_of(user.members, is_meant)) {
            // sshare need not say which partition a row is for, but it keeps their order.
            const auto next = std::ranges::find_if(user.members, [&](const BookedMember& member) {
                return is_meant(member) && member.record.find("RawUsage") == nullptr;
            });
            if (next != user.members.end()) change(next->record);
        } else {
            if (accounts.empty() && user.default_account.empty()) throw edit_.origin.error("a user needs an Account");
            if (accounts.empty()) accounts.push_back(user.default_account);
            if (partitions.empty()) partitions.emplace_back();
            for (const std::string& account : accounts) {
                for (const std::string& partition : partitions) change(member_of(user, account, partition));
            }
        }
    }

    SiteRecord& member_of(BookedUser& user, const std::string& account, const std::string& partition) const {
        for (BookedMember& member : user.members) {
            if (member.account == account && member.partition == partition) return member.record;
        }
        return user.members.emplace_back(BookedMember{account, partition, {{"Account", account, edit_.origin}}}).record;
    }

    ImportNotes& notes_;
    AccountBook book_;
    SacctmgrEdit edit_;
};

}  // namespace

SiteRecord& RecordList::operator()(const std::string& name, const Origin& origin) {
    const auto [place, is_new] = records_.try_emplace(name, SiteRecord{{"Name", name, origin}});
    if (is_new) names_.push_back(name);
    return place->second;
}

SiteRecord* RecordList::find(const std::string& name) {
    const auto found = records_.find(name);
    return found == records_.end() ? nullptr : &found->second;
}

void RecordList::erase(const std::string& name) {
    records_.erase(name);
    std::erase(names_, name);
}

std::vector<std::string> changed_list(std::vector<std::string> list, const SiteSetting& change) {
    if (!is_relative_list(change)) list.clear();
    for (const std::string_view item : split(change.value, ',')) {
        std::string name = to_lower(trim(item));
        const bool removes = change.operation == '-' || name.starts_with('-');
        if (name.starts_with('+') || name.starts_with('-')) name.erase(0, 1);
        if (removes) std::erase(list, name);
        if (!removes && !name.empty() && std::ranges::count(list, name) == 0) list.push_back(name);
        if (list.size() > 10'000) throw change.bad("a list of at most 10,000 names");
    }
    return list;
}

AccountBook make_account_book(std::vector<SacctmgrEdit> edits, const std::string& cluster, ImportNotes& notes) {
    std::map<std::string, Origin> clusters;
    for (const SacctmgrEdit& edit : edits) {
        for (const std::string& name : clusters_of(edit)) clusters.try_emplace(name, edit.origin);
    }
    const std::string chosen = clusters.size() == 1 ? clusters.begin()->first : cluster;
    for (const auto& [name, origin] : clusters) {
        if (!clusters.contains(chosen))
            throw origin.error(fmt::format("the accounting is of several clusters, and none is {}", cluster));
        if (name == cluster) continue;
        notes.assume(origin, fmt::format("the accounting of the cluster {} is {}", name,
                                         name == chosen ? "taken for that of " + cluster : "passed over"));
    }
    std::stable_partition(edits.begin(), edits.end(),
                          [](const SacctmgrEdit& edit) { return edit.verb != SacctmgrEdit::Verb::note_usage; });
    BookKeeper keeper(notes);
    for (SacctmgrEdit& edit : edits) {
        if (is_among_or_any(clusters_of(edit), chosen)) keeper.apply(std::move(edit));
    }
    return std::move(keeper).finish();
}

}  // namespace gemello
