#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <map>

#include "base/error.h"
#include "base/progress_bar.h"
#include "study/sweep_plan.h"

namespace gemello {
namespace {

std::int64_t usable_cpus() {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : sysconf(_SC_NPROCESSORS_ONLN);
}

pid_t start_worker(const SweepPlan& plan, std::size_t run, const std::filesystem::path& out) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw system_error("cannot start a run");
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(getppid() == parent && plan.make(run, out) ? 0 : 2);
}

}  // namespace

void make_here(const SweepPlan& plan, std::span<const std::size_t> runs, const std::filesystem::path& out,
               std::int64_t at_once) {
    if (at_once == 0) at_once = usable_cpus();
    // If it were ignored, as a caller may leave it, there would be no status to wait for.
    std::signal(SIGCHLD, SIG_DFL);
    ProgressBar bar;
    std::map<pid_t, std::size_t> workers;
    for (std::size_t done = plan.size() - runs.size(); !runs.empty() || !workers.empty();) {
        for (; !runs.empty() && std::ssize(workers) < at_once; runs = runs.subspan(1))
            workers.emplace(start_worker(plan, runs.front(), out), runs.front());
        int status = 0;
        const pid_t ended = wait(&status);
        if (ended < 0 && errno != EINTR) throw system_error("cannot wait for a run");
        const auto worker = workers.extract(ended);
        if (worker.empty()) continue;
        if (WIFSIGNALED(status))
            fmt::print(stderr, "gemello: {}: {}\n", plan.title(worker.mapped()), strsignal(WTERMSIG(status)));
        if (status != 0) runs = {};
        ++done;
        bar.show(static_cast<double>(done) / static_cast<double>(plan.size()),
                 fmt::format("{} of {} runs", done, plan.size()));
    }
}

}  // namespace gemello
