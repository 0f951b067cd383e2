#include "slurm/sbcast.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/ids.h"
#include "base/text.h"
#include "live/client.h"
#include "live/complaints.h"
#include "live/environment.h"
#include "live/node_view.h"
#include "slurm/query_options.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr int sbcast_failure = 255;

constexpr QueryOption sbcast_options[] = {
    {{"compress", 'C', "[LIBRARY]", "accepted, with no effect"}},
    {{"exclude", 0, "PATHS", "accepted, with no effect"}},
    {{"fanout", 'F', "N", "accepted, with no effect"}},
    {{"force", 'f', "", "replace a file that is there"}, "SBCAST_FORCE"},
    {{"jobid", 'j', "JOB[.STEP]", "send to the nodes of this job or step"}},
    {{"preserve", 'p', "", "keep the file's time"}, "SBCAST_PRESERVE"},
    {{"send-libs", 0, "[yes|no]", "accepted, with no effect: all nodes have the host's libraries"}},
    {{"size", 's', "BYTES", "accepted, with no effect"}},
    {{"timeout", 't', "SECONDS", "accepted, with no effect"}},
    {{"verbose", 'v', "", "accepted, with no effect"}},
};

fs::path destination_on(const StateFolder& folder, const News& job, const std::string& node,
                        const FileBroadcast& file) {
    return job.node_views ? path_on_node(folder, job.job.id, node, job.submission.shared_tmp, file.destination)
                          : file.destination;
}

void check_broadcast_source(const std::string& source) {
    if (!Fd(open(source.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC))) {
        throw SlurmError(fmt::format("Can't open `{}`: {}", source, std::strerror(errno)), sbcast_failure);
    }
    if (!fs::is_regular_file(source))
        throw SlurmError(fmt::format("Can't mmap file `{}`, No such device.", source), sbcast_failure);
    if (fs::is_empty(source)) say(fmt::format("sbcast: error: Warning: file `{}` is empty.", source));
}

/// The running job that `JOB[+COMPONENT][.STEP]` names, and the nodes to send to.
std::pair<News, std::vector<NodePart>> find_receivers(Client& client, std::string_view name) {
    const auto lookup_error = [&](std::string_view cause) {
        return SlurmError(fmt::format("Slurm job {} lookup error: {}", name, cause), sbcast_failure);
    };
    const std::size_t dot = name.find('.');
    std::uint32_t id = 0;
    for (const std::string_view term : split(name.substr(0, dot), '+')) {
        const auto number = parse_number<std::uint32_t>(term);
        if (!number) throw fatal_error(fmt::format("Bad job/step specified: {}", name));
        id += *number;
    }
    client.follow({JobId{id}});
    Reply reply = client.receive();
    auto* news = std::get_if<News>(&reply);
    if (news == nullptr) throw lookup_error(complaint::no_such_job);
    if (!current_caller().may_change_jobs_of(news->submission.request.user)) throw lookup_error(complaint::denied);
    if (news->job.state == JobState::pending) throw lookup_error(complaint::pending);
    if (!news->job.is_active()) throw lookup_error(complaint::already_done);
    if (dot == std::string_view::npos) return {*news, node_parts(news->job)};
    for (const Step& step : client.ask<Listing>(ListJobs{{JobId{id}}}).steps) {
        if (step.job == JobId{id} && step.id == parse_number<std::int32_t>(name.substr(dot + 1)))
            return {*news, step.nodes};
    }
    throw lookup_error(complaint::no_such_job);
}

}  // namespace

void copy_to_node(const StateFolder& folder, const News& job, const std::string& node, const FileBroadcast& file) {
    const fs::path destination = destination_on(folder, job, node, file);
    // Under another name first, for the old file may be running, or be the source.
    const fs::path draft = fs::path(destination) += fmt::format(".sbcast{}", getpid());
    try {
        if (!file.force && fs::exists(destination))
            throw fs::filesystem_error("", std::make_error_code(std::errc::file_exists));
        if (fs::exists(destination) && fs::equivalent(file.source, destination)) return;
        fs::copy_file(file.source, draft, fs::copy_options::overwrite_existing);
        if (file.preserve) fs::last_write_time(draft, fs::last_write_time(file.source));
        fs::rename(draft, destination);
    } catch (const fs::filesystem_error& error) {
        unlink(draft.c_str());
        throw SlurmError(fmt::format("REQUEST_FILE_BCAST({}): {}", node, error.code().message()), error.code().value());
    }
}

int run_sbcast(Words words) {
    const QueryOptions options("sbcast [OPTION...] SOURCE DESTINATION", sbcast_options, words);
    if (options.answered_help()) return 0;
    if (options.operands.size() != 2) {
        throw bare_error(fmt::format("Need two file names, have {} names\nTry \"sbcast --help\" for more information",
                                     options.operands.size()));
    }
    const std::string name = options.value("jobid").value_or(variable("SLURM_JOB_ID"));
    if (name.empty())
        throw SlurmError("Need a job id to run this command.  Run from within a Slurm job or use the --jobid option.");
    if (options.operands[1].ends_with('/')) throw SlurmError("Target filename cannot be a directory.");
    check_broadcast_source(options.operands[0]);
    const FileBroadcast file{options.operands[0], fs::absolute(options.operands[1]), options.has("force"),
                             options.has("preserve")};
    Client client = Client::enclosing();
    std::vector receivers{find_receivers(client, name)};
    // The id of a heterogeneous job stands for all its components.
    const Submission leader = receivers.front().first.submission;
    const bool whole = leader.het_offset == 0 && name.find_first_of("+.") == std::string::npos;
    for (std::int32_t offset = 1; whole && offset < leader.het_size; ++offset) {
        Client other = Client::enclosing();
        receivers.push_back(find_receivers(other, fmt::format("{}+{}", name, offset)));
    }
    // Outside /tmp, all nodes see one file.
    std::set<fs::path> written;
    for (const auto& [job, nodes] : receivers) {
        for (const NodePart& node : nodes) {
            if (written.insert(destination_on(client.folder(), job, node.name, file)).second)
                copy_to_node(client.folder(), job, node.name, file);
        }
    }
    return 0;
}

}  // namespace gemello
