#include "replay/job_log.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/csv.h"

namespace gemello {
namespace {

constexpr std::size_t buffer_size = 1 << 16;
/// For a row's numbers, state and separators.
constexpr std::size_t fixed_room = 192;

char* write_text(std::string_view text, char* out) {
    return std::ranges::copy(text, out).out;
}

char* write_number(std::int64_t number, char* out) {
    out = std::to_chars(out, out + 20, static_cast<std::uint64_t>(number)).ptr;
    *out = ',';
    return out + 1;
}

}  // namespace

JobLog::JobLog(const Machine& machine, const std::filesystem::path& path)
    : machine_(machine), file_(path), buffer_(buffer_size) {
    file_.write("job_id,user,account,partition,qos,submit,start,end,state,nodes,cpus,gpus,memory_mib,nodelist\n");
    for (const Partition& partition : machine.partitions) partitions_.push_back(csv_field(partition.name) + ',');
    for (const Qos& qos : machine.qos) qos_.push_back(csv_field(qos.name) + ',');
}

void JobLog::begin_row(const TraceJob& job, WaitingJob& waiting) const {
    const std::string& account =
        job.request.account.empty() ? machine_.accounting.default_account : job.request.account;
    const std::size_t room =
        csv_field_room(job.id.size()) + csv_field_room(job.request.user.size()) + csv_field_room(account.size()) + 3;
    if (waiting.columns.size() < room) waiting.columns.resize(room);
    char* out = waiting.columns.data();
    for (const std::string* field : {&job.id, &job.request.user, &account}) {
        out = write_csv_field(*field, out);
        *out++ = ',';
    }
    waiting.columns_size = out - waiting.columns.data();
}

void JobLog::add(const WaitingJob& job, const Run& run) {
    const Resources& total = run.allocation.total;
    const std::string& partition = partitions_[run.partition];
    const std::string& qos = qos_[run.qos];
    char* out = make_room(
        job.columns_size + partition.size() + qos.size() + fixed_room +
        machine_.nodes.hostlist_room(run.allocation.shares.size(), static_cast<NodeCount>(total[Tres::node])));
    out = write_text({job.columns.data(), job.columns_size}, out);
    out = write_text(qos, write_text(partition, out));
    for (const Instant when : {job.submit, run.start, run.start + job.run})
        out = write_number(when.time_since_epoch().count(), out);
    out = write_text(state_name(job.outcome), out);
    *out++ = ',';
    for (const std::size_t tres : {Tres::node, Tres::cpu, Tres::gpu, Tres::memory})
        out = write_number(total[tres], out);
    out = write_nodelist(run.allocation, out);
    *out++ = '\n';
    used_ = out - buffer_.data();
}

char* JobLog::make_room(std::size_t bytes) {
    if (used_ + bytes > buffer_.size()) {
        file_.write({buffer_.data(), std::exchange(used_, 0)});
        buffer_.resize(std::max(buffer_.size(), bytes));
    }
    return buffer_.data() + used_;
}

// Node names are plain words, so only the commas between them call for quotes.
char* JobLog::write_nodelist(const Allocation& allocation, char* out) {
    ranges_.clear();
    for (const Share& share : allocation.shares) {
        if (!ranges_.empty() && ranges_.back().end == share.nodes.first) {
            ranges_.back().end = share.nodes.end;
        } else {
            ranges_.push_back(share.nodes);
        }
    }
    if (ranges_.size() == 1) {
        char* end = machine_.nodes.write_hostlist(ranges_, out);
        if (std::memchr(out, ',', end - out) == nullptr) return end;
    }
    *out = '"';
    out = machine_.nodes.write_hostlist(ranges_, out + 1);
    *out = '"';
    return out + 1;
}

void JobLog::commit() {
    file_.write({buffer_.data(), used_});
    file_.commit();
}

}  // namespace gemello
