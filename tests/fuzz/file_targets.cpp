// The files that users bring.

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "fabric/flow_file.h"
#include "fuzz/targets.h"
#include "machine/describe.h"
#include "predict/profile.h"
#include "predict/timed_runs.h"
#include "replay/tariff_file.h"
#include "site/import.h"
#include "support/cabled_machine.h"
#include "text_file.h"
#include "trace/queue_snapshot.h"
#include "trace/trace.h"

namespace gemello::fuzz {
namespace {

constexpr Instant summer_2025{Seconds{1'750'000'000}};

struct ScratchFolder {
    std::string path = std::filesystem::temp_directory_path() / "gemello-fuzz-XXXXXX";

    ScratchFolder() { require(mkdtemp(path.data()) != nullptr, "a folder can be made"); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

void read_jobs(const TextFile& file, TraceOrder order) {
    const auto jobs = open_trace(file.path(), order, {.unstarted = true, .dates = {.dumped = summer_2025}});
    Instant last = Instant::min();
    while (const TraceJob* job = jobs->next()) {
        require(std::exchange(last, job->submit) <= job->submit, "jobs come in the order of their submission");
        require(job->run >= Seconds(0), "no job runs backwards");
    }
}

}  // namespace

/// Flows, prices or timed runs.
void tables(std::string_view input) {
    static const Machine cabled = testing::cabled_machine(16, testing::tapered_tree);
    static const Network network(cabled);
    const TextFile file(input);
    attempt([&] { return read_flows(network, file.path()); });
    attempt([&] { return read_tariff({.prices = file.path()}, summer_2025); });
    attempt([&] { return fit_scaling_law(read_timed_runs(file.path()).runs); });
}

/// SWF or sacct.
void trace(std::string_view input) {
    const TextFile file(input);
    try {
        read_jobs(file, TraceOrder::streamed);
    } catch (const TraceOutOfOrder&) {
        read_jobs(file, TraceOrder::sorted);
    }
}

void squeue(std::string_view input) {
    static_cast<void>(read_queue_snapshot(TextFile(input).path()));
}

void machine(std::string_view input) {
    const TextFile file(input);
    static_cast<void>(describe({file.path()}, {.json = input.size() % 2 == 0}));
    static_cast<void>(load_machine({.name = file.path(), .strict = true}));
}

/// A value of `--set` on each line.
void overrides(std::string_view input) {
    const auto lines = split(input.substr(0, input.find('\0')), '\n');
    static_cast<void>(testing::cabled_machine(16, testing::tapered_tree, 1, {lines.begin(), lines.end()}));
}

void profile(std::string_view input) {
    static_cast<void>(read_profile(TextFile(input).path()));
}

/// Up to four files, between form feeds. The second and the last are told by their content, as scontrol's, sacctmgr's
/// or ibnetdiscover's.
void site(std::string_view input) {
    constexpr std::array names{"slurm.conf", "saved", "gres.conf", "more"};
    const ScratchFolder folder;
    const auto texts = split(input, '\f');
    for (std::size_t at = 0; at < std::min(names.size(), texts.size()); ++at) {
        if (!texts[at].empty()) std::ofstream(folder.path + '/' + names[at]) << texts[at];
    }
    static_cast<void>(import_to_file(folder.path, "-", false));
}

}  // namespace gemello::fuzz
