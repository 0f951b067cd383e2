#pragma once

#include <cstdint>
#include <filesystem>

#include "base/output_file.h"
#include "trace/pseudonyms.h"
#include "trace/trace.h"

namespace gemello {

/// Writes the trace again in its own format, with only what a replay reads, and with pseudonyms. Returns how many rows
/// it wrote. A fault that would stop a replay throws `Error` here.
std::int64_t write_anonymous_trace(const std::filesystem::path& path, const DateStyle& dates, Pseudonyms& names,
                                   OutputFile& out);

}  // namespace gemello
