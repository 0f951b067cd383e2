#include "live/environment.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/ids.h"
#include "base/text.h"
#include "live/mpi_settings.h"
#include "live/site_view.h"
#include "live/step_layout.h"
#include "placement/cpu_list.h"
#include "request/notation.h"
#include "request/option_checks.h"

namespace gemello {
namespace {

constexpr std::string_view default_path = "/usr/local/bin:/usr/bin:/bin";

bool is_entry_of(std::string_view entry, std::string_view name) {
    return entry.size() > name.size() && entry[name.size()] == '=' && entry.starts_with(name);
}

/// Splits at the commas outside quotes.
std::vector<std::string> export_items(std::string_view specification) {
    std::vector<std::string> items(1);
    char quote = 0;
    for (const char letter : specification) {
        if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (quote == 0 && letter == ',') {
            items.emplace_back();
        } else {
            items.back() += letter;
        }
    }
    return items;
}

void describe_tasks(Environment& environment, const Submission& submission, const std::vector<NodePart>& nodes) {
    const Geometry& geometry = submission.request.geometry;
    std::vector<std::int32_t> cpus;
    std::vector<std::int32_t> tasks;
    for (const NodePart& node : nodes) {
        cpus.push_back(node.cpus);
        const std::int32_t room = std::max(node.cpus / submission.terms.cpus_per_task, 1);
        tasks.push_back(geometry.tasks_per_node > 0 ? geometry.tasks_per_node : room);
    }
    // With `--ntasks-per-node`, Slurm shows that count for each node even where it makes more than `--ntasks`.
    if (geometry.tasks > 0 && geometry.tasks_per_node == 0) tasks = deal_tasks(geometry.tasks, tasks);
    environment.set("SLURM_JOB_CPUS_PER_NODE", format_counts(cpus));
    environment.set("SLURM_TASKS_PER_NODE", format_counts(tasks));
    if (geometry.tasks == 0 && geometry.tasks_per_node == 0) return;
    const std::int64_t given = submission.batch ? tasks_known_to_command(geometry) : 0;
    for (const char* name : {"SLURM_NTASKS", "SLURM_NPROCS"}) {
        environment.set(name, given > 0 ? given : std::accumulate(tasks.begin(), tasks.end(), 0));
    }
}

void describe_memory(Environment& environment, const Submission& submission) {
    constexpr std::array<const char*, 4> names{"", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_MEM_PER_GPU"};
    for (const char* name : names) environment.unset(name);
    const Geometry& geometry = submission.request.geometry;
    // Only a batch script is told of memory that it got by default.
    if (!submission.batch && geometry.memory_per == MemoryPer::unset) return;
    const bool per_gpu = geometry.memory_per == MemoryPer::gpu;
    const MemoryPer per = per_gpu ? MemoryPer::gpu : submission.terms.memory_per;
    const std::int64_t mib = per_gpu ? geometry.memory_mib : submission.terms.memory_mib;
    if (mib > 0 && per != MemoryPer::unset) environment.set(names[index(per)], mib);
}

Environment select_exports(const Environment& all, std::string_view specification, bool assigns,
                           std::span<const char* const> always) {
    const auto items = export_items(specification);
    const bool everything =
        std::ranges::any_of(items, [](const auto& item) { return equal_ignoring_case(item, "ALL"); });
    Environment chosen;
    for (const std::string& entry : all.entries) {
        const auto is_this = [&](const char* name) { return is_entry_of(entry, name); };
        if (everything || entry.starts_with("SLURM_") || std::ranges::any_of(always, is_this))
            chosen.entries.push_back(entry);
    }
    for (const std::string& item : items) {
        const std::string name = item.substr(0, item.find('='));
        if (assigns && name != item) {
            chosen.put(item);
        } else if (const auto value = all.get(name)) {
            chosen.set(name, *value);
        }
    }
    return chosen;
}

constexpr std::array module_functions{"module", "ml"};

/// All of its definition but the name.
std::string module_function(std::string_view name) {
    return fmt::format(R"sh(() {{ eval "$("$GEMELLO_STATE/libexec/{}" function {} "$@")"; }})sh", site_tool_name, name);
}

/// For a caller that lacks the function. It can list modules, but not change its caller's variables.
constexpr std::string_view module_program = R"(#!/usr/bin/env bash
. "$GEMELLO_STATE/libexec/module.sh"
module "$@" || exit
case " $* " in *' load '* | *' add '* | *' unload '* | *' rm '* | *' swap '* | *' switch '* | *' purge '* | *' use '*)
    echo 'module: the change lasts only in a shell that has run: . "$GEMELLO_STATE/libexec/module.sh"' >&2
esac
)";

/// The host's, but that the twin's stand for those of module systems. Scripts source them, also by way of /etc/profile,
/// which may reset `PATH`.
void write_profiles(const StateFolder& folder, const std::string& functions) {
    const std::filesystem::path profiles = profile_folder(folder);
    std::filesystem::create_directories(profiles);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/etc/profile.d", ignored)) {
        std::filesystem::copy_file(entry, profiles / entry.path().filename(),
                                   std::filesystem::copy_options::overwrite_existing, ignored);
    }
    const std::string text =
        fmt::format("export GEMELLO_STATE={0}\ncase $PATH in {1}:*) ;; *) PATH={1}:$PATH ;; esac\n{2}",
                    shell_word(folder.path().string()), shell_word(folder.bin().string()), functions);
    for (const char* name : {"lmod.sh", "modules.sh"}) write_file(profiles / name, text);
}

}  // namespace

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

const std::string& group_name() {
    return ids_of(user_name()).group;
}

Environment Environment::current() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) environment.entries.emplace_back(*entry);
    return environment;
}

void Environment::install() const {
    clearenv();
    for (const std::string& entry : entries) {
        const std::size_t equals = entry.find('=');
        if (equals != std::string::npos) setenv(entry.substr(0, equals).c_str(), &entry[equals + 1], 1);
    }
}

std::optional<std::string> Environment::get(std::string_view name) const {
    const auto found = std::ranges::find_if(entries, [&](const auto& entry) { return is_entry_of(entry, name); });
    return found == entries.end() ? std::nullopt : std::optional(found->substr(name.size() + 1));
}

void Environment::unset(std::string_view name) {
    std::erase_if(entries, [&](const std::string& entry) { return is_entry_of(entry, name); });
}

void Environment::put(std::string entry) {
    unset(std::string_view(entry).substr(0, entry.find('=')));
    entries.push_back(std::move(entry));
}

Environment exported(const Environment& all, std::string_view specification, bool assigns) {
    // Slurm gives a job that is passed no variables those of a fresh login.
    return select_exports(all, specification, assigns, std::array{"HOME", "USER", "LOGNAME", "SHELL"});
}

Environment exported_to_tasks(const Environment& all, std::string_view specification, bool assigns) {
    return select_exports(all, specification, assigns, {});
}

void enter_twin(Environment& environment, const StateFolder& folder) {
    if (const std::string played = variable(played_user_variable); !played.empty()) {
        environment.set(played_user_variable, played);
    }
    const std::string bin = folder.bin().string();
    const std::string old_path = environment.get("PATH").value_or(std::string(default_path));
    std::string path = bin;
    for (const std::string_view part : split(old_path, ':')) {
        if (part != bin) (path += ':') += part;
    }
    environment.set("PATH", path);
    environment.set("GEMELLO_STATE", folder.path().string());
    // Bash expands this value, which spares us quoting the folder's name in it.
    constexpr std::string_view hook = "${GEMELLO_STATE:+$GEMELLO_STATE/libexec/bash_env}";
    const std::string old_hook = environment.get("BASH_ENV").value_or("");
    if (!old_hook.empty() && old_hook != hook) environment.set("GEMELLO_BASH_ENV", old_hook);
    environment.set("BASH_ENV", hook);
    // Exported, as a site's are, for a bash that runs as `sh` reads no file.
    for (const char* name : module_functions)
        environment.set(fmt::format("BASH_FUNC_{}%%", name), module_function(name));
    const std::string modules = folder.modules() / "site";
    const std::string old_modules = environment.get("MODULEPATH").value_or("");
    if (std::ranges::count(split(old_modules, ':'), modules) == 0)
        environment.set("MODULEPATH", old_modules.empty() ? modules : modules + ':' + old_modules);
    // Without it, the host's Lmod takes `BASH_ENV` for itself in a login shell.
    if (!environment.get("MODULEPATH_ROOT")) environment.set("MODULEPATH_ROOT", folder.modules().string());
    settle_mpi_on_host(environment);
}

void write_bash_files(const StateFolder& folder, const std::string& machine) {
    std::string functions;
    for (const char* name : module_functions) functions += fmt::format("{}{}\n", name, module_function(name));
    write_file(folder.bin() / "module", module_program, 0700);
    write_file(folder.libexec() / "module.sh", functions);
    const std::string put_first =
        fmt::format("[[ $PATH == {0}:* ]] || PATH={0}:$PATH\n", shell_word(folder.bin().string()));
    write_profiles(folder, functions);
    write_file(folder.libexec() / "bash_env",
               "if [[ -r ${GEMELLO_BASH_ENV-} ]]; then . \"$GEMELLO_BASH_ENV\"; fi\n"
               "if shopt -q login_shell; then\n" +
                   put_first + "fi\n" + functions);
    write_file(folder.libexec() / "bashrc",
               fmt::format("if [[ -r ~/.bashrc ]]; then . ~/.bashrc; fi\n{}gemello_machine={}\n"
                           "PS1='[$gemello_machine] '$PS1\n",
                           put_first + functions, shell_word(machine)));
}

std::vector<std::string> user_shell(const StateFolder& folder) {
    const std::string shell = variable("SHELL").empty() ? "bash" : variable("SHELL");
    if (std::filesystem::path(shell).filename() != "bash") return {shell};
    return {shell, "--rcfile", folder.libexec() / "bashrc"};
}

void describe_job(Environment& environment, const std::string& cluster, const Submission& submission,
                  const JobRecord& job) {
    const auto nodes = node_parts(job);
    const JobRequest& request = submission.request;
    for (const std::string& entry : submission.variables) environment.put(entry);
    for (const char* name : {"SLURM_JOB_ID", "SLURM_JOBID"}) environment.set(name, index(job.id));
    for (const char* name : {"SLURM_JOB_NODELIST", "SLURM_NODELIST"}) environment.set(name, job.nodelist);
    for (const char* name : {"SLURM_JOB_NUM_NODES", "SLURM_NNODES"}) environment.set(name, nodes.size());
    environment.set("SLURM_CLUSTER_NAME", cluster);
    environment.set("SLURM_JOB_ACCOUNT", submission.terms.account);
    environment.set("SLURM_JOB_NAME", request.name);
    environment.set("SLURM_JOB_PARTITION", job.partition);
    environment.set("SLURM_JOB_QOS", job.qos);
    environment.set("SLURM_NODE_ALIASES", "(null)");
    environment.set("SLURM_SUBMIT_DIR", submission.directory);
    environment.set("SLURM_SUBMIT_HOST", submission.host);
    describe_tasks(environment, submission, nodes);
    describe_memory(environment, submission);
    if (!job.task) return;
    environment.set("SLURM_ARRAY_JOB_ID", index(job.submission));
    environment.set("SLURM_ARRAY_TASK_ID", *job.task);
    environment.set("SLURM_ARRAY_TASK_COUNT", request.array.tasks.size());
    environment.set("SLURM_ARRAY_TASK_MIN", request.array.tasks.front());
    environment.set("SLURM_ARRAY_TASK_MAX", request.array.tasks.back());
    environment.set("SLURM_ARRAY_TASK_STEP", array_step(request.array.tasks));
}

void describe_components(Environment& environment, const std::string& cluster, const Listing& components) {
    if (components.jobs.size() < 2) return;
    for (const char* name : {"SLURM_HET_SIZE", "SLURM_PACK_SIZE"}) environment.set(name, components.jobs.size());
    std::int64_t tasks = 0;
    for (const JobRecord& job : components.jobs) {
        const Submission& submission = components.submission_of(job);
        Environment own;
        describe_job(own, cluster, submission, job);
        tasks += parse_number(own.get("SLURM_NTASKS").value_or("")).value_or(0);
        for (const char* name : {"SLURM_CLUSTER_NAME", "SLURM_SUBMIT_DIR", "SLURM_SUBMIT_HOST"}) own.unset(name);
        for (const char* name : {"SLURM_JOBID", "SLURM_NODELIST", "SLURM_NNODES", "SLURM_NODE_ALIASES"}) {
            if (submission.batch) own.unset(name);
        }
        for (const std::string_view entry : own.entries) {
            const std::size_t equals = entry.find('=');
            for (const char* kind : {"HET", "PACK"}) {
                environment.put(fmt::format("{}_{}_GROUP_{}{}", entry.substr(0, equals), kind, submission.het_offset,
                                            entry.substr(equals)));
            }
            // `salloc` tells of the whole only its id and its tasks.
            if (!submission.batch && !is_entry_of(entry, "SLURM_JOB_ID")) environment.unset(entry.substr(0, equals));
        }
    }
    if (components.submissions.front().batch || tasks == 0) return;
    for (const char* name : {"SLURM_NTASKS", "SLURM_NPROCS"}) environment.set(name, tasks);
}

void describe_host(Environment& environment, const std::string& cluster, const std::string& user) {
    environment.set("SLURM_JOB_USER", user);
    environment.set("SLURM_JOB_UID", ids_of(user).uid);
    environment.set("SLURM_JOB_GID", ids_of(user).gid);
    // The controller's address and port, and the numbers of Slurm's protocol and of its `cons_tres` plugin.
    environment.set("SLURM_WORKING_CLUSTER", cluster + ":127.0.0.1:6817:9728:109");
}

void describe_node(Environment& environment, const NodePart& node, std::size_t position) {
    environment.set("SLURMD_NODENAME", node.name);
    environment.set("SLURM_TOPOLOGY_ADDR", node.name);
    environment.set("SLURM_TOPOLOGY_ADDR_PATTERN", "node");
    environment.set("SLURM_NODEID", position);
    environment.set("SLURM_CPUS_ON_NODE", node.cpus);
    environment.set("SLURM_PRIO_PROCESS", 0);
    if (!environment.get("TMPDIR")) environment.set("TMPDIR", "/tmp");
    environment.unset("CUDA_VISIBLE_DEVICES");
    environment.unset("SLURM_GPUS_ON_NODE");
    if (node.gpu_devices == 0) return;
    environment.set("CUDA_VISIBLE_DEVICES", device_list(node.gpu_devices));
    environment.set("SLURM_GPUS_ON_NODE", std::popcount(node.gpu_devices));
}

std::string device_list(std::uint64_t devices) {
    return fmt::format("{}", fmt::join(device_numbers_of(devices), ","));
}

}  // namespace gemello
