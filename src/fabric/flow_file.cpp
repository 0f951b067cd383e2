#include "fabric/flow_file.h"

#include <fmt/core.h>

#include <array>

#include "base/csv_table.h"
#include "base/output_file.h"
#include "base/si.h"
#include "base/text.h"

namespace gemello {
namespace {

enum FlowColumn : std::uint8_t { flow_source, flow_destination, flow_bytes, flow_start };
constexpr std::array<std::string_view, 4> flow_columns{"source", "destination", "bytes", "start_s"};
constexpr double latest_start_s = 1e9;

bool is_flow_header(const CsvTable& table) {
    if (!table.has(flow_source) || !table.has(flow_destination) || !table.has(flow_bytes)) return false;
    for (const std::string& heading : table.headings()) {
        if (!table.has(flow_start) && heading.starts_with("start"))
            throw table.error(
                fmt::format("name the column \"{:.100}\" start_s, if it is in seconds", legible(heading)));
    }
    return true;
}

Flow read_flow(const Network& network, const CsvTable& row) {
    for (const FlowColumn column : {flow_source, flow_destination, flow_bytes}) {
        if (row.cell(column).empty()) throw row.error(fmt::format("it has no {}", flow_columns[column]));
    }
    const auto bytes = parse_bytes(row.numeral(flow_bytes, true));
    if (!bytes) throw row.error(fmt::format("\"{:.100}\" is not a number of bytes", legible(row.cell(flow_bytes))));
    const std::string_view start = row.cell(flow_start);
    const auto start_s = start.empty() ? 0 : parse_number<double>(row.numeral(flow_start)).value_or(-1);
    if (!(start_s >= 0 && start_s <= latest_start_s))
        throw row.error(fmt::format("start_s \"{:.100}\" is not a number of seconds from 0 to 1e9", legible(start)));
    try {
        return {endpoint_named(network, row.cell(flow_source)), endpoint_named(network, row.cell(flow_destination)),
                *bytes, start_s};
    } catch (const Error& error) {
        throw row.error(error.what());
    }
}

}  // namespace

std::vector<Flow> read_flows(const Network& network, const std::filesystem::path& path) {
    CsvTable table(path, {{flow_columns.begin(), flow_columns.end()},
                          nullptr,
                          is_flow_header,
                          "the columns source, destination and bytes"});
    std::vector<Flow> flows;
    while (table.next()) {
        if (flows.size() == max_flows)
            throw table.error(fmt::format("a file can have at most {} flows", with_commas(max_flows)));
        flows.push_back(read_flow(network, table));
    }
    if (flows.empty()) throw Error(table.file(), 0, "it has a header, but no flow");
    return flows;
}

void write_flows(const Network& network, std::span<const Flow> flows, std::span<const double> finishes_s,
                 const std::filesystem::path& path) {
    OutputFile file(path);
    file.write("source,destination,bytes,start_s,finish_s\n");
    for (std::size_t at = 0; at < flows.size(); ++at) {
        const Flow& flow = flows[at];
        file.write(fmt::format("{},{},{},{},{}\n", csv_field(endpoint_name(network, flow.from)),
                               csv_field(endpoint_name(network, flow.to)), flow.bytes, flow.start_s, finishes_s[at]));
    }
    file.commit();
}

}  // namespace gemello
