#pragma once

#include <rapidcheck.h>

namespace gemello::testing {

/// Within a RapidCheck property: a number from `low` to `high`, both included.
inline int pick(int low, int high) {
    return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

inline bool one_in(int cases) {
    return pick(1, cases) == cases;
}

}  // namespace gemello::testing
