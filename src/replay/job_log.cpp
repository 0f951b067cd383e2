#include "replay/job_log.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/csv.h"

namespace gemello {
namespace {

constexpr std::size_t batch_rows = 16384;
constexpr std::size_t buffer_size = 1 << 16;
/// For a row's numbers, state and separators.
constexpr std::size_t fixed_room = 320;

char* write_text(std::string_view text, char* out) {
    return std::ranges::copy(text, out).out;
}

char* write_number(std::int64_t number, char* out) {
    out = std::to_chars(out, out + 20, static_cast<std::uint64_t>(number)).ptr;
    *out = ',';
    return out + 1;
}

// Node names are plain words, so only the commas between them call for quotes.
char* write_nodelist(const NodeNames& names, std::span<const NodeRange> ranges, char* out) {
    if (ranges.size() == 1) {
        char* end = names.write_hostlist(ranges, out);
        if (std::memchr(out, ',', end - out) == nullptr) return end;
    }
    *out = '"';
    out = names.write_hostlist(ranges, out + 1);
    *out = '"';
    return out + 1;
}

inline void write_columns(std::string_view id, std::string_view user, std::string_view account, ReplayedJob& record) {
    const std::size_t room =
        csv_field_room(id.size()) + csv_field_room(user.size()) + csv_field_room(account.size()) + 3;
    if (record.columns.size() < room) record.columns.resize(room);
    char* out = record.columns.data();
    for (const std::string_view field : {id, user, account}) {
        out = write_csv_field(field, out);
        *out++ = ',';
    }
    record.columns_size = static_cast<std::uint32_t>(out - record.columns.data());
}

}  // namespace

JobLog::JobLog(const Machine& machine, const std::filesystem::path& path, bool anonymize)
    : machine_(machine), file_(path) {
    if (anonymize) pseudonyms_.emplace();
    file_.write(
        "job_id,user,account,partition,qos,submit,start,end,state,nodes,cpus,gpus,memory_mib,nodelist,"
        "eligible,recorded_start,restarts,suspended,energy_j\n");
    for (const Partition& partition : machine.partitions) partitions_.push_back(csv_field(partition.name) + ',');
    for (const Qos& qos : machine.qos) qos_.push_back(csv_field(qos.name) + ',');
    writer_ = std::async(std::launch::async, [this] {
        const absl::Cleanup refuse_more = [this] { relay_.close(); };
        write_batches();
    });
}

void JobLog::begin_row(const TraceJob& job, ReplayedJob& record) {
    const std::string& account =
        job.request.account.empty() ? machine_.accounting.default_account : job.request.account;
    if (pseudonyms_)
        return write_columns(job.id, pseudonyms_->users(job.request.user), pseudonyms_->account(account), record);
    write_columns(job.id, job.request.user, account, record);
}

void JobLog::add(const ReplayedJob& job, const Run& run) {
    std::vector<NodeRange>& ranges = batch_.ranges;
    const std::size_t first_range = ranges.size();
    for (const Share& share : run.allocation.shares) {
        if (ranges.size() > first_range && ranges.back().end == share.nodes.first) {
            ranges.back().end = share.nodes.end;
        } else {
            ranges.push_back(share.nodes);
        }
    }
    const auto seconds = [this](Instant when) { return (when - origin_).count(); };
    const Resources& total = run.allocation.total;
    batch_.columns.append(job.columns.data(), job.columns_size);
    batch_.rows.push_back({{seconds(job.submit), seconds(job.start), seconds(job.end)},
                           {total[Tres::node], total[Tres::cpu], total[Tres::gpu], total[Tres::memory]},
                           seconds(job.eligible),
                           job.recorded_start != never ? seconds(job.recorded_start) : -1,
                           job.suspended.count(),
                           static_cast<std::int64_t>(std::min(job.joules + 0.5, 9e18)),
                           job.restarts,
                           run.partition,
                           run.qos,
                           job.state,
                           job.columns_size,
                           static_cast<std::uint32_t>(ranges.size() - first_range)});
    if (batch_.rows.size() == batch_rows) hand_over();
}

void JobLog::hand_over() {
    // The relay closes early only if the writer has failed, and `get` throws what stopped it.
    if (!relay_.send(batch_)) writer_.get();
    batch_.rows.clear();
    batch_.columns.clear();
    batch_.ranges.clear();
}

void JobLog::commit() {
    hand_over();
    relay_.close();
    writer_.get();
    file_.commit();
}

void JobLog::write_batches() {
    std::vector<char> text(buffer_size);
    std::size_t used = 0;
    for (Batch batch; relay_.receive(batch);) {
        const char* columns = batch.columns.data();
        const NodeRange* ranges = batch.ranges.data();
        for (const Row& row : batch.rows) {
            const std::size_t room =
                row.columns_size + partitions_[row.partition].size() + qos_[row.qos].size() + fixed_room +
                machine_.nodes.hostlist_room(row.range_count, static_cast<NodeCount>(row.sizes[0]));
            if (used + room > text.size()) {
                file_.write({text.data(), std::exchange(used, 0)});
                text.resize(std::max(text.size(), room));
            }
            used = write_row(row, columns, ranges, text.data() + used) - text.data();
            columns += row.columns_size;
            ranges += row.range_count;
        }
    }
    file_.write({text.data(), used});
}

char* JobLog::write_row(const Row& row, const char* columns, const NodeRange* ranges, char* out) const {
    out = write_text({columns, row.columns_size}, out);
    out = write_text(qos_[row.qos], write_text(partitions_[row.partition], out));
    for (const std::int64_t time : row.times) out = write_number(time, out);
    out = write_text(state_name(row.state), out);
    *out++ = ',';
    for (const std::int64_t size : row.sizes) out = write_number(size, out);
    out = write_nodelist(machine_.nodes, {ranges, row.range_count}, out);
    *out++ = ',';
    out = write_number(row.eligible, out);
    row.recorded_start >= 0 ? void(out = write_number(row.recorded_start, out)) : void(*out++ = ',');
    out = write_number(row.joules, write_number(row.suspended, write_number(row.restarts, out)));
    out[-1] = '\n';
    return out;
}

}  // namespace gemello
