#include "live/client.h"

#include <sys/random.h>
#include <sys/socket.h>

#include "live/codec.h"
#include "live/daemon.h"
#include "live/environment.h"
#include "live/store.h"

namespace gemello {
namespace {

/// How often in a row the daemon may vanish before it says anything.
constexpr int most_attempts = 8;

}  // namespace

std::string Client::framed(const Request& request) const {
    const std::string bytes = encode(Envelope{request, caller_ ? *caller_ : current_caller()});
    if (bytes.size() > max_request_bytes) throw Error("the request is larger than the limit of 16 MiB");
    return frame(bytes);
}

Client Client::enclosing() {
    const auto folder = StateFolder::enclosing();
    if (!folder) throw Error("this is a command of a gemello twin; run it inside `gemello shell`");
    return Client(*folder);
}

void Client::connect() {
    socket_ = folder_.connect();
    if (socket_) return;
    const std::string place = folder_.path().string();
    if (!folder_.has_twin()) throw Error(place, 0, "the twin is gone");
    // A daemon started here would see this node's /tmp, and end with this job.
    if (!starts_daemon_ || !variable("SLURMD_NODENAME").empty())
        throw Error(place, 0, "the twin's daemon is not running");
    const Fd claim = folder_.claim();
    socket_ = folder_.connect();
    if (socket_) return;
    if (!Store(folder_.store()).settings()) throw Error(place, 0, "the twin was never started");
    start_daemon(folder_);
    socket_ = folder_.connect();
}

void Client::send(const std::string& bytes) {
    if (!socket_) connect();
    // A failure shows when the reply is read.
    for (std::string_view rest = bytes; !rest.empty();) {
        const ssize_t count = TEMP_FAILURE_RETRY(::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
        if (count < 0) return;
        rest.remove_prefix(count);
    }
}

Reply Client::call(const Request& request) {
    send(unanswered_ = framed(request));
    for (;;) {
        Reply reply = receive();
        if (!std::holds_alternative<News>(reply)) return reply;
    }
}

void Client::follow(const Follow& follow) {
    send(following_ = framed(follow));
}

Reply Client::receive() {
    for (int attempt = 0; attempt < most_attempts;) {
        const Instant since = wall_clock();
        if (auto reply = receive_message<Reply>(socket_.get())) {
            if (const auto* failure = std::get_if<Failure>(&*reply)) {
                socket_ = Fd();
                throw Error(failure->message);
            }
            if (!std::holds_alternative<News>(*reply) && !std::holds_alternative<StepWaits>(*reply))
                unanswered_.clear();
            return std::move(*reply);
        }
        // One who only follows a job may wait through any number of daemons.
        attempt = unanswered_.empty() && wall_clock() > since ? 0 : attempt + 1;
        socket_ = Fd();
        send(following_ + unanswered_);
    }
    socket_ = Fd();
    throw Error("the twin's daemon does not answer; see " + folder_.log().string());
}

std::uint64_t fresh_token() {
    std::uint64_t token = 0;
    if (getrandom(&token, sizeof token, 0) < 0) throw system_error("cannot get a random number");
    return token;
}

}  // namespace gemello
