#pragma once

#include "cli/command.h"

namespace gemello {

void define_advance(Command& command);
void define_anonymize(Command& command);
void define_check(Command& command);
void define_compare(Command& command);
void define_describe(Command& command);
void define_explain(Command& command);
void define_export(Command& command);
void define_fabric(Command& command);
void define_fail(Command& command);
void define_generate(Command& command);
void define_health(Command& command);
void define_import(Command& command);
void define_login_node(Command& command);
void define_machines(Command& command);
void define_place(Command& command);
void define_port(Command& command);
void define_predict(Command& command);
void define_replay(Command& command);
void define_serve(Command& command);
void define_shell(Command& command);
void define_status(Command& command);
void define_stop(Command& command);
void define_sweep(Command& command);
void define_validate(Command& command);
void define_why(Command& command);

struct ReplayResult;
struct TraceChoice;

/// Returns the exit status.
int print_result(const ReplayResult& result, bool json);
/// The options that say how a trace's dates are read.
void add_date_options(Command& command, TraceChoice& trace);
/// `--contention` and its settings, which are overrides of the machine's `[contention]`.
void add_contention_options(Command& command);
/// `--cpu-freq` and `--gpu-freq`, which are overrides of its `[power]`.
void add_clock_options(Command& command);
/// Those, and `--prices`.
void add_power_options(Command& command);

}  // namespace gemello
