#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gemello {

// PMI-1 sends a line, `cmd=get key=a`. PMI-2 sends a length in six columns and then `cmd=kvs-get;key=a;`, where `;;`
// stands for a `;`. A task's first message is of PMI-1, and tells which of the two follows.

enum class PmiVersion { one, two };

struct PmiMessage {
    std::string command;
    std::vector<std::pair<std::string, std::string>> fields;

    /// Empty if there is no such field.
    [[nodiscard]] std::string operator[](std::string_view name) const;
    bool operator==(const PmiMessage&) const = default;
};

/// Takes the first message off `stream`, if the whole of it is there. Throws `Error` if it is none.
[[nodiscard]] std::optional<PmiMessage> take_pmi_message(std::string_view& stream, PmiVersion version);

[[nodiscard]] std::string pmi_bytes(const PmiMessage& message, PmiVersion version);

}  // namespace gemello
