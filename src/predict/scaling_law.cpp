#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "base/ids.h"
#include "base/text.h"
#include "predict/timed_runs.h"

namespace gemello {
namespace {

using Overhead = ScalingLaw::Overhead;
using Triple = std::array<double, 3>;

double determinant(const std::array<Triple, 3>& m) {
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) - m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
           m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

/// With only the parts that are `used`. Nothing if one of them would be negative.
std::optional<ScalingLaw> fit_parts(std::span<const TimedRun> runs, Overhead overhead, std::array<bool, 3> used) {
    std::array<Triple, 3> normal{};
    Triple right{};
    for (const TimedRun& run : runs) {
        Triple row = ScalingLaw{1, 1, 1, overhead}.parts(run.size);
        for (std::size_t i = 0; i < 3; ++i) right[i] += row[i] = used[i] ? row[i] / run.seconds : 0;
        for (std::size_t i = 0; i < 9; ++i) normal[i / 3][i % 3] += row[i / 3] * row[i % 3];
    }
    Triple weights{};
    for (std::size_t i = 0; i < 3; ++i) normal[i][i] += used[i] ? 0 : 1;
    for (std::size_t i = 0; i < 3; ++i) {
        auto replaced = normal;
        replaced[i] = right;
        weights[i] = determinant(replaced) / determinant(normal);
        if (!std::isfinite(weights[i]) || weights[i] < 0) return std::nullopt;
    }
    ScalingLaw law{weights[0], weights[1], weights[2], overhead};
    for (const TimedRun& run : runs) {
        const Triple parts = law.parts(run.size);
        law.worst_error =
            std::max(law.worst_error, std::abs(std::reduce(parts.begin(), parts.end()) / run.seconds - 1));
    }
    return law;
}

}  // namespace

std::array<double, 3> ScalingLaw::parts(double size) const {
    const std::array growth{0.0, std::pow(size, -2.0 / 3), std::log2(size), size};
    return {serial_s, parallel_s / size, overhead_s * growth[index(overhead)]};
}

std::string ScalingLaw::formula() const {
    constexpr std::array growth{"", " / n^(2/3)", " × log2 n", " × n"};
    std::vector<std::string> terms;
    for (const auto& [seconds, factor] :
         {std::pair(serial_s, ""), {parallel_s, " / n"}, {overhead_s, growth[index(overhead)]}}) {
        if (seconds > 1e-9 * (serial_s + parallel_s))
            terms.push_back(fmt::format("{:.{}g} s{}", seconds, seconds < 1e4 ? 4 : 7, factor));
    }
    return join(terms, " + ");
}

ScalingLaw fit_scaling_law(std::span<const TimedRun> runs) {
    std::set<double> sizes;
    for (const TimedRun& run : runs) sizes.insert(run.size);
    ScalingLaw best{.worst_error = std::numeric_limits<double>::infinity()};
    const auto consider = [&](Overhead overhead, std::array<bool, 3> used, double bar) {
        const auto law = fit_parts(runs, overhead, used);
        if (law && law->worst_error < std::min(bar, best.worst_error - 1e-9)) best = *law;
    };
    for (const std::array<bool, 3> used : {std::array{true, true, false}, {false, true, false}, {true, false, false}})
        consider(Overhead::none, used, best.worst_error);
    // Runs vary by about this much anyway.
    constexpr double noise = 0.01;
    const double bar = sizes.size() > 2 && best.worst_error > noise ? best.worst_error / 2 : 0;
    // Any three parts meet three runs, so those get a serial part only if they need it.
    for (const bool serial : {false, true}) {
        for (const Overhead overhead : {Overhead::logarithmic, Overhead::surface, Overhead::linear}) {
            if (!serial || sizes.size() > 3 || best.worst_error > noise) consider(overhead, {serial, true, true}, bar);
        }
    }
    return best;
}

}  // namespace gemello
