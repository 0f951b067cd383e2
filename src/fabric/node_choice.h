#pragma once

#include <string_view>

#include "machine/machine.h"

// The nodes that a question is about. All throw `Error`.

namespace gemello {

/// By its name, in any letter case. Without one, the first type of compute nodes.
[[nodiscard]] const NodeType& node_type_named(const Machine& machine, std::string_view name);

/// The first `count` of a type, but for those that are `taken`.
[[nodiscard]] NodeSet first_nodes(const NodeType& type, std::int64_t count, const NodeSet& taken = {});

/// A host list, in which a name can be a node type's or `ALL`; or else a number, for `first_nodes`.
[[nodiscard]] NodeSet choose_nodes(const Machine& machine, std::string_view text, const NodeType& type,
                                   const NodeSet& taken = {});

/// `count` of a type, as evenly as can be over the first `cells` cells that have room for their parts.
[[nodiscard]] NodeSet spread_over_cells(const Machine& machine, const NodeType& type, std::int64_t count,
                                        std::int64_t cells);

/// How many cells they are in.
[[nodiscard]] std::int64_t cells_spanned(const Machine& machine, const NodeSet& nodes);

}  // namespace gemello
