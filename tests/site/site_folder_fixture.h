#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "base/replace.h"
#include "site/import.h"

namespace gemello::testing {

using SiteTexts = std::map<std::string, std::string>;

/// A folder with these files, for as long as it lives.
class ScratchSite {
public:
    explicit ScratchSite(const SiteTexts& files = {}) {
        std::string name = (std::filesystem::temp_directory_path() / "gemello-site-XXXXXX").string();
        path_ = mkdtemp(name.data());
        for (const auto& [file, text] : files) {
            std::filesystem::create_directories((path_ / file).parent_path());
            std::ofstream(path_ / file) << text;
        }
    }
    ScratchSite(const ScratchSite&) = delete;
    ScratchSite& operator=(const ScratchSite&) = delete;
    ~ScratchSite() { std::filesystem::remove_all(path_); }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Five lines.
inline const std::string small_conf = R"(ClusterName=lab
SelectType=select/cons_tres
AccountingStorageEnforce=limits,qos
NodeName=n[1-4] CPUs=8 RealMemory=1000 Gres=gpu:a100:2
PartitionName=main Nodes=ALL Default=YES
)";

inline ImportedSite imported(const SiteTexts& files) {
    return import_site(ScratchSite(files).path());
}

/// The error, without the folder's name.
inline std::string import_error(const SiteTexts& files) {
    const ScratchSite site(files);
    try {
        return "imported " + import_site(site.path()).machine.name;
    } catch (const Error& error) {
        return replaced(error.what(), {{site.path().string() + '/', ""}});
    }
}

/// Each as `LINE SETTING`, or as `LINE REMARK` for an assumption.
inline std::vector<std::string> notes_of(const ImportedSite& site, ImportNote::Kind kind) {
    std::vector<std::string> notes;
    for (const ImportNote& note : site.notes) {
        if (note.kind == kind)
            notes.push_back(std::to_string(note.origin.line) + ' ' +
                            (note.setting.empty() ? note.remark : note.setting));
    }
    return notes;
}

}  // namespace gemello::testing
