#include <fmt/core.h>
#include <sys/stat.h>

#include "base/ids.h"
#include "live/environment.h"
#include "request/batch_script.h"
#include "slurm/submission.h"

namespace gemello {
namespace {

std::string script_text(Applicant& applicant) {
    const auto& operands = applicant.operands();
    const auto wrap = applicant.command_line_value("wrap");
    if (wrap && !operands.empty()) throw SlurmError("Script arguments not permitted with --wrap option");
    if (wrap) {
        applicant.resolve();
        return fmt::format("#!/bin/sh\n# This script was created by sbatch --wrap.\n\n{}\n", *wrap);
    }
    std::string text = read_script(operands.empty() ? "" : operands.front());
    applicant.resolve(read_directives(text));
    if (applicant.options.client.wrap) throw unsupported("--wrap in a directive");
    if (text.find("\n#PBS") != std::string::npos && applicant.options.find("ignore-pbs") == nullptr) {
        applicant.inform("Warning: the gemello twin does not read #PBS lines");
    }
    return text;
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
    Environment environment = exported(Environment::current(), options.exported);
    enter_twin(environment, client.folder());
    script.environment = std::move(environment.entries);

    const auto accepted = applicant.submit(client, name, std::move(script));
    if (!accepted) return 0;
    const JobId id = accepted->job.id;
    const bool with_cluster = !applicant.options.launch.cluster.empty();
    if (options.parsable) {
        print(fmt::format("{}{}\n", index(id), with_cluster ? ';' + accepted->cluster : ""));
    } else if (!options.quiet) {
        print(fmt::format("Submitted batch job {}{}\n", index(id),
                          with_cluster ? " on cluster " + accepted->cluster : ""));
    }
    return options.wait ? await_end(client, id) : 0;
}

}  // namespace gemello
