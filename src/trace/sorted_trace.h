#pragma once

#include <cstddef>
#include <memory>

#include "trace/file_trace.h"

namespace gemello {

/// Reads all of `source`, and sorts it. Past `memory_bytes`, jobs wait in a file of `$TMPDIR` that has no name.
[[nodiscard]] std::unique_ptr<Trace> sort_trace(std::unique_ptr<FileTrace> source, std::size_t memory_bytes = 16 << 20);

}  // namespace gemello
