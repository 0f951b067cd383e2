#pragma once

#include <memory>

#include "trace/file_trace.h"
#include "trace/sacct_header.h"

namespace gemello {

/// The jobs in the rows below `header`, which was the last line of `lines`.
[[nodiscard]] std::unique_ptr<FileTrace> read_sacct(LineReader lines, SacctHeader header, const TraceReading& reading);

}  // namespace gemello
