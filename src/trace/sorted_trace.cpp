#include "trace/sorted_trace.h"

#include <absl/container/flat_hash_set.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <queue>
#include <type_traits>
#include <vector>

#include "base/fd.h"

namespace gemello {
namespace {

/// Applies `code` to each field that a reader sets.
template <class Code, class Job>
void code_job(Code& code, Job& job) {
    auto& request = job.request;
    auto& geometry = request.geometry;
    code(job.id, job.submit, job.run, job.outcome, job.line, job.started, job.node_list, job.particulars);
    code(request.user, request.account, request.partition, request.qos, request.name, request.time_limit,
         request.recorded);
    code(geometry.min_nodes, geometry.max_nodes, geometry.tasks, geometry.gpus, geometry.gpus_per_node);
    code(geometry.memory_per, geometry.memory_mib, geometry.exclusive, geometry.spread_evenly);
    code(geometry.gpu_type, geometry.constraint, geometry.gres);
}

template <class Code, class Fields>
void code_particulars(Code& code, Fields& all) {
    code(all.fate, all.eligible, all.left, all.jobs, all.component, all.may_run_again, all.kept_back, all.exclusive);
    code(all.requeue, all.nice, all.throttle, all.switches, all.switch_wait, all.clocks.cpu, all.clocks.gpu);
    code(all.dependency, all.reservation, all.licenses);
}

struct Encoder {
    std::string& bytes;

    void operator()(const auto&... fields) { (put(fields), ...); }

    template <class T>
    requires std::has_unique_object_representations_v<T>
    void put(const T& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
    void put(const std::optional<Seconds>& limit) { put(limit.value_or(Seconds(-1))); }
    void put(const std::optional<bool>& flag) { (*this)(flag.has_value(), flag.value_or(false)); }
    void put(const std::shared_ptr<const Particulars>& particulars) {
        put(particulars != nullptr);
        if (particulars) code_particulars(*this, *particulars);
    }
    void put(const std::string& text) {
        put(static_cast<std::uint32_t>(text.size()));
        bytes += text;
    }
    void put(const std::vector<GresRequest>& list) {
        put(static_cast<std::uint32_t>(list.size()));
        for (const GresRequest& gres : list) (*this)(gres.name, gres.count);
    }
};

struct Decoder {
    const char* at;

    void operator()(auto&... fields) { (get(fields), ...); }

    template <class T>
    T take() {
        T value;
        std::memcpy(&value, std::exchange(at, at + sizeof value), sizeof value);
        return value;
    }
    template <class T>
    void get(T& value) {
        value = take<T>();
    }
    void get(std::optional<Seconds>& limit) {
        if (limit = take<Seconds>(); limit < Seconds(0)) limit.reset();
    }
    void get(std::optional<bool>& flag) {
        const bool given = take<bool>();
        if (flag = take<bool>(); !given) flag.reset();
    }
    void get(std::shared_ptr<const Particulars>& particulars) {
        auto decoded = take<bool>() ? std::make_shared<Particulars>() : nullptr;
        if (decoded) code_particulars(*this, *decoded);
        particulars = std::move(decoded);
    }
    void get(std::string& text) {
        const auto size = take<std::uint32_t>();
        text.assign(std::exchange(at, at + size), size);
    }
    void get(std::vector<GresRequest>& list) {
        list.resize(take<std::uint32_t>());
        for (GresRequest& gres : list) (*this)(gres.name, gres.count);
    }
};

/// A file that vanishes with the process.
class ScratchFile {
public:
    ScratchFile() {
        const char* folder = std::getenv("TMPDIR");
        folder_ = folder != nullptr && *folder != '\0' ? folder : "/tmp";
        std::string path = folder_ + "/gemello-XXXXXX";
        file_ = Fd(mkostemp(path.data(), O_CLOEXEC));
        if (!file_) throw fault();
        unlink(path.c_str());
    }

    void append(std::string_view bytes) {
        if (!write_all(file_.get(), bytes)) throw fault();
        size_ += bytes.size();
    }

    void read(std::size_t offset, char* bytes, std::size_t size) const {
        if (pread(file_.get(), bytes, size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size)) {
            throw fault();
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }

private:
    [[nodiscard]] Error fault() const {
        return system_error("cannot sort the trace in " + folder_ + " (TMPDIR names another folder)");
    }

    std::string folder_;
    Fd file_;
    std::size_t size_ = 0;
};

/// What comes before each encoded job of a run.
struct Label {
    Instant submit;
    std::size_t size;
};

/// Jobs in order: some in `bytes`, and the rest between two offsets of the scratch file.
struct Run {
    std::string bytes;
    std::size_t taken = 0;
    std::size_t offset = 0;
    std::size_t end = 0;

    [[nodiscard]] bool empty() const { return taken == bytes.size() && offset == end; }
};

class SortedTrace final : public Trace {
public:
    SortedTrace(std::unique_ptr<FileTrace> source, std::size_t memory_bytes) : source_(std::move(source)) {
        for (bool more = true; more;) {
            std::string bytes = sort_some(memory_bytes / 2, more);
            Run& run = runs_.emplace_back();
            if (more) {
                if (!scratch_) scratch_ = std::make_unique<ScratchFile>();
                run.offset = scratch_->size();
                scratch_->append(bytes);
                run.end = scratch_->size();
            } else {
                run.bytes = std::move(bytes);
            }
        }
        skipped_ = source_->skipped();
        refill_bytes_ = std::clamp<std::size_t>(memory_bytes / 2 / runs_.size(), 256, 1 << 16);
        for (std::size_t run = 0; run < runs_.size(); ++run) enqueue(run);
    }

    [[nodiscard]] TraceFormat format() const override { return source_->format(); }
    [[nodiscard]] std::optional<NodeCount> processors() const override { return source_->processors(); }
    [[nodiscard]] const std::map<std::string, std::int64_t>& skipped() const override { return skipped_; }
    [[nodiscard]] double progress() const override {
        return jobs_ == 0 ? 1 : static_cast<double>(handed_out_) / static_cast<double>(jobs_);
    }

    [[nodiscard]] const TraceJob* next() override {
        while (!heads_.empty()) {
            const Instant before = job_.submit;
            take_first();
            if (!source_->joined()) return &job_;
            // Dumps of neighbouring periods both have the jobs that span the turn.
            if (job_.submit != before) of_this_second_.clear();
            if (of_this_second_.emplace(job_.id, job_.started.time_since_epoch().count()).second) return &job_;
            skipped_["duplicate"] += job_.particulars ? job_.particulars->jobs : 1;
        }
        return nullptr;
    }

private:
    void take_first() {
        const std::size_t number = heads_.top().second;
        heads_.pop();
        Run& run = runs_[number];
        const std::size_t size = sizeof(Label) + label(run).size;
        Decoder decoder{peek(run, size) + sizeof(Label)};
        code_job(decoder, job_);
        run.taken += size;
        enqueue(number);
        ++handed_out_;
    }

    /// The next jobs of the source that fill `room`, labelled and in order.
    std::string sort_some(std::size_t room, bool& more) {
        struct Entry {
            Label label;
            std::size_t offset;
        };
        std::vector<Entry> entries;
        std::string encoded;
        Encoder encoder{encoded};
        const TraceJob* job = nullptr;
        while (encoded.size() < room && (job = source_->next_in_file()) != nullptr) {
            const std::size_t offset = encoded.size();
            code_job(encoder, *job);
            entries.push_back({{job->submit, encoded.size() - offset}, offset});
        }
        more = job != nullptr;
        jobs_ += entries.size();
        std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.label.submit; });
        std::string sorted;
        sorted.reserve(encoded.size() + entries.size() * sizeof(Label));
        for (const Entry& entry : entries) {
            Encoder{sorted}.put(entry.label);
            sorted.append(encoded, entry.offset, entry.label.size);
        }
        return sorted;
    }

    /// The next `size` bytes of a run.
    const char* peek(Run& run, std::size_t size) {
        if (run.bytes.size() - run.taken < size) {
            run.bytes.erase(0, std::exchange(run.taken, 0));
            const std::size_t held = run.bytes.size();
            const std::size_t added = std::min(std::max(size, refill_bytes_), run.end - run.offset);
            run.bytes.resize(held + added);
            scratch_->read(std::exchange(run.offset, run.offset + added), run.bytes.data() + held, added);
        }
        return run.bytes.data() + run.taken;
    }

    Label label(Run& run) { return Decoder{peek(run, sizeof(Label))}.take<Label>(); }

    void enqueue(std::size_t run) {
        if (!runs_[run].empty()) heads_.emplace(label(runs_[run]).submit, run);
    }

    /// A run's next submission, and its number: on a tie, the earlier part of the file goes first.
    using Head = std::pair<Instant, std::size_t>;

    std::unique_ptr<FileTrace> source_;
    std::unique_ptr<ScratchFile> scratch_;
    std::vector<Run> runs_;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
    std::size_t refill_bytes_ = 0;
    std::size_t jobs_ = 0;
    std::size_t handed_out_ = 0;
    TraceJob job_;
    std::map<std::string, std::int64_t> skipped_;
    absl::flat_hash_set<std::pair<std::string, std::int64_t>> of_this_second_;
};

}  // namespace

std::unique_ptr<Trace> sort_trace(std::unique_ptr<FileTrace> source, std::size_t memory_bytes) {
    return std::make_unique<SortedTrace>(std::move(source), memory_bytes);
}

}  // namespace gemello
