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

/// Holds back a worker's end and the signals that stop a sweep, so that one call can wait for either.
class SweepSignals {
public:
    SweepSignals() {
        // If it were ignored, as a caller may leave it, there would be no status to wait for.
        std::signal(SIGCHLD, SIG_DFL);
        sigemptyset(&held_);
        for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
            // One that is ignored, as under nohup, stays so.
            struct sigaction action {};
            if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
        }
        pthread_sigmask(SIG_BLOCK, &held_, &before_);
    }
    SweepSignals(const SweepSignals&) = delete;
    SweepSignals& operator=(const SweepSignals&) = delete;
    ~SweepSignals() { release(); }

    void release() const { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

    /// The lowest that has come, so a stop comes before the ends that it causes.
    [[nodiscard]] int next() const {
        int signal = 0;
        sigwait(&held_, &signal);
        return signal;
    }

private:
    sigset_t held_{};
    sigset_t before_{};
};

pid_t start_worker(const SweepPlan& plan, std::size_t run, const std::filesystem::path& out,
                   const SweepSignals& signals) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw system_error("cannot start a run");
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals.release();
    _exit(getppid() == parent && plan.make(run, out) ? 0 : 2);
}

void discard_workers(const std::map<pid_t, std::size_t>& workers, const std::filesystem::path& out) {
    for (const auto& [worker, run] : workers) kill(worker, SIGKILL);
    for (const auto& [worker, run] : workers) waitpid(worker, nullptr, 0);
    remove_drafts(out);
}

}  // namespace

void make_here(const SweepPlan& plan, std::span<const std::size_t> runs, const std::filesystem::path& out,
               std::int64_t at_once) {
    if (at_once == 0) at_once = usable_cpus();
    const SweepSignals signals;
    ProgressBar bar;
    std::map<pid_t, std::size_t> workers;
    for (std::size_t done = plan.size() - runs.size(); !runs.empty() || !workers.empty();) {
        for (; !runs.empty() && std::ssize(workers) < at_once; runs = runs.subspan(1))
            workers.emplace(start_worker(plan, runs.front(), out, signals), runs.front());
        int status = 0;
        const pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended < 0) throw system_error("cannot wait for a run");
        if (const int signal = ended == 0 ? signals.next() : SIGCHLD; signal != SIGCHLD) {
            discard_workers(workers, out);
            // It ends the process once `signals` lets it through.
            std::raise(signal);
            return;
        }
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
