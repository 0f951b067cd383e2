#pragma once

#include <memory>

#include "trace/trace.h"

namespace gemello {

/// The same trace, read by a thread of its own if the process may use more than one CPU.
[[nodiscard]] std::unique_ptr<Trace> read_ahead(std::unique_ptr<Trace> trace);

}  // namespace gemello
