#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/time.h"

namespace gemello {

/// Sums over time, in spans of one length, which grows so that there are never too many to draw. A `Span` has a
/// `length`, and can `add` another to itself.
template <class Span>
class SpanLog {
public:
    static constexpr std::size_t most_spans = 10'000;

    explicit SpanLog(Instant start) : start_(start), now_(start), span_end_(start) {}

    /// `piece(length)` is the span of any part of the time from `now` to `until`.
    template <class Piece>
    void extend(Instant until, Piece piece) {
        while (now_ < until) {
            if (now_ == span_end_) open_span(until);
            const Instant end = std::min(until, span_end_);
            spans_.back().add(piece(end - now_));
            now_ = end;
        }
    }

    [[nodiscard]] Instant start() const { return start_; }
    [[nodiscard]] Instant now() const { return now_; }
    [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }

private:
    [[gnu::noinline]] void open_span(Instant until) {
        while (until - start_ > width_ * std::int64_t{most_spans}) widen();
        if (spans_.empty() || spans_.back().length == width_) spans_.emplace_back();
        span_end_ = start_ + width_ * std::ssize(spans_);
    }

    void widen() {
        constexpr std::array<std::int64_t, 8> round_widths{5, 15, 60, 300, 900, 3600, 21'600, 86'400};
        const auto* wider = std::ranges::upper_bound(round_widths, width_.count());
        const std::size_t together = wider != round_widths.end() ? *wider / width_.count() : 2;
        std::vector<Span> merged((spans_.size() + together - 1) / together);
        for (std::size_t at = 0; at < spans_.size(); ++at) merged[at / together].add(spans_[at]);
        spans_ = std::move(merged);
        width_ *= static_cast<std::int64_t>(together);
    }

    Instant start_;
    Instant now_;
    Instant span_end_;
    Seconds width_{1};
    std::vector<Span> spans_;
};

}  // namespace gemello
