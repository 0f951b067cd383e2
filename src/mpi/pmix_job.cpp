#include "mpi/pmix_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "mpi/world.h"

namespace gemello {
namespace {

/// Keys with values. A server makes them once, and never frees the library's copies.
struct Attributes {
    std::vector<pmix_info_t> entries;

    void add(const char* key, const void* value, pmix_data_type_t type) {
        pmix_library().check(pmix_library().info_load(&entries.emplace_back(), key, value, type), "take an attribute");
    }
    void text(const char* key, const std::string& value) { add(key, value.c_str(), PMIX_STRING); }
    void flag(const char* key, bool value) { add(key, &value, PMIX_BOOL); }
    void number(const char* key, std::size_t value, pmix_data_type_t type = PMIX_UINT32) {
        const auto wide = static_cast<std::uint32_t>(value);
        const auto narrow = static_cast<std::uint16_t>(value);
        add(key, type == PMIX_UINT16 ? static_cast<const void*>(&narrow) : &wide, type);
    }
};

std::string rank_list(const MpiNode& node) {
    std::vector<std::int32_t> ranks = node.ranks;
    std::ranges::sort(ranks);
    return fmt::format("{}", fmt::join(ranks, ","));
}

void add_maps(Attributes& job, const MpiWorld& world) {
    std::vector<std::string> names;
    std::vector<std::string> ranks;
    for (const MpiNode& node : world.nodes) {
        names.push_back(node.name);
        ranks.push_back(rank_list(node));
    }
    const PmixLibrary& library = pmix_library();
    char* map = nullptr;
    library.check(library.generate_regex(join(names, ",").c_str(), &map), "list the nodes");
    job.add(PMIX_NODE_MAP, map, PMIX_REGEX);
    library.check(library.generate_ppn(join(ranks, ";").c_str(), &map), "list the ranks");
    job.add(PMIX_PROC_MAP, map, PMIX_REGEX);
    job.text(PMIX_ANL_MAP, process_mapping(world));
}

void add_ranks(Attributes& job, const MpiNode& node, std::size_t position) {
    for (std::size_t local = 0; local < node.ranks.size(); ++local) {
        Attributes process;
        for (const char* key : {PMIX_RANK, PMIX_GLOBAL_RANK, PMIX_APP_RANK})
            process.number(key, node.ranks[local], PMIX_PROC_RANK);
        for (const char* key : {PMIX_LOCAL_RANK, PMIX_NODE_RANK}) process.number(key, local, PMIX_UINT16);
        process.number(PMIX_APPNUM, 0);
        process.number(PMIX_NODEID, position);
        process.text(PMIX_HOSTNAME, node.name);
        const pmix_data_array_t array{PMIX_INFO, process.entries.size(), process.entries.data()};
        job.add(PMIX_PROC_DATA, &array, PMIX_DATA_ARRAY);
    }
}

Attributes job_attributes(const MpiWorld& world, std::int32_t position) {
    const MpiNode& node = world.nodes[position];
    Attributes job;
    job.text(PMIX_JOBID, world.name);
    for (const char* key : {PMIX_UNIV_SIZE, PMIX_JOB_SIZE, PMIX_MAX_PROCS})
        job.number(key, nodes_of_ranks(world).size());
    for (const char* key : {PMIX_LOCAL_SIZE, PMIX_NODE_SIZE}) job.number(key, node.ranks.size());
    job.number(PMIX_JOB_NUM_APPS, 1);
    job.flag(PMIX_SPAWNED, false);
    job.text(PMIX_LOCAL_PEERS, rank_list(node));
    job.number(PMIX_LOCALLDR, std::ranges::min(node.ranks), PMIX_PROC_RANK);
    add_maps(job, world);
    for (std::size_t other = 0; other < world.nodes.size(); ++other) add_ranks(job, world.nodes[other], other);
    return job;
}

/// The library tells it only among a task's variables, as `PMIX_SERVER_URI21=NAME;tcp4://127.0.0.1:PORT`.
std::uint16_t server_port(const pmix_proc_t& task) {
    char** variables = nullptr;
    pmix_library().check(pmix_library().setup_fork(&task, &variables), "prepare a task");
    for (char** entry = variables; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (!text.starts_with("PMIX_SERVER_URI") || text.find("tcp4://127.0.0.1:") == std::string_view::npos) continue;
        if (const auto port = parse_number<std::uint16_t>(text.substr(text.rfind(':') + 1))) return *port;
    }
    throw Error("libpmix does not listen on 127.0.0.1");
}

}  // namespace

std::uint16_t host_pmix_job(pmix_server_module_t& callbacks, const MpiWorld& world, std::int32_t node,
                            const std::string& folder) {
    const PmixLibrary& library = pmix_library();
    const MpiNode& own = world.nodes.at(node);
    Attributes server;
    server.text(PMIX_HOSTNAME, own.name);
    for (const char* key : {PMIX_SERVER_TMPDIR, PMIX_SYSTEM_TMPDIR}) server.text(key, folder);
    server.text(PMIX_TCP_IF_INCLUDE, "lo");
    server.flag(PMIX_TCP_DISABLE_IPV6, true);
    library.check(library.init(&callbacks, server.entries.data(), server.entries.size()), "start");

    // Without a callback, these calls return when they are done.
    Attributes job = job_attributes(world, node);
    const pmix_proc_t first = pmix_process(world, own.ranks.front());
    library.check(library.register_nspace(first.nspace, static_cast<int>(own.ranks.size()), job.entries.data(),
                                          job.entries.size(), nullptr, nullptr),
                  "take the step");
    for (const std::int32_t rank : own.ranks) {
        const pmix_proc_t task = pmix_process(world, rank);
        library.check(library.register_client(&task, geteuid(), getegid(), nullptr, nullptr, nullptr), "take a task");
    }
    return server_port(first);
}

pmix_proc_t pmix_process(const MpiWorld& world, std::int32_t rank) {
    pmix_proc_t process{.rank = static_cast<pmix_rank_t>(rank)};
    world.name.copy(process.nspace, PMIX_MAX_NSLEN);
    return process;
}

}  // namespace gemello
