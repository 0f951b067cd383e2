#include "study/estimate.h"

#include <cmath>
#include <numbers>

namespace gemello {
namespace {

/// The share of Student's distribution within `sqrt(degrees) * tan(angle)` of 0, which is a finite series in the
/// angle's cosine.
double share_within(double angle, std::int64_t degrees) {
    const bool odd = degrees % 2 == 1;
    const double cosine = std::cos(angle);
    double sum = 0;
    double term = odd ? cosine : 1;
    for (std::int64_t power = odd ? 1 : 0; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
    }
    return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

}  // namespace

double student_95(std::int64_t degrees) {
    double low = 0;
    double high = std::numbers::pi / 2;
    for (int step = 0; step < 50; ++step) {
        const double middle = (low + high) / 2;
        (share_within(middle, degrees) < 0.95 ? low : high) = middle;
    }
    return std::sqrt(static_cast<double>(degrees)) * std::tan(low);
}

Estimate estimate_mean(std::span<const double> sample) {
    const auto size = static_cast<double>(sample.size());
    // Counted from the first, so that equal values have no spread at all.
    double sum = 0;
    for (const double value : sample) sum += value - sample.front();
    const double mean = sample.front() + sum / size;
    if (sample.size() < 2) return {mean};
    double squares = 0;
    for (const double value : sample) squares += (value - mean) * (value - mean);
    return {mean, student_95(std::ssize(sample) - 1) * std::sqrt(squares / (size - 1) / size)};
}

}  // namespace gemello
