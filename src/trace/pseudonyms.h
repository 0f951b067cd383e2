#pragma once

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace gemello {

/// Numbers the names of one kind as they come: `user-000001`. Nothing of a name can be told from its number, and
/// since accounts adopt others by the start of their names, the numbers are of one length.
class Numbering {
public:
    explicit Numbering(std::string prefix) : prefix_(std::move(prefix)) {}

    /// No name stays no name.
    [[nodiscard]] std::string operator()(std::string_view name) {
        if (name.empty()) return "";
        return fmt::format("{}{:06}", prefix_,
                           numbers_.try_emplace(std::string(name), numbers_.size() + 1).first->second);
    }
    [[nodiscard]] bool has(const std::string& name) const { return numbers_.contains(name); }
    [[nodiscard]] const absl::flat_hash_map<std::string, std::size_t>& numbers() const { return numbers_; }

private:
    std::string prefix_;
    absl::flat_hash_map<std::string, std::size_t> numbers_;
};

/// What stands for the names that tell who ran a job, or what it did.
struct Pseudonyms {
    Numbering users{"user-"};
    Numbering accounts{"account-"};
    Numbering jobs{"job-"};
    Numbering reservations{"reservation-"};

    /// Slurm knows accounts in any letter case, and every site has `root`.
    [[nodiscard]] std::string account(std::string_view name) {
        return equal_ignoring_case(name, "root") ? "root" : accounts(to_lower(name));
    }
};

}  // namespace gemello
