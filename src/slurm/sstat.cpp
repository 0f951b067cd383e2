#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/hostlist.h"
#include "base/ids.h"
#include "live/client.h"
#include "live/gauge.h"
#include "slurm/field_table.h"
#include "slurm/sacct_usage.h"

namespace gemello {
namespace {

constexpr QueryOption sstat_options[] = {
    {{"allsteps", 'a', "", "show all the running steps of a job, not its first"}},
    {{"fields", 0, "FIELDS", "as --format"}},
    {{"format", 'o', "FIELDS", "the fields to show, such as JobID,MaxRSS%12"}},
    {{"helpformat", 'e', "", "list the fields"}},
    {{"jobs", 'j', "JOB[.STEP],...", "the jobs or steps"}},
    {{"noconvert", 0, "", "keep sizes in their own units"}},
    {{"noheader", 'n', "", "print no header"}},
    {{"parsable", 'p', "", "end each field with |"}},
    {{"parsable2", 'P', "", "put | between fields"}},
    {{"pidformat", 'i', "", "show the processes on each node"}},
    {{"verbose", 'v', "", "accepted, with no effect"}},
};

constexpr std::string_view sstat_format =
    "JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,"
    "MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,"
    "ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,"
    "MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,"
    "TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutAve,"
    "TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,TRESUsageOutMinNode,TRESUsageOutMinTask,"
    "TRESUsageOutTot";

/// A running step, on all its nodes or on one.
struct LiveUsage {
    std::string id;
    const Step* step = nullptr;
    double joules = 0;
    std::vector<std::string> nodes;
    std::vector<pid_t> processes;
    Usage usage;
};

struct StatField {
    std::string_view name;
    int width = 10;
    std::function<std::string(const LiveUsage&)> text;
};

std::vector<StatField> stat_fields(const Units& units) {
    const auto zero = [](const LiveUsage& /*row*/) { return "0"; };
    const auto frequency = [](FrequencyPart part) {
        return [part](const LiveUsage& row) { return requested_frequency(*row.step, part); };
    };
    std::vector<StatField> fields{
        {"AveCPUFreq", 10, zero},
        {"ConsumedEnergy", 14, [units](const LiveUsage& row) { return units.decimal(row.joules); }},
        {"ConsumedEnergyRaw", 17, [](const LiveUsage& row) { return Units{.convert = false}.decimal(row.joules); }},
        {"JobID", -12, [](const LiveUsage& row) { return row.id; }},
        {"Nodelist", 20, [](const LiveUsage& row) { return compress_hostlist(row.nodes); }},
        {"NTasks", 8, [](const LiveUsage& row) { return std::to_string(row.usage.tasks); }},
        {"Pids", 20, [](const LiveUsage& row) { return fmt::format("{}", fmt::join(row.processes, ",")); }},
        {"ReqCPUFreq", 10, frequency(FrequencyPart::most)},
        {"ReqCPUFreqMin", 13, frequency(FrequencyPart::least)},
        {"ReqCPUFreqMax", 13, frequency(FrequencyPart::most)},
        {"ReqCPUFreqGov", 13, frequency(FrequencyPart::governor)}};
    for (const UsageField& field : usage_fields()) {
        if (std::ranges::count(fields, field.name, &StatField::name) > 0) continue;
        fields.push_back({field.name, field.name.starts_with("AveDisk") ? 12 : field.width,
                          [text = field.text, units](const LiveUsage& row) {
                              return row.usage.tasks > 0 ? text(row.usage, units) : "";
                          }});
    }
    // The three frequencies stay in the order of their sizes.
    std::ranges::stable_sort(fields, {}, [](const StatField& field) {
        return to_lower(field.name.starts_with("Req") ? "Req" : field.name);
    });
    return fields;
}

std::string step_label(const Step& step) {
    return fmt::format("{}.{}", index(step.job), step.id == batch_step ? "batch" : std::to_string(step.id));
}

/// The peaks are those that the shepherds saw, or those of this moment.
std::vector<LiveUsage> measure_step(const StateFolder& folder, const JobRecord& job, const Step& step, bool by_node) {
    std::vector<LiveUsage> rows;
    for (const NodePart& node : step.nodes) {
        if (by_node || rows.empty()) rows.push_back({step_label(step), &step});
        LiveUsage& row = rows.back();
        row.nodes.push_back(node.name);
        row.joules += step_joules(step, job) / static_cast<double>(step.nodes.size());
        for (Gauge& gauge : read_gauges(gauge_folder(folder, step.job, node.name) / row.id)) {
            if (gauge.most.id == 0) continue;
            const auto family = read_family(gauge.most.id);
            gauge.take(family);
            row.usage.add_tasks(gauge.usage(node.name));
            std::ranges::transform(family, std::back_inserter(row.processes), &ProcessReading::id);
        }
    }
    return rows;
}

/// `JOB[_TASK][+COMPONENT][.STEP]`.
struct StatTarget {
    JobId job{};
    std::optional<std::int32_t> task;
    std::string step;
};

StatTarget parse_stat_target(std::string_view text) {
    const auto number = [&](std::string_view digits) {
        const auto value = parse_number<std::int32_t>(digits);
        if (!value || *value < 0) throw fatal_error(fmt::format("Bad job/step specified: {}", text));
        return *value;
    };
    const std::string_view job = text.substr(0, text.find('.'));
    const std::size_t mark = job.find_first_of("_+");
    auto id = static_cast<std::uint32_t>(number(job.substr(0, mark)));
    StatTarget target{.step = std::string(text.substr(std::min(job.size() + 1, text.size())))};
    if (mark != std::string_view::npos && job[mark] == '_') target.task = number(job.substr(mark + 1));
    if (mark != std::string_view::npos && job[mark] == '+') id += number(job.substr(mark + 1));
    if (!target.step.empty() && target.step != "batch" && target.step != "extern") number(target.step);
    target.job = JobId{id};
    return target;
}

/// Says why, if there are none.
std::pair<JobRecord, std::vector<Step>> steps_to_show(Client& client, const StatTarget& target, bool all) {
    auto listing = client.ask<Listing>(ListJobs{{target.job}});
    const auto job = std::ranges::find_if(listing.jobs, [&](const JobRecord& each) {
        return target.task ? each.task == target.task : each.id == target.job;
    });
    const bool known =
        job != listing.jobs.end() && current_caller().may_change_jobs_of(listing.submission_of(*job).request.user);
    std::vector<Step> steps = std::move(listing.steps);
    std::erase_if(steps, [&](const Step& step) { return !known || step.job != job->id || step.end; });
    if (!target.step.empty()) {
        std::erase_if(steps, [&](const Step& step) { return !step_label(step).ends_with('.' + target.step); });
        if (steps.empty())
            say(fmt::format("sstat: error: StepId={}.{} not found running.", index(target.job), target.step));
    } else if (steps.empty()) {
        say(fmt::format("sstat: error: {} for job {}", known ? "No steps running" : "couldn't get steps",
                        index(target.job)));
    } else if (!all) {
        std::erase_if(steps, [](const Step& step) { return step.id == batch_step; });
        steps.resize(std::min<std::size_t>(steps.size(), 1));
    }
    return {known ? *job : JobRecord(), std::move(steps)};
}

}  // namespace

int run_sstat(Words words) {
    QueryOptions options("sstat [OPTION...] -j JOB[.STEP],...", sstat_options, words);
    if (options.answered_help()) return 0;
    options.alias("fields", "format");
    const auto fields = stat_fields(Units::asked_by(options));
    if (options.has("helpformat")) {
        print_field_names(field_names_of(fields), 19);
        return 0;
    }
    std::vector<StatTarget> targets;
    for (const std::string& item : list_items(options.value("jobs").value_or("") + ',' + join(options.operands, ","))) {
        targets.push_back(parse_stat_target(item));
    }
    if (targets.empty()) throw SlurmError("You didn't give me any jobs to stat.");

    const bool by_node = options.has("pidformat");
    const std::string format =
        options.value("format").value_or(std::string(by_node ? "JobID,Nodelist,Pids" : sstat_format));
    std::vector<const StatField*> shown;
    std::vector<Heading> headings;
    for (const FormatItem& item : format_items(format)) {
        const StatField* field = shown.emplace_back(find_abbreviated(fields, item.name));
        if (field == nullptr) throw invalid_field(item.name);
        headings.push_back(item.heading(field->name, field->width));
    }
    const FieldTable table(options, std::move(headings));
    table.header();
    Client client = Client::enclosing();
    for (const StatTarget& target : targets) {
        const auto [job, steps] = steps_to_show(client, target, options.has("allsteps"));
        for (const Step& step : steps) {
            for (const LiveUsage& row : measure_step(client.folder(), job, step, by_node)) {
                std::vector<std::string> cells(shown.size());
                std::ranges::transform(shown, cells.begin(), [&](const StatField* field) { return field->text(row); });
                table.row(cells);
            }
        }
    }
    return 0;
}

}  // namespace gemello
