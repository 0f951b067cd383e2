#include "live/node_view.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "live/job_space.h"
#include "live/process.h"
#include "live/site_view.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view hostname_stand_in = R"(#!/bin/sh
case ${SLURMD_NODENAME:+node}:$* in
    node: | node:-s | node:--short | node:-f | node:--fqdn) echo "$SLURMD_NODENAME" ;;
    *) command -p hostname "$@" ;;
esac
)";

std::string probe(const StateFolder& folder) {
    // One view inside another, as a batch script's `srun` needs.
    auto command = site_view(folder, "outer");
    command.insert(command.end(), {"bwrap", "--dev-bind", "/", "/", "--unshare-uts", "/bin/sh", "-c", "echo works"});
    Pipe output;
    try {
        spawn({command, {-1, output.writer.get(), output.writer.get()}});
    } catch (const Error&) {
        return "bubblewrap (bwrap) is not installed";
    }
    output.writer = Fd();
    const std::string said = read_up_to(output.reader.get(), 4096);
    return said.ends_with("works\n") ? "" : fmt::format("bubblewrap does not work here ({})", trim(said));
}

std::set<std::string> all_shared(const StateFolder& folder, std::span<const std::string> shared_tmp) {
    std::set<std::string> shared(shared_tmp.begin(), shared_tmp.end());
    const std::array<std::string, 2> needed{folder.path(), own_program()};
    for (std::string& entry : shared_tmp_for(needed)) shared.insert(std::move(entry));
    return shared;
}

}  // namespace

std::string prepare_node_views(const StateFolder& folder) {
    std::string fault = probe(folder);
    if (fault.empty()) {
        fs::remove(folder.bin() / "hostname");
    } else {
        write_file(folder.bin() / "hostname", hostname_stand_in, 0700);
    }
    return fault;
}

std::vector<std::string> shared_tmp_for(std::span<const std::string> paths) {
    std::set<std::string> shared;
    for (const std::string& path : paths) {
        const std::string normal = fs::path(path).lexically_normal();
        if (normal != "/tmp" && !normal.starts_with("/tmp/")) continue;
        const std::string entry = normal.substr(0, normal.find('/', 5));
        if (entry.size() <= 5 || access(entry.c_str(), F_OK) != 0) return {"/tmp"};
        shared.insert(entry);
    }
    return {shared.begin(), shared.end()};
}

fs::path path_on_node(const StateFolder& folder, JobId job, const std::string& node,
                      std::span<const std::string> shared_tmp, const fs::path& path) {
    const std::string normal = path.lexically_normal();
    if (!normal.starts_with("/tmp/")) return path;
    const auto shared = all_shared(folder, shared_tmp);
    if (shared.contains("/tmp") || shared.contains(normal.substr(0, normal.find('/', 5)))) return path;
    return private_tmp(folder, job, node) / normal.substr(5);
}

std::vector<std::string> node_view(const StateFolder& folder, JobId job, const std::string& node,
                                   std::span<const std::string> shared_tmp) {
    auto words = site_view(folder, node);
    const auto shared = all_shared(folder, shared_tmp);
    if (!shared.contains("/tmp")) {
        words.insert(words.end(), {"--bind", private_tmp(folder, job, node), "/tmp"});
        for (const std::string& entry : shared) words.insert(words.end(), {"--bind-try", entry, entry});
    }
    if (const fs::path shm = private_shm(folder, job); fs::exists(shm))
        words.insert(words.end(), {"--bind", shm, "/dev/shm"});
    words.emplace_back("--");
    return words;
}

std::string tmpdir_on_nodes(const StateFolder& folder, const News& news) {
    if (news.node_views && !all_shared(folder, news.submission.shared_tmp).contains("/tmp")) return news.site.tmpdir;
    return private_tmp(folder, news.job.id, node_parts(news.job).front().name);
}

}  // namespace gemello
