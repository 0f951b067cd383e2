#pragma once

#include <string>

#include "replay/replay.h"

namespace gemello {

struct AnonymizeOptions {
    TraceChoice trace;
    MachineChoice machine;
    std::string out;
    std::string machine_out;  ///< For the machine with the same pseudonyms, if it is wanted.
};

/// Writes a trace that tells nobody's name, and replays to the same schedule.
[[nodiscard]] ReplayResult anonymize(const AnonymizeOptions& options);

}  // namespace gemello
