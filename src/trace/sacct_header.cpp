#include "trace/sacct_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/ids.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::array<std::string_view, index(SacctColumn::remark)> names{
    "JobID", "JobIDRaw",  "JobName",    "User",      "Account",      "Partition", "QOS",      "Submit",     "Start",
    "End",   "Elapsed",   "ElapsedRaw", "Timelimit", "TimelimitRaw", "State",     "NNodes",   "AllocNodes", "ReqNodes",
    "NCPUS", "AllocCPUS", "ReqCPUS",    "AllocTRES", "ReqTRES",      "ReqMem",    "NodeList", "Constraints"};

constexpr std::array<std::string_view, 7> remarks{"AdminComment", "Comment",       "Container", "Extra",
                                                  "SubmitLine",   "SystemComment", "WorkDir"};

constexpr std::array<std::string_view, 5> other_durations{"CPUTime", "Suspended", "SystemCPU", "TotalCPU", "UserCPU"};

}  // namespace

std::string_view column_name(SacctColumn column) {
    return names.at(index(column));
}

SacctColumn column_named(std::string_view name) {
    std::string letters(name);
    std::erase_if(letters, [](unsigned char c) { return std::isalnum(c) == 0; });
    const auto matches = [&](std::string_view known) { return equal_ignoring_case(known, letters); };
    if (const auto* found = std::ranges::find_if(names, matches); found != names.end()) {
        return static_cast<SacctColumn>(found - names.begin());
    }
    if (std::ranges::any_of(other_durations, matches)) return SacctColumn::other_duration;
    return std::ranges::any_of(remarks, matches) ? SacctColumn::remark : SacctColumn::other;
}

std::optional<SacctHeader> SacctHeader::read(std::string_view line) {
    for (const char delimiter : {'|', '\t', ';', ','}) {
        SacctHeader header{delimiter, delimiter != '|' || line.find('"') != std::string_view::npos};
        std::size_t known = 0;
        bool dated = false;
        for (const std::string_view name : split(line, delimiter)) {
            const SacctColumn column = column_named(name);
            header.columns.push_back(column);
            if (!trim(name).empty()) header.named = header.columns.size();
            if (column != SacctColumn::other) ++known;
            dated |= std::ranges::count_if(name, [](unsigned char c) { return std::isdigit(c) != 0; }) > 4;
        }
        if (known >= 2 && !dated) return header;  // A job may well be named "start", and its user "user".
    }
    return std::nullopt;
}

bool SacctHeader::has(SacctColumn column) const {
    return std::ranges::find(columns, column) != columns.end();
}

std::string SacctHeader::fault() const {
    using enum SacctColumn;
    const auto has_any = [&](std::initializer_list<SacctColumn> choices) {
        return std::ranges::any_of(choices, [&](SacctColumn column) { return has(column); });
    };
    std::vector<std::string> missing;
    if (!has(submit)) missing.emplace_back("Submit");
    if (!has_any({elapsed, elapsed_raw}) && !(has(start) && has(end))) {
        missing.emplace_back("a duration (Elapsed, or Start and End)");
    }
    if (!has_any({alloc_tres, req_tres, nodes, alloc_nodes, req_nodes, cpus, alloc_cpus, req_cpus})) {
        missing.emplace_back("a size (AllocTRES, ReqTRES, NNodes or NCPUS)");
    }
    if (missing.empty()) return "";
    return fmt::format("the header lacks {}; choose the columns with sacct --format", join(missing, " and "));
}

}  // namespace gemello
