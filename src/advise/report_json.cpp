#include <algorithm>

#include "advise/report.h"
#include "base/ids.h"
#include "base/json.h"
#include "machine/read.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json seconds_or_null(std::optional<Seconds> duration) {
    return duration && *duration < forever ? Json(duration->count()) : Json();
}

Json findings_json(const ScriptFile& script, const Assessment& assessment) {
    Json all = Json::array();
    const auto add = [&](const Finding& finding) {
        Json& one = all.emplace_back();
        one["code"] = type_of(finding.fault).code;
        one["severity"] = severity_name(finding.severity);
        one["line"] = script.line_of(finding.span);
        one["column"] = column_of(script, finding.span);
        one["message"] = finding.message;
        one["fix"] = finding.fix;
        one["fixable"] = !finding.edits.empty();
        one["details"] = finding.details;
    };
    for (const Finding& finding : assessment.findings) {
        add(finding);
        for (const Finding::Related& other : finding.related) {
            if (script.line_of(other.span) != script.line_of(finding.span))
                add({Fault::related, Severity::note, other.span, other.message, finding.fix});
        }
    }
    return all;
}

Json allocation_json(const Machine& machine, std::span<const Trial> components) {
    const Run& first = components.front().run.value();
    Resources total;
    std::int64_t tasks = 0;
    for (const Trial& trial : components) {
        total += trial.run.value().allocation.total;
        for (const Share& share : trial.run.value().allocation.shares)
            tasks += std::int64_t{share.tasks} * share.nodes.size();
    }
    Json json;
    json["partition"] = machine.partitions[first.partition].name;
    json["qos"] = machine.qos[first.qos].name;
    json["account"] = components.front().admitted.value().account;
    json["nodes"] = total[Tres::node];
    json["tasks"] = tasks;
    json["cpus"] = total[Tres::cpu];
    json["gpus"] = total[Tres::gpu];
    json["memory_mib"] = total[Tres::memory];
    json["time_limit_s"] = seconds_or_null(first.time_limit);
    return json;
}

Json placement_json(const Machine& machine, std::span<const Trial> components) {
    Json all = Json::array();
    for (const Trial& trial : components) {
        for (const Share& share : trial.run.value().allocation.shares) {
            Json& one = all.emplace_back();
            one["partition"] = machine.partitions[trial.run.value().partition].name;
            one["nodelist"] = machine.nodes.hostlist(NodeSet(share.nodes));
            one["tasks"] = share.tasks;
            one["cpus"] = share.cpus;
            one["gpus"] = share.gpus();
            one["memory_mib"] = share.memory_mib;
        }
    }
    return all;
}

Json cost_json(const Machine& machine, const Cost& cost) {
    Json json;
    json["core_hours"] = or_null(cost.core_hours);
    json["core_hours_per_hour"] = cost.per_hour;
    json["jobs"] = cost.jobs;
    json["driver"] = cost.driver ? Json(resource_key(machine, *cost.driver)) : Json();
    json["budget_core_hours"] = or_null(cost.budget_hours);
    json["budget_share"] =
        cost.core_hours && cost.budget_hours > 0 ? Json(*cost.core_hours / cost.budget_hours.value_or(1)) : Json();
    return json;
}

Json wait_json(const WaitForecast& forecast) {
    Json json;
    json["start_in_s"] = seconds_or_null(forecast.wait);
    json["jobs_running"] = forecast.running;
    json["jobs_ahead"] = forecast.ahead;
    json["jobs_left_out"] = forecast.left_out;
    Json& variants = json["variants"] = Json::array();
    for (const WaitForecast::Variant& variant : forecast.variants) {
        Json& one = variants.emplace_back();
        one["options"] = variant.options;
        one["start_in_s"] = seconds_or_null(variant.wait);
    }
    return json;
}

Json rehearsal_json(const RehearsalResult& result) {
    constexpr std::array<std::string_view, 4> ends{"completed", "failed", "still-running", "stopped"};
    Json json;
    json["result"] = ends[index(result.end)];
    json["line"] = result.line;
    json["status"] = result.status;
    json["output"] = result.output;
    return json;
}

}  // namespace

nlohmann::ordered_json assessment_json(const Machine& machine, const ScriptFile& script, const Assessment& assessment) {
    Json json;
    json["file"] = script.name();
    json["machine"] = machine.name;
    json["verdict"] = assessment.verdict();
    json["findings"] = findings_json(script, assessment);
    json["allocation"] = assessment.cost ? allocation_json(machine, assessment.components) : Json();
    json["placement"] = assessment.cost ? placement_json(machine, assessment.components) : Json();
    json["cost"] = assessment.cost ? cost_json(machine, *assessment.cost) : Json();
    if (assessment.wait) json["wait"] = wait_json(*assessment.wait);
    if (assessment.rehearsal) json["rehearsal"] = rehearsal_json(*assessment.rehearsal);
    return json;
}

}  // namespace gemello
