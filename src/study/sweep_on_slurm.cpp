#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "base/error.h"
#include "base/fd.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/progress_bar.h"
#include "base/text.h"
#include "replay/settings_file.h"
#include "request/option_table.h"
#include "study/sweep_plan.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int not_found_status = 127;

struct CommandResult {
    int status = 0;
    std::string output;
};

CommandResult run_slurm_command(const std::vector<std::string>& words, bool with_errors) {
    std::string line = "exec";
    for (const std::string& word : words) line += ' ' + shell_word(word);
    // The user's own filters could hide the job.
    line = "unset SQUEUE_STATES SQUEUE_PARTITION SQUEUE_ACCOUNT SQUEUE_USERS SQUEUE_NAMES SQUEUE_QOS; " + line;
    std::FILE* pipe = popen((line + (with_errors ? " 2>&1 </dev/null" : " </dev/null")).c_str(), "re");
    if (pipe == nullptr) throw system_error("cannot run " + words.front());
    std::string output = read_up_to(fileno(pipe), 16 << 20);
    const int status = pclose(pipe);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128, std::move(output)};
}

/// The number after `name` and any blanks or `=`.
std::optional<std::int64_t> setting_in(std::string_view config, std::string_view name) {
    const std::size_t at = config.find(name);
    if (at == config.npos) return std::nullopt;
    config.remove_prefix(std::min(config.find_first_not_of(" =", at + name.size()), config.size()));
    return parse_number(config.substr(0, config.find_first_not_of("0123456789")));
}

std::int64_t largest_array() {
    const std::string config = run_slurm_command({"scontrol", "show", "config"}, true).output;
    const std::int64_t size = setting_in(config, "MaxArraySize").value_or(1001);
    if (size == 0) throw Error("this Slurm takes no job arrays: its MaxArraySize is 0");
    return std::max<std::int64_t>(std::min(size, setting_in(config, "max_array_tasks").value_or(size)), 1);
}

/// Those that it does not know are left for sbatch to judge.
void check_sbatch_options(const std::vector<std::string>& words) {
    const std::vector<OptionSyntax> table = syntax_for(Submitter::sbatch, words);
    const ParsedWords parsed = parse_words(table, words, true);
    for (const OptionUse& use : parsed.options) {
        const std::string_view name = table[use.option].name;
        if (name == "array" || name == "wrap" || name == "test-only" || name == "wait" || name == "quiet")
            throw Error(fmt::format("a sweep cannot give sbatch --{}; --tasks and --jobs shape its array", name));
    }
    if (!parsed.error && !parsed.operands.empty())
        throw Error(
            fmt::format("\"{:.60}\" is no option of sbatch; name the trace before --", parsed.operands.front()));
}

/// Holds what `sbatch --parsable` printed, while the array may be in the queue.
fs::path job_file(const fs::path& out) {
    return out / "slurm" / "job";
}

void await_array(const fs::path& out, const std::string& job) {
    const std::vector<std::string_view> parts = split(job, ';');
    std::vector<std::string> squeue{"squeue", "--noheader", "--array", "--format=task %i",
                                    fmt::format("--jobs={}", parts.front())};
    if (parts.size() > 1) squeue.push_back(fmt::format("--clusters={}", parts[1]));
    ProgressBar bar;
    std::int64_t most = 1;
    // A short sweep is soon seen to end, and a long one asks the controller twice a minute.
    std::chrono::milliseconds pause = 200ms;
    for (int failures = 0;; pause = std::min<std::chrono::milliseconds>(pause * 9 / 8, 30s)) {
        const auto [status, output] = run_slurm_command(squeue, true);
        const std::int64_t left =
            std::ranges::count_if(split(output, '\n'), [](auto line) { return line.starts_with("task "); });
        if ((status == 0 && left == 0) || output.find("Invalid job id") != std::string::npos) break;
        failures = status == 0 ? 0 : failures + 1;
        if (status == not_found_status || failures > 40) {
            throw Error(
                fmt::format("squeue cannot tell whether job {} has ended: {:.200}\nThe same command goes on "
                            "waiting; if the job is gone, remove {}",
                            parts.front(), trim(output), job_file(out).string()));
        }
        most = std::max(most, left);
        bar.show(1 - static_cast<double>(left) / static_cast<double>(most), counted(left, "task") + " to go");
        std::this_thread::sleep_for(pause);
    }
    fs::remove(job_file(out));
}

/// `7`, or `7;cluster`. A site's filter may print before it.
std::string job_in(std::string_view output) {
    const std::vector<std::string_view> lines = split(trim(output), '\n');
    const std::string_view last = lines.empty() ? "" : trim(lines.back());
    return parse_number(last.substr(0, last.find(';'))) ? std::string(last) : "";
}

}  // namespace

void await_earlier_array(const fs::path& out) {
    const std::string job = job_in(read_file_up_to(job_file(out), 4096));
    if (job.empty()) return;
    fmt::print(stderr, "Waiting for job {}, which an earlier sweep submitted.\n", job);
    await_array(out, job);
}

void make_on_slurm(const SweepPlan& plan, std::span<const std::size_t> runs, const fs::path& out,
                   const SweepOptions& options) {
    check_sbatch_options(options.sbatch_options);
    std::int64_t tasks = std::min(std::ssize(runs), largest_array());
    if (options.most_tasks > 0) tasks = std::min(tasks, options.most_tasks);
    const std::string batch =
        json_text({{"tasks", tasks}, {"runs", std::vector(runs.begin(), runs.end())}, {"plan", plan.saved()}});
    const fs::path folder = out / "slurm";
    const fs::path batch_file = folder / (digest_of(batch) + ".json");
    make_folder(folder);
    write_whole(batch_file, batch);
    // The path of a file of prices may start from here.
    write_whole(folder / "task.sh", fmt::format("#!/bin/sh\ncd {}\nexec {} sweep --task {} --out {}\n",
                                                shell_word(fs::current_path().string()),
                                                shell_word(fs::read_symlink("/proc/self/exe").string()),
                                                shell_word(batch_file.string()), shell_word(out.string())));

    std::vector<std::string> sbatch{"sbatch", "--job-name=gemello-sweep", "--chdir=" + folder.string(),
                                    "--output=%A_%a.out"};
    sbatch.insert(sbatch.end(), options.sbatch_options.begin(), options.sbatch_options.end());
    const std::string throttle = options.at_once > 0 ? fmt::format("%{}", options.at_once) : "";
    sbatch.insert(sbatch.end(), {"--parsable", fmt::format("--array=0-{}{}", tasks - 1, throttle), folder / "task.sh"});
    const auto [status, output] = run_slurm_command(sbatch, false);
    if (status == not_found_status) throw Error("--on slurm needs sbatch on PATH");
    const std::string job = job_in(output);
    if (status != 0 || job.empty()) {
        throw Error("sbatch did not take the sweep. Its options go after --, and --tasks N makes the array smaller");
    }
    write_whole(job_file(out), job + '\n');
    fmt::print(stderr, "Submitted job {}: {} in {}. If this is interrupted, the same command waits for it again.\n",
               job, counted(std::ssize(runs), "run"), counted(tasks, "task"));
    await_array(out, job);
    // A network file system may show a node's files a moment late.
    for (int tries = 0; tries < 3 && !plan.missing(out).empty(); ++tries) std::this_thread::sleep_for(1s);
}

int run_sweep_task(const std::string& batch_file, const std::string& out) {
    const char* variable = std::getenv("SLURM_ARRAY_TASK_ID");
    const auto task = parse_number<std::size_t>(variable != nullptr ? variable : "");
    const nlohmann::ordered_json batch = read_json_file(batch_file);
    if (!task || !batch.contains("plan")) throw Error("--task is for the job array that sweep --on slurm submits");
    const SweepPlan plan(batch.at("plan"));
    const auto runs = batch.at("runs").get<std::vector<std::size_t>>();
    const auto tasks = std::max<std::size_t>(batch.at("tasks").get<std::size_t>(), 1);
    bool all = true;
    for (std::size_t at = *task; at < runs.size(); at += tasks) all &= plan.make(runs[at], out);
    return all ? 0 : 2;
}

}  // namespace gemello
