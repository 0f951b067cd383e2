#include "trace/sacct_copy.h"

#include "trace/particulars.h"

namespace gemello {

std::string SacctCopy::line(const SacctRows& row) {
    std::string header;
    std::string text;
    // Constraints, which may hold the delimiter, is the last of them.
    for (std::size_t at = 0; at < index(SacctColumn::remark); ++at) {
        const auto column = static_cast<SacctColumn>(at);
        if (!row.has(column)) continue;
        header.append(column_name(column)).push_back('|');
        text.append(cell(column, row[column])).push_back('|');
    }
    header.back() = text.back() = '\n';
    return header == header_ ? text : (header_ = header) + text;
}

std::string SacctCopy::cell(SacctColumn column, std::string_view value) {
    using enum SacctColumn;
    Particulars particulars;
    switch (column) {
        case job_name: return names_.jobs(value);
        case user: return names_.users(value);
        case account: return names_.account(value);
        case reservation: return names_.reservations(value);
        // The rest is the user id of whoever cancelled it.
        case state: return std::string(value.substr(0, value.find(' ')));
        case submit_line: read_submit_line(value, particulars); return write_submit_line(particulars);
        case dependency: read_dependency(value, particulars); return particulars.dependency;
        case submit:
        case eligible:
        case start:
        case end:
            if (const auto when = dates_.read(value)) return format_utc_time(*when);
            [[fallthrough]];
        default: return std::string(value);
    }
}

}  // namespace gemello
