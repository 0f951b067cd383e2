#pragma once

#include <optional>
#include <string>

#include "power/clocks.h"
#include "predict/prediction.h"

namespace gemello {

/// The ranks of a run, one on each GPU or on each core of some like nodes. Rates are of one rank, in base units. One
/// whose figures the machine file lacks throws an `Error` that names the key.
class Team {
public:
    enum class Parts : std::uint8_t { physical, for_jobs };

    /// By `--nodes` or `--gpus`, `--node-type` and `--cpu`. Without a size, `usual_nodes` or else all of the type.
    Team(const Machine& machine, const PredictionQuery& query, NodeCount usual_nodes = 0,
         Parts parts = Parts::physical);

    [[nodiscard]] const Machine& machine() const { return *machine_; }
    [[nodiscard]] const NodeType& type() const { return *type_; }
    [[nodiscard]] const NodeSet& nodes() const { return nodes_; }
    [[nodiscard]] bool on_gpus() const { return clocks_.on_gpus; }
    [[nodiscard]] double ranks() const { return ranks_; }
    /// On the fullest node.
    [[nodiscard]] std::int32_t ranks_per_node() const { return ranks_per_node_; }
    /// How many nodes' worth of parts it holds.
    [[nodiscard]] double node_shares() const { return ranks_ / places_; }
    [[nodiscard]] Clocks clocks() const { return clocks_; }
    [[nodiscard]] Team slowed_to(ClockStep ceiling) const;

    /// A precision that the processor has no unit for runs on the next wider.
    [[nodiscard]] double peak(Precision precision) const;
    [[nodiscard]] double memory_bytes() const;
    [[nodiscard]] double memory_rate() const;
    /// The machine file's, or what is usual for a CPU or a GPU.
    [[nodiscard]] double efficiency(double Efficiencies::*kind) const;

    struct Level {
        std::string name;
        double rate = 0;
    };
    /// The nearest cache that holds so many bytes of each rank, or else the memory.
    [[nodiscard]] Level level_for(double bytes) const;

    /// `--bytes`, which is for each node, as a rank's part; or else `usual`.
    [[nodiscard]] double problem_bytes(const PredictionQuery& query, double usual) const;
    /// `16 GPUs of 4 booster nodes`.
    [[nodiscard]] std::string text() const;
    /// With `model`, as a measurement of it would name the team.
    [[nodiscard]] Measurement point(std::string_view model) const;

private:
    [[nodiscard]] double needed(double figure, std::string_view key) const;

    const Machine* machine_;
    const NodeType* type_;
    NodeSet nodes_;
    Clocks clocks_;
    std::int32_t places_ = 1;  ///< For ranks, on a node.
    std::int32_t ranks_per_node_ = 1;
    double ranks_ = 1;
};

/// By its name, in any letter case. Throws `Error`.
[[nodiscard]] Precision precision_named(std::string_view name);

}  // namespace gemello
