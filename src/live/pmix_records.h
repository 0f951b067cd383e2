#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"

namespace gemello {

// What `srun` and the PMIx servers of a step's nodes say to each other.

struct MpiNode {
    std::string name;
    std::vector<std::int32_t> ranks;  ///< In the order of their local ids.

    GEMELLO_FIELDS(name, ranks)
};

/// A step as MPI sees it. Its ranks count from 0 without a gap.
struct MpiWorld {
    std::string name;
    std::vector<MpiNode> nodes;

    GEMELLO_FIELDS(name, nodes)
};

struct PmixMessage {
    enum class Kind : std::uint8_t {
        fence,   ///< The node's share of `ranks`, or of all if there are none, has arrived with `data`.
        fetch,   ///< Asks for what the one of `ranks` has put.
        answer,  ///< To either.
        abort,   ///< The step must end, with `status` unless that is 0. `data` says why.
    };

    Kind kind = Kind::answer;
    std::int32_t asker = 0;    ///< The position of the node whose request this is, or is the answer to.
    std::uint64_t ticket = 0;  ///< The asker's number for it.
    std::vector<std::int32_t> ranks;
    std::int32_t status = 0;
    std::string data;

    GEMELLO_FIELDS(kind, asker, ticket, ranks, status, data)
};

}  // namespace gemello
