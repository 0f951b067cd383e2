#pragma once

#include <initializer_list>

#include "request/option_table.h"

namespace gemello {

// The readers of the option table's values. They throw `SlurmError`.

inline constexpr int bad_value_status = 255;

[[nodiscard]] SlurmError invalid_value(const Setting& setting);
/// Leaves the refusal for the controller to make.
void foresee(JobOptions& options, Refusal::Code code);
/// In any letter case.
[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices);
/// A whole number as C reads it, but with nothing after. One too large for the type gives its limit.
[[nodiscard]] std::optional<std::int32_t> whole_number(std::string_view text);
/// `what` names it in the message.
[[nodiscard]] std::int32_t counted(std::string_view text, std::int32_t least, std::string_view what);

// Numbers, times and words: option_values.cpp.

[[nodiscard]] std::int32_t count(const Setting& setting);
[[nodiscard]] std::int32_t positive_count(const Setting& setting);
[[nodiscard]] std::int32_t niceness(const Setting& setting);
[[nodiscard]] std::int64_t fixed_priority(const Setting& setting);
[[nodiscard]] std::int64_t memory_size(const Setting& setting);
[[nodiscard]] bool nonzero(const Setting& setting);
[[nodiscard]] bool on_or_off(const Setting& setting);
[[nodiscard]] bool appends(const Setting& setting);
[[nodiscard]] JobId job_id(const Setting& setting);
[[nodiscard]] Seconds time_span(const Setting& setting);
[[nodiscard]] Seconds time_limit(const Setting& setting);
[[nodiscard]] Seconds patience(const Setting& setting);
[[nodiscard]] Instant point_in_time(const Setting& setting);
[[nodiscard]] int kill_signal(const Setting& setting);
[[nodiscard]] WarningSignal warning_signal(const Setting& setting);
[[nodiscard]] std::string stream_name(const Setting& setting);
[[nodiscard]] std::string hook_program(const Setting& setting);
[[nodiscard]] std::string mail_events(const Setting& setting);
[[nodiscard]] std::string resource_limits(const Setting& setting);
[[nodiscard]] std::vector<std::int32_t> component_list(const Setting& setting);
void set_array(const Setting& setting);
void set_dependencies(const Setting& setting);
void set_invalid_dependency(const Setting& setting);
void set_partition(const Setting& setting);
void note_separator(const Setting& setting);
void note_old_marker(const Setting& setting);

// Nodes, CPUs, memory and GPUs: option_resources.cpp.

/// The names of a file of nodes, in order and with their repeats.
[[nodiscard]] std::string read_host_file(const std::string& path);
[[nodiscard]] std::string node_list(const Setting& setting);
[[nodiscard]] std::string node_file(const Setting& setting);
/// Also notes the type of `[TYPE:]N`, and adds it to what is `shown`.
[[nodiscard]] std::int32_t gpu_count(const Setting& setting, std::string& shown);
void set_cpus_per_gpu(const Setting& setting);
void set_distribution(const Setting& setting);
void set_exclusive(const Setting& setting);
void set_gres(const Setting& setting);
void set_hint(const Setting& setting);
void set_memory(const Setting& setting, MemoryPer per);
void set_node_count(const Setting& setting);
void set_node_shape(const Setting& setting);
void set_switches(const Setting& setting);
void set_tres_per_task(const Setting& setting);

// Binding, frequencies and plugins: option_tuning.cpp.

/// The words of a binding, in which a list's commas do not end it: `verbose` and `map_cpu:0,1`.
[[nodiscard]] std::vector<std::string> binding_words(std::string_view text);
/// `0x3*2,f,12` as 3, 3, 15, 12. As in Slurm, a mask of plain digits is decimal.
[[nodiscard]] std::optional<std::vector<std::uint64_t>> device_numbers(std::string_view list, bool masks);
void set_cpu_frequency(const Setting& setting);
void set_gpu_frequency(const Setting& setting);
[[nodiscard]] std::string gres_flags(const Setting& setting);
[[nodiscard]] std::string power_flags(const Setting& setting);
[[nodiscard]] std::string profile_types(const Setting& setting);
void set_cpu_binding(const Setting& setting);
void set_gpu_binding(const Setting& setting);
void set_memory_binding(const Setting& setting);
void set_mpi(const Setting& setting);
void set_tres_binding(const Setting& setting);
void check_accelerator_binding(const Setting& setting);
void check_compression(const Setting& setting);
void check_display(const Setting& setting);
void check_login_options(const Setting& setting);
void check_readable(const Setting& setting);
void check_sampling(const Setting& setting);

}  // namespace gemello
