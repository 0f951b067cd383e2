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
    "JobID",    "JobIDRaw",   "JobName",     "User",       "Account",    "Partition", "QOS",          "Submit",
    "Eligible", "Start",      "End",         "Elapsed",    "ElapsedRaw", "Timelimit", "TimelimitRaw", "State",
    "NNodes",   "AllocNodes", "ReqNodes",    "NCPUS",      "AllocCPUS",  "ReqCPUS",   "AllocTRES",    "ReqTRES",
    "ReqMem",   "NodeList",   "Reservation", "Dependency", "SubmitLine", "Nice",      "Constraints"};

constexpr std::array<std::string_view, 7> remarks{"AdminComment", "Comment",       "Container", "Extra",
                                                  "Flags",        "SystemComment", "WorkDir"};

constexpr std::array<std::string_view, 7> other_durations{"CPUTime",   "Planned",  "Reserved", "Suspended",
                                                          "SystemCPU", "TotalCPU", "UserCPU"};

bool is_name_letter(unsigned char c) {
    return std::isalnum(c) != 0;
}

/// The usual ones, and whatever follows a name that is known, for `sacct --delimiter` takes any text.
std::vector<std::string> likely_delimiters(std::string_view line) {
    constexpr std::size_t longest = 16;
    std::vector<std::string> found{"|", "\t", ";", ","};
    const std::string lower = to_lower(line);
    for (const std::string_view name : {"jobid", "submit", "elapsed", "start"}) {
        const std::size_t at = lower.find(name);
        if (at == std::string::npos) continue;
        const std::string_view rest = line.substr(at + name.size());
        for (std::size_t size = 1; size <= std::min(longest, rest.size()); ++size) {
            if (rest.front() != '"') found.emplace_back(rest.substr(0, size));
        }
    }
    return found;
}

/// How well a cut of the line gives names, and nothing but names.
int merit_of(const std::vector<std::string_view>& cells) {
    int merit = 0;
    for (std::string_view cell : cells) {
        cell = trim(cell);
        const bool clean = !cell.empty() && is_name_letter(cell.front()) && is_name_letter(cell.back());
        if (column_named(cell) != SacctColumn::other) merit += clean ? 4 : 3;
        if (cell.empty()) --merit;
    }
    return merit;
}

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
    const bool usage = to_lower(letters).starts_with("tresusage");
    return usage || std::ranges::any_of(remarks, matches) ? SacctColumn::remark : SacctColumn::other;
}

void split_at(std::string_view line, std::string_view delimiter, std::vector<std::string_view>& cells) {
    cells.clear();
    for (std::size_t end = 0; end != std::string_view::npos;) {
        end = line.find(delimiter);
        cells.push_back(line.substr(0, end));
        line.remove_prefix(std::min(line.size(), cells.back().size() + delimiter.size()));
    }
}

std::optional<SacctHeader> SacctHeader::read(std::string_view line) {
    std::optional<SacctHeader> best;
    int best_merit = 0;
    std::vector<std::string_view> cells;
    for (const std::string& delimiter : likely_delimiters(line)) {
        // Blanks that come in runs are the padding of sacct's output for the eye.
        if (trim(delimiter).empty() && delimiter != "\t" && (delimiter != " " || line.find("  ") != line.npos))
            continue;
        split_at(line, delimiter, cells);
        const bool spreadsheets = delimiter == "\t" || delimiter == ";" || delimiter == ",";
        SacctHeader header{delimiter, spreadsheets || (delimiter.size() == 1 && line.find('"') != line.npos)};
        std::size_t known = 0;
        bool dated = false;
        for (const std::string_view name : cells) {
            const SacctColumn column = column_named(name);
            header.columns.push_back(column);
            if (!trim(name).empty()) header.named = header.columns.size();
            if (column != SacctColumn::other) ++known;
            dated |= std::ranges::count_if(name, [](unsigned char c) { return std::isdigit(c) != 0; }) > 4;
        }
        if (known < 2 || dated) continue;  // A job may well be named "start", and its user "user".
        if (const int merit = merit_of(cells);
            !best || merit > best_merit || (merit == best_merit && cells.size() < best->columns.size())) {
            best = std::move(header);
            best_merit = merit;
        }
    }
    return best;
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
