#include "live/batch_run.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/codec.h"
#include "live/environment.h"
#include "live/gauge.h"
#include "live/mpi_settings.h"
#include "live/node_view.h"
#include "live/process.h"
#include "live/shepherd.h"
#include "live/site_view.h"
#include "request/notation.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

Environment batch_environment(Environment environment, const StateFolder& folder, const News& news,
                              const NodePart& node) {
    // The folder has been moved or copied since the job was submitted.
    if (environment.get("GEMELLO_STATE") != folder.path().string()) enter_twin(environment, folder);
    for (const std::string& entry : news.site.variables) {
        if (!environment.get(entry.substr(0, entry.find('=')))) environment.put(within_reach(folder, entry));
    }
    if (!news.site.tmpdir.empty()) environment.set("TMPDIR", tmpdir_on_nodes(folder, news));
    describe_job(environment, news.cluster, news.submission, news.job);
    describe_components(environment, news.cluster, news.components);
    describe_host(environment, news.cluster, news.submission.request.user);
    describe_node(environment, node, 0);
    describe_nodes_to_mpi(environment, folder, news);
    environment.unset("SLURM_RESTART_COUNT");
    if (news.job.restarts > 0) environment.set("SLURM_RESTART_COUNT", news.job.restarts);
    for (const char* name : {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_GTIDS"}) environment.set(name, 0);
    environment.set("ENVIRONMENT", "BATCH");
    environment.set("HOSTNAME", node.name);
    environment.unset("SLURM_JOB_GPUS");
    if (node.gpu_devices != 0) environment.set("SLURM_JOB_GPUS", device_list(node.gpu_devices));
    return environment;
}

/// What runs a script for `/bin/sh`, as those of `--wrap` are, on a site where that is bash; else nothing.
std::vector<std::string> site_shell_for(const StateFolder& folder, std::string_view script) {
    const std::string_view line = script.starts_with("#!") ? trim(script.substr(2, script.find('\n') - 2)) : "";
    const std::string_view program = line.substr(0, line.find_first_of(" \t"));
    const fs::path shell = folder.bin() / "sh";
    if ((program != "/bin/sh" && program != "/usr/bin/sh") || !fs::exists(shell)) return {};
    // The kernel passes all the rest of the line as one argument.
    const std::string argument(trim(line.substr(program.size())));
    return argument.empty() ? std::vector<std::string>{shell} : std::vector<std::string>{shell, argument};
}

/// Each run has its own, for a daemon can be killed before it has removed that of the run before.
fs::path reports_file(const StateFolder& folder, const JobRecord& job) {
    return folder.job(job.id) / (job.restarts == 0 ? "reports" : fmt::format("reports.{}", job.restarts));
}

/// With room set aside for the job's end, where the file system can do that, as the job may fill the disk.
Fd make_reports_file(const fs::path& path) {
    constexpr off_t room = 4096;
    Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!file || (fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, room) != 0 && (errno == ENOSPC || errno == EDQUOT)))
        throw system_error("cannot write " + path.string());
    return file;
}

}  // namespace

fs::path orders_file(const StateFolder& folder, JobId job) {
    return folder.job(job) / "orders";
}

BatchFiles batch_files(const Submission& submission, const JobRecord& job) {
    const LaunchOptions& launch = submission.launch;
    const std::string node = job.holdings.empty() ? "%N" : node_parts(job).front().name;
    const FileNameFacts facts{
        job.id, job.submission, job.task, {}, 0, 0, node, submission.request.user, submission.request.name};
    const auto named = [&](const std::string& pattern, const std::string& otherwise) -> std::string {
        if (pattern == "none") return "/dev/null";
        return fs::path(launch.directory) / expand_file_pattern(pattern.empty() ? otherwise : pattern, facts);
    };
    const std::string output =
        named(launch.output, submission.request.array.tasks.empty() ? "slurm-%j.out" : "slurm-%A_%a.out");
    return {named(launch.input, "/dev/null"), output, launch.error.empty() ? output : named(launch.error, "")};
}

Fd start_batch(const StateFolder& folder, const News& news, Script script) {
    const Submission& submission = news.submission;
    const JobRecord& job = news.job;
    const fs::path home = folder.job(job.id);
    fs::create_directories(home);
    write_file(home / "slurm_script", script.text, 0700);
    const Fd reports = make_reports_file(reports_file(folder, job));
    const fs::path fifo = orders_file(folder, job.id);
    if (mkfifo(fifo.c_str(), 0600) != 0 && errno != EEXIST) throw system_error("cannot make " + fifo.string());
    // As a writer too, the shepherd never sees its orders end.
    const Fd orders(open(fifo.c_str(), O_RDWR | O_CLOEXEC));
    Fd ours = rejoin_batch(folder, job.id);
    if (!orders || !ours) throw system_error("cannot open " + fifo.string());

    const NodePart node = node_parts(job).front();
    const BatchFiles files = batch_files(submission, job);
    NodeLaunch launch{.command = std::move(script.arguments),
                      .environment = batch_environment({std::move(script.environment)}, folder, news, node).entries,
                      .directory = submission.launch.directory,
                      .umask = script.umask,
                      .append = submission.launch.append,
                      .tasks = {{.input = files.input, .output = files.output, .error = files.error}},
                      .node = node.name,
                      .step = fmt::format("{}.batch", index(job.id)),
                      .memory_mib = node.memory_mib,
                      .gauges = gauge_folder(folder, job.id, node.name),
                      .job_memory_mib = node.memory_mib};
    launch.command.insert(launch.command.begin(), home / "slurm_script");
    const auto launcher = script.launcher.empty() ? site_shell_for(folder, script.text) : std::move(script.launcher);
    launch.command.insert(launch.command.begin(), launcher.begin(), launcher.end());
    start_shepherd(
        folder,
        news.node_views ? node_view(folder, job.id, node.name, submission.shared_tmp) : std::vector<std::string>(),
        launch, {{-1, -1, STDERR_FILENO}, orders.get(), reports.get()});
    return ours;
}

Fd rejoin_batch(const StateFolder& folder, JobId job) {
    return Fd(open(orders_file(folder, job).c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
}

void kill_strays(const StateFolder& folder, JobId job) {
    kill_marked(std::array{"GEMELLO_STATE=" + folder.path().string(), fmt::format("SLURM_JOB_ID={}", index(job)),
                           std::string("SLURM_TOPOLOGY_ADDR_PATTERN=node")});
}

std::optional<Report> last_report(const StateFolder& folder, const JobRecord& job) {
    const Fd file(open(reports_file(folder, job).c_str(), O_RDONLY | O_CLOEXEC));
    std::optional<Report> last;
    try {
        while (auto report = receive_message<Report>(file.get())) last = report;
    } catch (const Error&) {
        // A crash of the host can leave anything in the file.
        return Report{};
    }
    return last;
}

}  // namespace gemello
