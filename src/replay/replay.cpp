#include "replay/replay.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "replay/read_ahead.h"
#include "replay/simulation.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;

/// Makes a folder, and removes again what it made if that stays empty.
class OutputFolder {
public:
    explicit OutputFolder(const fs::path& path) {
        std::error_code error;
        for (fs::path part = path; !part.empty() && !fs::exists(part, error) && part.has_relative_path();
             part = part.parent_path()) {
            made_.push_back(part);
        }
        fs::create_directories(path, error);
        if (error) throw Error(fmt::format("cannot make the folder \"{}\": {}", path.string(), error.message()));
    }
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;

    ~OutputFolder() {
        std::error_code not_empty;
        for (const fs::path& part : made_) fs::remove(part, not_empty);
    }

private:
    std::vector<fs::path> made_;
};

Machine flat_machine_for(const Trace& trace, const ReplayOptions& options) {
    const auto processors = trace.processors();
    if (!processors) {
        throw Error(options.trace, 0,
                    "the header does not give the machine's size; add a line such as \"; MaxProcs: 128\", or name a "
                    "machine with -m");
    }
    if (static_cast<std::size_t>(*processors) > max_hostlist_names) {
        throw Error(options.trace, 0,
                    fmt::format("the header gives {} processors, but a machine has at most {} nodes",
                                with_commas(*processors), with_commas(max_hostlist_names)));
    }
    MachineSource source = flat_machine(*processors);
    source.overrides = options.machine.overrides;
    return parse_machine(source);
}

ReplayResult replay_in(TraceOrder order, const ReplayOptions& options) {
    const auto trace = read_ahead(open_trace(options.trace, order));
    const bool flat = trace->format() == TraceFormat::swf && options.machine.name.empty();
    const Machine machine = flat ? flat_machine_for(*trace, options) : load_machine(options.machine);
    const std::string policy = !options.policy.empty() ? options.policy : flat ? "easy" : "slurm";
    const auto named = std::ranges::find(policy_names(), policy);
    if (named == policy_names().end()) throw Error(fmt::format("no policy is named \"{}\"", policy));

    const fs::path out = options.out;
    const OutputFolder folder(out);
    JobLog log(machine, out / "jobs.csv");
    OutputFile summary_file(out / "summary.json");
    Summary summary = simulate(machine, static_cast<PolicyKind>(named - policy_names().begin()), *trace, log);
    summary.policy = policy;
    ReplayResult result{summary_json(machine, summary), summary_table(machine, summary)};
    summary_file.write(result.json);
    log.commit();
    summary_file.commit();
    result.table += fmt::format("\nWrote {} and {}.\n", (out / "jobs.csv").string(), (out / "summary.json").string());
    return result;
}

}  // namespace

// In the order of `PolicyKind`.
const std::vector<std::string>& policy_names() {
    static const std::vector<std::string> names{"slurm", "fcfs", "easy", "conservative"};
    return names;
}

ReplayResult replay(const ReplayOptions& options) {
    try {
        return replay_in(TraceOrder::streamed, options);
    } catch (const TraceOutOfOrder&) {
        return replay_in(TraceOrder::sorted, options);
    }
}

}  // namespace gemello
