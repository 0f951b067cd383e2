#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What a machine file says of work on the machine: what its jobs are taken to do, and what was measured on it.

namespace gemello {

/// Who sends to whom among a job's nodes.
enum class Pattern : std::uint8_t { permutation, halo, ring, tree, all_to_all };
inline constexpr std::array<std::string_view, 5> pattern_names{"permutation", "halo", "ring", "tree", "alltoall"};

/// How a replay's jobs use the fabric and the storage. Shares are of the time that the trace gives a job.
struct Contention {
    bool enabled = false;
    double communication = 0.2;
    double io = 0.05;
    Pattern pattern = Pattern::halo;
    std::int64_t message_bytes = 64 << 10;
    double io_gb_s = 0;  ///< Of a whole node while it does I/O; 0 goes by the file system.
    std::string area;    ///< Where that goes; empty is the fastest pool.
};

/// Which of a prediction's figures was measured.
enum class Quantity : std::uint8_t { value, watts, joules };
inline constexpr std::array<std::string_view, 3> quantity_names{"value", "watts", "joules"};

/// A published result, with the arguments of `predict` that ask for it.
struct Measurement {
    std::string name;
    std::string model;
    std::optional<std::int64_t> nodes;
    std::optional<std::int64_t> bytes;
    std::optional<std::int64_t> distance;
    bool read = false;
    double value = 0;
    bool fitted = false;    ///< A figure of the machine file, or of the application's profile, was chosen to meet it.
    std::string node_type;  ///< Empty is the first type of compute nodes.
    std::optional<std::int64_t> gpus;
    bool on_cpus = false;
    std::string precision;
    std::string application;
    Quantity quantity = Quantity::value;
    std::string note;
    std::string work;  ///< These two are its source.
    std::string where;
};

}  // namespace gemello
