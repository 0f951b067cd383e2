#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace gemello {

void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void expect_allocations(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    constexpr int most = 1 << 30;
    if (bytes < 4 * huge_page) return;
    bytes = std::min<std::size_t>(bytes, most / 2);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, most);
    void* room = std::aligned_alloc(huge_page, bytes - bytes % huge_page);
    if (room != nullptr) madvise(room, bytes - bytes % huge_page, MADV_HUGEPAGE);
    std::free(room);
}

}  // namespace gemello
