#include <fmt/core.h>

#include <algorithm>

#include "advise/homes.h"
#include "advise/review.h"

namespace gemello {
namespace {

/// Whether it names a host with a domain, as no node of the cluster has.
bool is_remote(const ShellWord& word) {
    const std::string_view text = word.text;
    const std::size_t scheme = text.find("://");
    if (text.starts_with("git@")) return true;
    if (scheme != text.find_first_not_of("abcdefghijklmnopqrstuvwxyz+3") || scheme == text.npos ||
        text.starts_with("file:"))
        return false;
    if (is_among(text.substr(0, scheme), {"docker", "library", "oras", "shub", "s3", "gs"})) return true;
    const std::string_view host = text.substr(scheme + 3, text.find_first_of("/:", scheme + 3) - scheme - 3);
    return host.find('$') == host.npos && host.find('.') != host.npos &&
           std::isdigit(static_cast<unsigned char>(host.back())) == 0;
}

/// Whether the words after `install` name anything that is not on disk.
bool installs_from_index(const ShellCommand& command, std::size_t verb) {
    if (command.has_option({"--no-index", "--offline", "--use-local", "--clone"})) return false;
    return std::any_of(command.words.begin() + std::ptrdiff_t(verb) + 1, command.words.end(),
                       [](const ShellWord& word) {
                           const std::string& text = word.text;
                           const bool is_path = text.starts_with('.') || text.find('/') != std::string::npos ||
                                                text.ends_with(".whl") || text.ends_with(".tar.gz");
                           return text == "-r" || is_remote(word) || (word.known && !text.starts_with('-') && !is_path);
                       });
}

/// What the command would do there; empty if it needs no internet.
std::string_view errand_of(const ShellScript& shell, const ShellCommand& command) {
    const bool has_address = std::ranges::any_of(command.words, is_remote);
    if (const auto tool = command.find({"pip", "pip3", "conda", "mamba", "micromamba", "npm", "poetry"})) {
        const auto verb = command.find({"install", "download", "create", "update"}, *tool + 1);
        const bool is_local =
            shell.seen_by(command, "PIP_NO_INDEX") != nullptr || shell.seen_by(command, "CONDA_OFFLINE") != nullptr;
        if (verb && *verb <= *tool + 2 && !is_local && installs_from_index(command, *verb)) return "fetch packages";
    }
    if (command.program() == "git" && ((has_address && command.find({"clone"})) ||
                                       command.find({"pull", "fetch", "push"}) == (command.has_option({"-C"}) ? 3 : 1)))
        return "reach the repository";
    if (command.find({"wget", "curl", "aria2c", "gdown", "aws", "gsutil"}) && has_address) return "download";
    if (command.find({"singularity", "apptainer"}) && has_address && command.find({"pull", "build", "exec", "run"})) {
        const auto image = std::ranges::find_if(command.words, is_remote);
        if (!image->text.starts_with("http")) return "fetch the image";
    }
    if (is_among(command.program(), {"huggingface-cli", "hf", "wandb", "kaggle"}) &&
        command.find({"download", "upload", "login", "sync"}) && shell.seen_by(command, "HF_HUB_OFFLINE") == nullptr)
        return "reach its service";
    return "";
}

}  // namespace

void check_network(Review& review, const ShellScript& shell) {
    const Machine& machine = review.machine();
    if (!machine.site.offline_nodes || review.components.empty()) return;
    const auto partitions = review.examiner.partitions_for(review.components.front().options.request);
    if (std::ranges::all_of(partitions,
                            [&](PartitionId id) { return is_on_login_nodes(machine, machine.partitions[id]); }))
        return;
    for (const ShellCommand& command : shell.commands) {
        if (is_utility(command.program()) && command.program() != "git") continue;
        const auto has_proxy = [&](const char* name) { return shell.seen_by(command, name) != nullptr; };
        const std::string_view errand = errand_of(shell, command);
        if (errand.empty() ||
            std::ranges::any_of(std::array{"https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "ALL_PROXY"},
                                has_proxy))
            continue;
        review.findings
            .add(Fault::needs_internet, command.span(),
                 fmt::format("{}'s compute nodes are offline, so this cannot {}", machine.name, errand),
                 "run it on a login node, before you submit")
            .only_a_note_if(command.guarded);
    }
}

}  // namespace gemello
