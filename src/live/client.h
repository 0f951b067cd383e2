#pragma once

#include <optional>

#include "base/error.h"
#include "live/protocol.h"
#include "live/state_folder.h"

namespace gemello {

/// A command's line to the daemon. It starts the daemon if none runs, and carries on across a restart.
/// Its calls throw `Error` for a `Failure`, or if the daemon cannot be had.
class Client {
public:
    explicit Client(StateFolder folder, Fd socket = {}) : folder_(std::move(folder)), socket_(std::move(socket)) {}

    /// Of the twin of the enclosing shell or job.
    [[nodiscard]] static Client enclosing();

    /// In place of `current_caller`.
    void act_as(Caller caller) { caller_ = std::move(caller); }

    /// For one who only watches: a daemon that has gone stays so.
    void start_no_daemon() { starts_daemon_ = false; }

    /// Returns the first reply that is not `News`.
    Reply call(const Request& request);
    template <class Expected>
    Expected ask(const Request& request) {
        Reply reply = call(request);
        if (auto* expected = std::get_if<Expected>(&reply)) return std::move(*expected);
        throw Error("the twin's reply makes no sense; stop it, and start it with this release");
    }

    /// Replaces what the client follows. The answer comes through `receive`.
    void follow(const Follow& follow);
    /// Waits for the daemon's next words.
    Reply receive();
    /// Readable when `receive` has something to do.
    [[nodiscard]] int fd() const { return socket_.get(); }
    [[nodiscard]] const StateFolder& folder() const { return folder_; }

private:
    [[nodiscard]] std::string framed(const Request& request) const;
    void send(const std::string& bytes);
    void connect();

    StateFolder folder_;
    Fd socket_;
    std::optional<Caller> caller_;
    bool starts_daemon_ = true;
    std::string following_;  ///< These two are sent again to a new daemon.
    std::string unanswered_;
};

/// For a request that must be done once.
[[nodiscard]] std::uint64_t fresh_token();

}  // namespace gemello
