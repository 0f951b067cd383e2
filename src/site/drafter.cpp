#include "site/drafter.h"

#include "base/text.h"
#include "machine/section.h"
#include "site/draft_fabric.h"

namespace gemello {
namespace {

SiteSetting take_cluster_name(SiteConfig& config, const std::string& fallback) {
    if (auto name = config.settings.take("ClusterName")) return {name->key, to_lower(name->value), name->origin};
    const std::string name = is_valid_name(fallback) ? to_lower(fallback) : "site";
    config.notes.assume({}, fmt::format("no file has a ClusterName, so the machine is called {}", name));
    return {"ClusterName", name};
}

}  // namespace

Drafter::Drafter(SiteConfig& config, const std::string& fallback_name)
    : config_(config),
      settings_(config.settings),
      notes_(config.notes),
      name_(take_cluster_name(config, fallback_name)),
      nodes_(config),
      book_(make_account_book(std::move(config.accounting), name_.value, config.notes)),
      scheduler_parameters_(settings_.take_items("SchedulerParameters")) {}

/// The parts are made in the order in which they need each other, and put together in the order in which one reads.
Draft Drafter::write() && {
    Draft top;
    Draft nodes;
    Draft policy;
    Draft partitions;
    Draft accounting;
    Draft qos;
    Draft rest;
    top.number("format", 1);
    top.from(name_).text("name", name_.value);
    write_node_types(nodes);
    check_gres_conf(config_, nodes_);
    write_switches(rest);
    write_reservations(rest);
    write_outages(rest);
    write_fabric(config_, nodes_.names(), rest);
    write_licenses(policy);
    write_priority(policy);
    write_scheduling(policy);
    write_preemption(policy);
    write_site(policy);
    write_partitions(top, partitions);
    write_accounting(accounting);
    write_qos(qos);
    notes_.leave_items(scheduler_parameters_);
    notes_.leave(settings_);
    for (const Draft* part : {&nodes, &partitions, &policy, &qos, &accounting, &rest}) top.append(*part);
    return top;
}

std::int64_t Drafter::conf_value(const SiteSetting& setting, ConfForm form) {
    if (form == ConfForm::flag) return setting.flag() ? 1 : 0;
    if (form == ConfForm::time) return setting.whole_minutes().count();
    return form == ConfForm::minutes ? std::min(setting.number(), forever.count()) * 60 : setting.number();
}

void Drafter::write_value(std::string_view key, ConfForm form, std::int64_t value, Draft& draft) {
    switch (form) {
        case ConfForm::number: return draft.number(key, value);
        case ConfForm::memory: return draft.memory(key, std::min(value, std::int64_t{1} << 40));
        case ConfForm::flag: return draft.flag(key, value != 0);
        default: return draft.duration(key, Seconds(value));
    }
}

std::optional<std::string> Drafter::key_of_tres(std::string_view tres) const {
    const auto among = [&](std::string_view prefix, const std::vector<std::string>& names, std::string_view table) {
        for (const std::string& name : names) {
            if (equal_ignoring_case(tres, std::string(prefix) + name))
                return std::optional(std::string(table) + toml_key(name));
        }
        return std::optional<std::string>();
    };
    for (const auto& [name, key] : {std::pair("cpu", "cpus"),
                                    {"mem", "memory"},
                                    {"node", "nodes"},
                                    {"gres/gpu", "gpus"},
                                    {"billing", "billing"}}) {
        if (equal_ignoring_case(tres, name)) return key;
    }
    if (auto key = among("gres/", gres_, "")) return key;
    if (auto key = among("gres/gpu:", gpu_types_, "gpu_types.")) return key;
    return among("license/", licenses_, "licenses.");
}

}  // namespace gemello
