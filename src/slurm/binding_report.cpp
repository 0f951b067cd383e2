#include "slurm/binding_report.h"

#include <fmt/core.h>

#include <array>

#include "base/ids.h"
#include "base/text.h"
#include "placement/cpu_list.h"
#include "slurm/commands.h"

namespace gemello {
namespace {

std::string cpu_binding_line(const PlacedNode& node, std::size_t local, std::int32_t rank) {
    constexpr std::array<std::string_view, 8> modes{"NULL", "NONE", "RANK",   "LDRANK",
                                                    "MAP ", "MASK", "LDMAP ", "LDMASK"};
    const CpuBinding& told = node.cpus.told;
    const bool binds = told.mode != CpuBinding::Mode::none;
    const std::string_view unit = binds ? unit_name(told.unit) : "";
    return fmt::format("cpu-bind{}{}={} - {}, task {:2} {:2} [%p]: mask 0x{}{}\n", unit.empty() ? "" : "-", unit,
                       modes[index(told.mode)], node.name, rank, local, binds ? mask_of(node.cpus.of_task[local]) : "0",
                       binds ? " set" : "");
}

}  // namespace

void describe_cpu_binding(Environment& environment, const CpuBinding& binding) {
    if (!binding.verbose && !binding.is_chosen()) return;
    const std::string_view verbosity = binding.verbose ? "verbose" : "quiet";
    const std::string type = binding.type();
    // The kernel starts no program with a longer variable, and Slurm leaves such a one out.
    constexpr std::size_t longest_list = 128 * 1024 - 64;
    const std::string list = join(binding.list, ",");
    environment.set("SLURM_CPU_BIND_VERBOSE", verbosity);
    environment.set("SLURM_CPU_BIND_TYPE", type);
    environment.set("SLURM_CPU_BIND", fmt::format("{}{}{}{}", verbosity, type.empty() ? "" : ",", type, list));
    environment.set("SLURM_CPU_BIND_LIST", list);
    if (list.size() <= longest_list) return;
    for (const char* name : {"SLURM_CPU_BIND", "SLURM_CPU_BIND_LIST"}) environment.unset(name);
}

void describe_task_binding(TaskLaunch& task, const StepPart& part, const PlacedNode& node, std::size_t local) {
    if (node.cpus.told.verbose && part.news.site.binds_tasks) task.preamble += cpu_binding_line(node, local, task.rank);
    if (node.step_gpus == 0) return;
    const GpuBinding& binding = node.gpu_binding;
    if (!binding.name.empty()) task.variables.push_back("SLURMD_TRES_BIND=" + binding.name);
    if (binding.kind == GpuBinding::Kind::none) return;
    const TaskGpus& gpus = node.gpus[local];
    const std::string devices = device_list(gpus.devices);
    task.variables.insert(task.variables.end(), {"CUDA_VISIBLE_DEVICES=" + devices, "SLURM_STEP_GPUS=" + devices});
    for (const std::string& complaint : gpus.complaints)
        task.preamble += fmt::format("slurmstepd: error: {}\n", complaint);
    if (!binding.verbose) return;
    task.preamble +=
        fmt::format("gpu-bind: usable_gres=0x{0:X}; bit_alloc=0x{1:X}; local_inx=0; global_list={2}; local_list={2}\n",
                    gpus.devices, node.step_gpus, devices);
}

void warn_of_no_binding(const StepPart& part) {
    const JobOptions& options = part.options;
    const bool asked = !options.step.cpu_bind.empty() || options.find("threads-per-core") != nullptr;
    if (asked && !part.news.site.binds_tasks && !options.client.quiet)
        say("srun: cluster configuration lacks support for cpu binding");
}

}  // namespace gemello
