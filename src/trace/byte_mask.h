#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace gemello {

/// Sixteen bytes, which compare all at once. Cutting a line by such masks avoids a mispredicted branch at every field.
using Bytes16 = signed char __attribute__((vector_size(16)));

[[nodiscard]] inline Bytes16 load_bytes(const char* from) {
    Bytes16 bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/// Bit N is set if byte N of a comparison's result is true.
[[nodiscard]] inline std::uint64_t mask_of(Bytes16 comparison) {
#ifdef __SSE2__
    return static_cast<std::uint64_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(comparison)));
#else
    std::uint64_t mask = 0;
    for (std::size_t byte = 0; byte < sizeof comparison; ++byte) mask |= std::uint64_t{comparison[byte] != 0} << byte;
    return mask;
#endif
}

}  // namespace gemello
