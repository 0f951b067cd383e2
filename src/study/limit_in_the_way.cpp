#include "study/limit_in_the_way.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"

namespace gemello {
namespace {

/// What one of Slurm's reasons says of its limit.
class ReasonWords {
public:
    ReasonWords(const Machine& machine, std::string_view reason) : machine_(machine), reason_(to_lower(reason)) {}

    [[nodiscard]] bool has(std::string_view part) const { return reason_.find(part) != std::string::npos; }
    [[nodiscard]] bool per_user() const { return has("peruser") || has("assocmaxjobs") || has("assocmaxsubmit"); }
    [[nodiscard]] bool spans_jobs() const { return per_user() || has("peraccount") || has("grp"); }

    /// `2 nodes`; empty if these limits have no such one.
    [[nodiscard]] std::string amount(const Limits& limits) const {
        const Quota& quota = per_user() ? limits.per_user : has("peraccount") ? limits.per_account : limits.group;
        const auto jobs = [](std::int64_t most, const char* noun) {
            return most < unlimited ? counted(most, noun) : "";
        };
        if (has("submit")) return jobs(quota.submitted_jobs, "submitted job");
        if (has("jobs")) return jobs(quota.running_jobs, "running job");
        if (has("wallduration")) return limits.max_wall < forever ? format_duration(limits.max_wall) : "";
        const Resources& bound = spans_jobs()     ? quota.tres
                                 : has("qosmin")  ? limits.min_per_job
                                 : has("pernode") ? limits.max_per_node
                                                  : limits.max_per_job;
        std::vector<std::string> parts;
        for (std::size_t tres = 0; tres < resource_count(machine_) && !over_time(); ++tres) {
            const std::string name = tres_name(machine_, tres);
            if (!names(name) || bound[tres] == (has("qosmin") ? 0 : unlimited)) continue;
            parts.push_back(fmt::format(
                "{}={}", name, tres == Tres::memory ? format_memory_mib(bound[tres]) : std::to_string(bound[tres])));
        }
        for (const Allowance& allowance : limits.allowances) {
            if (allowance.kind == kind() && names(allowance.tres))
                parts.push_back(
                    fmt::format("{}={}{}", allowance.tres, allowance.amount, over_time() ? " in minutes" : ""));
        }
        return join(parts, " and ");
    }

    [[nodiscard]] std::string_view scope() const {
        return per_user()          ? "for each user"
               : has("peraccount") ? "for each account"
               : has("grp")        ? "for all its jobs together"
               : has("pernode")    ? "on each node"
               : has("qosmin")     ? "as the least for a job"
                                   : "for each job";
    }

private:
    [[nodiscard]] bool over_time() const { return has("minutes") || has("mins") || has("grpwall"); }

    [[nodiscard]] bool names(std::string_view tres) const {
        if (tres == "node" && has("pernode")) return false;
        return has(tres.substr(0, tres.find('/')));
    }

    [[nodiscard]] Allowance::Kind kind() const {
        using enum Allowance::Kind;
        if (has("runmin"))
            return has("grp") ? group_run_minutes : has("peruser") ? per_user_run_minutes : per_account_run_minutes;
        if (over_time()) return has("grp") ? group_minutes : max_minutes_per_job;
        if (spans_jobs()) return has("grp") ? group : has("peraccount") ? per_account : Allowance::Kind::per_user;
        return has("qosmin") ? min_per_job : has("pernode") ? max_per_node : max_per_job;
    }

    const Machine& machine_;
    std::string reason_;
};

/// The account and those above it, as far as the machine knows them.
std::vector<const Account*> lineage_of(const Machine& machine, std::string_view name) {
    const std::vector<Account>& accounts = machine.accounting.accounts;
    const auto named = [&](std::string_view wanted) {
        return std::ranges::find_if(accounts,
                                    [&](const Account& account) { return equal_ignoring_case(account.name, wanted); });
    };
    auto found = named(name);
    if (found == accounts.end()) {
        found = std::ranges::find_if(accounts, [&](const Account& account) {
            return std::ranges::any_of(
                account.adopts, [&](const std::string& start) { return to_lower(name).starts_with(to_lower(start)); });
        });
    }
    std::vector<const Account*> lineage;
    for (; found != accounts.end(); found = named(found->parent)) lineage.push_back(&*found);
    return lineage;
}

}  // namespace

bool LimitInTheWay::counts(const Machine& machine, const JobOwner& other) const {
    if (!spans_jobs || (!user.empty() && other.user != user)) return false;
    if (qos && other.qos != qos && machine.partitions[other.partition].qos != qos) return false;
    if (account.empty() || equal_ignoring_case(account, other.account)) return true;
    return std::ranges::count(lineage_of(machine, other.account), account, &Account::name) > 0;
}

LimitInTheWay find_limit(const Machine& machine, std::string_view reason, const JobOwner& job) {
    const ReasonWords words(machine, reason);
    LimitInTheWay limit{.spans_jobs = words.spans_jobs()};
    if (words.per_user()) limit.user = job.user;
    const auto is_set_by = [&](const Limits& limits, const std::string& holder) {
        const std::string amount = words.amount(limits);
        if (!amount.empty()) limit.text = fmt::format("{} has a limit of {} {}.", holder, amount, words.scope());
        return !amount.empty();
    };
    if (!reason.starts_with("Assoc")) {
        if (words.has("peraccount")) limit.account = job.account;
        std::vector<QosId> order{machine.partitions[job.partition].qos.value_or(job.qos), job.qos};
        if (machine.qos[job.qos].over_partition_qos) std::ranges::reverse(order);
        const auto found = std::ranges::find_if(
            order, [&](QosId id) { return is_set_by(machine.qos[id].limits, "The QOS " + machine.qos[id].name); });
        limit.qos = found != order.end() ? *found : job.qos;
        return limit;
    }
    limit.account = job.account;
    for (const Membership& membership : machine.accounting.memberships) {
        const bool applies =
            membership.user == job.user && equal_ignoring_case(membership.account, job.account) &&
            (membership.partition.empty() || membership.partition == machine.partitions[job.partition].name);
        if (!applies ||
            !is_set_by(membership.limits, fmt::format("The association of {} with {}", job.user, job.account)))
            continue;
        limit.user = job.user;
        return limit;
    }
    for (const Account* account : lineage_of(machine, job.account)) {
        if (!is_set_by(account->limits, "The account " + account->name)) continue;
        if (!words.per_user()) limit.account = account->name;
        return limit;
    }
    if (is_set_by(machine.accounting.limits, "The cluster") && !words.per_user()) limit.account.clear();
    return limit;
}

}  // namespace gemello
