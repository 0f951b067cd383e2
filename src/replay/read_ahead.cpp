#include "replay/read_ahead.h"

#include <sched.h>

#include <exception>
#include <thread>

#include "base/relay.h"

namespace gemello {
namespace {

class ReadAhead final : public Trace {
public:
    explicit ReadAhead(std::unique_ptr<Trace> source)
        : source_(std::move(source)),
          format_(source_->format()),
          processors_(source_->processors()),
          reader_([this] { read(); }) {}
    ~ReadAhead() override { relay_.close(); }

    [[nodiscard]] TraceFormat format() const override { return format_; }
    [[nodiscard]] std::optional<NodeCount> processors() const override { return processors_; }
    [[nodiscard]] const std::map<std::string, std::int64_t>& skipped() const override { return batch_.skipped; }
    [[nodiscard]] double progress() const override { return batch_.progress; }

    [[nodiscard]] const TraceJob* next() override {
        while (taken_ == batch_.count) {
            if (batch_.fault) std::rethrow_exception(batch_.fault);
            if (batch_.last || !relay_.receive(batch_)) return nullptr;
            taken_ = 0;
        }
        // The jobs are in the other core's cache.
        const auto* ahead = reinterpret_cast<const char*>(&batch_.jobs[std::min(taken_ + 2, batch_.count - 1)]);
        for (std::size_t byte = 0; byte < sizeof(TraceJob); byte += 64) __builtin_prefetch(ahead + byte);
        return &batch_.jobs[taken_++];
    }

private:
    struct Batch {
        std::vector<TraceJob> jobs = std::vector<TraceJob>(4096);
        std::size_t count = 0;
        bool last = false;
        std::exception_ptr fault;  ///< What the source threw after these jobs.
        std::map<std::string, std::int64_t> skipped;
        double progress = 0;
    };

    void read() {
        Batch batch;
        for (bool last = false; !last;) {
            batch.count = 0;
            try {
                const TraceJob* job = nullptr;
                while (batch.count < batch.jobs.size() && (job = source_->next()) != nullptr)
                    batch.jobs[batch.count++] = *job;
                last = job == nullptr;
            } catch (...) {
                batch.fault = std::current_exception();
                last = true;
            }
            batch.last = last;
            batch.skipped = source_->skipped();
            batch.progress = source_->progress();
            if (!relay_.send(batch)) return;
        }
    }

    std::unique_ptr<Trace> source_;
    TraceFormat format_;
    std::optional<NodeCount> processors_;
    Batch batch_;
    std::size_t taken_ = 0;
    Relay<Batch> relay_;
    std::jthread reader_;
};

}  // namespace

std::unique_ptr<Trace> read_ahead(std::unique_ptr<Trace> trace) {
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1) return trace;
    return std::make_unique<ReadAhead>(std::move(trace));
}

}  // namespace gemello
