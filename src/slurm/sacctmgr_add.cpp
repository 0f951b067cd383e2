#include <fmt/core.h>

#include <algorithm>

#include "slurm/sacctmgr_settings.h"

namespace gemello {
namespace {

constexpr auto adding = AccountingEdit::Verb::add;

bool has_entry(const DirectoryEntries& entries, std::string_view key, std::string_view name) {
    return std::ranges::any_of(entries, [&](const auto& entry) { return equal_ignoring_case(entry.text(key), name); });
}

/// In lower case, as Slurm keeps them, and each once.
std::vector<std::string> new_names(const Phrase& phrase, std::string_view key) {
    std::vector<std::string> names;
    for (const std::string& name : phrase.wanted(key)) {
        if (!lists(names, name)) names.push_back(key == "User" ? name : to_lower(name));
    }
    return names;
}

std::string indented_names(const std::vector<std::string>& names) {
    return "  " + join(names, "\n  ") + '\n';
}

void propose_accounts(Proposal& proposal, const Phrase& phrase) {
    const Machine& machine = proposal.directory.machine;
    const DirectoryEntries known = proposal.directory.accounts();
    auto [own, settings] = SortedSettings(phrase, proposal.directory);
    auto names = new_names(phrase, "Account");
    if (names.empty()) throw bare_error(" Need name of account to add.");
    const std::string parent = value_in(settings, "Parent");
    if (!parent.empty() && !has_entry(known, "Account", parent)) {
        throw bare_error(
            fmt::format(" Parent account '{}' doesn't exist on cluster {}\n        Contact your admin to add this "
                        "account.\n No associations created.",
                        parent, machine.name));
    }
    std::erase_if(names, [&](const std::string& name) { return has_entry(known, "Account", name); });
    if (parent.empty() && !settings.empty()) settings.push_back({"Parent", "root"});
    const std::string description = value_in(own, "Description");
    const std::string organization = value_in(own, "Organization");
    proposal.report =
        fmt::format(" Adding Account(s)\n{} Settings\n  Description     = {}\n  Organization    = {}\n Associations\n",
                    indented_names(names), description.empty() ? "Account Name" : description,
                    organization.empty() ? "Parent/Account Name" : organization);
    own.insert(own.end(), settings.begin(), settings.end());
    for (const std::string& name : names) {
        proposal.edits.push_back({adding, AccountingEdit::Entity::account, name, "", own});
        proposal.report += fmt::format("  A = {:<10.10} C = {:<10.10}\n", name, machine.name);
    }
    if (!settings.empty()) proposal.report += " Settings\n" + echo_association(settings, machine);
}

void propose_qos(Proposal& proposal, const Phrase& phrase) {
    const DirectoryEntries known = proposal.directory.qos();
    const AccountingSettings settings = SortedSettings(phrase, proposal.directory).own;
    auto names = new_names(phrase, "Name");
    if (names.empty()) throw bare_error(" Need name of qos to add.");
    std::erase_if(names, [&](const std::string& name) { return has_entry(known, "Name", name); });
    if (names.empty()) return;
    for (const std::string& name : names)
        proposal.edits.push_back({adding, AccountingEdit::Entity::qos, name, "", settings});
    const std::string description = value_in(settings, "Description");
    proposal.report =
        fmt::format(" Adding QOS(s)\n{} Settings\n  Description    = {}\n{}", indented_names(names),
                    description.empty() ? names.front() : description, echo_qos(settings, proposal.directory.machine));
}

std::vector<std::string> accounts_to_join(const Phrase& phrase, const AccountDirectory& directory,
                                          const std::string& preferred) {
    auto accounts = new_names(phrase, "Account");
    if (!preferred.empty() && !lists(accounts, preferred)) accounts.push_back(preferred);
    if (accounts.empty()) throw bare_error(" Need name of account to add user to.");
    const DirectoryEntries known = directory.accounts();
    for (const std::string& account : accounts) {
        if (has_entry(known, "Account", account)) continue;
        throw bare_error(
            fmt::format(" This account '{}' doesn't exist.\n        Contact your admin to add this account.\n"
                        " No associations or wckeys created.",
                        account));
    }
    return accounts;
}

void propose_users(Proposal& proposal, const Phrase& phrase) {
    const Machine& machine = proposal.directory.machine;
    const auto [own, settings] = SortedSettings(phrase, proposal.directory);
    const auto names = new_names(phrase, "User");
    if (names.empty()) throw bare_error(" Need name of user to add.");
    const std::string preferred = value_in(own, "DefaultAccount");
    const auto accounts = accounts_to_join(phrase, proposal.directory, preferred);
    const auto& memberships = machine.accounting.memberships;
    std::vector<std::pair<std::string, std::string>> places;
    const auto partitions = phrase.wanted("Partition");
    for (const std::string& account : accounts) {
        for (const std::string& partition : partitions) places.emplace_back(account, partition);
        if (partitions.empty()) places.emplace_back(account, "");
    }
    std::vector<std::string> newcomers;
    std::string lines;
    for (const std::string& name : names) {
        if (std::ranges::count(memberships, name, &Membership::user) == 0) newcomers.push_back(name);
        const std::size_t before = proposal.edits.size();
        for (const auto& place : places) {
            const auto is_it = [&](const Membership& member) {
                return member.user == name && equal_ignoring_case(member.account, place.first) &&
                       member.partition == place.second;
            };
            if (std::ranges::any_of(memberships, is_it)) continue;
            proposal.edits.push_back({adding, AccountingEdit::Entity::user, name, place.first, settings, place.second});
            lines += fmt::format("  U = {:<9.9} A = {:<10.10} C = {:<10.10}{}\n", name, place.first, machine.name,
                                 place.second.empty() ? "" : fmt::format(" P = {:<10.10}", place.second));
        }
        if (proposal.edits.size() > before && !own.empty())
            proposal.edits.push_back({AccountingEdit::Verb::modify, AccountingEdit::Entity::user, name, "", own});
    }
    std::string& report = proposal.report;
    if (!newcomers.empty()) {
        const std::string level = value_in(own, "AdminLevel");
        report = " Adding User(s)\n" + indented_names(newcomers) + (own.empty() ? "" : " Settings =\n");
        if (!preferred.empty()) report += fmt::format("  Default Account = {}\n", preferred);
        if (!level.empty()) report += fmt::format("  Admin Level     = {}\n", level);
    }
    report += " Associations =\n" + lines;
    if (!settings.empty() || !phrase.wanted("Account").empty())
        report += " Non Default Settings\n" + echo_association(settings, machine);
}

}  // namespace

int add_accounting(const QueryOptions& options, Subject subject, Words words) {
    const Phrase phrase(subject, words, true);
    Proposal proposal(options);
    const std::string& cluster = proposal.directory.machine.name;
    for (const std::string& name : phrase.wanted("Cluster")) {
        if (equal_ignoring_case(name, cluster)) continue;
        if (subject == Subject::cluster) throw unsupported("a second cluster");
        throw bare_error(fmt::format(
            " This cluster '{}' doesn't exist.\n        Contact your admin to add it to accounting.", name));
    }
    if (subject == Subject::cluster)
        throw bare_error(fmt::format(" This cluster {} already exists.  Not adding.", cluster));
    (subject == Subject::account ? propose_accounts
     : subject == Subject::qos   ? propose_qos
                                 : propose_users)(proposal, phrase);
    if (proposal.edits.empty()) {
        print(" Nothing new added.\n");
        return 1;
    }
    if (!current_caller().may_administer()) {
        say(fmt::format(" Problem adding {}: Access/permission denied", subject == Subject::account ? "accounts"
                                                                        : subject == Subject::qos   ? "QOS"
                                                                                                    : "users"));
        print(proposal.report);
        return 1;
    }
    proposal.commit();
    return 0;
}

}  // namespace gemello
