// Small notations, and what processes send each other.

#include <algorithm>

#include "base/hostlist.h"
#include "base/si.h"
#include "base/text.h"
#include "base/units.h"
#include "fuzz/targets.h"
#include "live/codec.h"
#include "live/pmix_records.h"
#include "live/protocol.h"
#include "machine/moment.h"
#include "mpi/pmi_server.h"
#include "request/notation.h"
#include "slurm/field_table.h"
#include "slurm/sacct_fields.h"
#include "slurm/sinfo_fields.h"
#include "slurm/squeue_fields.h"
#include "trace/dates.h"

namespace gemello::fuzz {
namespace {

template <class Record>
void decode_as(std::string_view input) {
    std::string bytes;
    attempt([&] { bytes = encode(decode<Record>(input)); });
    if (bytes.empty()) return;
    bool same = false;
    attempt([&] { same = encode(decode<Record>(bytes)) == bytes; });
    require(same, "an encoded record decodes as itself");
}

}  // namespace

void hostlist(std::string_view input) {
    static_cast<void>(host_order(input));
    const std::vector<std::string> names = expand_hostlist(input);
    bool same = false;
    attempt([&] { same = expand_hostlist(compress_hostlist(names)) == names; });
    require(same, "a compressed host list expands to its names");
}

void values(std::string_view input) {
    constexpr Instant now{Seconds{1'750'000'000}};
    for (const auto duration : {parse_slurm_duration(input), parse_duration(input)}) {
        if (!duration) continue;
        require(*duration >= Seconds(0) && *duration <= forever, "a duration is from 0 to for ever");
        require(parse_slurm_duration(format_duration(*duration)) == duration, "a printed duration reads as itself");
    }
    if (const auto mib = parse_memory_mib(input))
        require(parse_memory_mib(format_memory_mib(*mib)) == mib, "printed memory reads as itself");
    if (const auto count = parse_count(input))
        require(parse_count(format_count(*count)) == count, "a printed count reads as itself");
    if (const auto bytes = parse_bytes(input)) require(!with_prefix(*bytes, "B").empty(), "a size can be printed");

    for (const auto when : {parse_time_point(input, now, Leaning::future), parse_time_point(input, now, Leaning::today),
                            parse_date(std::string(input)), DateReader({.dumped = now}).read(input)}) {
        if (when)
            require(!format_local_time(*when).empty() && !format_utc_time(*when).empty(), "a time can be printed");
    }
    static_cast<void>(time_point_complaint(input));
    static_cast<void>(parse_signal(input));
    static_cast<void>(parse_array(input));
    static_cast<void>(parse_dependencies(input));
    static_cast<void>(expand_file_pattern(input, {.job = JobId{7}, .array_task = 2, .node = "n1", .name = "job"}));
}

void formats(std::string_view input) {
    static const auto all_fields = {names_of(job_fields()), names_of(step_fields()), names_of(node_fields())};
    for (const std::vector<FieldName>& fields : all_fields) {
        for (const Layout& layout : {parse_format(fields, input), parse_long_format(fields, input)}) {
            std::string line;
            for (const Column& column : layout.columns) column.append(fields.at(column.field).title, line);
        }
    }
    static_cast<void>(parse_sort(input));
    static_cast<void>(list_items(input));
    for (const FormatItem& item : format_items(input))
        static_cast<void>(find_abbreviated(accounting_fields(), item.name));
}

void codec(std::string_view input) {
    decode_as<Envelope>(input);
    decode_as<Reply>(input);
    decode_as<JobRecord>(input);
    decode_as<PmixMessage>(input);
}

/// The tasks write in turn; a form feed passes to the next.
void pmi(std::string_view input) {
    constexpr std::int32_t ranks = 3;
    PmiServer server({"world", {{"n1", {0, 2}}, {"n2", {1}}}});
    std::int32_t turn = 0;
    for (const std::string_view bytes : split(input, '\f')) {
        for (const PmiServer::Answer& answer : server.receive(turn++ % ranks, bytes))
            require(answer.rank >= 0 && answer.rank < ranks, "an answer is for a task of the step");
    }
}

}  // namespace gemello::fuzz
