#include <fmt/core.h>

#include <algorithm>

#include "live/environment.h"
#include "slurm/field_table.h"
#include "slurm/sacct_filter.h"

namespace gemello {
namespace {

constexpr QueryOption sacct_options[] = {
    {{"accounts", 'A', "NAMES", "only jobs of these accounts"}},
    {{"allclusters", 'L', "", "no effect: the twin is one cluster"}},
    {{"allocations", 'X', "", "jobs without their steps"}},
    {{"allusers", 'a', "", "jobs of all users"}},
    {{"array", 0, "", "a line for each pending task of an array"}},
    {{"associations", 'x', "IDS", "only jobs of these associations"}},
    {{"batch-script", 'B', "", "NONE for each job, as where Slurm stores no scripts"}},
    {{"brief", 'b', "", "JobID, State and ExitCode"}},
    {{"completion", 'c', "", "fails, as where Slurm has no job completion log"}},
    {{"constraints", 'C', "FEATURES", "only jobs that asked for all of these"}},
    {{"delimiter", 0, "TEXT", "in place of | between parsable fields"}},
    {{"duplicates", 'D', "", "also the earlier runs of requeued jobs"}},
    {{"endtime", 'E', "TIME", "only jobs from before this; by default, now"}},
    {{"env-vars", 0, "", "NONE for each job, as where Slurm stores no environments"}},
    {{"federation", 0, "", "no effect: the twin is in no federation"}},
    {{"fields", 0, "FIELDS", "as --format"}},
    {{"format", 'o', "FIELDS", "fields by name, such as JobID,JobName%30; by default, SACCT_FORMAT"}},
    {{"gid", 0, "GROUPS", "as --group"}},
    {{"group", 'g', "GROUPS", "only jobs of these groups"}},
    {{"helpformat", 'e', "", "list the fields"}},
    {{"jobs", 'j', "JOBS", "only these jobs or steps"}},
    {{"long", 'l', "", "more fields"}},
    {{"name", 0, "NAMES", "only jobs of these names"}},
    {{"ncpus", 'I', "MIN[-MAX]", "only jobs of this many CPUs"}},
    {{"nnodes", 'i', "MIN[-MAX]", "only jobs on this many nodes"}},
    {{"noconvert", 0, "", "sizes in their original units"}},
    {{"nodelist", 'N', "NODES", "only jobs on these nodes"}},
    {{"noheader", 'n', "", "no line of titles"}},
    {{"parsable", 'p', "", "each field is followed by |"}},
    {{"parsable2", 'P', "", "fields are joined by |"}},
    {{"partition", 'r', "NAMES", "only jobs in these partitions"}},
    {{"qos", 'q', "NAMES", "only jobs of these QOS"}},
    {{"reason", 'R', "REASONS", "only jobs that last waited for one of these"}},
    {{"starttime", 'S', "TIME", "only jobs from after this; by default, midnight"}},
    {{"state", 's', "STATES", "only jobs that were in these states in that time"}},
    {{"timelimit-max", 'K', "TIME", "makes --timelimit-min the start of a range"}},
    {{"timelimit-min", 'k', "TIME", "only jobs with this time limit"}},
    {{"truncate", 'T', "", "cut times to those of --starttime and --endtime"}},
    {{"uid", 0, "USERS", "as --user"}},
    {{"units", 0, "K|M|G|T|P", "sizes in this unit"}},
    {{"use-local-uid", 0, "", "no effect"}},
    {{"user", 'u', "USERS", "only jobs of these users; by default, yours"}},
    {{"verbose", 'v', "", "no effect"}},
    {{"wckeys", 'W', "KEYS", "no job, as where Slurm tracks no keys"}},
    {{"whole-hetjob", 0, "[yes|no]", "all components of a heterogeneous job, or only those named"}},
    {{"file", 'f', "X"}},
    {{"flags", 'F', "X"}},
    {{"json"}},
    {{"yaml"}},
};

constexpr std::string_view sacct_long_format =
    "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,"
    "AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AllocCPUS,Elapsed,"
    "State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,ConsumedEnergy,MaxDiskRead,"
    "MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,ReqTRES,"
    "AllocTRES,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,"
    "TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,"
    "TRESUsageOutTot";

std::string sacct_format(const QueryOptions& options) {
    std::string format =
        fmt::format("{},{},{},{}", options.joined("format"), options.joined("fields"),
                    options.has("brief") ? "JobID,State,ExitCode" : "", options.has("long") ? sacct_long_format : "");
    if (!format_items(format).empty()) return format;
    return or_else(variable("SACCT_FORMAT"), "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode");
}

/// Prints jobs and steps in the chosen fields.
class AccountingPrinter {
public:
    explicit AccountingPrinter(const QueryOptions& options) : table_(options, choose(sacct_format(options))) {}

    void header() const { table_.header(); }

    void row(const AccountingRow& row) const {
        std::vector<std::string> cells;
        cells.reserve(fields_.size());
        for (const AccountingField* field : fields_) cells.push_back(field->text_for(row));
        table_.row(cells);
    }

private:
    std::vector<Heading> choose(const std::string& format) {
        std::vector<Heading> headings;
        for (FormatItem item : format_items(format)) {
            // Later releases call it so.
            if (equal_ignoring_case(item.name, "Planned")) item.name = "Reserved";
            const AccountingField* named = find_abbreviated(accounting_fields(), item.name);
            const bool all = abbreviates(item.name, "ALL");
            if (named == nullptr) throw invalid_field(item.name);
            for (const AccountingField& field : all ? accounting_fields() : std::span(named, 1)) {
                fields_.push_back(&field);
                headings.push_back(item.heading(field.name, field.width));
            }
        }
        return headings;
    }

    std::vector<const AccountingField*> fields_;
    FieldTable table_;
};

/// The title of what `--batch-script` or `--env-vars` prints for each job; empty if neither was given.
std::string_view stored_text_title(const QueryOptions& options) {
    const bool script = options.has("batch-script");
    const bool environment = options.has("env-vars");
    if (script && environment) throw fatal_error("Options --batch-script and --env-vars are mutually exclusive");
    if ((script || environment) && !options.has("jobs")) {
        throw fatal_error(
            fmt::format("When requesting job {} you must also request specific jobs with the '-j' option.",
                        script ? "scripts" : "environment"));
    }
    return script ? "Batch Script for {}" : environment ? "Environment used for {} (must be batch to display)" : "";
}

}  // namespace

int run_sacct(Words words) {
    const QueryOptions options("sacct [OPTION...]", sacct_options, words);
    if (options.answered_help()) return 0;
    if (options.has("helpformat")) {
        print_field_names(field_names_of(accounting_fields()), 19);
        return 0;
    }
    if (!options.operands.empty()) throw SlurmError("Unknown arguments:\n " + join(options.operands, "\n "));
    if (options.has("completion")) throw bare_error("Slurm job completion is disabled");
    const std::string_view title = stored_text_title(options);
    Client client = Client::enclosing();
    AccountingContext context(client, Units::asked_by(options));
    const AccountingFilter filter(options, context);
    const AccountingPrinter printer(options);
    const auto listing = client.ask<Listing>(filter.query());
    if (title.empty()) printer.header();
    for (AccountingRow& row : filter.jobs(listing)) {
        if (!title.empty()) {
            print(fmt::format("{}\n{:-<80}\nNONE\n\n", fmt::format(fmt::runtime(title), row.id()), ""));
            continue;
        }
        // Usage is summed from the steps, so it is zero without them.
        if (options.has("allocations")) row.summed_steps = {};
        if (filter.shows(row)) printer.row(row);
        for (const Step& step : row.steps) {
            row.step = &step;
            row.summed_steps = {&step, 1};
            if (filter.shows(row)) printer.row(row);
        }
    }
    return 0;
}

}  // namespace gemello
