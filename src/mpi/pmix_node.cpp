#include "mpi/pmix_node.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "live/codec.h"
#include "live/environment.h"
#include "live/loopback.h"
#include "live/process.h"
#include "mpi/pmix_job.h"
#include "mpi/world.h"

namespace gemello {
namespace {

using Kind = PmixMessage::Kind;

constexpr int world_fd = 3;
constexpr int listener_fd = 4;
constexpr int channel_fd = 5;

/// All that the library's callbacks reach, on its threads. They have no argument to carry it.
class PmixNode {
public:
    PmixNode(MpiWorld step, std::int32_t position)
        : world(std::move(step)), node(position), size_(nodes_of_ranks(world).size()) {}

    void tell(const PmixMessage& message) {
        const std::lock_guard lock(sending_);
        send_message(channel_fd, message);
    }

    /// Passes the library's request to `srun`. `callback` gets the answer.
    pmix_status_t ask(Kind kind, std::span<const pmix_proc_t> processes, std::string data, pmix_modex_cbfunc_t callback,
                      void* context) {
        PmixMessage request{.kind = kind, .asker = node, .data = std::move(data)};
        for (const pmix_proc_t& process : processes) {
            const bool all = kind == Kind::fence && process.rank == PMIX_RANK_WILDCARD;
            if (process.nspace != world.name || (process.rank >= size_ && !all)) return PMIX_ERR_NOT_FOUND;
            request.ranks.push_back(static_cast<std::int32_t>(process.rank));
        }
        if (std::ranges::count(processes, PMIX_RANK_WILDCARD, &pmix_proc_t::rank) > 0) request.ranks.clear();
        {
            const std::lock_guard lock(asking_);
            request.ticket = ++tickets_;
            asked_[request.ticket] = {callback, context};
        }
        tell(request);
        return PMIX_SUCCESS;
    }

    void hand_over(PmixMessage answer) {
        const std::lock_guard lock(asking_);
        const auto [callback, context] = asked_.extract(answer.ticket).mapped();
        auto* const data = new std::string(std::move(answer.data));
        const auto release = [](void* held) { delete static_cast<std::string*>(held); };
        callback(answer.status, data->data(), data->size(), context, release, data);
    }

    const MpiWorld world;
    const std::int32_t node;
    /// The tasks that have finalised, less those whose connection has ended.
    std::atomic<int> free_to_leave = 0;

private:
    std::size_t size_;
    std::mutex sending_;
    std::mutex asking_;
    std::uint64_t tickets_ = 0;
    std::map<std::uint64_t, std::pair<pmix_modex_cbfunc_t, void*>> asked_;
};

PmixNode* served = nullptr;

pmix_server_module_t server_callbacks() {
    pmix_server_module_t callbacks{};
    callbacks.client_finalized = [](auto... /*unused*/) -> pmix_status_t {
        ++served->free_to_leave;
        return PMIX_OPERATION_SUCCEEDED;
    };
    callbacks.abort = [](const pmix_proc_t* /*task*/, void* /*object*/, int status, auto... /*unused*/) {
        served->tell({.kind = Kind::abort, .status = status});
        return pmix_status_t{PMIX_OPERATION_SUCCEEDED};
    };
    callbacks.fence_nb = [](const pmix_proc_t* processes, std::size_t count, const pmix_info_t* /*directives*/,
                            std::size_t /*their_count*/, char* data, std::size_t size, pmix_modex_cbfunc_t callback,
                            void* context) {
        return served->ask(Kind::fence, {processes, count}, {data, data + size}, callback, context);
    };
    callbacks.direct_modex = [](const pmix_proc_t* process, const pmix_info_t* /*directives*/,
                                std::size_t /*their_count*/, pmix_modex_cbfunc_t callback, void* context) {
        return served->ask(Kind::fetch, {process, 1}, "", callback, context);
    };
    // Only if there is one does the library take the tasks' lists of files to remove after them.
    callbacks.job_control = [](auto... /*unused*/) -> pmix_status_t { return PMIX_ERR_NOT_SUPPORTED; };
    return callbacks;
}

void fetch_for_other_node(const PmixMessage& request) {
    const pmix_dmodex_response_fn_t respond = [](pmix_status_t status, char* data, std::size_t size, void* context) {
        const std::unique_ptr<PmixMessage> asked(static_cast<PmixMessage*>(context));
        served->tell({.asker = asked->asker, .ticket = asked->ticket, .status = status, .data = {data, data + size}});
    };
    const pmix_proc_t task = pmix_process(served->world, request.ranks.at(0));
    pmix_library().check(pmix_library().dmodex_request(&task, respond, new PmixMessage(request)), "fetch");
}

/// Passes on what `from` sends until it ends, and then ends `to`'s input. Returns whether there was anything.
bool pass_on(const Fd& from, const Fd& to) {
    bool any = false;
    std::array<char, 16384> buffer;
    for (ssize_t count = 0; (count = read(from.get(), buffer.data(), buffer.size())) > 0; any = true)
        write_all(to.get(), {buffer.data(), static_cast<std::size_t>(count)});
    shutdown(to.get(), SHUT_WR);
    return any;
}

void carry_connection(Fd task, Fd library) {
    bool admitted = false;
    std::thread answers([&] { admitted = pass_on(library, task); });
    pass_on(task, library);
    answers.join();
    // As in Slurm, the others are not left to wait for a task that has gone.
    if (admitted && --served->free_to_leave < 0) {
        served->tell(
            {.kind = Kind::abort,
             .data = fmt::format("a task on {} ended without finalising", served->world.nodes[served->node].name)});
    }
}

void serve_node(const std::string& scratch) {
    std::filesystem::create_directories(scratch);
    // Nothing that the user has set for MPI programs is meant for the server, and it has no use for the host's devices.
    Environment environment = Environment::current();
    std::erase_if(environment.entries,
                  [](const std::string& entry) { return entry.starts_with("PMIX_") || entry.starts_with("HWLOC_"); });
    for (const char* entry :
         {"PMIX_MCA_gds=hash", "PMIX_MCA_psec=native", "HWLOC_SYNTHETIC=pu:1", "HWLOC_PLUGINS_PATH="})
        environment.put(entry);
    environment.install();
    allow_open_files(3 * served->world.nodes[served->node].ranks.size());

    pmix_server_module_t callbacks = server_callbacks();
    const std::uint16_t port = host_pmix_job(callbacks, served->world, served->node, scratch);
    for (;;) {
        const auto ready = wait_readable(std::array{listener_fd, channel_fd});
        if (Fd task(ready[0] ? accept4(listener_fd, nullptr, nullptr, SOCK_CLOEXEC) : -1); task)
            std::thread(carry_connection, std::move(task), connect_to_loopback(port)).detach();
        if (!ready[1]) continue;
        auto message = receive_message<PmixMessage>(channel_fd);
        if (!message) break;
        if (message->kind == Kind::fetch) {
            fetch_for_other_node(*message);
        } else {
            served->hand_over(std::move(*message));
        }
    }
    pmix_library().finalize();
}

}  // namespace

void require_pmix() {
    static_cast<void>(pmix_library());
}

std::vector<std::string> pmix_variables(const MpiWorld& world, const MpiNode& node, std::int32_t rank,
                                        std::int64_t port) {
    std::vector<std::string> variables{"PMIX_NAMESPACE=" + world.name, fmt::format("PMIX_RANK={}", rank),
                                       "PMIX_HOSTNAME=" + node.name, "PMIX_SECURITY_MODE=native",
                                       "PMIX_GDS_MODULE=hash"};
    // A task's libpmix speaks the latest of these versions that it knows.
    for (const char* version : {"2", "21", "3", "4", "41"})
        variables.push_back(fmt::format("PMIX_SERVER_URI{}=pmix-server.0;tcp4://127.0.0.1:{}", version, port));
    return variables;
}

void start_pmix_node(const StateFolder& folder, const std::filesystem::path& scratch, std::int32_t node,
                     const Fd& listener, const Fd& channel, const MpiWorld& world) {
    const Fd step = frame_file(encode(world));
    if (!step) throw system_error("cannot start a PMIx server");
    spawn({.command = {folder.libexec() / pmix_server_name, scratch, std::to_string(node)},
           .fds = {-1, -1, STDERR_FILENO, step.get(), listener.get(), channel.get()},
           .own_session = true,
           .signals_blocked = true});
}

std::optional<int> run_as_pmix_node(int argc, char** argv) {
    if (std::filesystem::path(argv[0]).filename() != pmix_server_name) return std::nullopt;
    auto world = argc == 3 ? receive_message<MpiWorld>(world_fd) : std::nullopt;
    if (!world) throw Error("only srun can start a PMIx server");
    served = new PmixNode(std::move(*world), parse_number<std::int32_t>(argv[2]).value());
    try {
        serve_node(argv[1]);
    } catch (const std::exception& error) {
        served->tell({.kind = Kind::abort, .data = error.what()});
    }
    remove_tree(argv[1]);
    // Threads may still be carrying connections.
    _exit(0);
}

}  // namespace gemello
