#include "live/job_space.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sys/mount.h>

#include "base/ids.h"
#include "live/site_view.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

const TmpRule& rule_of(const Machine& machine, const JobRecord& job) {
    static const TmpRule none;
    const auto partition = machine.partitions.find(job.partition);
    return partition ? machine.partitions[*partition].tmp : none;
}

bool mount_memory(const fs::path& where, const std::string& options) {
    return mount("tmpfs", where.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()) == 0;
}

/// A private one would hide them.
bool has_files_in_shm(const StateFolder& folder, const Submission& submission) {
    const LaunchOptions& launch = submission.launch;
    const std::array paths{folder.path().string(), launch.directory, launch.output, launch.error, submission.command};
    return std::ranges::any_of(paths, [](const std::string& path) { return path.starts_with("/dev/shm"); });
}

}  // namespace

void make_job_space(const StateFolder& folder, const Machine& machine, const Submission& submission,
                    const JobRecord& job) {
    remove_job_space(folder, job.id);
    const TmpRule& rule = rule_of(machine, job);
    if (rule.path.empty()) return;
    const std::vector<NodePart> nodes = node_parts(job);
    const std::int64_t asked = amount(job.tres, "gres/" + rule.gres) / std::ssize(nodes);
    const std::int64_t bytes = asked > 0 ? asked : rule.size_mib << 20;
    const bool sized = rule.size_mib > 0 && owns_site_view() && nodes.size() <= most_sized_nodes;
    const fs::path inside = fs::path(ruled_tmpdir(machine, job)).lexically_relative("/tmp");
    for (const NodePart& node : nodes) {
        if (sized) mount_memory(private_tmp(folder, job.id, node.name), fmt::format("size={}", bytes));
        if (inside != ".") fs::create_directories(private_tmp(folder, job.id, node.name) / inside);
    }
    // One for all its nodes, as MPI libraries find that they are on one host, and meet there.
    if (rule.private_shm && owns_site_view() && !has_files_in_shm(folder, submission)) {
        const fs::path shm = private_shm(folder, job.id);
        fs::create_directories(shm);
        if (!mount_memory(shm, "")) fs::remove(shm);
    }
}

void remove_job_space(const StateFolder& folder, JobId job) {
    if (owns_site_view()) {
        std::error_code none;
        for (const auto& tmp : fs::directory_iterator(folder.job(job) / "tmp", none))
            umount2(tmp.path().c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
        umount2(private_shm(folder, job).c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
    }
    remove_tree(folder.job(job));
}

fs::path private_tmp(const StateFolder& folder, JobId job, const std::string& node) {
    fs::path tmp = folder.job(job) / "tmp" / node;
    fs::create_directories(tmp);
    return tmp;
}

fs::path private_shm(const StateFolder& folder, JobId job) {
    return folder.job(job) / "shm";
}

std::string ruled_tmpdir(const Machine& machine, const JobRecord& job) {
    return absl::StrReplaceAll(rule_of(machine, job).path, {{"{job}", std::to_string(index(job.id))}});
}

}  // namespace gemello
