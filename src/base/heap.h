#pragma once

#include <cstddef>

namespace gemello {

// Page faults are most of the cost of listing a long queue. These two avoid them, and change nothing else.

/// Uses freed memory again, up to some megabytes, rather than give it back to the kernel at once.
void keep_freed_memory();

/// If that is a lot, grows the heap by it at once, in huge pages where the kernel offers them.
void expect_allocations(std::size_t bytes);

}  // namespace gemello
