#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/task_start.h"
#include "request/batch_script.h"
#include "slurm/pyxis.h"
#include "slurm/submission.h"

namespace gemello {
namespace {

/// A bare name is looked for in the job's folder, in the current one and on `PATH`.
std::string find_script(const std::string& name, const std::string& directory) {
    if (name.starts_with('.') || name.starts_with('/')) return name;
    const std::string path = variable("PATH");
    auto places = split(path, ':');
    places.insert(places.begin(), {directory, ""});
    for (const std::string_view place : places) {
        const std::filesystem::path file = std::filesystem::path(place) / name;
        if (access(file.c_str(), R_OK) == 0) return file;
    }
    return name;
}

std::string script_text(Applicant& applicant) {
    const auto& operands = applicant.operands();
    const auto wrap = applicant.command_line_value("wrap");
    if (wrap && !operands.empty()) throw SlurmError("Script arguments not permitted with --wrap option");
    for (const char* name : {"gres", "hint", "mem-bind"}) {
        // That needs no script.
        if (applicant.command_line_value(name) == "help") applicant.resolve();
    }
    if (wrap) {
        applicant.resolve();
        return fmt::format("#!/bin/sh\n# This script was created by sbatch --wrap.\n\n{}\n", *wrap);
    }
    const std::string name = operands.empty() ? "stdin" : operands.front();
    if (!operands.empty())
        applicant.locate_script(find_script(name, applicant.command_line_value("chdir").value_or("")));
    std::string text = read_script(operands.empty() ? "" : operands.front());
    auto outer = read_variables(Submitter::sbatch, Environment::current().entries);
    if (applicant.command_line_value("ignore-pbs")) outer.push_back({"ignore-pbs"});
    applicant.resolve(read_script_options(text, name, outer));
    return text;
}

/// The variables of `--export-file`, which is a path or a descriptor's number.
void add_exported_file(Environment& environment, const std::string& source) {
    const int descriptor = parse_number<int>(source).value_or(0);
    const Fd file(descriptor > STDERR_FILENO ? dup(descriptor) : open(source.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw SlurmError("Could not open user environment file " + source);
    const std::string text = read_up_to(file.get(), max_request_bytes + 1);
    if (text.size() > max_request_bytes) throw SlurmError(source + " is larger than the limit of 16 MiB");
    for (const std::string_view entry : split(text, '\0')) {
        if (entry.find('=') != entry.npos) environment.put(std::string(entry));
    }
}

Environment job_environment(const JobOptions& options) {
    const std::string& selection = options.client.exported;
    Environment environment;
    if (options.find("export-file") != nullptr) {
        environment =
            exported_to_tasks(Environment::current(), options.find("export") != nullptr ? selection : "NONE", true);
        add_exported_file(environment, options.client.export_file);
    } else {
        environment = exported(Environment::current(), selection);
        if (!equal_ignoring_case(selection, "ALL")) environment.set("SLURM_GET_USER_ENV", 1);
    }
    propagate_limits(environment, options.launch.propagate);
    return environment;
}

int await_end(Client& client, JobId id) {
    std::fflush(stdout);
    client.follow({.job = id, .until_all_end = true});
    return wait_status(std::get<News>(client.receive()).job);
}

}  // namespace

int run_sbatch(Words words) {
    Applicant applicant(Submitter::sbatch, words);
    if (applicant.answered_help()) return 0;
    Script script{.text = script_text(applicant), .umask = umask(0)};
    umask(script.umask);
    const ClientOptions& options = applicant.options.client;
    const auto& operands = applicant.operands();
    std::string name = options.wrap ? "wrap" : "sbatch";
    if (!operands.empty()) {
        name = std::filesystem::path(operands.front()).filename();
        script.arguments.assign(operands.begin() + 1, operands.end());
    }
    Client client = Client::enclosing();
    Environment environment = job_environment(applicant.options);
    enter_twin(environment, client.folder());
    script.environment = std::move(environment.entries);
    script.launcher = container_launcher(applicant.options, client.folder());

    const auto accepted = applicant.submit(client, name, std::move(script));
    if (!accepted) return 0;
    const JobId id = accepted->job.id;
    const bool with_cluster = !applicant.options.launch.cluster.empty();
    // In a directive, `--quiet` does not hide the id.
    const bool quiet = applicant.command_line_value("quiet").has_value();
    if (options.parsable && !quiet) {
        print(fmt::format("{}{}\n", index(id), with_cluster ? ';' + accepted->cluster : ""));
    } else if (!quiet) {
        print(fmt::format("Submitted batch job {}{}\n", index(id),
                          with_cluster ? " on cluster " + accepted->cluster : ""));
    }
    return options.wait ? await_end(client, id) : 0;
}

}  // namespace gemello
