#include <fmt/core.h>

#include <algorithm>

#include "cli/subcommands.h"
#include "machine/built_in.h"
#include "predict/validation.h"

namespace gemello {

void define_validate(Command& command) {
    auto& json = command.state<bool>();
    auto& markdown = command.state<bool>();
    command.flag("--json", json, "Print JSON");
    command.flag("--markdown", markdown, "Print the table in Markdown");
    command.action([&] {
        const MachineChoice& choice = command.machine();
        std::vector<ValidatedPoint> points;
        if (!choice.name.empty() || !choice.overrides.empty()) {
            points = validate(load_machine(choice));
        } else {
            for (const BuiltInMachine& each : built_in_machines())
                std::ranges::move(validate(load_machine({std::string(each.name)})), std::back_inserter(points));
        }
        using Format = ValidationFormat;
        fmt::print("{}", validation_report(points, json ? Format::json : markdown ? Format::markdown : Format::text));
        return 0;
    });
}

}  // namespace gemello
