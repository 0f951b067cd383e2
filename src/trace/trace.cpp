#include "trace/trace.h"

#include <algorithm>

#include "base/text.h"
#include "trace/dates.h"
#include "trace/sacct.h"
#include "trace/sacct_values.h"
#include "trace/sorted_trace.h"
#include "trace/swf.h"

namespace gemello {
namespace {

constexpr int max_title_lines = 100;
constexpr std::string_view not_a_trace =
    "not a trace: expected SWF (18 numbers a line), or the output of sacct --parsable2 with its header";

bool is_figure(std::string_view cell) {
    return parse_sacct_duration(trim(cell), Seconds(1)).has_value();
}

/// Whether a line that is no header is a job of sacct, rather than a title.
bool resembles_sacct_job(std::string_view line) {
    return std::ranges::any_of(std::string_view("|\t;,"), [&](char delimiter) {
        std::vector<std::string_view> cells = split(line, delimiter);
        std::erase_if(cells, [](std::string_view cell) { return trim(cell).empty(); });
        const auto is_date = [](std::string_view cell) { return cell.size() >= 10 && DateReader().read(trim(cell)); };
        return cells.size() >= 3 && std::ranges::any_of(cells, is_date) && std::ranges::any_of(cells, is_figure);
    });
}

/// Whether a line is the header of sacct's output for the eye.
bool is_fixed_width_header(std::string_view line) {
    std::vector<std::string_view> words = split(line, ' ');
    std::erase(words, "");
    const auto known = std::ranges::count_if(words, [](auto word) { return column_named(word) != SacctColumn::other; });
    return known >= 3 && 2 * known > std::ssize(words);
}

/// The most telling fault so far. It counts only if no trace follows, since a title may look like anything.
struct Complaint {
    int weight = 0;
    std::int64_t line = 0;
    std::string cause = "the file is empty";

    void raise(int new_weight, const LineReader& lines, std::string_view new_cause) {
        if (new_weight > weight) *this = {new_weight, lines.line(), std::string(new_cause)};
    }
};

}  // namespace

std::unique_ptr<FileTrace> read_trace(LineReader lines, const TraceReading& reading) {
    SwfHeader swf_header;
    Complaint complaint;
    for (int titles = 0; titles <= max_title_lines;) {
        const auto text = lines.next();
        if (!text) break;
        const std::string_view line = trim(*text);
        if (line.empty()) continue;
        auto header = SacctHeader::read(*text);
        if (header && header->fault().empty()) return read_sacct(std::move(lines), std::move(*header), reading);
        if (line.starts_with(';')) {
            swf_header.read(line, lines);
            if (complaint.weight == 0) complaint.cause = "the trace has no jobs";
            continue;
        }
        ++titles;
        complaint.raise(1, lines, not_a_trace);
        if (line.starts_with('#')) continue;
        if (header && header->delimiter != " ") {
            complaint.raise(4, lines, header->fault());
        } else if (is_fixed_width_header(line)) {
            complaint.raise(3, lines,
                            "these are sacct's fixed-width columns, which cut values; run sacct with --parsable2");
            break;
        } else if (resembles_sacct_job(line)) {
            complaint.raise(2, lines, "no header names the columns of this row; run sacct without --noheader");
            break;
        } else if (resembles_swf_job(line) || swf_header.max_procs || swf_header.max_nodes) {
            lines.put_back();
            return read_swf(std::move(lines), swf_header, reading);
        }
    }
    throw Error(lines.file(), complaint.line, complaint.cause);
}

std::unique_ptr<Trace> open_trace(const std::filesystem::path& path, TraceOrder order, const TraceReading& reading) {
    LineReader lines(path == "-" ? "/dev/stdin" : path);
    const bool streamed = order == TraceOrder::streamed && lines.rereadable();
    std::unique_ptr<FileTrace> trace = read_trace(std::move(lines), reading);
    if (streamed) return trace;
    return sort_trace(std::move(trace));
}

}  // namespace gemello
