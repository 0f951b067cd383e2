#include "site/accounting_keys.h"

#include <pwd.h>
#include <unistd.h>

#include "base/replace.h"
#include "base/text.h"
#include "site/site_setting.h"

namespace gemello {
namespace {

using LimitForm = SacctmgrLimit::Form;

// A short form stands for the first of these that it starts.
constexpr SacctmgrLimit all_sacctmgr_limits[] = {
    {"MaxWallDurationPerJob", "MaxWall", LimitForm::minutes, "max_wall"},
    {"MaxTRESPerJob", "MaxTRESPerJob", LimitForm::resources, "max_per_job", "MaxTRESPJ"},
    {"MaxTRESPerNode", "MaxTRESPerNode", LimitForm::resources, "max_per_node", "MaxTRESPN"},
    {"MinTRESPerJob", "", LimitForm::resources, "min_per_job"},
    {"MaxTRESMinsPerJob", "MaxTRESMinsPerJob", LimitForm::resources, "max_minutes_per_job", "MaxTRESMinsPJ"},
    {"MaxTRESPerUser", "", LimitForm::resources, "per_user", "MaxTRESPU"},
    {"MaxJobsPerUser", "MaxJobs", LimitForm::jobs, "per_user.running_jobs", "MaxJobsPU"},
    {"MaxSubmitJobsPerUser", "MaxSubmitJobs", LimitForm::jobs, "per_user.submitted_jobs",
     "MaxSubmitPU MaxSubmitJobsPU"},
    {"MaxJobsAccruePerUser", "MaxJobsAccrue", LimitForm::jobs, "per_user.accruing_jobs", "MaxJobsAccruePU"},
    {"MaxTRESRunMinsPU", "", LimitForm::resources, "per_user_run_minutes", "MaxTRESRunMinsPerUser"},
    {"MaxTRESPerAccount", "", LimitForm::resources, "per_account", "MaxTRESPA"},
    {"MaxJobsPerAccount", "", LimitForm::jobs, "per_account.running_jobs", "MaxJobsPA"},
    {"MaxSubmitJobsPerAccount", "", LimitForm::jobs, "per_account.submitted_jobs", "MaxSubmitPA MaxSubmitJobsPA"},
    {"MaxJobsAccruePerAccount", "", LimitForm::jobs, "per_account.accruing_jobs", "MaxJobsAccruePA"},
    {"MaxTRESRunMinsPA", "", LimitForm::resources, "per_account_run_minutes", "MaxTRESRunMinsPerAccount"},
    {"GrpTRES", "GrpTRES", LimitForm::resources, "group"},
    {"GrpJobs", "GrpJobs", LimitForm::jobs, "group.running_jobs"},
    {"GrpSubmitJobs", "GrpSubmitJobs", LimitForm::jobs, "group.submitted_jobs"},
    {"GrpJobsAccrue", "GrpJobsAccrue", LimitForm::jobs, "group.accruing_jobs"},
    {"GrpTRESMins", "GrpTRESMins", LimitForm::resources, "group_minutes"},
    {"GrpTRESRunMins", "GrpTRESRunMins", LimitForm::resources, "group_run_minutes"},
    {"GrpWall", "GrpWall", LimitForm::minutes, "group_wall"},
    {"MinPrioThresh", "MinPrioThresh", LimitForm::jobs, "min_priority_to_reserve", "MinPrioThreshold"},
};

/// Each key with its other spellings, the starts of any of which will do.
constexpr std::pair<std::string_view, std::string_view> other_accounting_keys[] = {
    {"Name", "Names"},
    {"Account", "Accounts Acct"},
    {"User", "Users"},
    {"Cluster", "Clusters"},
    {"Partition", "Partitions"},
    {"Parent", "Parents ParentName ParName"},
    {"Fairshare", "Shares RawShares"},
    {"Priority", ""},
    {"QOS", "QosLevel"},
    {"DefaultAccount", "DefAcct"},
    {"DefaultQOS", "DefQOS"},
    {"Flags", ""},
    {"GraceTime", ""},
    {"Preempt", ""},
    {"PreemptMode", ""},
    {"PreemptExemptTime", ""},
    {"UsageFactor", ""},
    {"UsageThreshold", ""},
    {"LimitFactor", ""},
    {"RawUsage", ""},
    {"Description", ""},
    {"Organization", ""},
    {"AdminLevel", ""},
    {"GrpTRES=cpu", "GrpCPUs"},
    {"GrpTRES=mem", "GrpMemory"},
    {"GrpTRES=node", "GrpNodes"},
    {"GrpTRESMins=cpu", "GrpCPUMins"},
    {"GrpTRESRunMins=cpu", "GrpCPURunMins"},
    {"MaxTRESPerJob=cpu", "MaxCPUsPerJob"},
    {"MaxTRESPerJob=node", "MaxNodesPerJob"},
    {"MaxTRESMinsPerJob=cpu", "MaxCPUMinsPerJob"},
    {"MaxTRESPerUser=cpu", "MaxCPUsPerUser MaxCPUsPU"},
    {"MaxTRESPerUser=node", "MaxNodesPerUser MaxNodesPU"},
    {"MinTRESPerJob=cpu", "MinCPUsPerJob"},
};

}  // namespace

std::span<const SacctmgrLimit> sacctmgr_limits() {
    return all_sacctmgr_limits;
}

std::string accounting_key(std::string_view written) {
    std::string word = replaced(written, {{" ", ""}});
    if (word.empty()) return word;
    for (const SacctmgrLimit& limit : all_sacctmgr_limits) {
        if (abbreviates(word, limit.name, 4) || is_listed(word, limit.spellings)) return std::string(limit.name);
    }
    for (const auto& [key, spellings] : other_accounting_keys) {
        if (abbreviates(word, key, 3)) return std::string(key);
        for (const std::string_view spelling : split(spellings, ' ')) {
            if (abbreviates(word, spelling, 3)) return std::string(key);
        }
    }
    return word;
}

std::string invoking_user() {
    const passwd* entry = getpwuid(geteuid());
    return entry != nullptr ? entry->pw_name : std::to_string(geteuid());
}

}  // namespace gemello
