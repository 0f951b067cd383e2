#include "study/sweep.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <thread>

#include "base/error.h"
#include "base/fd.h"
#include "base/output_file.h"
#include "base/text.h"
#include "study/sweep_plan.h"

namespace gemello {
namespace {

/// Not every cluster's file system has locks; there it is done without.
Fd lock_sweep(const std::filesystem::path& out) {
    Fd folder(open(out.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    // The workers of a sweep that was just killed take a moment to go.
    for (int tries = 0; flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
        if (tries == 40) throw Error(out.string(), 0, "another sweep is working in this folder");
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return folder;
}

}  // namespace

ReplayResult sweep(const SweepOptions& options) {
    const bool on_slurm = options.on == "slurm";
    if (!on_slurm && (!options.sbatch_options.empty() || options.most_tasks > 0))
        throw Error("--tasks, and the options after --, which are sbatch's, need --on slurm");
    const SweepPlan plan(options);
    make_folder(std::filesystem::path(options.replay.out) / "runs");
    const std::filesystem::path out = std::filesystem::canonical(options.replay.out);
    const Fd lock = lock_sweep(out);
    await_earlier_array(out);
    remove_drafts(out);

    const std::vector<std::size_t> runs = plan.missing(out);
    if (runs.size() < plan.size())
        fmt::print(stderr, "Found {} of {} done.\n", plan.size() - runs.size(), counted(std::ssize(plan), "run"));
    if (!runs.empty()) {
        on_slurm ? make_on_slurm(plan, runs, out, options) : make_here(plan, runs, out, options.at_once);
        remove_drafts(out);
    }
    if (const std::vector<std::size_t> left = plan.missing(out); !left.empty()) {
        throw Error(fmt::format("{} of {} did not finish, the first being {}{}; the same command goes on from here",
                                left.size(), counted(std::ssize(plan), "run"), plan.title(left.front()),
                                on_slurm ? fmt::format("; the tasks' output is in {}/slurm", options.replay.out) : ""));
    }
    ReplayResult result = gather_results(plan, out);
    result.table += fmt::format("\nWrote report.html, sweep.json, sweep.csv and runs.csv in {}.\n", options.replay.out);
    return result;
}

}  // namespace gemello
