#include "live/job_update.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/complaints.h"
#include "request/command_line.h"
#include "request/notation.h"

namespace gemello {
namespace {

/// One setting, and the job that it changes.
struct JobSetting {
    JobDraft& draft;
    const KeyValue& word;
    std::string_view name;
    const std::string& value = word.value;
    JobRequest& request = draft.submission.request;
    Geometry& geometry = request.geometry;
    LaunchOptions& launch = draft.submission.launch;

    [[nodiscard]] SlurmError invalid() const { return SlurmError(fmt::format("Invalid {} value: {}", name, value)); }

    template <class T = std::int32_t>
    [[nodiscard]] T count() const {
        const auto number = parse_number<T>(value);
        if (!number || *number < 0) throw invalid();
        return *number;
    }

    [[nodiscard]] bool yes() const {
        const std::string lower = to_lower(value);
        if (!lower.empty() && std::string_view("yes").starts_with(lower)) return true;
        return (lower.empty() || !std::string_view("no").starts_with(lower)) && count() > 0;
    }

    [[nodiscard]] Seconds minutes(std::string_view text) const {
        const auto duration = text == "-1" ? forever : parse_slurm_duration(text);
        if (!duration) throw SlurmError(fmt::format("Invalid {} value", name));
        return *duration >= forever ? forever : std::chrono::ceil<std::chrono::minutes>(*duration);
    }

    [[nodiscard]] Instant instant() const {
        const auto time = parse_time_point(value, draft.now, Leaning::future);
        if (time) return *time;
        throw bare_error(fmt::format("Invalid time specification (pos=0): {}\nNo changes specified", value));
    }

    /// As `sbatch` reads the value of that option.
    [[nodiscard]] JobOptions as_option(const char* option) const {
        JobOptions options =
            value.empty() ? JobOptions() : resolve_options(Submitter::sbatch, {{option, value}}, draft.now);
        if (options.refusal) draft.complaint = options.refusal->message();
        return options;
    }
};

void change_time_limit(const JobSetting& to) {
    const bool signed_value = !to.value.empty() && (to.value.front() == '+' || to.value.front() == '-');
    const char sign = signed_value ? to.value.front() : to.word.sign;
    const Seconds amount = to.minutes(to.value.substr(signed_value ? 1 : 0));
    const Seconds before = to.draft.time_limit;
    if (sign == '-' && amount > before) {
        throw SlurmError(fmt::format("TimeLimit decrement larger than current time limit ({} > {})",
                                     amount.count() / 60, before.count() / 60));
    }
    const Seconds limit = sign == '+' ? before + amount : sign == '-' ? before - amount : amount;
    to.request.time_limit = to.draft.time_limit = std::min(limit, forever);
}

void change_end_time(const JobSetting& to) {
    const Instant end = to.instant();
    if (!to.draft.start) {
        to.draft.complaint = "Job is not running";
    } else if (end < to.draft.now) {
        to.draft.complaint = "Invalid time specified";
    } else {
        to.request.time_limit = to.draft.time_limit = std::chrono::ceil<std::chrono::minutes>(end - *to.draft.start);
    }
}

void change_node_count(const JobSetting& to) {
    const Geometry asked = to.as_option("nodes").request.geometry;
    if (!to.draft.start) {
        to.geometry.min_nodes = asked.min_nodes;
        to.geometry.max_nodes = asked.max_nodes;
        if (to.geometry.tasks > 0) to.geometry.tasks = std::max(to.geometry.tasks, asked.min_nodes);
    } else if (asked.min_nodes != amount(to.draft.submission.terms.tres, "node")) {
        to.draft.complaint = complaint::not_supported;
    }
}

void change_cpu_count(const JobSetting& to) {
    const auto cpus = parse_number<std::int32_t>(to.value.substr(0, to.value.find('-')));
    if (!cpus || *cpus < 1) throw to.invalid();
    const std::int32_t each = std::max(to.geometry.cpus_per_task, 1);
    to.geometry.tasks = (*cpus - 1) / each + 1;
}

void change_dependencies(const JobSetting& to) {
    const JobRequest asked = to.value == "0" ? JobRequest() : to.as_option("dependency").request;
    to.request.dependencies = asked.dependencies;
    to.request.any_dependency = asked.any_dependency;
}

void change_gres(const JobSetting& to) {
    const JobOptions asked = to.as_option("gres");
    to.geometry.gres = asked.request.geometry.gres;
    to.geometry.gpus_per_node = asked.request.geometry.gpus_per_node;
    to.geometry.gpu_type = asked.request.geometry.gpu_type;
    to.launch.tres_per_node = asked.launch.tres_per_node;
}

void change_memory(const JobSetting& to, MemoryPer per) {
    to.geometry.memory_mib = to.count<std::int64_t>();
    to.geometry.memory_per = per;
}

void change_switches(const JobSetting& to) {
    const JobRequest asked = to.as_option("switches").request;
    to.request.switches = asked.switches;
    if (asked.switch_wait) to.request.switch_wait = asked.switch_wait;
}

void change_nice(const JobSetting& to) {
    constexpr std::int32_t usual = 100;
    const auto nice = to.word.has_value ? parse_number<std::int32_t>(to.value) : usual;
    if (!nice) throw to.invalid();
    to.request.nice = *nice;
    if (*nice < 0) to.draft.only_for_administrators = true;
}

struct JobSettingRule {
    enum Access : std::uint8_t { always, pending, administrator, pending_administrator };

    std::string_view name;
    std::size_t least;
    Access access;
    void (*apply)(const JobSetting&);
};

using enum JobSettingRule::Access;
using To = const JobSetting&;

constexpr JobSettingRule job_setting_rules[] = {
    {"Account", 1, pending, [](To to) { to.request.account = to.value; }},
    {"AdminComment", 6, administrator,
     [](To to) { to.draft.admin_comment = (to.word.sign == '+' ? to.draft.admin_comment + ',' : "") + to.value; }},
    {"ArrayTaskThrottle", 10, always, [](To to) { to.request.array.throttle = to.count(); }},
    {"Comment", 3, always, [](To to) { to.launch.comment = to.value; }},
    {"Contiguous", 3, pending_administrator, [](To to) { to.geometry.contiguous = to.yes(); }},
    {"CoreSpec", 4, pending_administrator, [](To to) { to.geometry.core_spec = to.count(); }},
    {"CPUsPerTask", 6, pending, [](To to) { to.geometry.cpus_per_task = to.count(); }},
    {"Deadline", 3, pending_administrator, [](To to) { to.request.deadline = to.instant(); }},
    {"DelayBoot", 5, always, [](To to) { to.launch.delay_boot = to.minutes(to.value); }},
    {"Dependency", 1, pending, change_dependencies},
    {"EligibleTime", 2, pending, [](To to) { to.request.begin = to.instant(); }},
    {"EndTime", 2, always, change_end_time},
    {"ExcNodeList", 3, pending, [](To to) { to.geometry.exclude = to.value; }},
    {"Features", 1, pending, [](To to) { to.geometry.constraint = to.value; }},
    {"Gres", 2, pending, change_gres},
    {"JobName", 4, always, [](To to) { to.request.name = to.value; }},
    {"Licenses", 1, pending, [](To to) { to.request.licenses = to.value; }},
    {"MailType", 5, always, [](To to) { to.launch.mail_type = to.as_option("mail-type").launch.mail_type; }},
    {"MailUser", 5, always, [](To to) { to.launch.mail_user = to.value; }},
    {"MinCPUsNode", 4, pending, [](To to) { to.geometry.min_cpus_per_node = to.count(); }},
    {"MinMemoryCPU", 10, pending, [](To to) { change_memory(to, MemoryPer::cpu); }},
    {"MinMemoryNode", 10, pending, [](To to) { change_memory(to, MemoryPer::node); }},
    {"MinTmpDiskNode", 5, pending, [](To to) { to.geometry.tmp_mib = to.count<std::int64_t>(); }},
    {"Name", 2, always, [](To to) { to.request.name = to.value; }},
    {"Nice", 2, always, change_nice},
    {"NumCPUs", 6, pending, change_cpu_count},
    {"NumNodes", 8, always, change_node_count},
    {"NumTasks", 8, pending, [](To to) { to.geometry.tasks = to.count(); }},
    {"OverSubscribe", 2, pending_administrator, [](To to) { to.launch.oversubscribe = to.yes(); }},
    {"Partition", 2, pending, [](To to) { to.request.partition = to.value; }},
    {"Prefer", 3, pending, [](To to) { to.geometry.prefer = to.value; }},
    {"Priority", 2, always, [](To to) { to.request.priority = to.count<std::int64_t>(); }},
    {"QOS", 2, pending, [](To to) { to.request.qos = to.value; }},
    {"Reboot", 3, pending, [](To to) { to.launch.reboot = to.yes(); }},
    {"ReqCores", 4, pending, [](To to) { to.geometry.cores_per_socket = to.count(); }},
    {"ReqNodeList", 8, pending, [](To to) { to.geometry.nodelist = to.value; }},
    {"ReqNodes", 8, always, change_node_count},
    {"ReqProcs", 8, pending, [](To to) { to.geometry.tasks = to.count(); }},
    {"ReqSockets", 4, pending, [](To to) { to.geometry.sockets_per_node = to.count(); }},
    {"ReqThreads", 4, pending, [](To to) { to.geometry.threads_per_core = to.count(); }},
    {"Requeue", 4, always, [](To to) { to.request.requeue = to.count() > 0; }},
    {"ReservationName", 3, pending, [](To to) { to.request.reservation = to.value; }},
    {"Shared", 2, pending_administrator, [](To to) { to.launch.oversubscribe = to.yes(); }},
    {"StartTime", 2, pending, [](To to) { to.request.begin = to.instant(); }},
    {"StdErr", 6, pending, [](To to) { to.launch.error = to.value; }},
    {"StdIn", 5, pending, [](To to) { to.launch.input = to.value; }},
    {"StdOut", 6, pending, [](To to) { to.launch.output = to.value; }},
    {"Switches", 5, always, change_switches},
    {"TasksPerNode", 2, pending_administrator, [](To to) { to.geometry.tasks_per_node = to.count(); }},
    {"TimeLimit", 5, always, change_time_limit},
    {"TimeMin", 5, pending, [](To to) { to.request.min_time_limit = to.minutes(to.value); }},
    {"WCKey", 2, always, [](To to) { to.launch.wckey = to.value; }},
    {"WorkDir", 2, pending, [](To to) { to.launch.directory = to.value; }},
};

}  // namespace

KeyValue::KeyValue(const std::string& word) : key(word.substr(0, word.find('='))), has_value(key.size() < word.size()) {
    if (!has_value) return;
    value = word.substr(key.size() + 1);
    if (!key.ends_with('+') && !key.ends_with('-')) return;
    sign = key.back();
    key.pop_back();
}

bool KeyValue::is(std::string_view name, std::size_t least) const {
    return abbreviates(key, name, least);
}

void apply_job_settings(std::span<const std::string> settings, JobDraft& draft) {
    for (const std::string& text : settings) {
        const KeyValue word(text);
        const auto* rule =
            std::ranges::find_if(job_setting_rules, [&](const auto& one) { return word.is(one.name, one.least); });
        const bool known = rule != std::end(job_setting_rules);
        if (!known || (!word.has_value && rule->name != "Nice")) {
            throw bare_error(fmt::format("{}: {}\nRequest aborted",
                                         word.has_value ? "Update of this parameter is not supported" : "Invalid input",
                                         text));
        }
        draft.only_while_pending |= rule->access == pending || rule->access == pending_administrator;
        draft.only_for_administrators |= rule->access == administrator || rule->access == pending_administrator;
        rule->apply({draft, word, rule->name});
    }
}

}  // namespace gemello
