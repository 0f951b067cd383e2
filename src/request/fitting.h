#pragma once

#include <optional>
#include <span>

#include "request/constraint.h"
#include "request/shape.h"

namespace gemello {

/// Tries a shape on its eligible nodes, all idle. It keeps as eligible those that can take a part of the job, and
/// fills in what follows from them; or it says why they cannot hold the job.
[[nodiscard]] std::optional<Refusal> fit_to_idle_nodes(const Machine& machine, const Geometry& given,
                                                       std::span<const Constraint::Count> counts, Shape& shape);

}  // namespace gemello
