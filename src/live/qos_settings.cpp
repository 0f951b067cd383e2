#include "live/qos_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "live/accounting_limits.h"
#include "machine/read.h"

namespace gemello {
namespace {

using QosChange = AccountingSetting::Change;

constexpr std::array<std::pair<std::string_view, bool Qos::*>, 8> qos_flag_names{{
    {"DenyOnLimit", &Qos::deny_on_limit},
    {"NoReserve", &Qos::no_reserve},
    {"PartitionMaxNodes", &Qos::over_partition_max_nodes},
    {"PartitionMinNodes", &Qos::over_partition_min_nodes},
    {"OverPartQOS", &Qos::over_partition_qos},
    {"PartitionTimeLimit", &Qos::over_partition_time},
    {"RequiresReservation", &Qos::requires_reservation},
    {"NoDecay", &Qos::no_decay},
}};

Error bad_qos_value(const AccountingSetting& setting) {
    return Error(fmt::format("Invalid value for {} ({})", setting.key, setting.value));
}

void set_flags(Qos& qos, const AccountingSetting& setting) {
    if (setting.change == QosChange::assign) {
        for (const auto& [name, flag] : qos_flag_names) qos.*flag = false;
    }
    if (setting.value == "-1") return;
    for (const std::string_view word : split(setting.value, ',')) {
        const auto* known = std::ranges::find(qos_flag_names, word, [](const auto& entry) { return entry.first; });
        if (known != qos_flag_names.end()) {
            qos.*known->second = setting.change != QosChange::reduce;
        } else if (setting.change != QosChange::reduce) {
            throw Error(fmt::format("the twin does not support the QOS flag {}", word));
        }
    }
}

double qos_factor(const AccountingSetting& setting) {
    const auto factor = setting.value == "-1" ? 1 : parse_number<double>(setting.value);
    if (!factor || !std::isfinite(*factor) || *factor < 0) throw bad_qos_value(setting);
    return *factor;
}

/// Slurm does not tell `off` from `cluster`, which is the machine's mode.
std::optional<PreemptMode> qos_preempt_mode(const AccountingSetting& setting) {
    std::optional<PreemptMode> mode;
    for (const std::string_view word : split(setting.value, ',')) {
        if (word == "cluster" || word == "off" || word == "gang") continue;
        const auto* known = std::ranges::find(preempt_mode_names, word);
        if (known == preempt_mode_names.end() || mode) throw bad_qos_value(setting);
        mode = static_cast<PreemptMode>(known - preempt_mode_names.begin());
    }
    return mode;
}

std::optional<Seconds> qos_exempt_time(const AccountingSetting& setting) {
    const auto time = setting.value == "-1" ? forever : parse_slurm_duration(setting.value);
    if (!time) throw bad_qos_value(setting);
    return *time >= forever ? std::nullopt : time;
}

void set_preempted(Machine& machine, QosId id, const AccountingSetting& setting) {
    std::vector<QosId>& list = machine.qos[id].preempts;
    if (setting.change == QosChange::assign) list.clear();
    for (const std::string_view name : split(setting.value == "-1" ? "" : std::string_view(setting.value), ',')) {
        if (name.empty()) continue;
        std::erase(list, qos_named(machine, name));
        if (setting.change != QosChange::reduce) list.push_back(qos_named(machine, name));
    }
    if (preempts_in_turn(machine, id)) throw Error("QOS Preemption loop detected");
}

}  // namespace

bool is_qos_key(std::string_view key) {
    constexpr auto keys = std::to_array<std::string_view>({"Priority", "Flags", "UsageFactor", "LimitFactor",
                                                           "GraceTime", "Preempt", "PreemptMode", "PreemptExemptTime"});
    return std::ranges::count(keys, key) > 0;
}

void set_qos(Machine& machine, QosId id, const AccountingSetting& setting) {
    Qos& qos = machine.qos[id];
    const std::string& key = setting.key;
    if (key == "Priority") qos.priority = setting_number(key, setting.value, 0);
    if (key == "Flags") set_flags(qos, setting);
    if (key == "UsageFactor") qos.usage_factor = qos_factor(setting);
    if (key == "LimitFactor") qos.limit_factor = qos_factor(setting) > 0 ? qos_factor(setting) : 1;
    if (key == "GraceTime") qos.grace_time = Seconds(setting_number(key, setting.value, 0));
    if (key == "Preempt") set_preempted(machine, id, setting);
    if (key == "PreemptMode") qos.preempt_mode = qos_preempt_mode(setting);
    if (key == "PreemptExemptTime") qos.preempt_exempt_time = qos_exempt_time(setting);
}

std::vector<std::pair<std::string, std::string>> qos_texts(const Machine& machine, const Qos& qos) {
    std::vector<std::string> flags;
    for (const auto& [name, flag] : qos_flag_names) {
        if (qos.*flag) flags.emplace_back(name);
    }
    std::vector<std::string> preempted;
    preempted.reserve(qos.preempts.size());
    for (const QosId id : qos.preempts) preempted.push_back(machine.qos[id].name);
    std::ranges::sort(preempted);
    return {{"Priority", std::to_string(qos.priority)},
            {"Flags", join(flags, ",")},
            {"UsageFactor", fmt::format("{:.6f}", qos.usage_factor)},
            {"LimitFactor", qos.limit_factor == 1 ? "" : fmt::format("{:.6f}", qos.limit_factor)},
            {"GraceTime", format_duration(qos.grace_time)},
            {"Preempt", join(preempted, ",")},
            {"PreemptMode", std::string(qos.preempt_mode ? preempt_mode_names[index(*qos.preempt_mode)] : "cluster")},
            {"PreemptExemptTime", qos.preempt_exempt_time ? format_duration(*qos.preempt_exempt_time) : ""}};
}

std::optional<QosId> find_qos(const Machine& machine, std::string_view name) {
    for (const Qos& qos : machine.qos) {
        if (equal_ignoring_case(qos.name, name)) return machine.qos.id_of(qos);
    }
    return std::nullopt;
}

QosId qos_named(const Machine& machine, std::string_view name) {
    if (const auto id = find_qos(machine, name)) return *id;
    std::vector<std::string> names;
    for (const Qos& qos : machine.qos) names.push_back(qos.name);
    throw Error(fmt::format("You gave a bad qos '{}'. Valid QOS's are {}", name, join(names, ",")));
}

}  // namespace gemello
