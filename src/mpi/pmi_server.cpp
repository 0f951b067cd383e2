#include "mpi/pmi_server.h"

#include <fmt/core.h>

#include <utility>

#include "base/error.h"
#include "mpi/world.h"

namespace gemello {
namespace {

constexpr std::size_t longest_value = 1024;
constexpr const char* mapping_key = "PMI_process_mapping";

Error unknown_request(const PmiMessage& request) {
    return Error(fmt::format("there is no request \"{:.40}\"", request.command));
}

}  // namespace

PmiServer::PmiServer(const MpiWorld& world)
    : name_(world.name), nodes_(nodes_of_ranks(world)), peers_(nodes_.size()), node_attributes_(world.nodes.size()) {
    job_attributes_["universeSize"] = std::to_string(peers_.size());
    // Without it, MPICH compares the tasks' host names.
    if (const std::string mapping = process_mapping(world); mapping.size() < longest_value)
        values_[mapping_key] = job_attributes_[mapping_key] = mapping;
}

std::vector<PmiServer::Answer> PmiServer::receive(std::int32_t rank, std::string_view bytes) {
    Peer& peer = peers_.at(rank);
    std::string_view stream = peer.unread.append(bytes);
    while (auto request = take_pmi_message(stream, peer.version)) {
        const Call call{rank, std::move(*request)};
        if (call.request.command == "abort") {
            aborted_ = true;
        } else if (peer.version == PmiVersion::one) {
            serve_first_version(call);
        } else {
            serve_second_version(call);
        }
    }
    peer.unread.erase(0, peer.unread.size() - stream.size());
    return std::exchange(answers_, {});
}

void PmiServer::serve_first_version(const Call& call) {
    const PmiMessage& request = call.request;
    const std::string& command = request.command;
    const auto result = [&](const char* name, bool succeeded, PmiMessage more = {}) {
        more.command = name;
        more.fields.insert(more.fields.begin(), {"rc", succeeded ? "0" : "1"});
        answer(call, std::move(more));
    };
    const auto success = [&](const char* name, const char* field, const std::string& value) {
        result(name, true, {.fields = {{field, value}}});
    };
    const auto of_ports = [&](const char* name, bool succeeded) {
        result(name, succeeded, {.fields = {{"info", succeeded ? "ok" : "fail"}}});
    };
    if (command == "init") return greet(call);
    if (command == "get_maxes") {
        const std::string most = std::to_string(longest_value);
        return result("maxes", true, {.fields = {{"kvsname_max", "256"}, {"keylen_max", "64"}, {"vallen_max", most}}});
    }
    if (command == "get_appnum") return success("appnum", "appnum", "-1");
    if (command == "get_universe_size") return success("universe_size", "size", std::to_string(peers_.size()));
    if (command == "get_my_kvsname") return success("my_kvsname", "kvsname", name_);
    if (command == "barrier_in") return join_barrier(call);
    if (command == "finalize") return result("finalize_ack", true);
    if (command == "put") {
        unfenced_[request["key"]] = request["value"];
        return result("put_result", true);
    }
    if (command == "get") {
        const auto found = values_.find(request["key"]);
        return found == values_.end() ? result("get_result", false) : success("get_result", "value", found->second);
    }
    if (command == "publish_name")
        return of_ports("publish_result", ports_.emplace(request["service"], request["port"]).second);
    if (command == "unpublish_name") return of_ports("unpublish_result", ports_.erase(request["service"]) > 0);
    if (command == "lookup_name") {
        const auto found = ports_.find(request["service"]);
        if (found == ports_.end()) return of_ports("lookup_result", false);
        return result("lookup_result", true, {.fields = {{"info", "ok"}, {"port", found->second}}});
    }
    if (command != "spawn") throw unknown_request(request);
    // There is a request for each program, and one answer.
    if (request["spawnssofar"] == request["totspawns"]) result("spawn_result", false);
}

void PmiServer::serve_second_version(const Call& call) {
    const PmiMessage& request = call.request;
    const std::string& command = request.command;
    if (command == "fullinit") {
        return respond(call, {.fields = {{"pmi-version", "2"},
                                         {"pmi-subversion", "0"},
                                         {"rank", std::to_string(call.rank)},
                                         {"size", std::to_string(peers_.size())},
                                         {"appnum", "-1"},
                                         {"debugged", "FALSE"},
                                         {"pmiverbose", "FALSE"}}});
    }
    if (command == "finalize") return respond(call);
    if (command == "job-getid") return respond(call, {.fields = {{"jobid", name_}}});
    if (command == "kvs-fence") return join_barrier(call);
    if (command == "ring") return join_ring(call);
    if (command == "kvs-put") {
        unfenced_[request["key"]] = request["value"];
        return respond(call);
    }
    if (command == "kvs-get") return respond_with_entry(call, values_, request["key"]);
    if (command == "info-getjobattr") return respond_with_entry(call, job_attributes_, request["key"]);
    if (command == "info-putnodeattr") return share_on_node(call);
    if (command == "info-getnodeattr") {
        const Table& attributes = node_attributes_[nodes_[call.rank]];
        if (request["wait"] == "TRUE" && !attributes.contains(request["key"]))
            return awaiting_attributes_.push_back(call);
        return respond_with_entry(call, attributes, request["key"]);
    }
    if (command == "name-publish") return respond(call, {}, ports_.emplace(request["name"], request["port"]).second);
    if (command == "name-unpublish") return respond(call, {}, ports_.erase(request["name"]) > 0);
    if (command == "name-lookup") {
        const auto found = ports_.find(request["name"]);
        if (found == ports_.end()) return respond(call, {}, false);
        return respond(call, {.fields = {{"value", found->second}}});
    }
    if (command != "spawn" && command != "job-connect" && command != "job-disconnect") throw unknown_request(request);
    respond(call, {.fields = {{"errmsg", "the twin's srun joins no processes to a step"}}}, false);
}

void PmiServer::greet(const Call& call) {
    const std::string version = call.request["pmi_version"];
    const bool first = version == "1";
    answer(call, {"response_to_init",
                  {{"rc", first || version == "2" ? "0" : "1"},
                   {"pmi_version", first ? "1" : "2"},
                   {"pmi_subversion", first ? "1" : "0"}}});
    if (version == "2") peers_[call.rank].version = PmiVersion::two;
}

void PmiServer::join_barrier(const Call& call) {
    in_barrier_[call.rank] = call;
    if (in_barrier_.size() < peers_.size()) return;
    for (auto& [key, value] : std::exchange(unfenced_, {})) values_[key] = std::move(value);
    for (const auto& [rank, waiting] : std::exchange(in_barrier_, {})) {
        if (peers_[rank].version == PmiVersion::one) {
            answer(waiting, {"barrier_out", {{"rc", "0"}}});
        } else {
            respond(waiting);
        }
    }
}

/// Slurm's addition to PMI-2, with which MVAPICH starts: each task learns its place and its neighbours' values.
void PmiServer::join_ring(const Call& call) {
    in_ring_[call.rank] = call;
    if (in_ring_.size() < peers_.size()) return;
    const auto ring = std::exchange(in_ring_, {});
    const auto size = static_cast<std::int32_t>(ring.size());
    for (const auto& [rank, waiting] : ring) {
        respond(waiting, {.fields = {{"ring-count", std::to_string(rank)},
                                     {"ring-left", ring.at((rank + size - 1) % size).request["ring-right"]},
                                     {"ring-right", ring.at((rank + 1) % size).request["ring-left"]}}});
    }
}

void PmiServer::share_on_node(const Call& call) {
    const std::string key = call.request["key"];
    Table& attributes = node_attributes_[nodes_[call.rank]];
    attributes[key] = call.request["value"];
    respond(call);
    std::erase_if(awaiting_attributes_, [&](const Call& waiting) {
        if (nodes_[waiting.rank] != nodes_[call.rank] || waiting.request["key"] != key) return false;
        respond_with_entry(waiting, attributes, key);
        return true;
    });
}

void PmiServer::answer(const Call& call, PmiMessage message) {
    // The thread that asked.
    if (const std::string thread = call.request["thrid"]; !thread.empty())
        message.fields.insert(message.fields.begin(), {"thrid", thread});
    answers_.push_back({call.rank, pmi_bytes(message, peers_[call.rank].version), call.request.command == "finalize"});
}

void PmiServer::respond(const Call& call, PmiMessage message, bool succeeded) {
    message.command = call.request.command + "-response";
    message.fields.insert(message.fields.begin(), {"rc", succeeded ? "0" : "1"});
    answer(call, std::move(message));
}

void PmiServer::respond_with_entry(const Call& call, const Table& table, const std::string& key) {
    const auto found = table.find(key);
    if (found == table.end()) return respond(call, {.fields = {{"found", "FALSE"}}});
    respond(call, {.fields = {{"found", "TRUE"}, {"value", found->second}}});
}

}  // namespace gemello
