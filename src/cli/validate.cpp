#include <algorithm>

#include "cli/subcommands.h"
#include "machine/built_in.h"
#include "predict/validation.h"

namespace gemello {

void define_validate(Command& command) {
    auto& json = command.state<bool>();
    auto& markdown = command.state<bool>();
    auto& page = command.state<PageRequest>();
    command.flag("--json", json, "Print JSON");
    command.flag("--markdown", markdown, "Print the table in Markdown");
    command.page(page, "the measured against the predicted");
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
        const Format format = json ? Format::json : markdown ? Format::markdown : Format::text;
        page.deliver(validation_report(points, format), "validation",
                     [&] { return JsonObject().add_json("validation", validation_report(points, Format::json)); });
        return 0;
    });
}

}  // namespace gemello
