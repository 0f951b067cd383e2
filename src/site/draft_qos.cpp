#include "base/text.h"
#include "base/units.h"
#include "machine/read.h"
#include "site/accounting_keys.h"
#include "site/drafter.h"

namespace gemello {
namespace {

/// sacctmgr prints a large amount in its unit, with a fraction if need be: `1.50T`.
std::int64_t tres_amount(const SiteSetting& setting, bool is_memory) {
    if (const auto whole = is_memory ? parse_memory_mib(setting.value) : parse_count(setting.value)) return *whole;
    const std::size_t unit_at = setting.value.find_last_of("0123456789") + 1;
    const auto number = parse_number<double>(std::string_view(setting.value).substr(0, unit_at));
    const auto unit = (is_memory ? parse_memory_mib : parse_count)('1' + setting.value.substr(unit_at));
    const double amount = number && unit ? *number * static_cast<double>(*unit) : -1;
    if (!(amount >= 0 && amount <= static_cast<double>(max_amount))) throw setting.bad("an amount, such as 64 or 500G");
    return static_cast<std::int64_t>(amount);
}

}  // namespace

std::vector<std::string> Drafter::need_qos(std::vector<std::string> names, const Origin& origin) {
    for (const std::string& name : names) {
        if (book_.qos.find(name) != nullptr) continue;
        book_.qos(name, origin);
        notes_.assume(origin, fmt::format("no file defines the QOS {}; it is created without limits", name));
    }
    return names;
}

void Drafter::write_limits(SiteRecord& record, bool of_qos, Draft& draft) {
    for (const SacctmgrLimit& limit : sacctmgr_limits()) {
        if (!of_qos && limit.association_name.empty()) continue;
        if (const auto setting = record.take(limit.name); setting && !setting->is_unlimited()) {
            if (limit.form == SacctmgrLimit::Form::minutes) {
                draft.from(*setting).duration(limit.key, setting->whole_minutes());
            } else if (setting->number() > 0 || limit.name != "MinPrioThresh") {
                draft.from(*setting).number(limit.key, setting->number());
            }
        }
        const std::string prefix = std::string(limit.name) + '=';
        std::map<std::string, SiteSetting> by_key;
        std::erase_if(record.settings, [&](const SiteSetting& each) {
            const auto key = each.key.starts_with(prefix) ? key_of_tres(each.key.substr(prefix.size())) : std::nullopt;
            if (key && !each.is_unlimited()) by_key[*key] = each;
            return key.has_value();
        });
        for (const auto& [key, setting] : by_key) {
            const std::int64_t amount = tres_amount(setting, key == "memory");
            if (amount == 0 && limit.key == "min_per_job") continue;
            write_value(fmt::format("{}.{}", limit.key, key), key == "memory" ? ConfForm::memory : ConfForm::number,
                        amount, draft.from(setting));
        }
    }
}

void Drafter::write_qos(Draft& draft) {
    // A QOS that another preempts is added to the list while it is read.
    for (std::size_t at = 0; at < book_.qos.names().size(); ++at) {
        const std::string name = book_.qos.names()[at];
        SiteRecord& qos = *book_.qos.find(name);
        draft.entry({"qos", name}, qos.head.origin);
        if (const auto priority = qos.take("Priority"); priority && priority->number() > 0)
            draft.from(*priority).number("priority", priority->number());
        SiteRecord flags = qos.take_items("Flags");
        for (const QosFlag& flag : qos_flags) {
            const auto is_this = [&](const SiteSetting& each) {
                return abbreviates(each.key, flag.name, std::min<std::size_t>(flag.name.size(), 11));
            };
            if (std::erase_if(flags.settings, is_this) > 0) draft.flag(flag.key, true);
        }
        notes_.leave_items(flags);
        write_limits(qos, true, draft);
        for (const auto& [key, own] : {std::pair("UsageFactor", "usage_factor"), {"LimitFactor", "limit_factor"}}) {
            if (const auto factor = qos.take(key); factor && factor->weight() != 1)
                draft.from(*factor).real(own, factor->weight());
        }
        if (const auto preempts = qos.take("Preempt")) {
            std::vector<std::string> names = preempts->names();
            std::erase_if(names, [&](const std::string& each) { return book_.removed_qos.contains(each); });
            draft.from(*preempts).list("preempts", need_qos(names, preempts->origin));
        }
        // Slurm does not tell a QOS's `off` from `cluster`.
        if (const auto written = qos.take("PreemptMode")) {
            const PreemptMode mode = preempt_mode_of(*written).value_or(PreemptMode::off);
            if (mode != PreemptMode::off) draft.text("preempt_mode", preempt_mode_names[index(mode)]);
        }
        if (const auto time = qos.take("PreemptExemptTime"); time && time->duration() < forever)
            draft.from(*time).duration("preempt_exempt_time", time->duration());
        if (const auto grace = qos.take("GraceTime")) {
            const Seconds time = parse_number(grace->value) ? Seconds(grace->number()) : grace->duration();
            if (time > Seconds(0)) draft.from(*grace).duration("grace_time", time);
        }
        notes_.leave(qos);
    }
}

}  // namespace gemello
