#pragma once

#include <functional>

#include "machine/machine.h"

namespace gemello {

/// Gives each cable of the machine's fabric: those of nodes, those within cells, those that leave them, and then those
/// of servers and gateways. Servers count through all file systems, in the file's order.
void lay_cables(const Machine& machine, const std::function<void(const Cable&)>& lay);

}  // namespace gemello
