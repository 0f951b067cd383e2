#include "mpi/bootstrap.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "live/codec.h"
#include "live/task_start.h"
#include "mpi/pmix_node.h"
#include "mpi/world.h"

namespace gemello {
namespace {

std::array<Fd, 2> socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw system_error("cannot make a socket");
    return {Fd(ends[0]), Fd(ends[1])};
}

std::vector<std::string> pmi_variables(const std::string& job, std::int32_t rank, std::size_t size) {
    return {fmt::format("PMI_FD={}", task_pmi_fd), "PMI_JOBID=" + job, fmt::format("PMI_RANK={}", rank),
            fmt::format("PMI_SIZE={}", size)};
}

}  // namespace

MpiBootstrap::MpiBootstrap(MpiWorld world, StateFolder folder, std::filesystem::path scratch)
    : world_(std::move(world)), folder_(std::move(folder)), scratch_(std::move(scratch)), exchange_(world_) {}

void MpiBootstrap::offer_pmi() {
    pmi_.emplace(world_);
    tasks_.resize(nodes_of_ranks(world_).size());
}

void MpiBootstrap::offer_pmix() {
    require_pmix();
    std::vector<PmixEnd> nodes(world_.nodes.size());
    for (PmixEnd& node : nodes) node.port = open_loopback_port(0);
    nodes_ = std::move(nodes);
}

MpiBootstrap::Handout MpiBootstrap::handout(std::size_t node, std::int32_t rank) {
    Handout given;
    if (!nodes_.empty()) given.variables = pmix_variables(world_, world_.nodes[node], rank, nodes_[node].port.number);
    if (!pmi_) return given;
    auto [ours, theirs] = socket_pair();
    tasks_[rank] = std::move(ours);
    given.pmi = std::move(theirs);
    std::ranges::move(pmi_variables(world_.name, rank, tasks_.size()), std::back_inserter(given.variables));
    return given;
}

std::vector<int> MpiBootstrap::fds() const {
    std::vector<int> all;
    all.reserve(tasks_.size() + nodes_.size());
    for (const Fd& task : tasks_) all.push_back(task.get());
    for (const PmixEnd& node : nodes_) all.push_back(node.channel ? node.channel.get() : node.port.socket.get());
    return all;
}

std::optional<MpiBootstrap::Abort> MpiBootstrap::serve(std::size_t position) {
    if (position < tasks_.size()) return hear_task(static_cast<std::int32_t>(position));
    return hear_node(static_cast<std::int32_t>(position - tasks_.size()));
}

std::optional<MpiBootstrap::Abort> MpiBootstrap::hear_task(std::int32_t rank) {
    std::array<char, 4096> buffer;
    const ssize_t count = read(tasks_[rank].get(), buffer.data(), buffer.size());
    if (count <= 0) {
        tasks_[rank] = Fd();
        return std::nullopt;
    }
    try {
        for (const auto& [to, bytes, last] : pmi_->receive(rank, {buffer.data(), static_cast<std::size_t>(count)})) {
            // A task that reads no answers must not hold up the rest.
            const ssize_t sent = send(tasks_[to].get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
            if (last || sent != std::ssize(bytes)) tasks_[to] = Fd();
        }
    } catch (const Error& error) {
        tasks_[rank] = Fd();
        return Abort{fmt::format("mpi/pmi2: task {}: {}", rank, error.what())};
    }
    return pmi_->aborted() ? std::optional(Abort{}) : std::nullopt;
}

std::optional<MpiBootstrap::Abort> MpiBootstrap::hear_node(std::int32_t node) {
    const Fd& channel = channel_to(node);
    // It was the port that could be read.
    if (!wait_readable(std::array{channel.get()}, 0).front()) return std::nullopt;
    auto message = receive_message<PmixMessage>(channel.get());
    if (!message) {
        nodes_[node].channel = Fd();
        return Abort{fmt::format("mpi/pmix: the server of {} has ended", world_.nodes[node].name)};
    }
    if (message->kind == PmixMessage::Kind::abort)
        return Abort{message->data.empty() ? "" : "mpi/pmix: " + message->data, message->status};
    for (const auto& [to, passed] : exchange_.receive(std::move(*message))) send_message(channel_to(to).get(), passed);
    return std::nullopt;
}

const Fd& MpiBootstrap::channel_to(std::int32_t node) {
    PmixEnd& end = nodes_[node];
    if (const Fd listener = std::move(end.port.socket)) {
        auto [ours, theirs] = socket_pair();
        start_pmix_node(folder_, fmt::format("{}.{}", scratch_.string(), node), node, listener, theirs, world_);
        end.channel = std::move(ours);
    }
    return end.channel;
}

void forget_bootstrap(Environment& environment) {
    for (const auto& variables : {pmi_variables("", 0, 0), pmix_variables({}, {}, 0, 0)}) {
        for (const std::string& entry : variables) environment.unset(entry.substr(0, entry.find('=')));
    }
}

}  // namespace gemello
