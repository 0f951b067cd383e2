#include "live/strays.h"

#include <poll.h>
#include <sys/wait.h>

#include <csignal>

#include "live/batch_run.h"
#include "live/codec.h"
#include "live/process.h"

namespace gemello {
namespace {

constexpr Seconds unattended_grace{2};
/// A shepherd that takes longer is stopped or stuck.
constexpr int shepherd_patience_ms = 10'000;

std::filesystem::path cancelled_orders(const StateFolder& folder, JobId job) {
    return folder.job(job) / "cancelled";
}

}  // namespace

std::optional<int> reap_and_kill_orphans(pid_t wanted) {
    std::optional<int> found;
    bool troubled = false;
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (child == wanted) found = status;
        // Bubblewrap exits with a code for its child's signal.
        troubled |= status != 0;
    }
    // The end of each orphan brings another round, which takes what it forked meanwhile.
    if (troubled) signal_descendants(SIGKILL, std::array<std::string_view, 3>{"bwrap", shepherd_name, daemon_name});
    return found;
}

void kill_strays_of_earlier_daemons(const StateFolder& folder) {
    for (const JobId job : folder.jobs()) {
        if (!rejoin_batch(folder, job) && errno == ENXIO) kill_strays(folder, job);
    }
}

std::size_t cancel_unattended_jobs(const StateFolder& folder) {
    const std::vector<JobId> jobs = folder.jobs();
    allow_open_files(jobs.size());
    std::vector<Fd> shepherds;
    for (const JobId job : jobs) {
        Fd orders = rejoin_batch(folder, job);
        if (!send_message(orders.get(), Order{SIGTERM, true, unattended_grace})) continue;
        // A new name needs no room on the disk.
        std::error_code read_only;
        std::filesystem::rename(orders_file(folder, job), cancelled_orders(folder, job), read_only);
        shepherds.push_back(std::move(orders));
    }
    for (const Fd& orders : shepherds) {
        pollfd end{orders.get(), 0, 0};
        TEMP_FAILURE_RETRY(poll(&end, 1, shepherd_patience_ms));
    }
    for (const JobId job : jobs) kill_strays(folder, job);
    return shepherds.size();
}

bool was_cancelled_unattended(const StateFolder& folder, JobId job) {
    return access(cancelled_orders(folder, job).c_str(), F_OK) == 0;
}

}  // namespace gemello
