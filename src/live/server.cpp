#include "live/server.h"

#include <sys/resource.h>

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/read.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "live/clock_file.h"
#include "live/codec.h"
#include "live/process.h"
#include "live/steady_wall.h"
#include "live/strays.h"
#include "live/twin.h"

namespace gemello {
namespace {

using Socket = asio::local::stream_protocol::socket;

/// A timer does not notice that the wall is set forward, or that the host has slept.
constexpr std::chrono::minutes longest_sleep{5};
constexpr std::chrono::seconds shortest_retry{1};
/// For the store, and for starting a job.
constexpr std::size_t own_descriptors = 48;

struct Connection {
    PeerId id;
    Socket socket;
    std::string incoming;
    std::string sending;
    std::string queued;
    bool paused = false;  ///< Its next request is not read before it has taken its replies.
    bool awaits = false;  ///< It has had no answer to its last request, but for a `Follow`.
    bool stops = false;
    /// A running job must not fail with the store, so these wait for the twin to come back.
    std::optional<Envelope> following;
    std::optional<Envelope> kept;
};

using Peer = std::shared_ptr<Connection>;

bool is_of_running_job(const Request& request) {
    return std::holds_alternative<StartStep>(request) || std::holds_alternative<EndStep>(request) ||
           std::holds_alternative<Relinquish>(request);
}

/// In the site's view all other users have one id. If that is the owner's too, only a signal tells them apart.
bool comes_from_owner(int socket) {
    static const bool ambiguous =
        parse_number<uid_t>(trim(read_file_up_to("/proc/sys/kernel/overflowuid", 16))) == geteuid();
    ucred peer{};
    socklen_t size = sizeof peer;
    return peer_is_owner(socket) && (!ambiguous || (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
                                                    peer.pid > 0 && kill(peer.pid, 0) == 0));
}

/// When the store fails, what the twin has in memory is ahead of it. So the twin is dropped, commands are told why, and
/// a new one is made from the store as soon as that works.
class Server {
public:
    Server(StateFolder folder, int listener)
        : folder_(std::move(folder)), acceptor_(io_, asio::local::stream_protocol(), listener) {}

    /// Whether the twin was stopped.
    bool run() {
        accept();
        await_signal();
        revive();
        for (settle(); !is_over(); settle()) {
            guarded([&] {
                io_.run_one();
                // All that has come meanwhile shares one commit; the bound keeps a flood from starving it.
                for (int more = 0; more < 4096 && io_.poll_one() > 0; ++more) {
                }
            });
        }
        if (stopping_ && !twin_) cancel_unattended_jobs(folder_);
        say_last();
        return stopping_;
    }

private:
    /// A twin that never started is left to the next command, once one has been told why.
    [[nodiscard]] bool is_over() const {
        return twin_ ? twin_->has_stopped() : stopping_ || (!has_run_ && has_waited_ && peers_.empty());
    }

    template <class Work>
    void guarded(Work work) {
        try {
            work();
        } catch (const std::exception& error) {
            if (std::exchange(fault_, error.what()) != error.what()) log_line(fault_);
            twin_.reset();
            for (const auto& watch : std::exchange(watches_, {})) watch->close();
            retry_at_ = steady_wall() + retry_pause_;
        }
    }

    void revive() {
        const WallTime began = steady_wall();
        guarded([&] {
            TwinSettings settings = read_settings();
            twin_.emplace(
                folder_, std::move(settings), [this](JobId job, int fd) { watch(job, fd); }, steady_wall());
            has_run_ = true;
            retry_pause_ = std::max<WallTime::duration>(shortest_retry, 10 * (steady_wall() - began));
            for (const auto& [id, peer] : std::map(peers_)) {
                if (peer->following) handle(peer, *peer->following);
                if (peer->kept) handle(peer, *peer->kept);
            }
        });
    }

    TwinSettings read_settings() {
        if (!folder_.has_twin()) throw Error(folder_.store().string(), 0, "it is missing");
        Store store(folder_.store());
        keep_steady_wall_after(store.last_commit());
        auto settings = store.settings();
        if (!settings) throw Error(folder_.store().string(), 0, "it holds no settings");
        return std::move(*settings);
    }

    void settle() {
        if (twin_) {
            guarded([&] {
                twin_->advance(steady_wall());
                const auto outbox = twin_->settle();
                mend_clock_file(folder_);
                for (const auto& [id, reply] : outbox) {
                    if (const auto found = peers_.find(id); found != peers_.end())
                        std::visit([&](const auto& held) { answer(found->second, held); }, reply);
                }
            });
        }
        if (!twin_) {
            for (const auto& [id, peer] : std::map(peers_)) {
                if (peer->awaits && !peer->kept && !peer->stops) refuse(peer, fault_);
            }
        }
        for (const Peer& peer : std::exchange(heard_, {})) {
            peer->paused = true;
            if (peer->sending.empty()) flush(peer);
        }
        wake_at(twin_ ? twin_->next_wake() : retry_at_);
    }

    void wake_at(std::optional<WallTime> wake) {
        // Setting a timer again cancels it, which is an event: so it is set only to ring sooner.
        using Clock = std::chrono::steady_clock;
        if (!wake) return;
        const auto due = Clock::now() + std::min<WallTime::duration>(*wake - steady_wall(), longest_sleep);
        if (std::exchange(timer_set_, true) && timer_.expiry() <= due + std::chrono::milliseconds(1)) return;
        timer_.expires_at(due);
        timer_.async_wait([this](asio::error_code cancelled) {
            if (cancelled) return;
            timer_set_ = false;
            if (twin_ || steady_wall() < retry_at_) return;
            has_waited_ = true;
            revive();
        });
    }

    void await_signal() {
        signals_.async_wait(asio::posix::descriptor_base::wait_read, [this](asio::error_code) {
            bool stops = false;
            while (wait_readable(std::array{caught_.fd()}, 0).front()) stops |= caught_.next().number != SIGCHLD;
            await_signal();
            reap_and_kill_orphans();
            stopping_ |= stops;
            if (stops && twin_) twin_->stop();
        });
    }

    void accept() {
        acceptor_.async_accept([this](asio::error_code error, Socket socket) {
            if (!error && comes_from_owner(socket.native_handle())) {
                const auto id = PeerId{++peer_count_};
                receive(peers_[id] = std::make_shared<Connection>(Connection{id, std::move(socket)}));
            }
            rlimit files{};
            getrlimit(RLIMIT_NOFILE, &files);
            accepting_ = error != asio::error::no_descriptors &&
                         peers_.size() + 2 * watches_.size() + own_descriptors < files.rlim_cur;
            accepting_ ? accept() : drop_oldest_idler();
        });
    }

    /// Clients that hang must not keep others out. One that was merely slow connects again.
    void drop_oldest_idler() {
        const auto idler = std::ranges::find_if(peers_, [&](const auto& entry) {
            return !entry.second->following && !entry.second->awaits && entry.first != PeerId{peer_count_};
        });
        if (idler == peers_.end()) return;
        idler->second->socket.close();
        drop(Peer(idler->second));
    }

    template <class Then>
    void read(const Peer& peer, std::size_t size, Then then) {
        peer->incoming.clear();
        // The buffer grows with what has come, and not with what was announced.
        asio::async_read(peer->socket, asio::dynamic_buffer(peer->incoming, size),
                         [this, peer, then = std::move(then)](asio::error_code error, std::size_t) {
                             error || !peers_.contains(peer->id) ? drop(peer) : then();
                         });
    }

    void receive(const Peer& peer) {
        read(peer, frame_header_bytes, [this, peer] {
            const std::size_t size = frame_size(peer->incoming);
            if (size > max_request_bytes) return refuse(peer, "the request is larger than the limit of 16 MiB");
            read(peer, size, [this, peer] { dispatch(peer); });
        });
    }

    void dispatch(const Peer& peer) {
        Envelope envelope;
        try {
            envelope = decode<Envelope>(std::exchange(peer->incoming, {}));
        } catch (const std::exception& error) {
            return refuse(peer, error.what());
        }
        if (!twin_) revive();
        has_waited_ = true;
        heard_.push_back(peer);
        if (std::holds_alternative<Follow>(envelope.request)) {
            peer->following = envelope;
        } else {
            peer->awaits = true;
            peer->kept = is_of_running_job(envelope.request) ? std::optional(envelope) : std::nullopt;
            peer->stops = std::holds_alternative<Stop>(envelope.request);
            stopping_ |= peer->stops;
        }
        if (twin_) handle(peer, std::move(envelope));
    }

    void handle(const Peer& peer, Envelope envelope) {
        twin_->advance(steady_wall());
        try {
            twin_->handle(peer->id, std::move(envelope));
        } catch (const Error& error) {
            refuse(peer, error.what());
        }
    }

    void refuse(const Peer& peer, const std::string& cause) {
        answer(peer, Failure{cause});
        drop(peer);
    }

    void drop(const Peer& peer) {
        if (peers_.erase(peer->id) == 0) return;
        if (!std::exchange(accepting_, true)) accept();
        if (!twin_) return;
        twin_->advance(steady_wall());
        twin_->disconnect(peer->id);
    }

    void answer(const Peer& peer, const Reply& reply) {
        const std::string bytes = encode(reply);
        const bool interim = std::holds_alternative<News>(reply) || std::holds_alternative<StepWaits>(reply);
        interim ? send(peer, bytes) : answer(peer, EncodedReply{bytes});
    }

    void answer(const Peer& peer, const EncodedReply& reply) {
        peer->awaits = false;
        peer->kept.reset();
        send(peer, reply.bytes);
    }

    void send(const Peer& peer, std::string_view bytes) {
        append_frame(peer->queued, bytes);
        if (peer->sending.empty()) flush(peer);
    }

    void flush(const Peer& peer) {
        peer->sending = std::exchange(peer->queued, {});
        if (!peer->sending.empty()) {
            asio::async_write(peer->socket, asio::buffer(peer->sending),
                              [this, peer](asio::error_code error, std::size_t) { error ? drop(peer) : flush(peer); });
        } else if (std::exchange(peer->paused, false) && peers_.contains(peer->id)) {
            receive(peer);
        }
    }

    /// Those who wait must not take the end of the connection for a crash, and start the daemon again.
    void say_last() {
        for (const auto& [id, peer] : peers_) {
            const Reply last = peer->stops ? Reply(Done{}) : Failure{"the twin was stopped"};
            const std::string bytes = peer->queued + frame(encode(last));
            ::send(peer->socket.native_handle(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        }
    }

    void watch(JobId job, int fd) {
        const auto orders = *watches_.insert(std::make_shared<asio::posix::stream_descriptor>(io_, dup(fd))).first;
        orders->async_wait(asio::posix::descriptor_base::wait_error, [this, job, orders](asio::error_code) {
            if (watches_.erase(orders) == 0) return;
            twin_->advance(steady_wall());
            twin_->shepherd_ended(job);
        });
    }

    StateFolder folder_;
    asio::io_context io_{1};
    asio::local::stream_protocol::acceptor acceptor_;
    SignalReader caught_{SIGCHLD, SIGTERM, SIGINT};
    asio::posix::stream_descriptor signals_{io_, dup(caught_.fd())};
    asio::steady_timer timer_{io_};
    bool timer_set_ = false;
    bool accepting_ = true;
    bool stopping_ = false;
    std::uint64_t peer_count_ = 0;
    std::map<PeerId, Peer> peers_;
    std::vector<Peer> heard_;  ///< Those with a request in the present batch.
    std::set<std::shared_ptr<asio::posix::stream_descriptor>> watches_;
    std::optional<Twin> twin_;

    std::string fault_;  ///< Why there is no twin.
    WallTime retry_at_;
    WallTime::duration retry_pause_ = shortest_retry;
    bool has_run_ = false;
    bool has_waited_ = false;
};

}  // namespace

bool serve_twin(const StateFolder& folder, int listener) {
    if (const auto published = read_clock_file(folder)) keep_steady_wall_after(steady_wall(published->origin));
    return Server(folder, listener).run();
}

}  // namespace gemello
