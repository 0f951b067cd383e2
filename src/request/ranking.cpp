#include "request/ranking.h"

#include <algorithm>
#include <tuple>

namespace gemello {
namespace {

/// What a job still lacks.
struct Need {
    std::int64_t nodes = 0;
    std::int64_t tasks = 0;
    std::int64_t gpus = 0;

    [[nodiscard]] bool met() const { return nodes <= 0 && tasks <= 0 && gpus <= 0; }
};

/// Stretches that touch, and offer the job the same number of GPUs on each node.
struct NodeRun {
    std::vector<Stretch> stretches;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::int64_t tasks = 0;
    std::int64_t gpus = 0;
    bool required = false;

    void add(const Stretch& stretch) {
        const std::int64_t count = stretch.nodes.size();
        stretches.push_back(stretch);
        nodes += count;
        cpus += count * stretch.cpus_each;
        tasks += count * stretch.each.tasks;
        gpus += count * stretch.each.gpus;
        required |= stretch.required;
    }

    [[nodiscard]] Need leaves(Need need) const { return {need.nodes - nodes, need.tasks - tasks, need.gpus - gpus}; }

    /// The lowest comes first.
    [[nodiscard]] auto rank(Need need) const {
        const bool holds = leaves(need).met();
        return std::tuple(-stretches.front().gpus_each, !required, !holds, holds ? cpus : -cpus);
    }
};

void order_within(const Shape& shape, NodeRun& run) {
    std::vector<Stretch>& stretches = run.stretches;
    if (run.required) {
        // Upwards from the first required node, then downwards.
        const auto first = std::ranges::find_if(stretches, &Stretch::required);
        std::reverse(stretches.begin(), first);
        std::rotate(stretches.begin(), first, stretches.end());
    } else if (shape.wanted_nodes == 1) {
        const auto best = std::ranges::min_element(stretches, {}, [&](const Stretch& stretch) {
            return shape.fits_in(stretch.each) ? stretch.cpus_each : unlimited;
        });
        std::rotate(stretches.begin(), best, best + 1);
    }
}

}  // namespace

void rank_stretches(const Shape& shape, std::vector<Stretch>& stretches) {
    if (stretches.size() < 2) return;
    std::vector<NodeRun> runs;
    const Stretch* last = nullptr;
    for (const Stretch& stretch : stretches) {
        if (last == nullptr || last->nodes.end != stretch.nodes.first || last->gpus_each != stretch.gpus_each)
            runs.emplace_back();
        runs.back().add(stretch);
        last = &stretch;
    }
    stretches.clear();
    Need need{shape.wanted_nodes, shape.tasks, shape.gpus};
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        if (!need.met()) {
            const auto best =
                std::ranges::min_element(run, runs.end(), {}, [&](const NodeRun& other) { return other.rank(need); });
            std::rotate(run, best, best + 1);
            need = run->leaves(need);
            order_within(shape, *run);
        }
        stretches.insert(stretches.end(), run->stretches.begin(), run->stretches.end());
    }
}

}  // namespace gemello
