#include "request/gpu_binding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "request/option_values.h"

namespace gemello {

GpuBinding read_gpu_binding(std::string_view given) {
    using Kind = GpuBinding::Kind;
    constexpr std::array<std::string_view, 6> kinds{"none", "closest", "single:", "per_task:", "map_gpu:", "mask_gpu:"};
    if (given.empty()) return {};
    std::string text = to_lower(given);
    GpuBinding binding{.verbose = text.starts_with("verbose,"), .name = fmt::format("gpu:{}", given)};
    if (binding.verbose) text.erase(0, text.find(',') + 1);
    const std::string kind = text.substr(0, std::min(text.find(':'), text.size()) + 1);
    const auto* found = std::ranges::find(kinds, kind);
    if (found != kinds.end()) binding.kind = static_cast<Kind>(found - kinds.begin() + 1);
    const auto numbers = device_numbers(std::string_view(text).substr(kind.size()), binding.kind == Kind::mask_gpu);
    const bool counts = binding.kind == Kind::single || binding.kind == Kind::per_task;
    if (found == kinds.end() || !numbers || (counts && numbers->size() > 1))
        throw SlurmError("Invalid --gpu-bind argument: " + binding.name, bad_value_status);
    binding.numbers = *numbers;
    const bool says_nothing = numbers->empty() || (binding.kind == Kind::per_task && numbers->front() == 0);
    if (kind.ends_with(':') && says_nothing) binding.kind = Kind::none;
    return binding;
}

GpuBinding gpu_binding_of(const JobOptions& options) {
    const Geometry& geometry = options.request.geometry;
    const auto implied = [&] {
        if (geometry.tasks_per_gpu > 0) return fmt::format("single:{}", geometry.tasks_per_gpu);
        return geometry.gpus_per_task > 0 ? fmt::format("per_task:{}", geometry.gpus_per_task) : "";
    };
    GpuBinding binding = read_gpu_binding(options.step.gpu_bind.empty() ? implied() : options.step.gpu_bind);
    const GivenOption* accelerators = options.find("accel-bind");
    if (accelerators != nullptr && accelerators->value.find('g') != std::string::npos)
        binding.kind = GpuBinding::Kind::closest;
    return binding;
}

}  // namespace gemello
