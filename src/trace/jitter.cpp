#include "trace/jitter.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "base/scramble.h"

namespace gemello {
namespace {

void put_off(TraceJob& job, Seconds delay) {
    const auto shift = [delay](Instant& when) {
        if (when != never && when != Instant::min()) when += delay;
    };
    shift(job.submit);
    shift(job.started);
    if (!job.particulars) return;
    auto particulars = std::make_shared<Particulars>(*job.particulars);
    shift(particulars->eligible);
    shift(particulars->left);
    job.particulars = std::move(particulars);
}

class JitteredTrace final : public Trace {
public:
    JitteredTrace(std::unique_ptr<Trace> source, Seconds most, std::uint64_t seed)
        : source_(std::move(source)), most_(most), seed_(seed), ahead_(source_->next()) {}

    [[nodiscard]] TraceFormat format() const override { return source_->format(); }
    [[nodiscard]] std::optional<NodeCount> processors() const override { return source_->processors(); }
    [[nodiscard]] const std::map<std::string, std::int64_t>& skipped() const override { return source_->skipped(); }
    [[nodiscard]] double progress() const override { return source_->progress(); }

    [[nodiscard]] const TraceJob* next() override {
        for (; ahead_ != nullptr && (due_.empty() || ahead_->submit < due_.begin()->first); ahead_ = source_->next())
            take(*ahead_);
        if (due_.empty()) return nullptr;
        current_ = due_.extract(due_.begin());
        return &current_.mapped();
    }

private:
    struct UserStream {
        std::uint64_t seed = 0;
        Instant last = Instant::min();
    };

    void take(const TraceJob& job) {
        // Users are told by their order, so that an anonymized trace gets the same delays.
        UserStream& user =
            users_.try_emplace(job.request.user, UserStream{scramble(seed_, users_.size())}).first->second;
        const auto second = static_cast<std::uint64_t>(job.submit.time_since_epoch().count());
        const Seconds delay(scramble(user.seed, second) % static_cast<std::uint64_t>(most_.count() + 1));
        user.last = std::max(user.last, job.submit + delay);
        put_off(due_.emplace(user.last, job)->second, user.last - job.submit);
    }

    std::unique_ptr<Trace> source_;
    Seconds most_;
    std::uint64_t seed_;
    const TraceJob* ahead_;
    absl::flat_hash_map<std::string, UserStream> users_;
    std::multimap<Instant, TraceJob> due_;
    std::multimap<Instant, TraceJob>::node_type current_;
};

}  // namespace

std::unique_ptr<Trace> jitter_trace(std::unique_ptr<Trace> trace, Seconds most, std::uint64_t seed) {
    return std::make_unique<JitteredTrace>(std::move(trace), most, seed);
}

}  // namespace gemello
