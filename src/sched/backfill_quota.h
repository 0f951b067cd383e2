#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <span>

#include "request/terms.h"

namespace gemello {

/// Counts the jobs that a backfill pass tests of each user, association and partition.
class BackfillQuota {
public:
    BackfillQuota(const Scheduling& settings, const Associations& associations);

    void begin() { ++pass_; }
    /// Call it before a job with these terms is tested.
    void expect(const Terms& terms);
    /// Whether one more job with these terms may be tested. If so, it is counted.
    [[nodiscard]] bool admits(TermsId terms) {
        if (most_.empty()) return true;
        const auto own = std::span(places_).subspan(index(terms) * most_.size());
        for (std::size_t kind = 0; kind < most_.size(); ++kind) {
            Tested& tested = tested_[own[kind]];
            if (tested.pass != pass_) tested = {pass_, 0};
            if (tested.jobs >= most_[kind].jobs) return false;
        }
        for (std::size_t kind = 0; kind < most_.size(); ++kind) ++tested_[own[kind]].jobs;
        return true;
    }

private:
    enum class Per : std::uint8_t { user, association, partition, user_partition };

    struct Most {
        Per per{};
        std::int64_t jobs = 0;
    };

    struct Tested {
        std::uint32_t pass = 0;
        std::int32_t jobs = 0;
    };

    const Associations& associations_;
    std::vector<Most> most_;
    std::uint32_t pass_ = 0;
    std::vector<Tested> tested_;
    absl::flat_hash_map<std::array<std::size_t, 3>, std::uint32_t> index_;
    std::vector<std::uint32_t> places_;  ///< In `tested_`, from 1: for each `TermsId`, one for each of `most_`.
};

}  // namespace gemello
