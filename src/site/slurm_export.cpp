#include "site/slurm_export.h"

#include <algorithm>
#include <filesystem>

#include "base/json.h"
#include "base/line_reader.h"
#include "base/output_file.h"
#include "base/text.h"
#include "site/conf_keys.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view export_mark = "# Written by gemello export slurm";

bool is_exported(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return false;
    LineReader lines(path);
    return lines.next().value_or("").starts_with(export_mark);
}

/// The keys of the machine file that bear on jobs, and that Slurm has no setting for.
std::vector<std::string> keys_left_behind(const Machine& machine) {
    const SiteRules& site = machine.site;
    std::vector<std::string> keys;
    const auto add = [&](const char* key, bool has) {
        if (has) keys.emplace_back(key);
    };
    add("site.route", !site.route.empty());
    add("site.cores_kept_per_gpu", site.cores_kept_per_gpu > 0);
    add("site.whole_node_gets_all_memory", site.whole_node_gets_all_memory);
    add("budgets", !machine.budgets.empty());
    add("accounts.*.adopts",
        std::ranges::any_of(machine.accounting.accounts, [](const Account& each) { return !each.adopts.empty(); }));
    add("partitions.*.tmp",
        std::ranges::any_of(machine.partitions, [](const Partition& each) { return !each.tmp.path.empty(); }));
    add("scheduling.backfill_named", machine.scheduling.backfill_named.has_value());
    add("failures.node_mtbf", machine.failures.node_mtbf < forever);
    add("failures.outages that start later or end", !std::ranges::all_of(machine.failures.outages, is_standing));
    add("reservations.*.every other than an hour, a day or a week",
        std::ranges::any_of(machine.reservations, [](const auto& each) {
            return each.every > Seconds(0) &&
                   std::ranges::count(reservation_periods, each.every, &ReservationPeriod::second) == 0;
        }));
    return keys;
}

}  // namespace

std::string export_slurm(const Machine& machine, const std::string& folder, bool json) {
    if (folder == "-") throw Error("a configuration of Slurm has several files, so --out must name a folder");
    const std::array<std::pair<const char*, std::string>, 6> files{{{"slurm.conf", slurm_conf_text(machine)},
                                                                    {"gres.conf", gres_conf_text(machine)},
                                                                    {"topology.conf", topology_conf_text(machine)},
                                                                    {"accounting.sacctmgr", accounting_script(machine)},
                                                                    {"reservations.sh", reservations_script(machine)},
                                                                    {"usage.sshare", usage_table(machine)}}};
    std::error_code fault;
    for (const auto& file : files) {
        const fs::path path = fs::path(folder) / file.first;
        if (fs::exists(path, fault) && !is_exported(path))
            throw Error(path.string(), 0,
                        "export did not write this file, and will not replace it; choose another folder");
    }
    make_folder(folder);
    const std::vector<std::string> left = keys_left_behind(machine);
    nlohmann::ordered_json report{{"files", nlohmann::ordered_json::array()}, {"not_exported", left}};
    std::string lines;
    for (const auto& [name, text] : files) {
        const fs::path path = fs::path(folder) / name;
        if (text.empty()) {
            if (!fs::remove(path, fault) && fault) throw Error(path.string(), 0, fault.message());
            continue;
        }
        write_whole(path, fmt::format("{}, for the machine {}.\n{}", export_mark, machine.name, text));
        report["files"].push_back({{"path", path.string()}});
        lines += path.string() + '\n';
    }
    if (!left.empty()) lines += fmt::format("Slurm has no setting for: {}\n", join(left, ", "));
    return json ? json_text(report) : lines;
}

}  // namespace gemello
