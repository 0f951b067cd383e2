#include "live/node_view.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view hostname_stand_in = R"(#!/bin/sh
case ${SLURMD_NODENAME:+node}:$* in
    node: | node:-s | node:--short | node:-f | node:--fqdn) echo "$SLURMD_NODENAME" ;;
    *) command -p hostname "$@" ;;
esac
)";

std::vector<std::string> bubblewrap(const StateFolder& folder, const std::string& node) {
    return {"bwrap",     "--dev-bind",   "/",         "/", "--unshare-uts", "--hostname", node,
            "--ro-bind", folder.hosts(), "/etc/hosts"};
}

void write_hosts(const StateFolder& folder, const NodeNames& nodes) {
    constexpr std::size_t longest_hosts_file = std::size_t{16} << 20;
    std::string text = read_up_to(Fd(open("/etc/hosts", O_RDONLY | O_CLOEXEC)).get(), longest_hosts_file) + '\n';
    for (NodeIndex node = 0; node < nodes.size(); ++node) text += fmt::format("127.0.0.1 {}\n", nodes[node]);
    // In place: running jobs have the file mounted, and their steps cannot mount over one that was replaced.
    const Fd file(open(folder.hosts().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!file || !write_all(file.get(), text) || ftruncate(file.get(), static_cast<off_t>(text.size())) != 0) {
        throw system_error("cannot write " + folder.hosts().string());
    }
}

std::string probe(const StateFolder& folder) {
    // One view inside another, as a batch script's `srun` needs.
    auto command = bubblewrap(folder, "outer");
    const auto inner = bubblewrap(folder, "inner");
    command.insert(command.end(), inner.begin(), inner.end());
    command.insert(command.end(), {"/bin/sh", "-c", "echo works"});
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

fs::path private_tmp(const StateFolder& folder, JobId job, const std::string& node) {
    fs::path tmp = folder.job(job) / "tmp" / node;
    fs::create_directories(tmp);
    return tmp;
}

}  // namespace

std::string prepare_node_views(const StateFolder& folder, const NodeNames& nodes) {
    write_hosts(folder, nodes);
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
    auto words = bubblewrap(folder, node);
    const auto shared = all_shared(folder, shared_tmp);
    if (!shared.contains("/tmp")) {
        words.insert(words.end(), {"--bind", private_tmp(folder, job, node), "/tmp"});
        for (const std::string& entry : shared) words.insert(words.end(), {"--bind-try", entry, entry});
    }
    words.emplace_back("--");
    return words;
}

}  // namespace gemello
