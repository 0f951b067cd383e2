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
    // A third of a row's numbers are usually 0.
    if (number == 0) {
        *out++ = '0';
    } else {
        out = std::to_chars(out, out + 20, static_cast<std::uint64_t>(number)).ptr;
    }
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

inline void write_names(std::string_view id, std::string_view user, std::string_view account, ReplayedJob& record) {
    const std::size_t room = id.size() + user.size() + account.size();
    if (record.names.size() < room) record.names.resize(room);
    char* const first = record.names.data();
    char* const id_end = write_text(id, first);
    char* const user_end = write_text(user, id_end);
    const auto end = [&](const char* at) { return static_cast<std::uint32_t>(at - first); };
    record.name_ends = {end(id_end), end(user_end), end(write_text(account, user_end))};
}

}  // namespace

JobLog::JobLog(const Machine& machine, const std::filesystem::path& path, bool anonymize, bool sum_waits)
    : machine_(machine), file_(path), sum_waits_(sum_waits), waits_(machine) {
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
        return write_names(job.id, pseudonyms_->users(job.request.user), pseudonyms_->account(account), record);
    write_names(job.id, job.request.user, account, record);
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
    batch_.names.append(job.names.data(), job.name_ends.back());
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
                           job.name_ends,
                           static_cast<std::uint32_t>(ranges.size() - first_range)});
    if (batch_.rows.size() == batch_rows) hand_over();
}

void JobLog::hand_over() {
    // The relay closes early only if the writer has failed, and `get` throws what stopped it.
    if (!relay_.send(batch_)) writer_.get();
    batch_.rows.clear();
    batch_.names.clear();
    batch_.ranges.clear();
}

const WaitTable& JobLog::finish() {
    hand_over();
    relay_.close();
    writer_.get();
    return waits_;
}

void JobLog::write_batches() {
    std::vector<char> text(buffer_size);
    std::size_t used = 0;
    for (Batch batch; relay_.receive(batch);) {
        const char* names = batch.names.data();
        const NodeRange* ranges = batch.ranges.data();
        for (const Row& row : batch.rows) {
            const std::size_t room =
                csv_field_room(row.name_ends.back()) + partitions_[row.partition].size() + qos_[row.qos].size() +
                fixed_room + machine_.nodes.hostlist_room(row.range_count, static_cast<NodeCount>(row.sizes[0]));
            if (used + room > text.size()) {
                file_.write({text.data(), std::exchange(used, 0)});
                text.resize(std::max(text.size(), room));
            }
            used = write_row(row, names, ranges, text.data() + used) - text.data();
            names += row.name_ends.back();
            ranges += row.range_count;
        }
        if (!sum_waits_) continue;
        // In a loop of their own, the misses of the cache overlap.
        names = batch.names.data();
        for (const Row& row : batch.rows) {
            waits_.add(row.qos, row.sizes[0], {names + row.name_ends[1], names + row.name_ends[2]},
                       Seconds(row.times[1] - row.times[0]));
            names += row.name_ends.back();
        }
    }
    file_.write({text.data(), used});
}

char* JobLog::write_row(const Row& row, const char* names, const NodeRange* ranges, char* out) const {
    const auto [id_end, user_end, account_end] = row.name_ends;
    out = write_csv_field({names, id_end}, out);
    *out++ = ',';
    out = write_csv_field({names + id_end, names + user_end}, out);
    *out++ = ',';
    out = write_csv_field({names + user_end, names + account_end}, out);
    *out++ = ',';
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
