#include "cli/subcommands.h"
#include "live/session.h"

namespace gemello {

void define_fail(Command& command) {
    auto& state = command.state<std::string>();
    auto& json = command.state<bool>();
    auto& target = command.state<std::string>();
    auto& options = command.state<FailOptions>();
    command.required("TARGET", target, "", "Nodes, which go down; or a running job, which ends as NODE_FAIL");
    command.flag("--preempt", options.preempt, "End the job as PREEMPTED");
    command.flag("--oom,--out-of-memory", options.out_of_memory, "End the job as OUT_OF_MEMORY");
    command.flag("--requeue", options.requeue, "Run the job again afterwards");
    command.twin_folder(state);
    command.flag("--json", json, "Print JSON");
    command.action([&] { return fail_in_twin({command.machine(), state}, target, options, json); });
}

}  // namespace gemello
