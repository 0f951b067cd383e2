#include <fmt/core.h>
#include <glob.h>

#include <array>

#include "base/table.h"
#include "live/site_files.h"
#include "tools/tools.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::array<OptionSyntax, 1> storage_options{{{"help", 'h', "", "show this text"}}};

/// The sizes of its files. Links are not followed.
double bytes_under(const fs::path& folder) {
    double bytes = 0;
    std::error_code gone;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, gone);
    for (; entry != fs::recursive_directory_iterator(); entry.increment(gone)) {
        if (!fs::is_regular_file(entry->symlink_status(gone))) continue;
        if (const std::uintmax_t size = entry->file_size(gone); !gone) bytes += static_cast<double>(size);
    }
    return bytes;
}

/// In powers of 1000, as the quotas are: `50G`, `1.2M`.
std::string short_size(double bytes) {
    constexpr std::array units{"", "K", "M", "G", "T", "P"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); bytes /= 1000) ++unit;
    return fmt::format("{:.3g}{}", bytes, units[unit]);
}

/// The area's folders of all the accounts that have one, by the site's paths. The current folder is the site's root.
std::vector<std::string> folders_of(const Area& area) {
    glob_t found{};
    glob(('.' + area_path(area, user_name(), "*")).c_str(), GLOB_ONLYDIR, nullptr, &found);
    std::vector<std::string> folders;
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) folders.emplace_back(path + 1);
    globfree(&found);
    return folders;
}

TableRow usage_row(const Area& area, const std::string& folder) {
    // That is the host's, which holds much else and can take minutes to count.
    const bool counted = area.variable != "HOME";
    const double bytes = counted ? bytes_under('.' + folder) : 0;
    const double quota = area.quota_gb * 1e9;
    const std::string used = counted ? short_size(bytes) : "--";
    const TableRow against_quota{used, quota > 0 ? short_size(quota) : "--",
                                 quota > 0 && counted ? fmt::format("{:.1f}%", 100 * bytes / quota) : "--%"};
    const bool of_account = area.path.find("{user}") == std::string::npos;
    TableRow row{user_name(), folder, area.variable, "0min"};
    for (const TableRow& part : {of_account ? TableRow{used, "--", "--%"} : against_quota,
                                 of_account ? against_quota : TableRow{"--", "--", "--%"}})
        row.insert(row.end(), part.begin(), part.end());
    return row;
}

}  // namespace

int show_storage(const ToolCall& call) {
    const ParsedWords parsed = call.parse(storage_options);
    if (!parsed.options.empty()) {
        fmt::print("usage: {}\nShows what your folders and your accounts' hold, beside their quotas.\n", call.name);
        return 0;
    }
    if (!parsed.operands.empty()) throw Error("it takes no arguments");
    std::vector<TableRow> rows{
        {"USER", "AREADESCR", "AREAID", "FRESH", "SPACE", "QTA", "SPACE%", "aUSED", "aQTA", "aUSED%"}};
    if (!call.machine.areas.empty()) fs::current_path(call.client.folder().site_root());
    for (const Area& area : call.machine.areas) {
        for (const std::string& folder : folders_of(area)) rows.push_back(usage_row(area, folder));
    }
    fmt::print("{}", format_table(rows, "lllrrrrrrr"));
    return 0;
}

}  // namespace gemello
