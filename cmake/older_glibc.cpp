// Debian 12's static libraries call these three functions of glibc 2.35 and 2.36. With its own, the binary also starts
// on glibc 2.34, which RHEL 9 has, and on Ubuntu 22.04.
#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace {

struct UnwindSearch {
    std::uintptr_t address;
    std::uintptr_t table = 0;
};

int find_unwind_table(dl_phdr_info* object, std::size_t /*size*/, void* data) {
    auto& search = *static_cast<UnwindSearch*>(data);
    const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
    const bool holds_address = std::ranges::any_of(segments, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && search.address - object->dlpi_addr - segment.p_vaddr < segment.p_memsz;
    });
    if (!holds_address) return 0;
    for (const auto& segment : segments) {
        if (segment.p_type == PT_GNU_EH_FRAME) search.table = object->dlpi_addr + segment.p_vaddr;
    }
    return 1;
}

}  // namespace

// Hidden, so that a library that is loaded later gets the host's own.
#pragma GCC visibility push(hidden)
extern "C" {

/// Only libgcc's unwinder calls it, and reads only `dlfo_eh_frame`.
int _dl_find_object(void* address, dl_find_object* result) noexcept {
    UnwindSearch search{reinterpret_cast<std::uintptr_t>(address)};
    if (dl_iterate_phdr(find_unwind_table, &search) == 0) return -1;
    *result = {.dlfo_eh_frame = reinterpret_cast<void*>(search.table)};  // NOLINT(performance-no-int-to-ptr)
    return 0;
}

void arc4random_buf(void* buffer, std::size_t size) noexcept {
    constexpr std::size_t most_at_once = 256;
    for (std::size_t done = 0; done < size; done += most_at_once) {
        if (getentropy(static_cast<char*>(buffer) + done, std::min(size - done, most_at_once)) != 0) std::abort();
    }
}

std::uint32_t arc4random() noexcept {
    std::uint32_t value = 0;
    arc4random_buf(&value, sizeof value);
    return value;
}
}
#pragma GCC visibility pop
