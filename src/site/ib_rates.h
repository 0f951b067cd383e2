#pragma once

#include <array>
#include <string_view>

namespace gemello {

/// A generation of InfiniBand, with the rate by which one lane of it is sold.
struct IbSpeed {
    std::string_view name;
    double lane_gbit_s = 0;
    double encoding = 1;  ///< The share of that rate which is data.
};

inline constexpr std::array<IbSpeed, 9> ib_speeds{{{"SDR", 2.5, 0.8},
                                                   {"DDR", 5, 0.8},
                                                   {"QDR", 10, 0.8},
                                                   {"FDR10", 10, 1},
                                                   {"FDR", 14, 0.974},
                                                   {"EDR", 25, 1},
                                                   {"HDR", 50, 1},
                                                   {"NDR", 100, 1},
                                                   {"XDR", 200, 1}}};

}  // namespace gemello
