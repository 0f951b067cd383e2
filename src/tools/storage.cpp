#include <fmt/core.h>

#include <array>

#include "base/table.h"
#include "live/site_files.h"
#include "tools/area_files.h"
#include "tools/tools.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::array<OptionSyntax, 1> storage_options{{{"help", 'h', "", "show this text"}}};

/// In powers of 1000, as the quotas are: `50G`, `1.2M`.
std::string short_size(double bytes) {
    constexpr std::array units{"", "K", "M", "G", "T", "P"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); bytes /= 1000) ++unit;
    return fmt::format("{:.3g}{}", bytes, units[unit]);
}

TableRow usage_row(const StateFolder& twin, const Area& area, const std::string& folder) {
    const bool counted = is_counted(area);
    double bytes = 0;
    if (counted)
        for_each_file(twin, folder, [&](const fs::path&, std::uintmax_t size) { bytes += static_cast<double>(size); });
    const double quota = area.quota_gb * 1e9;
    const std::string used = counted ? short_size(bytes) : "--";
    const TableRow against_quota{used, quota > 0 ? short_size(quota) : "--",
                                 quota > 0 && counted ? fmt::format("{:.1f}%", 100 * bytes / quota) : "--%"};
    const bool of_account = is_of_accounts(area);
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
    const StateFolder& twin = call.client.folder();
    for (const Area& area : call.machine.areas) {
        for (const std::string& folder : folders_of(twin, area)) rows.push_back(usage_row(twin, area, folder));
    }
    fmt::print("{}", format_table(rows, "lllrrrrrrr"));
    return 0;
}

}  // namespace gemello
