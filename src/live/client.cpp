#include "live/client.h"

#include <sys/random.h>
#include <sys/socket.h>

#include <thread>

#include "base/text.h"
#include "live/codec.h"
#include "live/daemon.h"
#include "live/environment.h"
#include "live/store.h"

namespace gemello {
namespace {

/// How often in a row the daemon may vanish before it says anything.
constexpr int most_attempts = 32;

/// A daemon started in a job would see its node's /tmp, and end with it. So the job waits for a command outside to
/// start one, as it would for Slurm's controller. No descriptor if this is no job of that twin.
Fd await_daemon(const StateFolder& folder) {
    constexpr std::chrono::milliseconds pause{200};
    const auto job = parse_number<std::uint32_t>(variable("SLURM_JOB_ID"));
    for (bool told = false; job && folder.has_twin() && access(folder.job(JobId{*job}).c_str(), F_OK) == 0;) {
        if (Fd socket = folder.connect()) return socket;
        if (!std::exchange(told, true))
            write_all(STDERR_FILENO,
                      "gemello: waiting for the twin's daemon, which any command outside a job starts\n");
        std::this_thread::sleep_for(pause);
    }
    return {};
}

/// These could do or say something else the second time. Jobs and steps have tokens of their own.
bool needs_receipt(const Request& request) {
    return std::holds_alternative<ActOnJobs>(request) || std::holds_alternative<UpdateJobs>(request) ||
           std::holds_alternative<Administer>(request) || std::holds_alternative<EditAccounting>(request);
}

}  // namespace

std::string Client::framed(const Request& request) const {
    const std::string bytes =
        encode(Envelope{request, caller_ ? *caller_ : current_caller(), needs_receipt(request) ? fresh_token() : 0});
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
    if (!folder_.has_twin()) throw Error(place, 0, "the twin is gone: there is no twin.db here");
    const bool in_job = !variable("SLURMD_NODENAME").empty();
    if (starts_daemon_ && in_job && (socket_ = await_daemon(folder_))) return;
    if (!starts_daemon_ || in_job) throw Error(place, 0, "the twin's daemon is not running");
    const Fd claim = folder_.claim();
    socket_ = folder_.connect();
    if (socket_) return;
    inspect_store(folder_);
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
        const auto since = std::chrono::steady_clock::now();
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
        attempt = unanswered_.empty() && std::chrono::steady_clock::now() > since + Seconds(1) ? 0 : attempt + 1;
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
