#include "base/text.h"
#include "base/units.h"
#include "machine/read.h"
#include "machine/sheet.h"
#include "machine/views.h"

namespace gemello {
namespace {

std::string tmp_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> rows;
    for (const Partition& partition : machine.partitions) {
        const TmpRule& rule = partition.tmp;
        if (rule.path.empty()) continue;
        const Phrases say(notes, dotted(dotted("partitions", partition.name), "tmp"));
        rows.push_back({partition.name, say.text("path", rule.path),
                        listed({say.text("size", rule.size_mib > 0 ? format_memory_mib(rule.size_mib) : ""),
                                say.text("gres", rule.gres.empty() ? "" : "--gres=" + rule.gres)},
                               ", or by "),
                        say.references()});
    }
    return titled("Temporary space", {"PARTITION", "$TMPDIR", "SIZE", ""}, std::move(rows));
}

std::string budgets_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<TableRow> rows;
    for (const Budget& budget : machine.budgets) {
        const Phrases say(notes, dotted("budgets", budget.name));
        rows.push_back({budget.name, say.text("core_hours", fmt::format("{:.12g}", budget.core_hours)),
                        say.text("months", counted(budget.months, "month")),
                        say.text("partitions", listed(names_of(budget.partitions, machine.partitions))),
                        say.references()});
    }
    return titled("Budgets of each account", {"NAME", "CORE-HOURS", "FOR", "IN", ""}, std::move(rows), "lr");
}

std::string software_sheet(const Machine& machine, const Footnotes& notes) {
    std::vector<std::string> commands;
    commands.reserve(machine.commands.size());
    for (const SiteCommand& command : machine.commands)
        commands.push_back(notes.mark(command.name, "commands", command.name));
    const Modules& modules = machine.modules;
    const Phrases say(notes, "modules");
    return titled(
        "Software", {},
        {{"commands", listed(commands)},
         {"modules",
          listed({say.text("available", modules.available.empty() ? "" : with_commas(std::ssize(modules.available))),
                  say.text("require_version", modules.require_version ? "each to be named with its version" : "")})},
         {"profiles", say.text("profiles", listed(names_of(modules.profiles)))}});
}

}  // namespace

std::string users_sheet(const Machine& machine, const Footnotes& notes) {
    return tmp_sheet(machine, notes) + budgets_sheet(machine, notes) + software_sheet(machine, notes);
}

}  // namespace gemello
