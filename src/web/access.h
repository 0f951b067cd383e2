#pragma once

#include <optional>
#include <string>

#include "web/http.h"

namespace gemello {

/// A new one; or, with a `file`, the one that it has or is given. Throws `Error`.
[[nodiscard]] std::string access_token(const std::string& file);

/// The answer to a request that is not let in. A request must name loopback as its Host, on any port, which a tunnel
/// may have changed; have that very Origin, if it has one; and carry the token, in its query or as a bearer.
[[nodiscard]] std::optional<HttpResponse> refuse_access(const HttpRequest& request, const std::string& token);

}  // namespace gemello
