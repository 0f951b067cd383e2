#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "slurm/account_directory.h"
#include "slurm/query_options.h"

namespace gemello {

/// A resource times seconds, and what it is a part of.
struct ReportedTime {
    std::int64_t seconds = 0;
    double whole = 0;
};

/// A line of `sreport`, by the names of its fields.
struct ReportLine {
    DirectoryEntry texts;
    std::map<std::string_view, ReportedTime> times;
};

/// In the unit of the option `time`. Throws `SlurmError` for an unknown unit or field.
void print_report(const QueryOptions& options, std::string_view title, std::string_view format,
                  std::span<const ReportLine> lines, bool as_tree);

}  // namespace gemello
