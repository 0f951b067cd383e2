#pragma once

#include "request/option_table.h"

namespace gemello {

// The readers of the option table's values. They throw `SlurmError`.

[[nodiscard]] std::int32_t count(const Setting& setting);
[[nodiscard]] std::int32_t positive_count(const Setting& setting);
[[nodiscard]] std::int32_t niceness(const Setting& setting);
[[nodiscard]] std::int64_t memory_size(const Setting& setting);
[[nodiscard]] bool yes_or_no(const Setting& setting);
[[nodiscard]] bool appends(const Setting& setting);
[[nodiscard]] JobId job_id(const Setting& setting);
[[nodiscard]] Seconds time_limit(const Setting& setting);
[[nodiscard]] Seconds patience(const Setting& setting);
[[nodiscard]] Instant point_in_time(const Setting& setting);
[[nodiscard]] int kill_signal(const Setting& setting);
[[nodiscard]] WarningSignal warning_signal(const Setting& setting);
[[nodiscard]] std::int32_t plane_size(const Setting& setting);
[[nodiscard]] std::string node_list(const Setting& setting);
[[nodiscard]] std::string node_file(const Setting& setting);
[[nodiscard]] std::string gpu_binding(const Setting& setting);
/// Also notes the type of `[TYPE:]N`.
[[nodiscard]] std::int32_t gpu_count(const Setting& setting);

void set_array(const Setting& setting);
void set_dependencies(const Setting& setting);
void set_exclusive(const Setting& setting);
void set_gres(const Setting& setting);
void set_hint(const Setting& setting);
void set_node_count(const Setting& setting);
void set_node_shape(const Setting& setting);
void check_mail_type(const Setting& setting);
void check_mpi(const Setting& setting);

}  // namespace gemello
