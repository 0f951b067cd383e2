#include "base/text.h"
#include "machine/read.h"
#include "site/drafter.h"

namespace gemello {
namespace {

/// The position of the setting's value among `names`.
std::size_t choice_of(const SiteSetting& setting, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, to_lower(setting.value));
    if (found == names.end())
        throw setting.bad("one of " + join(std::vector<std::string>(names.begin(), names.end()), ", "));
    return found - names.begin();
}

/// Whether it names that plugin, as `select/linear` or as `linear`.
bool is_plugin(const std::optional<SiteSetting>& setting, std::string_view names) {
    return setting && is_listed(std::string_view(setting->value).substr(setting->value.find('/') + 1), names);
}

void write_priority_flags(SiteRecord& flags, Draft& draft) {
    draft.from(flags.head);
    const bool classic = flags.take("NO_FAIR_TREE").has_value();
    const bool oblivious = flags.take("DEPTH_OBLIVIOUS").has_value();
    if (classic || oblivious)
        draft.text("fair_share",
                   share_algorithm_names[index(oblivious ? ShareAlgorithm::depth_oblivious : ShareAlgorithm::classic)]);
    const bool none_normal = flags.take("NO_NORMAL_ALL").has_value();
    for (const ConfKey<Priority>& flag : priority_flag_keys) {
        if (flags.take(flag.name) || (none_normal && flag.name.starts_with("NO_NORMAL")))
            draft.flag(flag.key, flag.default_value() == 0);
    }
}

}  // namespace

std::optional<PreemptMode> Drafter::preempt_mode_of(const SiteSetting& setting) {
    std::optional<PreemptMode> mode;
    const std::vector<std::string> words = setting.names();
    for (const std::string& word : words) {
        const SiteSetting one{setting.key, word == "on" ? "suspend" : word, setting.origin};
        if (word == "gang") {
            if (std::ranges::count(words, "suspend") == 0) notes_.unmodelled(one, "jobs take no turns on a CPU");
            mode = mode.value_or(PreemptMode::off);
        } else if (is_listed(word, "within priority checkpoint")) {
            notes_.unmodelled(one);
        } else if (word != "cluster") {
            mode = static_cast<PreemptMode>(choice_of(one, preempt_mode_names));
        }
    }
    return mode;
}

void Drafter::write_licenses(Draft& draft) {
    SiteRecord counts;
    const SiteSetting listed = settings_.take("Licenses").value_or(SiteSetting());
    for (const std::string_view item : split(listed.value, listed.value.find(';') == std::string::npos ? ',' : ';')) {
        const std::size_t mark = item.find_first_of(":*");
        counts.set({std::string(trim(item.substr(0, mark))),
                    mark == std::string_view::npos ? "1" : std::string(trim(item.substr(mark + 1))), listed.origin});
    }
    for (const SiteRecord& shown : config_.licenses) {
        if (const SiteSetting* total = shown.find("Total")) counts.set({shown.head.value, total->value, total->origin});
    }
    std::ranges::sort(counts.settings, {}, &SiteSetting::key);
    draft.section("licenses");
    for (const SiteSetting& count : counts.settings) {
        if (count.key.empty()) continue;
        draft.from(count).number(toml_key(count.key), count.number());
        licenses_.push_back(count.key);
    }
}

void Drafter::write_priority(Draft& draft) {
    draft.section("priority");
    const auto type = settings_.take("PriorityType");
    SiteRecord flags = settings_.take_items("PriorityFlags");
    if (!is_plugin(type, "multifactor")) {
        if (type && !is_plugin(type, "basic")) notes_.unmodelled(*type, "jobs go by the order of submission");
        const char* why = type ? "PriorityType is not priority/multifactor"
                               : "without a PriorityType, Slurm before 23.11 is first come, first served";
        std::erase_if(settings_.settings, [&](const SiteSetting& each) {
            if (!is_listed(each.key, "Priority* FairShareDampeningFactor")) return false;
            notes_.assume(each.origin, fmt::format("{} has no effect: {}", each.text(), why));
            return true;
        });
        if (flags.take("MAX_TRES")) draft.flag("bill_largest_tres", true);
        return notes_.leave_items(flags);
    }
    write_keys<Priority>(priority_conf_keys, settings_, draft);
    if (const auto reset = settings_.take("PriorityUsageResetPeriod"); reset && !is_listed(reset->value, "none now"))
        draft.text("usage_reset", usage_reset_names[choice_of(*reset, usage_reset_names)]);
    write_priority_flags(flags, draft);
    notes_.leave_items(flags);
    SiteRecord weights = settings_.take_items("PriorityWeightTRES");
    std::map<std::string, double> by_key;
    std::erase_if(weights.settings, [&](const SiteSetting& each) {
        const auto key = key_of_tres(each.key);
        if (key && each.weight() > 0) by_key[*key] = each.weight(each.is("mem"));
        return key.has_value();
    });
    for (const auto& [key, weight] : by_key) draft.from(weights.head).real("weight_tres." + key, weight);
    notes_.leave_items(weights);
}

void Drafter::write_selection(Draft& draft) {
    const auto type = settings_.take("SelectType");
    SiteRecord parameters = settings_.take_items("SelectTypeParameters");
    const auto has = [&](std::string_view names) {
        return std::ranges::any_of(parameters.settings,
                                   [&](const SiteSetting& each) { return is_listed(each.key, names); });
    };
    const bool by_parts = has("CR_CPU CR_Core CR_Socket CR_CPU_Memory CR_Core_Memory CR_Socket_Memory");
    const bool linear = type ? is_plugin(type, "linear") : !by_parts && !config_.from_scontrol;
    if (!type && linear) notes_.assume({}, "without a SelectType, Slurm before 23.11 gives jobs whole nodes");
    if (type && !is_plugin(type, "linear cons_res cons_tres")) notes_.unmodelled(*type, "taken for select/cons_tres");
    if (linear) draft.flag("whole_nodes", true);
    if (linear ? !has("CR_Memory") : has("CR_CPU CR_Core CR_Socket") && !has("CR_Memory"))
        draft.flag("count_memory", false);
    least_loaded_first_ = parameters.take("CR_LLN").has_value();
    for (const char* item : {"CR_CPU", "CR_Core", "CR_CPU_Memory", "CR_Core_Memory", "CR_Memory"})
        parameters.take(item);
    notes_.leave_items(parameters);

    const auto topology = settings_.take("TopologyPlugin");
    const bool wants_tree = is_plugin(topology, "tree") || (!topology && config_.from_scontrol && has_switches_);
    if (topology && !is_plugin(topology, "tree none default flat")) notes_.unmodelled(*topology);
    if (wants_tree && !has_switches_)
        notes_.assume(topology->origin, "no file has the switches of topology/tree, so nodes are chosen without them");
    if (!wants_tree && has_switches_) draft.flag("topology", false);
    SiteRecord options = settings_.take_items("TopologyParam");
    if (options.take("TopoOptional")) draft.flag("topology_optional", true);
    notes_.leave_items(options);
}

void Drafter::write_scheduling(Draft& draft) {
    draft.section("scheduling");
    write_keys<Scheduling>(scheduling_conf_keys, settings_, draft);
    const auto type = settings_.take("SchedulerType");
    if (type && !is_plugin(type, "backfill builtin")) notes_.unmodelled(*type, "taken for sched/backfill");
    const SiteSetting* interval = scheduler_parameters_.find("bf_interval");
    if (is_plugin(type, "builtin") || (interval != nullptr && interval->value == "-1")) draft.flag("backfill", false);
    write_keys<Scheduling>(scheduler_parameter_keys, scheduler_parameters_, draft);
    write_selection(draft);
    const auto enforce = settings_.take("EnforcePartLimits");
    const char* difference = "a job past its partition's limits is refused, not left pending";
    if (!enforce && !config_.from_scontrol)
        notes_.assume({}, fmt::format("as with EnforcePartLimits=ALL, {}", difference));
    if (enforce && !is_listed(enforce->value, "all")) {
        const bool any = is_listed(enforce->value, "any yes up true 1");
        notes_.unmodelled(*enforce, any ? "a job for several partitions must be within the limits of all" : difference);
    }
}

void Drafter::write_preemption(Draft& draft) {
    draft.section("preemption");
    const auto type = settings_.take("PreemptType");
    const auto mode = settings_.take("PreemptMode");
    const auto exempt = settings_.take("PreemptExemptTime");
    SiteRecord parameters = settings_.take_items("PreemptParameters");
    const bool youngest = parameters.take("youngest_first") || scheduler_parameters_.take("preempt_youngest_first");
    notes_.leave_items(parameters);
    const PreemptMode written = mode ? preempt_mode_of(*mode).value_or(PreemptMode::off) : PreemptMode::off;
    if (!is_plugin(type, "qos partition_prio")) {
        if (type && !is_plugin(type, "none")) notes_.unmodelled(*type);
        if (written != PreemptMode::off)
            notes_.assume(mode->origin, mode->text() + " has no effect without a PreemptType");
        return;
    }
    preempt_mode_ = written;
    draft.text("by", preempt_by_names[index(is_plugin(type, "qos") ? PreemptBy::qos : PreemptBy::partition)]);
    draft.text("mode", preempt_mode_names[index(preempt_mode_)]);
    if (exempt && !exempt->says("none") && exempt->duration() > Seconds(0) && exempt->duration() < forever)
        draft.from(*exempt).duration("exempt_time", exempt->duration());
    if (youngest) draft.flag("youngest_first", true);
}

void Drafter::write_site(Draft& draft) {
    draft.section("site");
    if (const SiteSetting* mpi = settings_.find("MpiDefault"); mpi != nullptr && is_listed(mpi->value, "pmi2 pmix*"))
        draft.list("mpi_default", std::vector{to_lower(settings_.take("MpiDefault")->value.substr(0, 4))});
    SiteRecord plugins = settings_.take_items("TaskPlugin");
    if (!plugins.take("task/affinity") && !plugins.take("affinity")) draft.flag("binds_tasks", false);
    plugins.take("task/none");
    for (const SiteSetting& plugin : plugins.settings) notes_.harmless({plugins.head.key, plugin.key, plugin.origin});
}

}  // namespace gemello
