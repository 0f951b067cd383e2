#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"
#include "replay/wait_histogram.h"

namespace gemello {

/// `1 node`, `2-4 nodes`, `5-16 nodes`.
[[nodiscard]] std::string size_class(std::int64_t nodes);

/// The waits of some jobs.
struct WaitGroup {
    std::string name;
    WaitHistogram waits;
    Seconds longest{0};

    void add(Seconds wait) {
        waits.add(wait);
        longest = std::max(longest, wait);
    }

    void add_all(const WaitGroup& other) {
        waits.add_all(other.waits);
        longest = std::max(longest, other.longest);
    }
};

/// Waits by QOS, size and account, in bounded memory. Quantiles may be 3% off: finer ones would not stay in the cache.
class WaitTable {
public:
    /// Later ones are counted as one.
    static constexpr std::size_t most_accounts = 3000;

    /// `machine` must outlive it.
    explicit WaitTable(const Machine& machine);

    void add(QosId qos, std::int64_t nodes, std::string_view account, Seconds wait);

    // These may have groups without a job.
    [[nodiscard]] std::vector<WaitGroup> by_qos() const;
    [[nodiscard]] std::vector<WaitGroup> by_size() const;
    [[nodiscard]] const std::vector<WaitGroup>& by_account() const { return accounts_; }

private:
    [[nodiscard]] std::size_t place_of(std::string_view account);

    const Machine& machine_;
    std::size_t size_count_;
    std::vector<WaitGroup> cells_;  ///< For each QOS, one of each size.
    std::vector<WaitGroup> accounts_;
    absl::flat_hash_map<std::string, std::size_t> account_places_;
    std::size_t last_account_ = 0;
};

}  // namespace gemello
