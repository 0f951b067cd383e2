#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/hardware.h"

namespace gemello {

/// What an application does in a step. Amounts are of the whole problem or, if it is `weak`, of one node's part.
struct ApplicationProfile {
    struct Talk {
        enum class Kind : std::uint8_t { halo, allreduce, all_to_all };

        std::string name;
        Kind kind{};
        double bytes = 0;  ///< A face of the domain, the vector, or the whole array.
        double count = 1;
    };

    std::string name;
    std::string example;  ///< Its name among those that are built in, if it is one.
    std::string node_type;
    bool on_cpus = false;
    bool weak = false;
    double steps = 1;
    double memory_bytes = 0;
    std::vector<std::int64_t> sizes;

    double flops = 0;
    Precision precision = Precision::fp64;
    double flop_efficiency = 0.5;
    double bytes = 0;
    double byte_efficiency = 0.7;
    double serial_s = 0;
    std::vector<Talk> exchanges;

    double read_bytes = 0;
    double write_bytes = 0;
    double io_every = 1;
    std::string area;
};

struct ExampleProfile {
    std::string_view name;
    std::string_view text;
};

[[nodiscard]] std::span<const ExampleProfile> example_profiles();

/// A file, or the name of an example. Throws `Error`.
[[nodiscard]] ApplicationProfile read_profile(const std::string& name);

}  // namespace gemello
