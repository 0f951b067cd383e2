#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/occupancy_samples.h"
#include "request/allocation.h"

namespace gemello {

/// One run of a job, as a Gantt chart tells of it.
struct ChartedRun {
    std::array<std::string_view, 6> texts;  ///< Its id, user, account, partition, QOS and state.
    std::int64_t submit_s = 0;
    std::int64_t start_s = 0;
    std::int64_t end_s = 0;
    std::int64_t cpus = 0;
    std::int64_t gpus = 0;
};

/// Who held which nodes when, in a bounded size. It keeps the runs that cover the most of a chart for their bytes,
/// and only samples of the others.
class Occupancy {
public:
    static constexpr std::size_t usual_bytes = 2'000'000;

    /// `bytes` is about what the runs may take of the JSON. `machine` must outlive it.
    Occupancy(const Machine& machine, std::int64_t start_s, std::size_t bytes = usual_bytes);

    /// Of a share, only the nodes and the CPUs count.
    void add(const ChartedRun& run, std::span<const Share> shares);

    [[nodiscard]] std::string json() &&;

private:
    /// 256 for each doubling of a run's worth.
    static constexpr std::size_t ranks = 65536;

    struct Kept {
        std::array<std::int64_t, 5> numbers;
        std::uint32_t rank;
        std::uint32_t text_size;
        std::uint32_t piece_count;
    };

    struct Piece {
        NodeRange nodes;
        std::int32_t cpus;
    };

    void keep(const ChartedRun& run, std::span<const Share> shares, std::uint32_t rank);
    void drop_lesser_runs();
    template <class Pieces>
    void sample(std::int64_t start_s, std::int64_t end_s, const Pieces& pieces);

    const Machine& machine_;
    NodeRange nodes_;
    std::int64_t start_s_;
    std::size_t room_;
    std::int64_t runs_ = 0;
    std::uint32_t least_rank_ = 0;
    std::vector<std::size_t> bytes_by_rank_;
    std::size_t bytes_ = 0;         ///< Of the ranks from the least on.
    std::size_t lesser_bytes_ = 0;  ///< Of the runs below it that are still here.
    std::vector<Kept> kept_;        ///< The texts and pieces of each follow those of the one before.
    std::string texts_;
    std::vector<Piece> pieces_;
    std::optional<OccupancySamples> samples_;
};

}  // namespace gemello
