#include "live/accounting_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <variant>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

namespace gemello {
namespace {

constexpr std::array<std::string_view, 13> all_limit_keys{"GrpJobs",
                                                          "GrpSubmitJobs",
                                                          "GrpTRES",
                                                          "MaxJobsPerAccount",
                                                          "MaxJobsPerUser",
                                                          "MaxSubmitJobsPerAccount",
                                                          "MaxSubmitJobsPerUser",
                                                          "MaxTRESPerAccount",
                                                          "MaxTRESPerJob",
                                                          "MaxTRESPerNode",
                                                          "MaxTRESPerUser",
                                                          "MinTRESPerJob",
                                                          "MaxWall"};

using LimitPlace = std::variant<std::monostate, std::int64_t*, Resources*, Seconds*>;

LimitPlace place_of_limit(Limits& limits, std::string_view key) {
    if (key == "GrpJobs") return &limits.group.running_jobs;
    if (key == "GrpSubmitJobs") return &limits.group.submitted_jobs;
    if (key == "GrpTRES") return &limits.group.tres;
    if (key == "MaxJobsPerAccount") return &limits.per_account.running_jobs;
    if (key == "MaxJobsPerUser") return &limits.per_user.running_jobs;
    if (key == "MaxSubmitJobsPerAccount") return &limits.per_account.submitted_jobs;
    if (key == "MaxSubmitJobsPerUser") return &limits.per_user.submitted_jobs;
    if (key == "MaxTRESPerAccount") return &limits.per_account.tres;
    if (key == "MaxTRESPerJob") return &limits.max_per_job;
    if (key == "MaxTRESPerNode") return &limits.max_per_node;
    if (key == "MaxTRESPerUser") return &limits.per_user.tres;
    if (key == "MinTRESPerJob") return &limits.min_per_job;
    if (key == "MaxWall") return &limits.max_wall;
    return {};
}

std::int64_t unset_amount(std::string_view key) {
    return key == "MinTRESPerJob" ? 0 : unlimited;
}

void set_amount(Resources& amounts, std::string_view item, std::int64_t unset, const Machine& machine) {
    const std::size_t equals = item.find('=');
    const std::string name = to_lower(item.substr(0, equals));
    const std::string_view text = equals == item.npos ? "" : item.substr(equals + 1);
    for (std::size_t tres = 0; tres < Tres::first_gres + machine.gres.size(); ++tres) {
        if (tres_name(machine, tres) != name) continue;
        const auto count = text == "-1" ? unset : tres == Tres::memory ? parse_memory_mib(text) : parse_count(text);
        if (!count || *count > unlimited) throw Error(fmt::format("Invalid value for {} ({})", name, text));
        amounts[tres] = *count;
        return;
    }
    if (name == "billing") throw Error("the twin does not support limits on billing");
    throw Error("slurmdb_format_tres_str: no TRES known by type " + name);
}

}  // namespace

std::span<const std::string_view> limit_keys() {
    return all_limit_keys;
}

std::string limit_text(Limits limits, std::string_view key, const Machine& machine) {
    const LimitPlace place = place_of_limit(limits, key);
    if (const auto* count = std::get_if<std::int64_t*>(&place))
        return **count == unlimited ? "" : std::to_string(**count);
    if (const auto* wall = std::get_if<Seconds*>(&place)) return **wall >= forever ? "" : format_duration(**wall);
    const Resources& amounts = *std::get<Resources*>(place);
    std::vector<std::string> items;
    for (std::size_t tres = 0; tres < Tres::first_gres + machine.gres.size(); ++tres) {
        if (amounts[tres] == unset_amount(key)) continue;
        items.push_back(tres_name(machine, tres) + '=' +
                        (tres == Tres::memory ? format_memory_mib(amounts[tres]) : std::to_string(amounts[tres])));
    }
    std::ranges::sort(items);
    return join(items, ",");
}

bool set_limit(Limits& limits, std::string_view key, std::string_view text, const Machine& machine) {
    const LimitPlace place = place_of_limit(limits, key);
    if (const auto* count = std::get_if<std::int64_t*>(&place)) {
        **count = setting_number(key, text, unlimited);
    } else if (const auto* wall = std::get_if<Seconds*>(&place)) {
        const auto duration = text == "-1" ? forever : parse_slurm_duration(text);
        if (!duration) throw Error(fmt::format("Bad MaxWall time format: {}", text));
        **wall = *duration >= forever ? forever : std::chrono::ceil<std::chrono::minutes>(*duration);
    } else if (const auto* amounts = std::get_if<Resources*>(&place)) {
        for (const std::string_view item : split(text, ',')) set_amount(**amounts, item, unset_amount(key), machine);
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
