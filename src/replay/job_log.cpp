#include "replay/job_log.h"

#include <fmt/compile.h>

#include <array>

#include "base/csv.h"

namespace gemello {
namespace {

constexpr std::size_t buffer_size = 1 << 16;

std::string column(std::string_view name) {
    std::string text;
    append_csv_field(name, text);
    return text + ',';
}

}  // namespace

JobLog::JobLog(const Machine& machine, const std::filesystem::path& path)
    : machine_(machine),
      file_(path),
      text_("job_id,user,account,partition,qos,submit,start,end,state,nodes,cpus,gpus,memory_mib,nodelist\n") {
    for (const Partition& partition : machine.partitions) partitions_.push_back(column(partition.name));
    for (const Qos& qos : machine.qos) qos_.push_back(column(qos.name));
}

void JobLog::begin_row(const TraceJob& job, WaitingJob& waiting) const {
    const std::string& account =
        job.request.account.empty() ? machine_.accounting.default_account : job.request.account;
    waiting.columns.clear();
    for (const std::string* field : {&job.id, &job.request.user, &account}) {
        append_csv_field(*field, waiting.columns);
        waiting.columns += ',';
    }
}

void JobLog::add(const WaitingJob& job, const Run& run) {
    const auto number = [](Instant when) { return when.time_since_epoch().count(); };
    const Resources& total = run.allocation.total;
    std::array<char, 192> numbers;
    const char* end = fmt::format_to(numbers.data(), FMT_COMPILE("{},{},{},{},{},{},{},{},"), number(job.submit),
                                     number(run.start), number(run.start + job.run), state_name(job.outcome),
                                     total[Tres::node], total[Tres::cpu], total[Tres::gpu], total[Tres::memory]);
    ((text_ += job.columns) += partitions_[run.partition]) += qos_[run.qos];
    text_.append(numbers.data(), end - numbers.data());
    append_nodelist(run.allocation);
    text_ += '\n';
    if (text_.size() < buffer_size) return;
    file_.write(text_);
    text_.clear();
}

// Node names are plain words, so only the commas between them call for quotes.
void JobLog::append_nodelist(const Allocation& allocation) {
    ranges_.clear();
    for (const Share& share : allocation.shares) {
        if (!ranges_.empty() && ranges_.back().end == share.nodes.first) {
            ranges_.back().end = share.nodes.end;
        } else {
            ranges_.push_back(share.nodes);
        }
    }
    const std::size_t start = text_.size();
    machine_.nodes.append_hostlist(ranges_, text_);
    if (ranges_.size() > 1 || text_.find(',', start) != std::string::npos) text_.insert(start, 1, '"') += '"';
}

void JobLog::commit() {
    file_.write(text_);
    file_.commit();
}

}  // namespace gemello
