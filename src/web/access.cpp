#include "web/access.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/fd.h"
#include "base/text.h"
#include "live/client.h"

namespace gemello {
namespace {

constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_token = 256;

/// Its time does not tell how much of a guess was right.
bool is_token(std::string_view guess, std::string_view token) {
    if (guess.size() != token.size()) return false;
    unsigned differences = 0;
    for (std::size_t at = 0; at < token.size(); ++at) differences |= static_cast<unsigned>(guess[at] ^ token[at]);
    return differences == 0;
}

bool is_loopback_host(std::string_view host) {
    const std::size_t colon = host.rfind(':');
    if (colon != host.npos && parse_number<std::uint16_t>(host.substr(colon + 1))) host = host.substr(0, colon);
    return host == "127.0.0.1" || host == "[::1]" || equal_ignoring_case(host, "localhost");
}

}  // namespace

std::string access_token(const std::string& file) {
    std::string token = fmt::format("{:016x}{:016x}", fresh_token(), fresh_token());
    if (file.empty()) return token;
    if (const Fd made(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)); made || errno != EEXIST) {
        if (!made || !write_all(made.get(), token + '\n')) throw system_error("cannot write " + file);
        return token;
    }
    const Fd kept(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!kept) throw system_error("cannot read " + file);
    token = trim(read_up_to(kept.get(), 2 * longest_token));
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
    };
    if (token.size() < shortest_token || token.size() > longest_token || !std::ranges::all_of(token, is_plain)) {
        throw Error(
            file, 1,
            fmt::format("a token is {} to {} letters, digits, '-' and '_'; name a file that does not exist to get one",
                        shortest_token, longest_token));
    }
    return token;
}

std::optional<HttpResponse> refuse_access(const HttpRequest& request, const std::string& token) {
    const auto header = [&](const char* name) {
        const auto found = request.headers.find(name);
        return found != request.headers.end() ? std::string_view(found->second) : "";
    };
    if (!is_loopback_host(header("host"))) return {{403, "The Host must be 127.0.0.1 or localhost.\n"}};
    if (request.headers.contains("origin") &&
        !equal_ignoring_case(header("origin"), fmt::format("http://{}", header("host"))))
        return {{403, "Requests from the pages of other sites are refused.\n"}};
    constexpr std::string_view scheme = "bearer ";
    const std::string_view authorization = header("authorization");
    const bool is_bearer = equal_ignoring_case(authorization.substr(0, scheme.size()), scheme);
    if (is_token(request.parameter("token"), token) ||
        (is_bearer && is_token(trim(authorization.substr(scheme.size())), token)))
        return std::nullopt;
    return {{401, "The token is missing or wrong. Open the whole address that `gemello serve` printed.\n"}};
}

}  // namespace gemello
