#include "site/import.h"

#include "base/output_file.h"
#include "base/text.h"
#include "machine/document.h"
#include "site/draft_fabric.h"
#include "site/drafter.h"
#include "site/import_report.h"

namespace gemello {
namespace fs = std::filesystem;

ImportedSite import_site(const fs::path& path) {
    SiteConfig config;
    ImportedSite site;
    site.files = read_site_folder(path, config);
    const auto lacking = [&](std::string_view what, std::string_view command) {
        return Error(
            path.string(), 0,
            fmt::format("no {} is defined here: import needs a slurm.conf, or what `scontrol -a show {}` prints", what,
                        command));
    };
    if (config.nodes.empty()) add_subnet_hosts(config);
    if (config.nodes.empty()) throw lacking("node", "node");
    if (config.partitions.empty()) throw lacking("partition", "partition");
    if (config.from_scontrol && config.settings.settings.empty()) {
        config.notes.assume({},
                            "jobs go by the order of submission, and share nodes by cores and memory; add the output "
                            "of `scontrol show config`");
    }
    std::error_code ignored;
    const Draft draft = Drafter(config, fs::canonical(path, ignored).stem().string()).write();
    site.machine = draft.machine(path.string());
    site.toml = draft.toml();
    site.notes = config.notes.sorted();

    const fs::path folder = fs::is_directory(path, ignored) ? path : path.parent_path();
    const auto shorten = [&](std::string& file) {
        const std::string inner =
            fs::path(file).lexically_normal().lexically_relative(folder.lexically_normal()).string();
        if (!file.empty() && !inner.empty() && !inner.starts_with("..")) file = inner;
    };
    for (ImportNote& note : site.notes) shorten(note.origin.file);
    return site;
}

std::string import_to_file(const std::string& path, const std::string& out, bool json) {
    const ImportedSite site = import_site(path);
    std::string text = site.toml;
    const std::string notes = import_notes_text(site.notes);
    if (!notes.empty()) text += '\n';
    for (const std::string_view line : split(trim(notes), '\n')) {
        const std::string comment = line.empty() ? "#\n" : fmt::format("# {}\n", line);
        if (text.size() + comment.size() > max_machine_file_bytes) break;
        text += comment;
    }
    if (out == "-") {
        if (json) throw Error("--json prints a report in place of the machine file, so it needs --out FILE.toml");
        return text;
    }
    for (const SeenFile& file : site.files) {
        std::error_code ignored;
        if (file.read && fs::equivalent(file.path, out, ignored))
            throw Error(out, 0, "this is one of the files that are imported");
    }
    write_whole(out, text);
    return json ? import_json(site, out) : import_summary(site, out) + notes;
}

}  // namespace gemello
