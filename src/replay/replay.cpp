#include "replay/replay.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/json.h"
#include "base/text.h"
#include "replay/energy_report.h"
#include "replay/read_ahead.h"
#include "replay/report.h"
#include "replay/settings_file.h"
#include "replay/simulation.h"
#include "trace/jitter.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;

MachineSource flat_machine_for(const Trace& trace, const ReplayOptions& options) {
    const auto processors = trace.processors();
    if (!processors) {
        throw Error(options.trace.path, 0,
                    "the header does not give the machine's size; add a line such as \"; MaxProcs: 128\", or name a "
                    "machine with -m");
    }
    if (static_cast<std::size_t>(*processors) > max_hostlist_names) {
        throw Error(options.trace.path, 0,
                    fmt::format("the header gives {} processors, but a machine has at most {} nodes",
                                with_commas(*processors), with_commas(max_hostlist_names)));
    }
    MachineSource source = flat_machine(*processors);
    source.overrides = options.machine.overrides;
    return source;
}

ReplaySettings settings_with(const Trace* trace, const ReplayOptions& options) {
    const auto jitter = parse_duration(options.jitter);
    if (!jitter || *jitter > std::chrono::days(7))
        throw Error(fmt::format("--jitter {:.60} is not a time of up to 7d, such as 60s", options.jitter));
    const bool flat = trace != nullptr && trace->format() == TraceFormat::swf && options.machine.name.empty();
    return {options.trace, flat ? flat_machine_for(*trace, options) : find_machine(options.machine),
            !options.policy.empty() ? options.policy
            : flat                  ? "easy"
                                    : "slurm",
            options.seed, *jitter};
}

/// A machine and a trace, as the seed makes them.
struct Stage {
    Stage(const ReplaySettings& settings, std::unique_ptr<Trace> source, bool threaded)
        : machine(parse_machine(settings.machine)), trace(std::move(source)) {
        const auto named = std::ranges::find(policy_names(), settings.policy);
        if (named == policy_names().end()) throw Error(fmt::format("no policy is named \"{}\"", settings.policy));
        policy = static_cast<PolicyKind>(named - policy_names().begin());
        machine.failures.seed += settings.seed - 1;
        if (settings.seed > 1 && settings.jitter > Seconds(0))
            trace = jitter_trace(std::move(trace), settings.jitter, settings.seed);
        if (threaded) trace = read_ahead(std::move(trace));
    }

    Machine machine;
    std::unique_ptr<Trace> trace;
    PolicyKind policy{};
};

struct Manner {
    bool alone = false;
    bool anonymize = false;
    bool report = true;
    std::string typed_trace;
};

ReplayResult write_run(const ReplaySettings& settings, std::unique_ptr<Trace> trace, const fs::path& out,
                       const Manner& manner) {
    const Stage stage(settings, std::move(trace), manner.alone);
    const Machine& machine = stage.machine;
    Arrivals arrivals(*stage.trace, settings.trace.since);
    const OutputFolder folder(out);
    JobLog log(machine, out / "jobs.csv", manner.anonymize, manner.report);
    OutputFile summary_file(out / "summary.json");
    Summary summary = simulate(machine, {stage.policy, manner.alone, manner.report}, arrivals, log);
    summary.policy = settings.policy;
    ReplayResult result{summary_json(machine, summary), summary_table(machine, summary)};
    summary_file.write(result.json);

    std::map<std::string, OutputFile> files;
    std::vector<OutputFile*> written{&log.file()};
    const auto write = [&](const char* name, std::string_view text) {
        written.emplace_back(&files.try_emplace(name, out / name).first->second)->write(text);
    };
    write("power.csv", power_csv(machine, summary));
    if (!manner.anonymize) write(settings_file_name, json_text(settings_json(settings)));
    const WaitTable& waits = log.finish();
    if (manner.report) {
        ReplaySettings as_typed = settings;
        if (!manner.typed_trace.empty()) as_typed.trace.path = manner.typed_trace;
        const ShownRun shown = show_run(machine, summary, as_typed, manner.anonymize);
        write(load_file_name, shown.load.csv());
        write(report_file_name, replay_report(machine, summary, result.json, shown, waits));
    }
    written.push_back(&summary_file);
    // Those of an earlier replay would pass for this one's.
    std::vector<fs::path> outdated;
    for (const char* name : {settings_file_name, load_file_name, report_file_name}) {
        if (!files.contains(name)) outdated.push_back(out / name);
    }
    OutputFile::commit_together(written, outdated);
    result.table += fmt::format("\nWrote {}jobs.csv, power.csv and summary.json in {}.\n",
                                manner.report ? "report.html, load.csv, " : "", out.string());
    return result;
}

/// Streams the trace, and starts over if it must be sorted.
template <class Use>
auto with_trace(const fs::path& path, const TraceReading& reading, Use use) {
    try {
        return use(open_trace(path, TraceOrder::streamed, reading));
    } catch (const TraceOutOfOrder&) {
        return use(open_trace(path, TraceOrder::sorted, reading));
    }
}

}  // namespace

// In the order of `PolicyKind`.
const std::vector<std::string>& policy_names() {
    static const std::vector<std::string> names{"slurm", "fcfs", "easy", "conservative"};
    return names;
}

TraceReading reading_for(const TraceChoice& trace) {
    TraceReading reading{.unstarted = true, .dates = {trace.time_format}};
    const std::string& format = trace.time_format;
    if (!format.empty() && format.find('%') == std::string::npos && format != "standard" && format != "relative")
        throw Error(fmt::format("--time-format {:.60} is not a format such as '%d/%m/%Y %H:%M:%S'", format));
    if (!trace.dumped.empty() && !(reading.dates.dumped = DateReader().read(trace.dumped)))
        throw Error(fmt::format("--dumped {:.60} is not a date such as 2025-01-31", trace.dumped));
    return reading;
}

ReplaySettings settings_for(const ReplayOptions& options) {
    if (options.trace.path.empty()) return settings_with(nullptr, options);
    return settings_with(open_trace(options.trace.path, TraceOrder::streamed, reading_for(options.trace)).get(),
                         options);
}

ReplayResult replay(const ReplayOptions& options) {
    return with_trace(options.trace.path, reading_for(options.trace), [&](std::unique_ptr<Trace> trace) {
        ReplaySettings settings = settings_with(trace.get(), options);
        // A pipe leaves no path, since it cannot be read again.
        std::error_code ignored;
        const bool lasts = options.trace.path != "-" && fs::is_regular_file(options.trace.path, ignored);
        settings.trace.path = lasts ? fs::canonical(options.trace.path, ignored) : "";
        return write_run(settings, std::move(trace), options.out,
                         {.alone = true,
                          .anonymize = options.anonymize,
                          .report = !options.no_report,
                          .typed_trace = options.trace.path});
    });
}

void replay_quietly(const ReplaySettings& settings, const std::string& out) {
    with_trace((fs::path(out) / settings.trace.path).lexically_normal(), reading_for(settings.trace),
               [&](std::unique_ptr<Trace> trace) { write_run(settings, std::move(trace), out, {}); });
}

void watch_replay(const ReplaySettings& settings, const TraceReading& reading, Watcher& watcher) {
    // A watcher may stop before the row that shows a file to be out of order.
    Stage stage(settings, open_trace(settings.trace.path, TraceOrder::sorted, reading), true);
    // Prices change no schedule, and their file may be gone.
    stage.machine.power.prices.clear();
    Arrivals arrivals(*stage.trace, settings.trace.since);
    JobLog log(stage.machine, "/dev/null", false, false);
    static_cast<void>(simulate(stage.machine, {stage.policy, true, false, &watcher}, arrivals, log));
}

}  // namespace gemello
