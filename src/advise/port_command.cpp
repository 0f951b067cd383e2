#include <fmt/core.h>

#include <algorithm>

#include "advise/commands.h"
#include "advise/porting.h"
#include "advise/report.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/text.h"

namespace gemello {
namespace {

nlohmann::ordered_json remarks_json(const std::vector<Port::Remark>& remarks) {
    auto all = nlohmann::ordered_json::array();
    for (const Port::Remark& remark : remarks) all.push_back({{"line", remark.line}, {"message", remark.text}});
    return all;
}

void print_remarks(const ScriptFile& script, std::string_view kind, const std::vector<Port::Remark>& remarks) {
    for (const Port::Remark& remark : remarks)
        fmt::print(stderr, "{}{}: {}: {}\n", printable(script.name()),
                   remark.line > 0 ? fmt::format(":{}", remark.line) : "", kind, printable(remark.text));
}

}  // namespace

int run_port(const MachineChoice& choice, const PortOptions& options) {
    if (!options.account.empty() && !is_plain_name(options.account))
        throw Error("--account: a name has only letters, digits, '_', '-' and '.'");
    Examiner from(MachineChoice{options.from});
    Examiner to(choice);
    const ScriptFile script = ScriptFile::read(options.script);
    const Assessment old = assess(from, script);
    if (old.components.empty()) {
        const Finding& first = *std::ranges::find(old.findings, Severity::error, &Finding::severity);
        throw Error(script.name(), script.line_of(first.span),
                    printable(first.message) + "; mend that first, with the help of gemello check");
    }
    Port port;
    port_directives(port, script, old, from.machine(), to, options.account);
    port_body(port, script, old.shell, from.machine(), to.machine());
    for (auto* remarks : {&port.changes, &port.undecided})
        std::ranges::stable_sort(*remarks, {},
                                 [](const Port::Remark& remark) { return static_cast<unsigned>(remark.line - 1); });

    const ScriptFile ported(options.out.empty() ? "ported " + script.name() : options.out, script.edited(port.edits));
    Assessment now = assess(to, ported);
    if (!options.out.empty()) write_whole(options.out, ported.bytes());
    if (options.json) {
        print_json({{"from", from.machine().name},
                    {"to", to.machine().name},
                    {"script", ported.bytes()},
                    {"changes", remarks_json(port.changes)},
                    {"undecided", remarks_json(port.undecided)},
                    {"check", assessment_json(to.machine(), ported, now)}});
        return now.rejected ? 1 : 0;
    }
    if (options.out.empty()) fmt::print("{}", ported.bytes());
    std::fflush(stdout);
    print_remarks(script, "changed", port.changes);
    print_remarks(script, "undecided", port.undecided);
    std::erase_if(now.findings, [](const Finding& finding) { return finding.severity == Severity::note; });
    fmt::print(stderr, "{}{}", findings_text(ported, now.findings, false),
               summary_text(to.machine(), ported, now, false));
    return now.rejected ? 1 : 0;
}

}  // namespace gemello
