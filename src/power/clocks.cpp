#include "power/clocks.h"

#include <cmath>

namespace gemello {
namespace {

constexpr double usual_lowest_share = 0.4;

template <class Part>
ClockStep step_for(const Part& part, std::int32_t wish, double usual_ghz, double notch_mhz) {
    if (wish == 0 || wish == ClockWish::high) return full_clock;
    const double most = 1000 * (part.clock_ghz > 0 ? part.clock_ghz : usual_ghz);
    const double least = std::min(part.min_clock_ghz > 0 ? 1000 * part.min_clock_ghz : usual_lowest_share * most, most);
    const double mhz = wish == ClockWish::low          ? least
                       : wish == ClockWish::medium     ? (least + most) / 2
                       : wish == ClockWish::below_high ? most - notch_mhz
                                                       : wish;
    return std::max(1, static_cast<ClockStep>(std::lround(full_clock * std::clamp(mhz, least, most) / most)));
}

}  // namespace

double Clocks::stretch(double clock_bound) const {
    const double by_gpus = on_gpus ? 0.8 : 0;
    const auto longer = [](ClockStep step) { return static_cast<double>(full_clock - step) / step; };
    return 1 + clock_bound * (by_gpus * longer(gpu) + (1 - by_gpus) * longer(cpu));
}

Clocks clocks_for(const Hardware& node, ClockWish wish, bool on_gpus) {
    return {step_for(node.cpu, wish.cpu, 2.5, 100), on_gpus ? step_for(node.gpu, wish.gpu, 1.4, 15) : full_clock,
            on_gpus};
}

}  // namespace gemello
