#include "trace/anonymous_trace.h"

#include "trace/file_trace.h"

namespace gemello {

std::int64_t write_anonymous_trace(const std::filesystem::path& path, const DateStyle& dates, Pseudonyms& names,
                                   OutputFile& out) {
    std::int64_t rows = 0;
    const auto write = [&](std::string_view text) {
        out.write(text);
        ++rows;
    };
    const auto trace = read_trace(LineReader(path == "-" ? "/dev/stdin" : path), {.dates = dates});
    trace->copy_rows(names, write);
    while (trace->next_in_file() != nullptr) {
    }
    return rows;
}

}  // namespace gemello
