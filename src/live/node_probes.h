#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "live/process.h"

namespace gemello {

/// Runs one command for each of many nodes, a few at a time.
class NodeProbes {
public:
    NodeProbes(std::vector<std::string> command, Seconds timeout);

    /// For each node, why the command failed; empty if it did not. Nothing if a signal asks this process to end. It
    /// leaves no process behind. Throws `Error` if the command cannot be started.
    [[nodiscard]] std::optional<std::vector<std::string>> run(std::span<const std::string> nodes);

    /// False if a signal asks this process to end.
    [[nodiscard]] bool rest(Seconds time);

private:
    std::vector<std::string> command_;
    Seconds timeout_;
    SignalReader signals_;
};

}  // namespace gemello
