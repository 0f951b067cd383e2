#include "live/accounting_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <variant>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "request/rules.h"

namespace gemello {
namespace {

constexpr auto all_limit_keys = std::to_array<std::string_view>({"GrpJobs",
                                                                 "GrpJobsAccrue",
                                                                 "GrpSubmitJobs",
                                                                 "GrpTRES",
                                                                 "GrpTRESMins",
                                                                 "GrpTRESRunMins",
                                                                 "GrpWall",
                                                                 "MaxJobsAccruePerAccount",
                                                                 "MaxJobsAccruePerUser",
                                                                 "MaxJobsPerAccount",
                                                                 "MaxJobsPerUser",
                                                                 "MaxSubmitJobsPerAccount",
                                                                 "MaxSubmitJobsPerUser",
                                                                 "MaxTRESPerAccount",
                                                                 "MaxTRESPerJob",
                                                                 "MaxTRESPerNode",
                                                                 "MaxTRESPerUser",
                                                                 "MinPrioThresh",
                                                                 "MinTRESPerJob",
                                                                 "MaxTRESMins",
                                                                 "MaxTRESRunMinsPerAccount",
                                                                 "MaxTRESRunMinsPerUser",
                                                                 "MaxWall"});

constexpr std::string_view wall_tres = "wall";

/// A limit on each of several resources. Those that `amounts` cannot hold, or all if it is null, are allowances.
struct TresLimit {
    Allowance::Kind kind{};
    Resources* amounts = nullptr;
};

struct GroupWall {};

using LimitPlace = std::variant<std::monostate, std::int64_t*, TresLimit, Seconds*, GroupWall>;

LimitPlace place_of_limit(Limits& limits, std::string_view key) {
    using Kind = Allowance::Kind;
    if (key == "GrpJobs") return &limits.group.running_jobs;
    if (key == "GrpJobsAccrue") return &limits.group.accruing_jobs;
    if (key == "GrpSubmitJobs") return &limits.group.submitted_jobs;
    if (key == "GrpTRES") return TresLimit{Kind::group, &limits.group.tres};
    if (key == "GrpTRESMins") return TresLimit{Kind::group_minutes};
    if (key == "GrpTRESRunMins") return TresLimit{Kind::group_run_minutes};
    if (key == "GrpWall") return GroupWall{};
    if (key == "MaxJobsAccruePerAccount") return &limits.per_account.accruing_jobs;
    if (key == "MaxJobsAccruePerUser") return &limits.per_user.accruing_jobs;
    if (key == "MaxJobsPerAccount") return &limits.per_account.running_jobs;
    if (key == "MaxJobsPerUser") return &limits.per_user.running_jobs;
    if (key == "MaxSubmitJobsPerAccount") return &limits.per_account.submitted_jobs;
    if (key == "MaxSubmitJobsPerUser") return &limits.per_user.submitted_jobs;
    if (key == "MaxTRESPerAccount") return TresLimit{Kind::per_account, &limits.per_account.tres};
    if (key == "MaxTRESPerJob") return TresLimit{Kind::max_per_job, &limits.max_per_job};
    if (key == "MaxTRESPerNode") return TresLimit{Kind::max_per_node, &limits.max_per_node};
    if (key == "MaxTRESPerUser") return TresLimit{Kind::per_user, &limits.per_user.tres};
    if (key == "MinPrioThresh") return &limits.min_priority_to_reserve;
    if (key == "MinTRESPerJob") return TresLimit{Kind::min_per_job, &limits.min_per_job};
    if (key == "MaxTRESMins") return TresLimit{Kind::max_minutes_per_job};
    if (key == "MaxTRESRunMinsPerAccount") return TresLimit{Kind::per_account_run_minutes};
    if (key == "MaxTRESRunMinsPerUser") return TresLimit{Kind::per_user_run_minutes};
    if (key == "MaxWall") return &limits.max_wall;
    return {};
}

std::int64_t unset_amount(std::string_view key) {
    return key.starts_with("Min") ? 0 : unlimited;
}

void set_allowance(Limits& limits, const Allowance& allowance, std::int64_t unset) {
    std::erase_if(limits.allowances,
                  [&](const Allowance& old) { return old.kind == allowance.kind && old.tres == allowance.tres; });
    if (allowance.amount != unset) limits.allowances.push_back(allowance);
}

void set_amount(Limits& limits, const TresLimit& limit, std::string_view item, std::int64_t unset,
                const Machine& machine) {
    const std::size_t equals = item.find('=');
    const std::string name = to_lower(item.substr(0, equals));
    const std::string_view text = equals == item.npos ? "" : item.substr(equals + 1);
    const auto meter = name == wall_tres ? std::nullopt : find_meter(machine, name);
    if (!meter) throw Error("slurmdb_format_tres_str: no TRES known by type " + name);
    const auto count = text == "-1" ? unset : name == "mem" ? parse_memory_mib(text) : parse_count(text);
    if (!count || *count > unlimited) throw Error(fmt::format("Invalid value for {} ({})", name, text));
    if (limit.amounts != nullptr && meter->kind == Meter::Kind::resource) {
        (*limit.amounts)[meter->which] = *count;
    } else {
        set_allowance(limits, {limit.kind, name, *count}, unset);
    }
}

std::string tres_limit_text(const Limits& limits, const TresLimit& limit, std::int64_t unset, const Machine& machine) {
    std::vector<std::string> items;
    const auto add = [&](const std::string& name, std::int64_t count) {
        if (count != unset)
            items.push_back(name + '=' + (name == "mem" ? format_memory_mib(count) : std::to_string(count)));
    };
    for (std::size_t tres = 0; limit.amounts != nullptr && tres < resource_count(machine); ++tres)
        add(tres_name(machine, tres), (*limit.amounts)[tres]);
    for (const Allowance& allowance : limits.allowances) {
        if (allowance.kind == limit.kind && allowance.tres != wall_tres) add(allowance.tres, allowance.amount);
    }
    std::ranges::sort(items);
    return join(items, ",");
}

Seconds whole_minutes_of(std::string_view key, std::string_view text) {
    const auto duration = text == "-1" ? forever : parse_slurm_duration(text);
    if (!duration) throw Error(fmt::format("Bad {} time format: {}", key, text));
    return *duration >= forever ? forever : std::chrono::ceil<std::chrono::minutes>(*duration);
}

}  // namespace

std::span<const std::string_view> limit_keys() {
    return all_limit_keys;
}

std::string limit_text(Limits limits, std::string_view key, const Machine& machine) {
    const LimitPlace place = place_of_limit(limits, key);
    if (const auto* count = std::get_if<std::int64_t*>(&place))
        return **count == unset_amount(key) ? "" : std::to_string(**count);
    if (const auto* wall = std::get_if<Seconds*>(&place)) return **wall >= forever ? "" : format_duration(**wall);
    if (const auto* limit = std::get_if<TresLimit>(&place))
        return tres_limit_text(limits, *limit, unset_amount(key), machine);
    const auto wall = std::ranges::find(limits.allowances, wall_tres, &Allowance::tres);
    return wall == limits.allowances.end() ? "" : format_duration(std::chrono::minutes(wall->amount));
}

bool set_limit(Limits& limits, std::string_view key, std::string_view text, const Machine& machine) {
    const LimitPlace place = place_of_limit(limits, key);
    if (const auto* count = std::get_if<std::int64_t*>(&place)) {
        **count = setting_number(key, text, unset_amount(key));
    } else if (const auto* wall = std::get_if<Seconds*>(&place)) {
        **wall = whole_minutes_of(key, text);
    } else if (const auto* limit = std::get_if<TresLimit>(&place)) {
        for (const std::string_view item : split(text, ','))
            set_amount(limits, *limit, item, unset_amount(key), machine);
    } else if (std::holds_alternative<GroupWall>(place)) {
        const Seconds time = whole_minutes_of(key, text);
        const std::int64_t minutes = time >= forever ? unlimited : time / std::chrono::minutes(1);
        set_allowance(limits, {Allowance::Kind::group_minutes, std::string(wall_tres), minutes}, unlimited);
    }
    return place.index() != 0;
}

std::int64_t setting_number(std::string_view key, std::string_view text, std::int64_t cleared) {
    if (text == "-1") return cleared;
    const auto number = parse_number<std::uint32_t>(text);
    if (!number) throw Error(fmt::format("Invalid value for {} ({})", key, text));
    return *number;
}

}  // namespace gemello
