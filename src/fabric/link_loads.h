#pragma once

#include <vector>

#include "fabric/flow_solver.h"

namespace gemello {

/// Sums of what is put on resources. Its cost follows those that get something.
class LinkLoads {
public:
    explicit LinkLoads(std::size_t resources) : loads_(resources) {}

    void add(std::int32_t resource, double amount) {
        if (amount <= 0) return;
        if (loads_[resource] == 0) loaded_.push_back(resource);
        loads_[resource] += amount;
    }

    /// It is empty afterwards.
    [[nodiscard]] std::vector<Demand> take() {
        std::vector<Demand> demands;
        demands.reserve(loaded_.size());
        for (const std::int32_t resource : loaded_) {
            demands.push_back({resource, loads_[resource]});
            loads_[resource] = 0;
        }
        loaded_.clear();
        return demands;
    }

private:
    std::vector<double> loads_;
    std::vector<std::int32_t> loaded_;
};

}  // namespace gemello
