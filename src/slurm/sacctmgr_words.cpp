#include "slurm/sacctmgr_words.h"
#include "slurm/typed_line.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>

namespace gemello {
namespace {

// In the order in which abbreviations are tried.
constexpr Attribute attributes[] = {
    {"Accounts", "Account", "Account"},
    {"Acct", "Account", "Account"},
    {"AdminLevel", "AdminLevel", "Admin", 9},
    {"Clusters", "Cluster", "Cluster"},
    {"Coordinators", "Coordinators", "Coord Accounts", 20},
    {"ControlHost", "ControlHost", "ControlHost", 15},
    {"ControlPort", "ControlPort", "ControlPort", 12},
    {"Descriptions", "Description", "Descr", 20},
    {"DefaultAccount", "DefaultAccount", "Def Acct"},
    {"DefaultQOS", "DefaultQOS", "Def QOS", 9},
    {"DefQOS", "DefaultQOS", "Def QOS", 9},
    {"DefaultWCKey", "DefaultWCKey", "Def WCKey"},
    {"Fairshare", "Fairshare", "Share", 9},
    {"Share", "Fairshare", "Share", 9},
    {"Flags", "Flags", "Flags", 20},
    {"GraceTime", "GraceTime", "GraceTime"},
    {"GrpCPUs", "GrpTRES", "GrpCPUs", 8, "cpu"},
    {"GrpCPUMins", "GrpTRESMins", "GrpCPUMins", 11, "cpu"},
    {"GrpCPURunMins", "GrpTRESRunMins", "GrpCPURunMins", 13, "cpu"},
    {"GrpJobs", "GrpJobs", "GrpJobs", 7},
    {"GrpJobsAccrue", "GrpJobsAccrue", "GrpJobsAccrue", 13},
    {"GrpMemory", "GrpTRES", "GrpMem", 7, "mem"},
    {"GrpNodes", "GrpTRES", "GrpNodes", 8, "node"},
    {"GrpSubmitJobs", "GrpSubmitJobs", "GrpSubmit", 9},
    {"GrpTRES", "GrpTRES", "GrpTRES", 13},
    {"GrpTRESMins", "GrpTRESMins", "GrpTRESMins", 13},
    {"GrpTRESRunMins", "GrpTRESRunMins", "GrpTRESRunMins", 13},
    {"GrpWall", "GrpWall", "GrpWall", 11},
    {"IDs", "ID", "ID", 6},
    {"LimitFactor", "LimitFactor", "LimitFactor", 11},
    {"MaxCPUsPerJob", "MaxTRESPerJob", "MaxCPUs", 8, "cpu"},
    {"MaxCPUsPerUser", "MaxTRESPerUser", "MaxCPUsPU", 9, "cpu"},
    {"MaxCPUsPU", "MaxTRESPerUser", "MaxCPUsPU", 9, "cpu"},
    {"MaxCPUMinsPerJob", "MaxTRESMins", "MaxCPUMins", 11, "cpu"},
    {"MaxJobs", "MaxJobsPerUser", "MaxJobs", 7},
    {"MaxJobsAccrue", "MaxJobsAccruePerUser", "MaxJobsAccrue", 13},
    {"MaxJobsAccruePerAccount", "MaxJobsAccruePerAccount", "MaxJobsAccruePA", 15},
    {"MaxJobsAccruePA", "MaxJobsAccruePerAccount", "MaxJobsAccruePA", 15},
    {"MaxJobsAccruePerUser", "MaxJobsAccruePerUser", "MaxJobsAccruePU", 15},
    {"MaxJobsAccruePU", "MaxJobsAccruePerUser", "MaxJobsAccruePU", 15},
    {"MaxJobsPerAccount", "MaxJobsPerAccount", "MaxJobsPA", 9},
    {"MaxJobsPA", "MaxJobsPerAccount", "MaxJobsPA", 9},
    {"MaxJobsPerUser", "MaxJobsPerUser", "MaxJobsPU", 9},
    {"MaxJobsPU", "MaxJobsPerUser", "MaxJobsPU", 9},
    {"MaxNodesPerJob", "MaxTRESPerJob", "MaxNodes", 8, "node"},
    {"MaxNodesPerUser", "MaxTRESPerUser", "MaxNodesPU", 10, "node"},
    {"MaxNodesPU", "MaxTRESPerUser", "MaxNodesPU", 10, "node"},
    {"MaxSubmitJobs", "MaxSubmitJobsPerUser", "MaxSubmit", 9},
    {"MaxSubmitJobsPerAccount", "MaxSubmitJobsPerAccount", "MaxSubmitPA", 11},
    {"MaxSubmitJobsPA", "MaxSubmitJobsPerAccount", "MaxSubmitPA", 11},
    {"MaxSubmitPA", "MaxSubmitJobsPerAccount", "MaxSubmitPA", 11},
    {"MaxSubmitJobsPerUser", "MaxSubmitJobsPerUser", "MaxSubmitPU", 11},
    {"MaxSubmitJobsPU", "MaxSubmitJobsPerUser", "MaxSubmitPU", 11},
    {"MaxSubmitPU", "MaxSubmitJobsPerUser", "MaxSubmitPU", 11},
    {"MaxTRESPerJob", "MaxTRESPerJob", "MaxTRES", 13},
    {"MaxTRESPJ", "MaxTRESPerJob", "MaxTRES", 13},
    {"MaxTRESPerAccount", "MaxTRESPerAccount", "MaxTRESPA", 13},
    {"MaxTRESPA", "MaxTRESPerAccount", "MaxTRESPA", 13},
    {"MaxTRESPerNode", "MaxTRESPerNode", "MaxTRESPerNode", 14},
    {"MaxTRESPN", "MaxTRESPerNode", "MaxTRESPerNode", 14},
    {"MaxTRESPerUser", "MaxTRESPerUser", "MaxTRESPU", 13},
    {"MaxTRESPU", "MaxTRESPerUser", "MaxTRESPU", 13},
    {"MaxTRESMinsPerJob", "MaxTRESMins", "MaxTRESMins", 13},
    {"MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPA", 15},
    {"MaxTRESRunMinsPA", "MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPA", 15},
    {"MaxTRESRunMinsPerUser", "MaxTRESRunMinsPerUser", "MaxTRESRunMinsPU", 15},
    {"MaxTRESRunMinsPU", "MaxTRESRunMinsPerUser", "MaxTRESRunMinsPU", 15},
    {"MaxWallDurationPerJob", "MaxWall", "MaxWall", 11},
    {"MinCPUsPerJob", "MinTRESPerJob", "MinCPUs", 8, "cpu"},
    {"MinTRESPerJob", "MinTRESPerJob", "MinTRES", 13},
    {"MinPrioThreshold", "MinPrioThresh", "MinPrioThres", 12},
    {"Names", "Name", "Name"},
    {"NewName", "NewName", "NewName"},
    {"NodeCount", "NodeCount", "NodeCount", 9},
    {"Organizations", "Organization", "Org", 20},
    {"Partitions", "Partition", "Partition"},
    {"ParentName", "Parent", "ParentName"},
    {"ParentID", "ParentID", "ParentID", 8},
    {"Priority", "Priority", "Priority"},
    {"Preempt", "Preempt", "Preempt"},
    {"PreemptExemptTime", "PreemptExemptTime", "PreemptExemptTime", 19},
    {"PreemptMode", "PreemptMode", "PreemptMode", 11},
    {"QOSLevel", "QOS", "QOS", 20},
    {"RawUsage", "RawUsage", "RawUsage"},
    {"RPC", "RPC", "RPC", 5},
    {"Type", "Type", "Type", 8},
    {"TRES", "TRES", "TRES", 20},
    {"Users", "User", "User"},
    {"UsageFactor", "UsageFactor", "UsageFactor", 11},
    {"UsageThreshold", "UsageThreshold", "UsageThres"},
    {"WCKeys", "WCKey", "WCKey"},
};

/// A word without a value, and how much of it must be typed so that it is not taken for a name.
struct PhraseFlag {
    std::string_view name;
    std::size_t shortest;
};

constexpr PhraseFlag phrase_flags[] = {
    {"WithAssoc", 5},       {"WithCoordinators", 5}, {"WithDeleted", 5},
    {"WithSubAccounts", 5}, {"WithRawQOSLevel", 5},  {"WOPLimits", 4},
    {"WOPInfo", 4},         {"WOLimits", 3},         {"Tree", 4},
    {"OnlyDefaults", 5},
};

std::string_view unquoted(std::string_view text) {
    const bool quoted = text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
    return quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_about_holder(std::string_view key) {
    return key == "DefaultAccount" || key == "AdminLevel" || key == "Description" || key == "Organization";
}

bool meets_condition(const DirectoryEntry& entry, const Clause& clause, std::span<const std::string> wanted) {
    const std::string& text = entry.text(clause.setting.key);
    // `user=` asks for any user, and `user=''` for none.
    if (wanted.empty())
        return clause.word.ends_with('=') ? clause.setting.key != "User" || !text.empty() : text.empty();
    if (clause.setting.key == "AdminLevel") return abbreviates(wanted.front(), text);
    return std::ranges::any_of(list_items(text), [&](const std::string& item) { return lists(wanted, item); });
}

}  // namespace

const Attribute* find_attribute(std::string_view word) {
    return find_abbreviated(attributes, word);
}

std::string_view name_key(Subject subject) {
    switch (subject) {
        case Subject::account: return "Account";
        case Subject::user: return "User";
        case Subject::cluster: return "Cluster";
        case Subject::qos: return "Name";
        default: return "ID";
    }
}

SlurmError unknown_setting(const std::string& word) {
    return bare_error(fmt::format(" Unknown option: {}\n Use keyword 'where' to modify condition", word));
}

Phrase::Phrase(Subject about, Words words, bool setting) : subject(about) {
    for (const std::string& word : words) {
        const std::size_t equals = word.find('=');
        if (equals == word.npos) {
            const auto* flag = find_abbreviated(phrase_flags, word);
            if (equal_ignoring_case(word, "where") || equal_ignoring_case(word, "set")) {
                setting = equal_ignoring_case(word, "set");
            } else if (flag != nullptr && word.size() >= flag->shortest) {
                flags.push_back(flag->name);
            } else {
                conditions.push_back({word, nullptr, {std::string(name_key(subject)), std::string(unquoted(word))}});
            }
            continue;
        }
        std::string_view key = std::string_view(word).substr(0, equals);
        const std::string value(unquoted(std::string_view(word).substr(equals + 1)));
        const auto change = key.ends_with('+')   ? AccountingSetting::Change::extend
                            : key.ends_with('-') ? AccountingSetting::Change::reduce
                                                 : AccountingSetting::Change::assign;
        if (change != AccountingSetting::Change::assign) key.remove_suffix(1);
        if (key.size() > 1 && abbreviates(key, "Format")) {
            format += value + ',';
            continue;
        }
        const Attribute* attribute = find_attribute(key);
        if (attribute == nullptr && setting) throw unknown_setting(word);
        if (attribute == nullptr) {
            throw bare_error(fmt::format(" Unknown condition: {}\n Use keyword 'set' to modify {}", word,
                                         subject == Subject::qos ? "SLURM_PRINT_VALUE" : "value"));
        }
        const bool names = subject != Subject::tres &&
                           (attribute->key == "Name" || (subject == Subject::qos && attribute->key == "QOS"));
        const std::string_view stored = names ? name_key(subject) : attribute->key;
        const bool selects_only = stored == name_key(subject) || stored == "Account" || stored == "Cluster" ||
                                  (subject == Subject::user && stored == "Partition");
        (setting && !selects_only ? settings : conditions)
            .push_back({word, attribute, {std::string(stored), value, change}});
    }
}

std::vector<std::string> Phrase::wanted(std::string_view key) const {
    std::string all;
    for (const Clause& clause : conditions) {
        if (clause.setting.key == key) all += clause.setting.value + ',';
    }
    return list_items(all);
}

bool Phrase::selects(const DirectoryEntry& entry, bool wholly) const {
    return std::ranges::all_of(conditions, [&](const Clause& clause) {
        const std::string& key = clause.setting.key;
        return (!wholly && !entry.contains(key)) || meets_condition(entry, clause, wanted(key));
    });
}

bool Phrase::narrows_associations() const {
    return std::ranges::any_of(conditions, [&](const Clause& clause) {
        return clause.setting.key != name_key(subject) && !is_about_holder(clause.setting.key);
    });
}

DirectoryEntries Phrase::associations(const AccountDirectory& directory) const {
    std::map<std::string, DirectoryEntry> holders;
    for (const DirectoryEntry& user : directory.users()) holders["user " + user.text("User")] = user;
    for (const DirectoryEntry& account : directory.accounts()) holders["account " + account.text("Account")] = account;
    Phrase widened = *this;
    const auto is_on_user = [](const Clause& clause) { return clause.setting.key == "User"; };
    const bool by_user =
        (subject == Subject::user || std::ranges::any_of(conditions, is_on_user)) && wanted("Account").empty();
    DirectoryEntries chosen;
    for (DirectoryEntry& entry : directory.associations(!says("WOPLimits"))) {
        if (says("WithSubAccounts") && lists(widened.wanted("Account"), entry.text("Parent")))
            widened.conditions.push_back({"", nullptr, {"Account", entry.text("Account")}});
        DirectoryEntry whole = entry;
        for (const std::string& holder : {"user " + entry.text("User"), "account " + entry.text("Account")})
            whole.insert(holders[holder].begin(), holders[holder].end());
        if (says("OnlyDefaults") && whole.text("DefaultAccount") != entry.text("Account")) continue;
        if (widened.selects(whole, true) && !(by_user && directory.is_spare(entry))) chosen.push_back(std::move(entry));
    }
    return chosen;
}

bool confirm(const QueryOptions& options, std::string_view question) {
    constexpr int patience_ms = 30'000;
    if (options.has("immediate")) return true;
    print(fmt::format("{} (You have 30 seconds to decide)\n(N/y): ", question));
    std::fflush(stdout);
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, patience_ms) <= 0) {
        print("timeout\n");
        return false;
    }
    const std::string answer = read_typed_line().value_or(TypedLine()).text;
    if (isatty(STDIN_FILENO) == 0) print("\n");
    return to_lower(trim(answer)).starts_with('y');
}

}  // namespace gemello
