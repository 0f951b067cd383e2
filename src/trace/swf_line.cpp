#include "trace/swf_line.h"

#include <bit>
#include <cstring>

#include "trace/byte_mask.h"
#include "trace/digits.h"

namespace gemello {
namespace {

constexpr std::size_t shortest_line = 2 * SwfField::count - 1;
constexpr std::size_t longest_line = 127;

/// The digits among 8 bytes of a checked line, up to the first other byte. Every field that is used has 8 bytes.
struct Digits {
    std::size_t count = 0;
    std::int64_t value = 0;

    explicit Digits(const char* first) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, first, 8);
        count = std::countr_zero(~bytes & 0x1010101010101010) / 8;  // No blank or point has this bit.
        bytes = (bytes << ((64 - 8 * count) % 64)) & 0x0f0f0f0f0f0f0f0f;
        bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ff;
        bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffff;
        value = static_cast<std::uint32_t>(bytes * 10000 + (bytes >> 32));
    }
};

/// Which bytes of a line are of each kind, with a bit for each byte.
struct Kinds {
    using Mask = unsigned __int128;

    Mask word = 0;
    Mask minus = 0;
    Bytes16 points{};  ///< Not all false if the line has any.
    Bytes16 others{};

    explicit Kinds(std::string_view line) {
        for_each_block(line, [&](Bytes16 bytes, std::size_t overlap) {
            const Bytes16 is_word = (bytes != ' ') & (bytes != '\t');
            word = word << 16 | mask_of(is_word) >> overlap;
            minus = minus << 16 | mask_of(bytes == '-') >> overlap;
            points |= bytes == '.';
            others |= is_word & ((bytes < '-') | (bytes == '/') | (bytes > '9'));
        });
    }

    /// From the last block, which `overlap`s the one before it, to the first.
    static void for_each_block(std::string_view line, auto visit) {
        std::size_t at = (line.size() - 1) / 16 * 16;
        visit(load_bytes(line.data() + line.size() - 16), at + 16 - line.size());
        for (; at > 0; at -= 16) visit(load_bytes(line.data() + at - 16), 0);
    }

    /// Whether every word is like `12`, `-1` or `3.50`.
    [[nodiscard]] bool all_decimal(std::string_view line) const {
        Mask point = 0;
        if (mask_of(points) != 0) {
            for_each_block(line, [&](Bytes16 bytes, std::size_t overlap) {
                point = point << 16 | mask_of(bytes == '.') >> overlap;
            });
        }
        const Mask digit = word & ~(minus | point);
        const Mask after_fraction = (digit + (point << 1)) & ~digit;  // The carry runs through the digits.
        const Mask faults = (minus & word << 1) | ((minus | point) << 1 & ~digit) | (after_fraction & word);
        return mask_of(others) == 0 && faults == 0;
    }
};

/// Where the set bits of a mask are. False unless there is one for each field.
inline bool locate(Kinds::Mask mask, std::array<std::uint8_t, 64>& places) {
    std::size_t count = 0;
    for (auto bits = static_cast<std::uint64_t>(mask); bits != 0; bits &= bits - 1) {
        places[count++] = static_cast<std::uint8_t>(std::countr_zero(bits));
    }
    for (auto bits = static_cast<std::uint64_t>(mask >> 64); bits != 0; bits &= bits - 1) {
        places[count++] = static_cast<std::uint8_t>(64 + std::countr_zero(bits));
    }
    return count == SwfField::count;
}

}  // namespace

bool read_plain_swf_line(std::string_view line, SwfFields& fields) {
    if (std::endian::native != std::endian::little) return false;
    if (line.size() < shortest_line || line.size() > longest_line) return false;
    const Kinds kinds(line);
    std::array<std::uint8_t, 64> starts;
    if (!kinds.all_decimal(line) || !locate(kinds.word & ~(kinds.word << 1), starts)) return false;
#pragma GCC unroll 10
    for (const std::size_t field : SwfField::used) {
        const bool negative = line[starts[field]] == '-';
        const char* at = line.data() + starts[field] + (negative ? 1 : 0);
        auto [count, value] = Digits(at);
        for (at += count; is_digit(*at) && count < 18; ++count) value = value * 10 + (*at++ - '0');
        if (*at > ' ') return false;
        fields[field] = negative ? -value : value;
    }
    return true;
}

}  // namespace gemello
