#include <fmt/core.h>

#include <algorithm>

#include "slurm/sacctmgr_settings.h"

namespace gemello {
namespace {

constexpr auto modifying = AccountingEdit::Verb::modify;

void modify_holders(Proposal& proposal, const Phrase& phrase, const AccountingSettings& settings) {
    const AccountDirectory& directory = proposal.directory;
    const bool users = phrase.subject == Subject::user;
    const bool qos = phrase.subject == Subject::qos;
    const auto entity = users ? AccountingEdit::Entity::user
                        : qos ? AccountingEdit::Entity::qos
                              : AccountingEdit::Entity::account;
    const std::string preferred = value_in(settings, "DefaultAccount");
    std::string names;
    std::string strangers;
    for (const DirectoryEntry& entry : users ? directory.users() : qos ? directory.qos() : directory.accounts()) {
        if (!phrase.selects(entry, qos)) continue;
        const std::string& name = entry.text(name_key(phrase.subject));
        const auto is_member = [&](const Membership& member) {
            return member.user == name && equal_ignoring_case(member.account, preferred);
        };
        if (!preferred.empty() && std::ranges::none_of(directory.machine.accounting.memberships, is_member))
            strangers += fmt::format("\n  U = {} C = {}", name, directory.machine.name);
        proposal.edits.push_back({modifying, entity, name, "", settings});
        names += fmt::format("  {}\n", name);
    }
    if (!strangers.empty()) {
        throw bare_error(
            fmt::format(" Can't modify because these users aren't associated with new default account '{}'...{}",
                        preferred, strangers));
    }
    if (!names.empty())
        proposal.report += fmt::format(" Modified {}...\n{}", users ? "users" : qos ? "qos" : "accounts", names);
}

/// The lines of the users' associations that change by what they inherit.
std::string heirs_of_change(const Proposal& proposal) {
    std::map<std::string, DirectoryEntry> before;
    for (const DirectoryEntry& entry : proposal.directory.associations()) before[entry.text("ID")] = entry;
    DirectoryEntries after = proposal.outcome().associations();
    std::string lines;
    std::ranges::reverse(after);
    for (const DirectoryEntry& entry : after) {
        if (!entry.text("User").empty() && before[entry.text("ID")] != entry) lines += association_line(entry);
    }
    return lines;
}

void modify_associations(Proposal& proposal, const Phrase& phrase, const AccountingSettings& settings) {
    const bool users = phrase.subject == Subject::user;
    std::string lines;
    DirectoryEntries chosen = phrase.associations(proposal.directory);
    if (users) std::ranges::stable_sort(chosen, {}, [](const DirectoryEntry& entry) { return entry.text("Account"); });
    for (const DirectoryEntry& entry : chosen) {
        const std::string& user = entry.text("User");
        const std::string& account = entry.text("Account");
        if (user.empty() == users || (phrase.subject == Subject::cluster && account != "root")) continue;
        proposal.edits.push_back(
            users ? AccountingEdit{modifying, AccountingEdit::Entity::user, user, account, settings,
                                   entry.text("Partition")}
                  : AccountingEdit{modifying, AccountingEdit::Entity::account, account, "", settings});
        lines += association_line(entry);
    }
    if (lines.empty()) return;
    if (!users && value_in(settings, "Parent").empty()) lines += heirs_of_change(proposal);
    if (phrase.subject == Subject::cluster) {
        proposal.report += " Setting\n  Default Limits:\n" + echo_association(settings, proposal.directory.machine) +
                           " Modified cluster defaults for associations...\n" + lines;
    } else {
        proposal.report += fmt::format(" Modified {} associations...\n{}", users ? "user" : "account", lines);
    }
}

std::vector<std::string> without_their_default_qos(const AccountDirectory& directory) {
    std::vector<std::string> lines;
    for (const DirectoryEntry& entry : directory.associations()) {
        const std::string& qos = entry.text("DefaultQOS");
        if (!qos.empty() && !lists(list_items(entry.text("QOS")), qos))
            lines.push_back(fmt::format("  DefQOS = {:<10}{}", qos, association_line(entry).substr(1)));
    }
    return lines;
}

}  // namespace

int modify_accounting(const QueryOptions& options, Subject subject, Words words) {
    const Phrase phrase(subject, words, false);
    Proposal proposal(options);
    const SortedSettings settings(phrase, proposal.directory);
    if (phrase.settings.empty()) throw bare_error(" You didn't give me anything to set");
    if (phrase.conditions.empty() &&
        !confirm(options, "You didn't set any conditions with 'WHERE'.\nAre you sure you want to continue?")) {
        print("Aborted\n");
        return 0;
    }
    if (!settings.own.empty()) modify_holders(proposal, phrase, settings.own);
    if (!settings.of_association.empty()) modify_associations(proposal, phrase, settings.of_association);
    if (!current_caller().may_administer()) {
        if (settings.of_association.empty()) throw bare_error(" Error with request: Access/permission denied");
        say("sacctmgr: accounting_storage/slurmdbd: acct_storage_p_modify_assocs: Request didn't affect anything or "
            "your user doesn't have privilege to perform this action");
        proposal.edits.clear();
    }
    if (proposal.edits.empty()) {
        print(" Nothing modified\n");
        return 1;
    }
    auto stranded = without_their_default_qos(proposal.outcome());
    const auto already = without_their_default_qos(proposal.directory);
    std::erase_if(stranded, [&](const std::string& line) { return lists(already, line); });
    if (stranded.empty()) {
        proposal.commit();
    } else {
        // Slurm changes nothing, and yet exits with 0.
        print(
            " These associations don't have access to their default qos.\n"
            " Please give them access before they the default can be set to this.\n" +
            join(stranded, ""));
    }
    return 0;
}

}  // namespace gemello
