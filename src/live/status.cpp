#include <fmt/core.h>

#include <csignal>

#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "base/text.h"
#include "live/client.h"
#include "live/session.h"
#include "live/store.h"
#include "live/strays.h"

namespace gemello {
namespace {

std::string power_text(const Status& status) {
    std::string text = with_prefix(status.watts, "W") + " by the model";
    if (status.cap_watts) text += ", under a cap of " + with_prefix(*status.cap_watts, "W");
    if (status.clock < 1) text += fmt::format(", which holds the clocks to {:.0f}%", 100 * status.clock);
    return text;
}

std::string cancellations(std::size_t count, std::string_view lead) {
    return count == 0 ? ""
                      : fmt::format("{}cancelled {}", lead, counted(static_cast<std::int64_t>(count), "running job"));
}

/// Returns how things stood before. The caller holds the folder's lock.
Status stop_daemon(const StateFolder& folder, Fd socket) {
    // Opened first, for an ephemeral twin takes its folder with it.
    const Fd lock = folder.daemon_lock();
    Client client(folder, std::move(socket));
    client.start_no_daemon();
    Status before{.settings = {.name = folder.path()}};
    try {
        before = client.ask<Status>(Describe{});
    } catch (const Error& error) {
        // A twin whose store has failed can still be stopped.
        fmt::print(stderr, "gemello: {}\n", error.what());
        before.running = std::ssize(folder.jobs());
    }
    try {
        client.ask<Done>(Stop{});
    } catch (const Error&) {
        if (folder.connect()) throw;
    }
    folder.await_vacancy(lock);
    return before;
}

}  // namespace

int show_status(const TwinChoice& twin, bool json) {
    const StateFolder folder = locate_twin(twin);
    const std::string place = folder.path().string();
    Fd socket = folder.connect();
    if (!socket) {
        json ? print_json({{"pid", nullptr}, {"state", place}}) : fmt::print("No twin is running in {}.\n", place);
        return 1;
    }
    const auto status = Client(folder, std::move(socket)).ask<Status>(Describe{true});
    const TwinSettings& settings = status.settings;
    const Operations& operations = status.operations;
    const BackgroundLoad& load = operations.load;
    const std::string& fault = status.node_view_fault;
    const std::string missing =
        "tasks have the host's own name and /tmp, and neither node names nor the site's paths resolve: " + fault;
    if (json) {
        print_json(
            {{"machine", settings.name},
             {"state", place},
             {"pid", status.pid},
             {"time", status.time.time_since_epoch().count()},
             {"pending", status.pending},
             {"running", status.running},
             {"power_w", status.watts},
             {"cap_w", status.cap_watts ? nlohmann::ordered_json(*status.cap_watts) : nullptr},
             {"clock", status.clock},
             {"suspended_nodes", status.suspended_nodes},
             {"strict", settings.source.strict},
             {"max_jobs", settings.max_jobs},
             {"max_tasks", settings.max_tasks},
             {"speed", operations.clock.speed},
             {"load", load.file.empty() ? nlohmann::ordered_json()
                                        : nlohmann::ordered_json{{"file", load.file},
                                                                 {"jobs_read", load.jobs_read},
                                                                 {"jobs_refused", load.jobs_refused}}},
             {"missing", fault.empty() ? nlohmann::ordered_json::array() : nlohmann::ordered_json::array({missing})}});
        return 0;
    }
    std::vector<TableRow> rows{
        {"machine", settings.name + (settings.source.strict ? " (strict)" : "")},
        {"state", place},
        {"daemon", fmt::format("pid {}, since {}", status.pid, format_local_time(status.started))},
        {"time", format_local_time(status.time)},
        {"jobs", fmt::format("{} running, {} pending", status.running, status.pending)},
        {"power", power_text(status)},
        {"limits", fmt::format("{} running jobs (shell --max-jobs), {} tasks in a step (shell --max-tasks)",
                               settings.max_jobs, settings.max_tasks)},
        fault.empty() ? TableRow{"nodes", "tasks have their node's host name and a /tmp of their own"}
                      : TableRow{"missing", missing}};
    if (operations.clock.speed != 1)
        rows.push_back({"speed", fmt::format("{} times the wall's", operations.clock.speed)});
    if (!load.file.empty()) {
        const std::string refused =
            fmt::format(", {} refused (the first: {})", with_commas(load.jobs_refused), load.first_refusal);
        rows.push_back({"load", fmt::format("{}: {} jobs so far{}", load.file, with_commas(load.jobs_read),
                                            load.jobs_refused > 0 ? refused : "")});
    }
    for (const std::string& setting : settings.source.overrides) rows.push_back({"set", setting});
    fmt::print("{}", format_table(rows));
    return 0;
}

int stop_twin(const TwinChoice& twin, bool json) {
    const StateFolder folder = locate_twin(twin);
    const std::string place = folder.path().string();
    // A shepherd may end just as it is told to.
    std::signal(SIGPIPE, SIG_IGN);
    const Fd claim = folder.connect() || !folder.jobs().empty() ? lock_folder(folder.path()) : Fd();
    std::optional<Status> before;
    if (Fd socket = folder.connect()) {
        before = stop_daemon(folder, std::move(socket));
    } else if (claim) {
        refuse_later_format(folder.store());
    }
    const std::size_t unattended = claim ? cancel_unattended_jobs(folder) : 0;
    const std::size_t cancelled = before ? before->running : unattended;
    if (json) {
        print_json({{"stopped", before.has_value()}, {"state", place}, {"cancelled", cancelled}});
    } else if (before) {
        fmt::print("Stopped the twin of {}{}.\n", before->settings.name, cancellations(cancelled, ", and "));
    } else {
        fmt::print("No twin is running in {}{}.\n", place, cancellations(cancelled, "; "));
    }
    return 0;
}

}  // namespace gemello
