#include "slurm/sacctmgr_settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/accounting_limits.h"
#include "live/qos_settings.h"

namespace gemello {
namespace {

constexpr std::string_view known_qos_flags =
    "DenyOnLimit,EnforceUsageThreshold,NoReserve,PartitionMaxNodes,PartitionMinNodes,OverPartQOS,PartitionTimeLimit,"
    "RequiresReservation,NoDecay,UsageFactorSafe";

/// The keys that an association takes, and the labels under which they are repeated.
constexpr std::pair<std::string_view, std::string_view> association_labels[] = {
    {"Fairshare", "Fairshare"},
    {"GrpJobs", "GrpJobs"},
    {"GrpJobsAccrue", "GrpJobsAccrue            "},
    {"GrpSubmitJobs", "GrpSubmitJobs"},
    {"GrpTRES", "GrpTRES"},
    {"GrpTRESMins", "GrpTRESMins"},
    {"GrpTRESRunMins", "GrpTRESRunMins"},
    {"GrpWall", "GrpWall"},
    {"MaxJobsPerUser", "MaxJobs"},
    {"MaxJobsAccruePerUser", "MaxJobsPrioAcc"},
    {"MaxSubmitJobsPerUser", "MaxSubmitJobs"},
    {"MaxTRESPerJob", "MaxTRES"},
    {"MaxTRESPerNode", "MaxTRESPerNode"},
    {"MaxTRESMins", "MaxTRESMins"},
    {"MaxWall", "MaxWall"},
    {"MinPrioThresh", "MinPrioThresh"},
    {"Parent", "Parent"},
    {"Priority", "Priority"},
    {"QOS", "QOS"},
    {"DefaultQOS", "DefQOS"},
};

/// Slurm has these, and the scheduler's model does not.
constexpr std::string_view unenforced_keys[] = {"DefaultWCKey", "NewName", "RawUsage", "UsageThreshold", "WCKey"};

bool is_limit_key(std::string_view key) {
    return std::ranges::count(limit_keys(), key) > 0;
}

bool is_own_key(Subject subject, std::string_view key) {
    if (subject == Subject::qos) return is_limit_key(key) || is_qos_key(key) || key == "Description";
    if (subject == Subject::account) return key == "Description" || key == "Organization";
    return subject == Subject::user && (key == "DefaultAccount" || key == "AdminLevel");
}

bool is_association_key(Subject subject, std::string_view key) {
    return subject != Subject::qos && (key != "Parent" || subject == Subject::account) &&
           std::ranges::any_of(association_labels, [&](const auto& entry) { return entry.first == key; });
}

std::string spelled_flags(std::string_view value) {
    if (value == "-1") return "-1";
    const auto known = list_items(known_qos_flags);
    std::vector<std::string> flags;
    for (const std::string& word : list_items(value)) {
        const auto found =
            std::ranges::find_if(known, [&](const std::string& flag) { return abbreviates(word, flag); });
        if (found == known.end()) {
            throw bare_error(fmt::format(" Unknown QOS flag used in:\n  '{}'\n Valid QOS flags are\n  '{}'", value,
                                         known_qos_flags));
        }
        flags.push_back(*found);
    }
    return join(flags, ",");
}

std::string spelled_level(const Clause& clause) {
    for (const char* level : {"None", "Operator", "Administrator"}) {
        if (abbreviates(clause.setting.value, level)) return level;
    }
    throw unknown_setting(clause.word);
}

AccountingSetting spelled_out(const Clause& clause) {
    AccountingSetting setting = clause.setting;
    auto& [key, value, change] = setting;
    if (change != AccountingSetting::Change::assign && key != "QOS" && key != "Preempt" && key != "Flags")
        throw unknown_setting(clause.word);
    value = key == "Flags" ? spelled_flags(value) : key == "AdminLevel" ? spelled_level(clause) : to_lower(value);
    if (!clause.attribute->tres.empty()) value = fmt::format("{}={}", clause.attribute->tres, value);
    if ((key == "QOS" || key == "Preempt") && (value.starts_with('+') || (value.starts_with('-') && value != "-1"))) {
        change = value.starts_with('+') ? AccountingSetting::Change::extend : AccountingSetting::Change::reduce;
        value.erase(0, 1);
    }
    return setting;
}

void check_limit(const Clause& clause, const AccountingSetting& setting, const Machine& machine) {
    try {
        Limits limits;
        set_limit(limits, setting.key, setting.value, machine);
    } catch (const Error& error) {
        if (setting.key.ends_with("Wall"))
            throw bare_error(fmt::format(" Bad {} time format: {}", setting.key, clause.word));
        if (setting.key.find("TRES") != std::string::npos) throw SlurmError(error.what());
        say(fmt::format("sacctmgr: error: Invalid value for {} ({})", clause.attribute->name, setting.value));
        throw unknown_setting(clause.word);
    }
}

/// Empty if the settings leave it unset.
std::string echoed_value(const AccountingSettings& settings, std::string_view key, const Machine& machine) {
    Limits limits;
    std::vector<std::string> items;
    for (const AccountingSetting& setting : settings) {
        if (setting.key != key || set_limit(limits, key, setting.value, machine)) continue;
        constexpr std::array signs{"", "+", "-"};
        for (const std::string& item : list_items(setting.value)) items.push_back(signs[index(setting.change)] + item);
    }
    std::ranges::sort(items);
    return is_limit_key(key) ? limit_text(limits, key, machine) : join(items, ",");
}

}  // namespace

SortedSettings::SortedSettings(const Phrase& phrase, const AccountDirectory& directory) {
    for (const Clause& clause : phrase.settings) {
        const std::string& key = clause.setting.key;
        const bool is_own = is_own_key(phrase.subject, key);
        if (!is_own && !is_association_key(phrase.subject, key)) {
            if (std::ranges::count(unenforced_keys, key) > 0) throw unsupported(fmt::format("the setting {}", key));
            throw unknown_setting(clause.word);
        }
        check_limit(clause, (is_own ? own : of_association).emplace_back(spelled_out(clause)), directory.machine);
    }
}

std::string value_in(const AccountingSettings& settings, std::string_view key) {
    const auto found = std::ranges::find(settings.rbegin(), settings.rend(), key, &AccountingSetting::key);
    return found == settings.rend() ? "" : found->value;
}

std::string echo_association(const AccountingSettings& settings, const Machine& machine) {
    std::string text;
    for (const auto& [key, label] : association_labels) {
        const std::string value = echoed_value(settings, key, machine);
        if (!value.empty()) text += fmt::format("  {:<14}= {}\n", label, value);
    }
    return text;
}

std::string echo_qos(const AccountingSettings& settings, const Machine& machine) {
    std::string text;
    const auto echo = [&](std::string_view key, const std::string& value) {
        if (!value.empty()) text += fmt::format("  {:<{}} = {}\n", key, key == "MaxJobsPerUser" ? 1 : 24, value);
    };
    const auto flags = list_items(value_in(settings, "Flags"));
    auto in_order = list_items(known_qos_flags);
    std::erase_if(in_order, [&](const std::string& flag) { return !lists(flags, flag); });
    echo("Flags", join(in_order, ","));
    echo("GraceTime", value_in(settings, "GraceTime"));
    for (const std::string_view key : limit_keys()) echo(key, echoed_value(settings, key, machine));
    echo("Preempt", echoed_value(settings, "Preempt", machine));
    if (const std::string mode = value_in(settings, "PreemptMode"); mode != "cluster")
        echo("PreemptMode", to_upper(mode));
    if (const auto time = parse_slurm_duration(value_in(settings, "PreemptExemptTime")); time && *time < forever)
        echo("PreemptExemptTime", format_duration(*time));
    echo("Priority", value_in(settings, "Priority"));
    for (const char* key : {"UsageFactor", "LimitFactor"}) {
        if (const auto factor = parse_number<double>(value_in(settings, key)))
            echo(key, fmt::format("{:.4f}", *factor));
    }
    return text;
}

std::string association_line(const DirectoryEntry& association) {
    const std::string start = fmt::format("  C = {:<10} A = ", association.text("Cluster"));
    const std::string& account = association.text("Account");
    const std::string& partition = association.text("Partition");
    if (!association.text("User").empty())
        return fmt::format("{}{:<20} U = {:<9}{}\n", start, account, association.text("User"),
                           partition.empty() ? "" : " P = " + partition);
    return start + account + (account == "root" ? "" : " of " + association.text("Parent")) + '\n';
}

AccountDirectory Proposal::outcome() const {
    AccountDirectory after = directory;
    try {
        after.apply(edits);
    } catch (const Error& error) {
        throw SlurmError(error.what());
    }
    return after;
}

void Proposal::commit() {
    static_cast<void>(outcome());
    print(report);
    if (!confirm(options, "Would you like to commit changes?")) return print(" Changes Discarded\n");
    const Reply reply = client.call(EditAccounting{directory.with_adoptions(edits)});
    if (const auto* refused = std::get_if<Refused>(&reply))
        throw bare_error(" Error with request: " + refused->message);
}

}  // namespace gemello
