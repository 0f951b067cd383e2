#pragma once

#include <string>
#include <vector>

#include "machine/load.h"

namespace gemello::testing {

/// Four nodes `c` that idle at 100 W and draw 100 W more for each of their 2 cores, and two nodes `g` that idle at
/// 200 W, with 2 such cores and 2 GPUs of 200 W more. So the machine idles at 800 W, and draws 2,800 W at most.
inline const std::string powered_text = R"(format = 1
name = "powered"
[node_types.plain]
nodes = "c[1-4]"
cores = 2
memory = "1000M"
cpu = { clock_ghz = 2, min_clock_ghz = 1, tdp_w = 250, idle_w = 50 }
power = { base_w = 50, memory_w = 0, suspended_w = 10 }
[node_types.fast]
nodes = "g[1-2]"
like = "plain"
gpus = 2
gpu = { clock_ghz = 1, min_clock_ghz = 0.25, tdp_w = 250, idle_w = 50 }
[partitions]
all = { nodes = "ALL", default_memory_per_cpu = "100M" }
gpu = { nodes = "fast", default_memory_per_cpu = "100M" }
[qos]
high = { priority = 10, preempts = ["normal"] }
[power]
cpu_load = 1
gpu_load = 1
pue = 1.5
price_per_kwh = 2
carbon_g_kwh = 100
)";

inline Machine powered_machine(std::vector<std::string> overrides = {}) {
    return parse_machine({"powered.toml", powered_text, std::move(overrides)});
}

}  // namespace gemello::testing
