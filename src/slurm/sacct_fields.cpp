#include "slurm/sacct_fields.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>

#include "base/text.h"
#include "slurm/columns.h"

namespace gemello {
namespace {

using Line = const AccountingRow&;

constexpr auto of_jobs = AccountingField::Of::jobs;
constexpr auto of_steps = AccountingField::Of::steps;
constexpr std::string_view out_of_memory_code = "0:125";

Usage summed_usage(Line r) {
    Usage total;
    for (const Step& step : r.summed_steps) {
        if (step.end) total.add(step.usage);
    }
    return total;
}

std::string cpu_time(std::int64_t ms) {
    if (ms == 0 || ms >= 3'600'000) return format_duration(Seconds(ms / 1000));
    return fmt::format("{:02}:{:02}.{:03}", ms / 60'000, ms / 1000 % 60, ms % 1000);
}

std::optional<Instant> shown_start(Line r) {
    return r.start() ? std::optional(std::max(*r.start(), r.cut_before)) : std::nullopt;
}

std::optional<Instant> shown_end(Line r) {
    return r.cut_after == never ? r.end() : std::min(r.end().value_or(never), r.cut_after);
}

std::string start_text(Line r) {
    if (r.start() || !r.end()) return format_time(shown_start(r), "Unknown");
    return r.job->cancelled_by.empty() ? "None" : format_time(r.end(), "");
}

Seconds spanned(Line r) {
    const auto start = shown_start(r);
    return start ? std::max(std::min(shown_end(r).value_or(r.now), r.now) - *start, Seconds(0)) : Seconds(0);
}

/// Only the job's last suspension has a time, so a line that spans that has all of them.
Seconds time_in_suspension(Line r) {
    const auto when = r.job->suspend_time;
    if (!when || when < shown_start(r) || when > shown_end(r).value_or(never)) return Seconds(0);
    return std::min(r.job->time_suspended(r.now), spanned(r));
}

Seconds time_elapsed(Line r) {
    return spanned(r) - time_in_suspension(r);
}

std::string recorded_state(Line r) {
    if (r.start() && r.end() > r.cut_after) return "RUNNING";
    if (r.job->state == JobState::suspended && !r.end()) return "SUSPENDED";
    const JobState state = r.step != nullptr ? r.step->state : r.job->state;
    const std::string& canceller = r.step != nullptr ? r.step->cancelled_by : r.job->cancelled_by;
    if (state == JobState::cancelled && !canceller.empty())
        return fmt::format("CANCELLED by {}", ids_of(canceller).uid);
    return std::string(state_name(state));
}

std::string recorded_status(Line r) {
    const JobState state = r.step != nullptr ? r.step->state : r.job->state;
    if (state == JobState::out_of_memory) return std::string(out_of_memory_code);
    if (state == JobState::deadline) return "1:0";
    const int status = r.step != nullptr ? r.step->status : state == JobState::failed ? r.job->status : 0;
    // Slurm 22.05 drops the top bit here, so that 137 reads 9:0.
    return WIFEXITED(status) ? fmt::format("{}:0", WEXITSTATUS(status) % 128) : format_status(status);
}

std::string derived_status(Line r) {
    int worst = 0;
    for (const Step& step : r.steps) {
        // A step that was killed with its job ends after the job's record is closed.
        const bool outlived = r.job->state != JobState::completed && r.job->state != JobState::failed && r.job->end &&
                              step.state == JobState::cancelled && step.end >= r.job->end;
        if (step.id == batch_step || outlived) continue;
        if (step.state == JobState::out_of_memory) return std::string(out_of_memory_code);
        worst = std::max(worst, step.status);
    }
    return format_status(worst);
}

std::string cpu_count(Line r) {
    return std::to_string(r.count("cpu"));
}

std::int64_t requested_amount(Line r, const std::string& tres) {
    return r.step != nullptr ? r.count(tres) : amount(r.terms().tres, tres);
}

std::string node_count_text(Line r, std::int64_t nodes) {
    return Units{.convert = r.context->units.convert}.size(static_cast<double>(nodes), Units::Prefix::none);
}

Seconds time_waited(Line r) {
    const auto from = r.eligible();
    return from ? std::max(r.start().value_or(r.end().value_or(r.now)) - *from, Seconds(0)) : Seconds(0);
}

template <FrequencyPart Part>
std::string cpu_frequency(Line r) {
    return r.step != nullptr ? requested_frequency(*r.step, Part) : "Unknown";
}

template <bool Raw>
std::string consumed_energy(Line r) {
    if (!r.job->joules_until) return r.step == nullptr && r.start() ? "" : "0";
    const double joules = r.step != nullptr ? step_joules(*r.step, *r.job) : r.job->joules;
    return (Raw ? Units{.convert = false} : r.context->units).decimal(joules);
}

std::string step_layout_name(Line r) {
    return or_else(r.step->details.distribution, "Unknown");
}

std::string qos_number(Line r) {
    const auto id = r.context->directory().machine.qos.find(r.qos());
    return id ? std::to_string(index(*id) + 1) : "";
}

// clang-format off
constexpr AccountingField record_fields[] = {
    {"Account", 10, [](Line r) { return r.terms().account; }},
    {"AdminComment", 15, [](Line r) { return r.job->admin_comment; }, of_jobs},
    {"AllocCPUS", 10, cpu_count},
    {"AllocNodes", 10, [](Line r) { return node_count_text(r, r.start() ? r.count("node") : 0); }},
    {"AllocTRES", 10, [](Line r) { return r.start() ? r.context->units.tres(r.tres()) : ""; }},
    {"AssocID", 7, [](Line r) { return r.context->association_id(r); }},
    {"AveCPUFreq", 10, always<"0">, of_steps},
    {"BlockID", 16},
    {"Cluster", 10, [](Line r) { return r.context->cluster(); }},
    {"Comment", 14},
    {"Constraints", 19, [](Line r) { return r.request().geometry.constraint; }, of_jobs},
    {"ConsumedEnergy", 14, consumed_energy<false>},
    {"ConsumedEnergyRaw", 17, consumed_energy<true>},
    {"Container", 19},
    {"CPUTime", 10, [](Line r) { return format_duration(time_elapsed(r) * r.count("cpu")); }},
    {"CPUTimeRAW", 10, [](Line r) { return std::to_string(time_elapsed(r).count() * r.count("cpu")); }},
    {"DBIndex", -10, [](Line r) { return std::to_string(index(r.job->id)); }},
    {"DerivedExitCode", 15, derived_status, of_jobs},
    {"Elapsed", 10, [](Line r) { return format_duration(time_elapsed(r)); }},
    {"ElapsedRaw", 10, [](Line r) { return std::to_string(time_elapsed(r).count()); }},
    {"Eligible", 19, [](Line r) { return format_time(r.step != nullptr ? r.start() : r.eligible(), "Unknown"); }},
    {"End", 19, [](Line r) { return format_time(shown_end(r), "Unknown"); }},
    {"ExitCode", 8, recorded_status},
    {"Flags", 19, [](Line r) { return std::string(r.start() ? "SchedMain,StartRecieved" : "StartRecieved"); }, of_jobs},
    {"GID", 6, [](Line r) { return std::to_string(r.ids().gid); }, of_jobs},
    {"Group", 9, [](Line r) { return r.ids().group; }, of_jobs},
    {"JobID", -12, [](Line r) { return r.id(); }},
    {"JobIDRaw", -12, [](Line r) { return r.raw_id(); }},
    {"JobName", 10, [](Line r) { return r.name(); }},
    {"Layout", 9, step_layout_name, of_steps},
    {"McsLabel", 12},
    {"NCPUS", 10, cpu_count},
    {"NNodes", 8, [](Line r) { return node_count_text(r, r.count("node")); }},
    {"NodeList", 15, [](Line r) { return or_else(r.nodelist(), "None assigned"); }},
    {"NTasks", 8, [](Line r) { return std::to_string(r.step->task_count()); }, of_steps},
    {"Partition", 10, [](Line r) { return r.partition(); }, of_jobs},
    {"Priority", 10, [](Line r) { return std::to_string(r.job->priority); }, of_jobs},
    {"QOS", 10, [](Line r) { return r.qos(); }, of_jobs},
    {"QOSRAW", 6, qos_number, of_jobs},
    {"Reason", 22, [](Line r) { return r.last_reason(); }, of_jobs},
    {"ReqCPUFreq", 10, cpu_frequency<FrequencyPart::most>},
    {"ReqCPUFreqGov", 13, cpu_frequency<FrequencyPart::governor>},
    {"ReqCPUFreqMax", 13, cpu_frequency<FrequencyPart::most>},
    {"ReqCPUFreqMin", 13, cpu_frequency<FrequencyPart::least>},
    {"ReqCPUS", 8, [](Line r) { return std::to_string(requested_amount(r, "cpu")); }},
    {"ReqMem", 10, [](Line r) { return r.context->units.size(static_cast<double>(requested_amount(r, "mem")), Units::Prefix::mebi); }, of_jobs},
    {"ReqNodes", 8, [](Line r) { return node_count_text(r, requested_amount(r, "node")); }},
    {"ReqTRES", 10, [](Line r) { return r.context->units.tres(r.terms().tres); }, of_jobs},
    {"Reservation", 20, [](Line r) { return r.request().reservation; }, of_jobs},
    {"ReservationId", 8},
    {"Reserved", 10, [](Line r) { return format_duration(time_waited(r)); }, of_jobs},
    {"ResvCPU", 10, [](Line r) { return format_duration(time_waited(r) * requested_amount(r, "cpu")); }, of_jobs},
    {"ResvCPURAW", 10, [](Line r) { return std::to_string(time_waited(r).count() * requested_amount(r, "cpu")); }, of_jobs},
    {"Start", 19, start_text},
    {"State", 10, recorded_state},
    {"Submit", 19, [](Line r) { return format_time(r.step != nullptr ? r.step->start : r.submission->time, ""); }},
    {"SubmitLine", 20, [](Line r) { return r.step != nullptr ? r.step->details.submit_line : r.submission->command_line; }},
    {"Suspended", 10, [](Line r) { return format_duration(time_in_suspension(r)); }},
    {"SystemComment", 15},
    {"SystemCPU", 10, [](Line r) { return cpu_time(summed_usage(r).system_ms); }},
    {"Timelimit", 10, [](Line r) { return format_duration(r.time_limit()); }, of_jobs},
    {"TimelimitRaw", 10, [](Line r) { return r.time_limit() >= forever ? "UNLIMITED" : std::to_string(r.time_limit().count() / 60); }, of_jobs},
    {"TotalCPU", 10, [](Line r) { return cpu_time(summed_usage(r).user_ms + summed_usage(r).system_ms); }},
    {"UID", 6, [](Line r) { return std::to_string(r.ids().uid); }, of_jobs},
    {"User", 9, [](Line r) { return r.request().user; }, of_jobs},
    {"UserCPU", 10, [](Line r) { return cpu_time(summed_usage(r).user_ms); }},
    {"WCKey"},
    {"WCKeyID", 10, always<"0">, of_jobs},
    {"WorkDir", 20, [](Line r) { return r.submission->launch.directory; }, of_jobs},
};
// clang-format on

}  // namespace

const AccountDirectory& AccountingContext::directory() {
    return directory_ ? *directory_ : directory_.emplace(client_);
}

const std::string& AccountingContext::cluster() {
    if (cluster_.empty()) cluster_ = client_.ask<Status>(Describe{}).settings.name;
    return cluster_;
}

const std::string& AccountingContext::association_id(const JobView& view) {
    if (association_ids_.empty()) {
        for (const DirectoryEntry& entry : directory().associations())
            association_ids_[key_of_association(entry)] = entry.text("ID");
    }
    return association_ids_[key_of_job(*view.submission, association_ids_)];
}

std::string AccountingRow::last_reason() const {
    if (job->state == JobState::pending && reason() != "Resources" && reason() != "Priority") return reason();
    if (!request().dependencies.empty()) return "Dependency";
    return request().begin > submission->time ? "BeginTime" : "None";
}

std::string AccountingField::text_for(const AccountingRow& row) const {
    if (of == (row.step != nullptr ? Of::jobs : Of::steps)) return "";
    if (usage == nullptr) return text != nullptr ? text(row) : "";
    return row.step->end && row.step->usage.tasks > 0 ? usage->text(row.step->usage, row.context->units) : "";
}

std::span<const AccountingField> accounting_fields() {
    static const auto all = [] {
        std::vector<AccountingField> fields(std::begin(record_fields), std::end(record_fields));
        for (const UsageField& field : usage_fields())
            fields.push_back({field.name, field.width, nullptr, of_steps, &field});
        std::ranges::sort(fields, {}, [](const AccountingField& field) { return to_lower(field.name); });
        return fields;
    }();
    return all;
}

}  // namespace gemello
