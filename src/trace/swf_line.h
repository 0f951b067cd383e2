#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gemello {

/// The positions of the fields that a replay uses.
struct SwfField {
    static constexpr std::size_t id = 0;
    static constexpr std::size_t submit = 1;
    static constexpr std::size_t wait = 2;
    static constexpr std::size_t run = 3;
    static constexpr std::size_t allocated = 4;
    static constexpr std::size_t requested = 7;
    static constexpr std::size_t limit = 8;
    static constexpr std::size_t status = 10;
    static constexpr std::size_t user = 11;
    static constexpr std::size_t group = 12;
    static constexpr std::size_t count = 18;
    static constexpr std::array used{id, submit, wait, run, allocated, requested, limit, status, user, group};
};

using SwfFields = std::array<std::int64_t, SwfField::count>;

/// The fast way to read a job's line: it sets the fields that are used, and checks the others. It is false for a line
/// that is faulty or merely unusual, such as a comment, a long one, or one with a fraction in a field that is used.
[[nodiscard]] bool read_plain_swf_line(std::string_view line, SwfFields& fields);

}  // namespace gemello
