#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "trace/file_trace.h"

namespace gemello {

/// What the comments above the first job of an SWF file say.
struct SwfHeader {
    std::optional<NodeCount> max_procs;
    std::optional<NodeCount> max_nodes;

    /// Takes note of a line that starts with `;`, which is the last one of `lines`.
    void read(std::string_view comment, const LineReader& lines);
};

/// Whether a line is meant as a job of the Standard Workload Format, be it a sound one or not.
[[nodiscard]] bool resembles_swf_job(std::string_view line);

/// The jobs from the next line on.
[[nodiscard]] std::unique_ptr<FileTrace> read_swf(LineReader lines, const SwfHeader& header,
                                                  const TraceReading& reading);

}  // namespace gemello
