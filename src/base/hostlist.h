#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

inline constexpr std::size_t max_hostlist_names = 1'000'000;
inline constexpr std::size_t max_hostlist_file_bytes = 64 << 20;

/// `a[08-09],b` gives `a08`, `a09`, `b`. Throws `Error` if it is malformed or has too many names.
[[nodiscard]] std::vector<std::string> expand_hostlist(std::string_view hostlist);

/// How many names it has, at the cost of reading it; past the limit, some larger number. Throws `Error` if it is
/// malformed.
[[nodiscard]] std::size_t count_hostlist(std::string_view hostlist);

/// The lines of a file that lists hosts, each ended by `\n`. Throws `Error`, also past the limit.
[[nodiscard]] std::string read_hostlist_file(const std::string& path);

/// The reverse of `expand_hostlist`, keeping the order of the names.
[[nodiscard]] std::string compress_hostlist(std::span<const std::string> names);

/// A name cut before its closing digits.
struct HostName {
    std::string_view prefix;
    std::string_view digits;
    std::int64_t number = 0;

    explicit HostName(std::string_view name);
    /// Whether `next` can close the range that runs from `*this` to the number before its own.
    [[nodiscard]] bool pads_like(const HostName& next) const;
};

}  // namespace gemello
