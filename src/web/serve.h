#pragma once

#include <cstdint>
#include <string>

#include "live/session.h"

namespace gemello {

struct ServeOptions {
    std::int64_t port = 0;
    std::string token_file;
    bool json = false;
};

/// Starts or joins the twin, and serves its dashboard and its metrics until a signal ends that. Throws `Error`.
int serve(const TwinChoice& twin, const ServeOptions& options);

}  // namespace gemello
