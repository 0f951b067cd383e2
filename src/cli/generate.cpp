#include "trace/generate.h"

#include <fmt/core.h>

#include <cstdio>
#include <limits>

#include "base/error.h"
#include "base/output_file.h"
#include "cli/subcommands.h"

namespace gemello {
namespace {

struct GenerateArguments {
    WorkloadOptions workload;
    std::string out;
    bool json = false;
};

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw system_error("cannot write the output");
    }
}

int generate(const Machine& machine, const GenerateArguments& arguments) {
    if (arguments.out.empty() || arguments.out == "-") {
        if (arguments.json) throw Error("--json prints a summary in place of the workload, so it needs --out FILE");
        generate_workload(machine, arguments.workload, print);
        return 0;
    }
    OutputFile file(arguments.out);
    const auto summary =
        generate_workload(machine, arguments.workload, [&](std::string_view text) { file.write(text); });
    file.commit();
    print((arguments.json ? summary.json() : fmt::format("{}: {}", arguments.out, summary.sentence())) + "\n");
    return 0;
}

}  // namespace

void define_generate(Command& command) {
    auto& arguments = command.state<GenerateArguments>();
    WorkloadOptions& workload = arguments.workload;
    command.number("--days", workload.days, 1, 36'500, "Submit jobs for this many days; by default 30");
    command.number("--jobs", workload.jobs, 1, 2'000'000'000, "Write this many jobs, in place of --days");
    command.number("--load", workload.load, 0.01, 10, "The work offered, as a share of the machine; by default 0.85");
    command.number("--seed", workload.seed, 0, std::numeric_limits<std::int64_t>::max(),
                   "The same seed gives the same bytes; by default 1");
    command.number("--users", workload.users, 1, 1'000'000, "How many users submit; by default enough for the machine");
    command.option("--out", arguments.out, "FILE", "Write to this file, and not to stdout");
    command.flag("--json", arguments.json, "With --out, print the summary as JSON");
    command.action([&] { return generate(load_machine(command.machine()), arguments); });
}

}  // namespace gemello
