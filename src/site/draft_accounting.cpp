#include "base/text.h"
#include "machine/read.h"
#include "site/accounting_keys.h"
#include "site/drafter.h"

namespace gemello {
namespace {

/// As a dump has Fairshare=parent.
constexpr std::int64_t dumped_parent_shares = 0x7fff'ffff;

void write_shares(SiteRecord& record, Draft& draft) {
    const auto shares = record.take("Fairshare");
    if (shares && (shares->says("parent") || shares->number() == dumped_parent_shares)) {
        draft.text("shares", "parent");
    } else {
        (shares ? draft.from(*shares) : draft).number("shares", shares ? shares->number() : 1);
    }
    if (const auto priority = record.take("Priority"); priority && priority->number() > 0)
        draft.from(*priority).number("priority", priority->number());
}

/// Whether it says no more than that the user is in the account.
bool is_plain_member(const BookedMember& member) {
    return member.partition.empty() && std::ranges::all_of(member.record.settings, [](const SiteSetting& each) {
               return each.is("DefaultAccount") || is_listed(each.text(), "Fairshare=1 RawUsage=0");
           });
}

/// The default account first, and each account's associations together, the one without a partition first.
void sort_members(BookedUser& user) {
    std::vector<std::string> order{user.default_account};
    for (const BookedMember& member : user.members) order.push_back(member.account);
    std::ranges::stable_sort(user.members, {}, [&](const BookedMember& member) {
        return std::pair(std::ranges::find(order, member.account) - order.begin(), !member.partition.empty());
    });
}

}  // namespace

void Drafter::need_account(const std::string& name, const Origin& origin) {
    if (book_.accounts.find(name) != nullptr) return;
    book_.accounts(name, origin);
    notes_.assume(origin, fmt::format("no file defines the account {}; it is created without limits", name));
}

/// Leaves out of the book what the machine cannot have or has anyway, and returns the account of unlisted users.
std::string Drafter::settle_accounts() {
    for (const std::string& name : book_.user_order) {
        BookedUser& user = book_.users[name];
        std::erase_if(user.members, [&](const BookedMember& member) {
            const Origin& origin = member.record.head.origin;
            if (name == "root" && member.account == "root") return true;
            if (!is_valid_name(member.account)) return true;
            if (!member.partition.empty() && !partitions_.contains(member.partition)) {
                notes_.assume(
                    origin, fmt::format("no partition is named {}, so this association is left out", member.partition));
                return true;
            }
            need_account(member.account, origin);
            return false;
        });
        sort_members(user);
    }
    std::vector<BookedMember>& own = book_.users[invoking_user()].members;
    if (!own.empty() && own.front().account != "root") {
        std::string account = own.front().account;
        if (book_.has_placeholder && own.size() == 1 && is_plain_member(own.front())) own.clear();
        return account;
    }
    std::string account = Accounting().default_account;
    if (book_.accounts.find(account) != nullptr) return account;
    SiteRecord& created = book_.accounts(account, {});
    if (book_.has_associations) {
        created.set({"Fairshare", "0"});
        notes_.assume(
            {}, fmt::format("users whom no file names get the account {}, which is created with no shares", account));
    }
    return account;
}

std::vector<std::string> Drafter::write_association(SiteRecord& record, const std::vector<std::string>& inherited,
                                                    Draft& draft) {
    std::vector<std::string> qos = inherited;
    if (const auto list = record.take("QOS")) {
        qos = changed_list(inherited, *list);
        std::erase_if(qos, [&](const std::string& name) { return book_.removed_qos.contains(name); });
        need_qos(qos, list->origin);
        std::ranges::sort(qos);
        if (qos.empty()) qos = inherited;
        if (!enforces_qos_) notes_.assume({}, "AccountingStorageEnforce lacks qos, so any user can have any QOS");
        if (enforces_qos_ && qos != inherited) draft.from(*list).list("qos", qos);
    }
    if (const auto name = record.take("DefaultQOS"); name && !book_.removed_qos.contains(to_lower(name->value))) {
        const std::string own = need_qos({to_lower(name->value)}, name->origin).front();
        const bool is_root = record.head.is("Name") && record.head.value == "root";
        if (is_root && enforces_qos_ && std::ranges::count(qos, own) == 0) {
            notes_.assume(name->origin, name->text() + " is not among the cluster's QOS, and is passed over");
        } else if (!is_root || own != "normal") {
            draft.from(*name).text("default_qos", own);
        }
    }
    write_limits(record, false, draft);
    return qos;
}

void Drafter::write_accounts(const std::vector<std::string>& root_qos, Draft& draft) {
    account_qos_["root"] = root_qos;
    const auto parent_of = [](const SiteRecord& account) {
        const SiteSetting* parent = account.find("Parent");
        return parent != nullptr && is_valid_name(parent->value) ? to_lower(parent->value) : "root";
    };
    // A parent that no file defines is added to the list while it is read.
    for (std::size_t at = 0; at < book_.accounts.names().size(); ++at) {
        std::vector<SiteRecord*> lineage;
        for (std::string name = book_.accounts.names()[at]; !account_qos_.contains(name);) {
            const SiteRecord& account = *lineage.emplace_back(book_.accounts.find(name));
            if (lineage.size() > max_nesting)
                throw account.head.origin.error(
                    fmt::format("the account {} is below itself, or more than {} levels down", name, max_nesting));
            name = parent_of(account);
            need_account(name, account.head.origin);
        }
        for (; !lineage.empty(); lineage.pop_back()) {
            SiteRecord& account = *lineage.back();
            const std::string parent = parent_of(account);
            account.take("Parent");
            draft.entry({"accounts", account.head.value}, account.head.origin);
            if (parent != "root") draft.text("parent", parent);
            write_shares(account, draft);
            account_qos_[account.head.value] = write_association(account, account_qos_[parent], draft);
            notes_.leave(account);
        }
    }
}

void Drafter::write_user(const std::string& name, Draft& draft) {
    for (BookedMember& member : book_.users[name].members) {
        SiteRecord& record = member.record;
        if (member.partition.empty()) {
            draft.entry({"users", name, member.account}, record.head.origin);
        } else {
            draft.entry({"users", name, member.account, "partitions", member.partition}, record.head.origin);
        }
        write_shares(record, draft);
        write_association(record, account_qos_[member.account], draft);
        if (const auto usage = record.take("RawUsage"); usage && usage->number() > 0)
            draft.from(*usage).number("usage", usage->number());
        record.take("DefaultAccount");
        notes_.leave(record);
    }
}

void Drafter::write_accounting(Draft& draft) {
    const bool knows_enforcement = !config_.from_scontrol || settings_.find("AccountingStorageEnforce") != nullptr;
    SiteRecord enforce = settings_.take_items("AccountingStorageEnforce");
    const auto enforces = [&](std::string_view words) {
        return std::ranges::any_of(enforce.settings,
                                   [&](const SiteSetting& each) { return is_listed(each.key, words); });
    };
    enforces_qos_ = (enforces("qos all") || !knows_enforcement) && book_.has_associations;
    const std::string default_account = settle_accounts();
    draft.section("accounting");
    if (default_account != Accounting().default_account) draft.text("default_account", default_account);
    if (knows_enforcement && !enforces("limits safe all 2")) draft.flag("enforce_limits", false);
    if (enforces("safe all")) draft.flag("safe_limits", true);
    for (const char* word : {"associations", "limits", "qos", "safe", "all", "0", "1", "2"}) enforce.take(word);
    notes_.leave_items(enforce);

    SiteRecord& root = *book_.accounts.find("root");
    // A new cluster has the QOS `normal`.
    const SiteSetting* listed = root.find("QOS");
    if (enforces_qos_)
        root.set({"QOS", listed != nullptr ? join(changed_list({"normal"}, *listed), ",") : "normal",
                  listed != nullptr ? listed->origin : Origin()});
    const std::vector<std::string> root_qos = write_association(root, {}, draft);
    for (const char* key : {"Fairshare", "Parent"}) root.take(key);
    notes_.leave(root);
    write_accounts(root_qos, draft);
    for (const std::string& name : book_.user_order) write_user(name, draft);
}

}  // namespace gemello
