#include "site/site_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/ids.h"
#include "base/text.h"
#include "site/sacctmgr_reader.h"
#include "site/scontrol_reader.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

enum class Content : std::uint8_t { slurm_conf, gres_conf, topology_conf, output, subnet, other };
constexpr std::array<std::string_view, 3> conf_names{"slurm.conf", "gres.conf", "topology.conf"};
constexpr std::size_t lines_to_recognise = 400;

struct Candidate {
    fs::path path;
    Content content = Content::other;
    bool names_cluster = false;
    std::vector<SiteLine> lines;
    bool whole = false;  ///< Whether `lines` are all that it has.
    std::string outcome = "not a file that import knows";
    bool read = false;

    const std::vector<SiteLine>& all_lines() {
        if (!std::exchange(whole, true)) lines = read_site_lines(path);
        return lines;
    }
};

void recognise(Candidate& file) {
    const auto* usual = std::ranges::find(conf_names, file.path.filename().string());
    if (usual != conf_names.end()) file.content = static_cast<Content>(usual - conf_names.begin());
    for (const SiteLine& line : std::span(file.lines).first(std::min(file.lines.size(), lines_to_recognise))) {
        const std::string text = to_lower(trim(line.text.substr(0, line.text.find('#'))));
        const std::string_view key = trim(std::string_view(text).substr(0, text.find('=')));
        if (ScontrolReader::recognises(line.text) || SacctmgrReader::recognises(line.text) ||
            AccountingTableReader::recognises(line.text)) {
            file.content = Content::output;
            return;
        }
        if (starts_subnet_unit(line.text)) {
            file.content = Content::subnet;
            return;
        }
        if (key.size() == text.size()) continue;
        file.names_cluster |= is_listed(key, "ClusterName SlurmctldHost ControlMachine");
        if (file.content != Content::other) continue;
        const bool of_gres = text.find(" name=") != std::string::npos ||
                             text.find("autodetect=") != std::string::npos || text.starts_with("name=gpu");
        if (is_listed(key, "SwitchName BlockName")) file.content = Content::topology_conf;
        if (is_listed(key, "NodeName PartitionName") || file.names_cluster) file.content = Content::slurm_conf;
        if (is_listed(key, "NodeName Name AutoDetect") && of_gres) file.content = Content::gres_conf;
    }
}

Candidate look_at(const fs::path& path) {
    Candidate file{path};
    const std::string extension = path.extension().string();
    if (extension.ends_with('~') ||
        is_listed(extension, ".bak .backup .old .orig .save .example .sample .rpm* .dpkg-*")) {
        file.outcome = "a spare copy, by its name";
    } else if (!is_listed(extension, ".toml .md .key") && path.filename() != "slurmdbd.conf") {
        try {
            file.lines = read_site_lines(path, lines_to_recognise);
            recognise(file);
        } catch (const Error& error) {
            if (std::ranges::count(conf_names, path.filename().string()) > 0) throw;
            file.outcome = error.what();
        }
    }
    return file;
}

std::vector<Candidate> files_of_folder(const fs::path& folder) {
    std::error_code fault;
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, fault)) {
        std::error_code ignored;
        if (entry.is_regular_file(ignored) && !entry.path().filename().string().starts_with('.'))
            paths.push_back(entry.path().lexically_normal());
    }
    if (fault) throw Error(folder.string(), 0, fault.message());
    std::ranges::sort(paths);
    std::vector<Candidate> files;
    std::ranges::transform(paths, std::back_inserter(files), look_at);
    return files;
}

std::vector<Candidate> file_and_companions(const fs::path& path) {
    std::vector<Candidate> files(1, Candidate{path});
    files.front().all_lines();
    recognise(files.front());
    if (files.front().content != Content::slurm_conf) return files;
    for (const std::string_view name : std::span(conf_names).subspan(1)) {
        std::error_code ignored;
        if (fs::is_regular_file(path.parent_path() / name, ignored))
            files.push_back(look_at(path.parent_path() / name));
    }
    return files;
}

/// The file with the usual name; else the one that names the cluster; else all of that content.
std::vector<Candidate*> files_to_read(std::vector<Candidate>& files, Content content) {
    std::vector<Candidate*> all;
    std::vector<Candidate*> main;
    for (Candidate& file : files) {
        if (file.content != content) continue;
        file.outcome =
            fmt::format("like a {}, but another was read, which does not include it", conf_names[index(content)]);
        if (file.path.filename() == conf_names[index(content)]) main.assign(1, &file);
        all.push_back(&file);
    }
    if (main.empty()) std::ranges::copy_if(all, std::back_inserter(main), &Candidate::names_cluster);
    if (main.size() > 1) {
        throw Error(fmt::format("both {} and {} look like a slurm.conf; name the one to import", main[0]->path.string(),
                                main[1]->path.string()));
    }
    return main.empty() ? all : main;
}

/// What commands printed, or are to be given. One file can have several kinds, as a saved terminal session does.
std::string read_output(const std::vector<SiteLine>& lines, SiteConfig& shown, SiteConfig& config) {
    ScontrolReader scontrol(shown);
    SacctmgrReader sacctmgr(config);
    AccountingTableReader tables(config);
    std::vector<std::string> kinds;
    std::vector<const SiteLine*> others;
    for (const SiteLine& line : lines) {
        const char* kind = scontrol.read(line)   ? "scontrol"
                           : sacctmgr.read(line) ? "sacctmgr"
                           : tables.read(line)   ? "accounting table"
                                                 : nullptr;
        if (kind == nullptr) others.push_back(&line);
        if (kind != nullptr && std::ranges::count(kinds, kind) == 0) kinds.emplace_back(kind);
    }
    scontrol.end_record();
    if (!sacctmgr.has_read_commands()) others.clear();
    for (const SiteLine* line : others) {
        config.notes.add({ImportNote::Kind::scheduling, line->origin, std::string(trim(line->text)),
                          "not a command on clusters, accounts, users or QOS"});
    }
    return join(kinds, ", ");
}

/// What scontrol showed counts where the files of configuration are not at hand.
void add_shown(SiteConfig shown, SiteConfig& config) {
    infer_partitions(shown);
    const bool has_conf = !config.nodes.empty();
    if (has_conf && !shown.nodes.empty())
        config.notes.assume({shown.nodes.front().head.origin.file},
                            "its nodes are passed over for those of slurm.conf");
    if (!has_conf) {
        config.from_scontrol = true;
        config.nodes = std::move(shown.nodes);
        for (ImportNote& note : shown.notes.sorted()) config.notes.add(std::move(note));
    }
    if (config.settings.settings.empty()) config.settings = std::move(shown.settings);
    if (config.partitions.empty()) config.partitions = std::move(shown.partitions);
    if (config.switches.empty()) config.switches = std::move(shown.switches);
    config.reservations = std::move(shown.reservations);
    config.licenses = std::move(shown.licenses);
}

}  // namespace

std::vector<SeenFile> read_site_folder(const fs::path& path, SiteConfig& config) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(path, ignored);
    std::vector<Candidate> files = is_folder ? files_of_folder(path) : file_and_companions(path);
    ConfReader reader(is_folder ? path : path.has_parent_path() ? path.parent_path() : ".", config);
    const auto is_included = [&](const Candidate& file) {
        return std::ranges::any_of(reader.included(),
                                   [&](const fs::path& other) { return fs::equivalent(file.path, other, ignored); });
    };
    constexpr std::array readers{&ConfReader::read_slurm_conf, &ConfReader::read_gres_conf,
                                 &ConfReader::read_topology_conf};
    for (std::size_t content = 0; content < readers.size(); ++content) {
        for (Candidate* file : files_to_read(files, static_cast<Content>(content))) {
            if (is_included(*file)) continue;
            (reader.*readers[content])(file->all_lines());
            file->outcome = conf_names[content];
            file->read = true;
        }
    }
    SiteConfig shown;
    std::vector<SeenFile> seen;
    for (Candidate& file : files) {
        if (is_included(file)) continue;
        if (file.content == Content::output) {
            file.outcome = read_output(file.all_lines(), shown, config);
            file.read = true;
        } else if (file.content == Content::subnet) {
            file.read = config.subnet.units.empty();
            file.outcome = file.read ? "ibnetdiscover" : "like the output of ibnetdiscover, but another was read";
            if (file.read) config.subnet = read_subnet(file.all_lines());
        }
        seen.push_back({file.path.string(), file.read, file.outcome});
    }
    for (const fs::path& file : reader.included()) seen.push_back({file.string(), true, "included"});
    add_shown(std::move(shown), config);
    for (const Origin& table : config.padded_tables) {
        constexpr std::string_view fault =
            "this table cuts long values short, and is not read; print it with the option -P";
        if (!config.has_tables) throw table.error(fault);
        config.notes.assume(table, std::string(fault));
    }
    return seen;
}

}  // namespace gemello
