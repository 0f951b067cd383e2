#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "slurm/sacctmgr_settings.h"

namespace gemello {
namespace {

constexpr auto removing = AccountingEdit::Verb::remove;

using AccountAndUser = std::pair<std::string, std::string>;

/// Each with its partition, if it is for one alone.
std::set<std::pair<AccountAndUser, std::string>> pairs_in(const AccountDirectory& directory) {
    std::set<std::pair<AccountAndUser, std::string>> pairs;
    for (const DirectoryEntry& entry : directory.associations())
        pairs.emplace(AccountAndUser(entry.text("Account"), entry.text("User")), entry.text("Partition"));
    return pairs;
}

std::string short_line(const std::string& cluster, const AccountAndUser& pair) {
    return fmt::format("C = {:<10} A = {:<10} U = {:<9}", cluster, pair.first, pair.second);
}

void delete_users(Proposal& proposal, const Phrase& phrase) {
    const Machine& machine = proposal.directory.machine;
    std::map<std::string, std::ptrdiff_t> losses;
    std::string lines;
    for (const DirectoryEntry& entry : phrase.associations(proposal.directory)) {
        const std::string& user = entry.text("User");
        if (user.empty()) continue;
        proposal.edits.push_back(
            {removing, AccountingEdit::Entity::user, user, entry.text("Account"), {}, entry.text("Partition")});
        const std::string& partition = entry.text("Partition");
        lines += fmt::format("  {}{}\n", short_line(machine.name, {entry.text("Account"), user}),
                             partition.empty() ? "" : " P = " + partition);
        ++losses[user];
    }
    std::string names;
    for (const auto& [user, lost] : losses) {
        if (phrase.narrows_associations() &&
            lost < std::ranges::count(machine.accounting.memberships, user, &Membership::user))
            continue;
        proposal.edits.push_back({removing, AccountingEdit::Entity::user, user});
        names += fmt::format("  {}\n", user);
    }
    proposal.report =
        !phrase.narrows_associations() ? " Deleting users...\n" + names
        : names.empty()                ? " Deleting user associations...\n" + lines
                        : " Deleting user associations...\n" + lines + " Deleting users (No Associations)...\n" + names;
}

void delete_accounts(Proposal& proposal, const Phrase& phrase) {
    const AccountDirectory& directory = proposal.directory;
    proposal.report = " Deleting accounts...\n";
    std::vector<std::string> names;
    for (const DirectoryEntry& entry : phrase.associations(directory)) {
        if (!entry.text("User").empty()) continue;
        const std::string& name = names.emplace_back(entry.text("Account"));
        if (name == "root")
            throw bare_error(" You are not allowed to remove the root account.\n Use remove cluster instead.");
        proposal.edits.push_back({removing, AccountingEdit::Entity::account, name});
        proposal.report += fmt::format("  {}\n", name);
    }
    std::string lines;
    for (const DirectoryEntry& user : directory.users()) {
        const auto stays = [&](const Membership& member) {
            return member.user == user.text("User") && !lists(names, member.account);
        };
        if (!lists(names, user.text("DefaultAccount")) ||
            std::ranges::none_of(directory.machine.accounting.memberships, stays))
            continue;
        lines += fmt::format("  C = {:<15} A = {:<10} U = {:<9}\n", directory.machine.name, user.text("DefaultAccount"),
                             user.text("User"));
    }
    if (lines.empty()) return;
    throw bare_error(" Error with request: You can not remove the default account of a user\n" + lines +
                     " Please either remove the accounts listed above from list and resubmit,\n"
                     " or change these users' default accounts to remove the account(s).\n Changes Discarded");
}

void delete_qos(Proposal& proposal, const Phrase& phrase) {
    proposal.report = " Deleting QOS(s)...\n";
    std::vector<std::string> names;
    for (const DirectoryEntry& entry : proposal.directory.qos()) {
        if (!phrase.selects(entry, true)) continue;
        proposal.edits.push_back({removing, AccountingEdit::Entity::qos, names.emplace_back(entry.text("Name"))});
        proposal.report += fmt::format("  {}\n", names.back());
    }
    std::string lines;
    for (const DirectoryEntry& entry : proposal.directory.associations()) {
        if (lists(names, entry.text("DefaultQOS")))
            lines += fmt::format("  DefQOS = {:<10}{}", entry.text("DefaultQOS"), association_line(entry).substr(1));
    }
    if (lines.empty()) return;
    throw bare_error(" Associations listed below have these as their Default QOS.\n" + lines +
                     " Please either remove the qos' listed above from list and resubmit,\n"
                     " or change the default qos to remove the qos.\n Changes Discarded");
}

void refuse_if_in_use(Proposal& proposal) {
    const AccountDirectory after = proposal.outcome();
    const auto kept = pairs_in(after);
    const auto listing = proposal.client.ask<Listing>(ListJobs{});
    std::string lines;
    for (const JobRecord& job : listing.jobs) {
        if (job.is_over()) continue;
        const Submission& submission = listing.submission_of(job);
        const AccountAndUser pair(submission.terms.account, submission.request.user);
        const auto is_kept_in = [&](const std::string& partition) { return kept.contains({pair, partition}); };
        const bool stays = is_kept_in("") || std::ranges::any_of(list_items(submission.terms.partitions), is_kept_in);
        if (stays && after.machine.qos.find(submission.terms.qos)) continue;
        lines += fmt::format("\n  JobID = {:<10} {}", index(job.id), short_line(after.machine.name, pair));
    }
    if (!lines.empty()) throw bare_error(" Error with request: Job(s) active, cancel job(s) before remove" + lines);
}

}  // namespace

int delete_accounting(const QueryOptions& options, Subject subject, Words words) {
    if (subject == Subject::cluster) throw unsupported("deleting the cluster");
    const Phrase phrase(subject, words, false);
    if (!phrase.settings.empty()) throw unknown_setting(phrase.settings.front().word);
    const auto is_empty = [](const Clause& clause) { return list_items(clause.setting.value).empty(); };
    if (std::ranges::all_of(phrase.conditions, is_empty))
        throw bare_error(" No conditions given to remove, not executing.");
    if (!current_caller().may_administer()) {
        say("sacctmgr: error: Your user doesn't have privilege to perform this action");
        throw bare_error(" Error with request: Access/permission denied");
    }
    Proposal proposal(options);
    (subject == Subject::user  ? delete_users
     : subject == Subject::qos ? delete_qos
                               : delete_accounts)(proposal, phrase);
    if (proposal.edits.empty()) {
        print(" Nothing deleted\n");
        return 1;
    }
    refuse_if_in_use(proposal);
    proposal.commit();
    return 0;
}

}  // namespace gemello
