#include "live/server.h"

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/read.hpp>
#include <asio/signal_set.hpp>
#include <asio/system_timer.hpp>
#include <asio/write.hpp>

#include "base/error.h"
#include "live/codec.h"
#include "live/twin.h"

namespace gemello {
namespace {

using Socket = asio::local::stream_protocol::socket;

struct Connection {
    PeerId id;
    Socket socket;
    std::string incoming;
    std::string sending;
    std::string queued;
};

using Peer = std::shared_ptr<Connection>;

TwinSettings stored_settings(const StateFolder& folder) {
    auto settings = Store(folder.store()).settings();
    if (!settings) throw Error(folder.store().string(), 0, "it holds no settings");
    return std::move(*settings);
}

class Server {
public:
    Server(const StateFolder& folder, int listener)
        : acceptor_(io_, asio::local::stream_protocol(), listener),
          twin_(
              folder, stored_settings(folder), [this](JobId job, int fd) { watch(job, fd); }, precise_wall_clock()) {}

    void run() {
        accept();
        signals_.async_wait([this](asio::error_code, int) { twin_.stop(); });
        try {
            for (settle(); !twin_.has_stopped(); settle()) {
                io_.run_one();
                // All that has come meanwhile shares one commit; the bound keeps a flood from starving it.
                for (int more = 0; more < 4096 && io_.poll_one() > 0; ++more) {
                }
            }
        } catch (const std::exception& error) {
            say_last(std::string("the twin failed: ") + error.what());
            throw;
        }
        say_last("the twin was stopped");
    }

private:
    void settle() {
        twin_.advance(precise_wall_clock());
        for (const auto& [id, reply] : twin_.settle()) {
            if (const auto found = peers_.find(id); found != peers_.end())
                std::visit([&](const auto& held) { send(found->second, held); }, reply);
        }
        const auto wake = twin_.next_wake();
        if (wake == std::exchange(wake_, wake)) return;
        timer_.cancel();
        if (!wake) return;
        timer_.expires_at(*wake);
        timer_.async_wait([this](asio::error_code cancelled) {
            if (!cancelled) wake_.reset();
        });
    }

    void accept() {
        acceptor_.async_accept([this](asio::error_code error, Socket socket) {
            if (error == asio::error::no_descriptors) {
                accepting_ = false;
                return;
            }
            accept();
            if (error || !peer_is_owner(socket.native_handle())) return;
            const auto id = PeerId{++peer_count_};
            receive(peers_[id] = std::make_shared<Connection>(Connection{id, std::move(socket)}));
        });
    }

    template <class Then>
    void read(const Peer& peer, std::size_t size, Then then) {
        peer->incoming.resize(size);
        asio::async_read(peer->socket, asio::buffer(peer->incoming),
                         [this, peer, then = std::move(then)](asio::error_code error, std::size_t) {
                             twin_.advance(precise_wall_clock());
                             error ? drop(peer) : then();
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
        try {
            twin_.handle(peer->id, decode<Envelope>(std::exchange(peer->incoming, {})));
        } catch (const Error& error) {
            return refuse(peer, error.what());
        }
        receive(peer);
    }

    void refuse(const Peer& peer, const std::string& cause) {
        send(peer, Failure{cause});
        drop(peer);
    }

    void drop(const Peer& peer) {
        twin_.disconnect(peer->id);
        peers_.erase(peer->id);
        if (!std::exchange(accepting_, true)) accept();
    }

    void send(const Peer& peer, const Reply& reply) { send(peer, EncodedReply{encode(reply)}); }

    void send(const Peer& peer, const EncodedReply& reply) {
        append_frame(peer->queued, reply.bytes);
        if (peer->sending.empty()) flush(peer);
    }

    void flush(const Peer& peer) {
        peer->sending = std::exchange(peer->queued, {});
        if (peer->sending.empty()) return;
        asio::async_write(peer->socket, asio::buffer(peer->sending), [this, peer](asio::error_code error, std::size_t) {
            if (!error) flush(peer);
        });
    }

    /// Those who wait must not take the end of the connection for a crash, and start the daemon again.
    void say_last(const std::string& words) {
        for (const auto& [id, peer] : peers_) {
            const std::string bytes = peer->queued + frame(encode(Reply(Failure{words})));
            ::send(peer->socket.native_handle(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        }
    }

    void watch(JobId job, int fd) {
        const auto orders = std::make_shared<asio::posix::stream_descriptor>(io_, dup(fd));
        orders->async_wait(asio::posix::descriptor_base::wait_error, [this, job, orders](asio::error_code) {
            twin_.advance(precise_wall_clock());
            twin_.shepherd_ended(job);
        });
    }

    asio::io_context io_{1};
    asio::local::stream_protocol::acceptor acceptor_;
    asio::signal_set signals_{io_, SIGTERM, SIGINT};
    asio::system_timer timer_{io_};
    std::optional<WallTime> wake_;
    bool accepting_ = true;
    std::uint64_t peer_count_ = 0;
    std::map<PeerId, Peer> peers_;
    Twin twin_;
};

}  // namespace

void serve_twin(const StateFolder& folder, int listener) {
    Server(folder, listener).run();
}

}  // namespace gemello
