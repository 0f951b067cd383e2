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

}  // namespace

std::unique_ptr<FileTrace> read_trace(LineReader lines) {
    SwfHeader swf_header;
    bool has_comments = false;
    int title_lines = 0;
    std::int64_t first_title_line = 0;
    while (const auto whole_line = lines.next()) {
        const std::string_view line = trim(*whole_line);
        if (line.empty()) continue;
        if (auto header = SacctHeader::read(line.starts_with(';') ? "" : *whole_line, lines)) {
            return read_sacct(std::move(lines), std::move(*header));
        }
        if (line.starts_with(';')) {
            swf_header.read(line, lines);
            has_comments = true;
            continue;
        }
        if (!line.starts_with('#')) {
            if (resembles_swf_job(line) || swf_header.max_procs || swf_header.max_nodes) {
                lines.put_back();
                return read_swf(std::move(lines), swf_header);
            }
            if (is_fixed_width_header(line)) {
                throw lines.error(
                    "these are sacct's fixed-width columns, which cut values; run sacct with --parsable2");
            }
            if (resembles_sacct_job(line)) {
                throw lines.error("no header names the columns of this row; run sacct without --noheader");
            }
        }
        if (first_title_line == 0) first_title_line = lines.line();
        if (++title_lines > max_title_lines) break;
    }
    if (title_lines == 0) throw Error(lines.file(), 0, has_comments ? "the trace has no jobs" : "the file is empty");
    throw Error(lines.file(), first_title_line,
                "not a trace: expected SWF (18 numbers a line), or the output of sacct --parsable2 with its header");
}

std::unique_ptr<Trace> open_trace(const std::filesystem::path& path, TraceOrder order) {
    LineReader lines(path == "-" ? "/dev/stdin" : path);
    const bool streamed = order == TraceOrder::streamed && lines.rereadable();
    std::unique_ptr<FileTrace> trace = read_trace(std::move(lines));
    if (streamed) return trace;
    return sort_trace(std::move(trace));
}

}  // namespace gemello
