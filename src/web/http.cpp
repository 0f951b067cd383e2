#include "web/http.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <csignal>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::size_t most_header_bytes = 64 << 10;
constexpr int idle_connection_s = 60;

HttpRequest read_request(evhttp_request* raw) {
    HttpRequest request{.is_post = evhttp_request_get_command(raw) == EVHTTP_REQ_POST};
    const evhttp_uri* uri = evhttp_request_get_evhttp_uri(raw);
    if (const char* path = evhttp_uri_get_path(uri)) request.path = path;
    evkeyvalq query{};
    if (const char* text = evhttp_uri_get_query(uri); text != nullptr && evhttp_parse_query_str(text, &query) == 0) {
        for (const evkeyval* item = query.tqh_first; item != nullptr; item = item->next.tqe_next)
            request.query[item->key] = item->value;
        evhttp_clear_headers(&query);
    }
    for (const evkeyval* item = evhttp_request_get_input_headers(raw)->tqh_first; item != nullptr;
         item = item->next.tqe_next) {
        const auto [header, is_new] = request.headers.try_emplace(to_lower(item->key), item->value);
        if (!is_new) header->second.append(", ").append(item->value);
    }
    evbuffer* body = evhttp_request_get_input_buffer(raw);
    request.body.resize(evbuffer_get_length(body));
    evbuffer_copyout(body, request.body.data(), request.body.size());
    return request;
}

void answer_request(evhttp_request* raw, void* handler) {
    HttpResponse response;
    try {
        response = (*static_cast<HttpServer::Handler*>(handler))(read_request(raw));
    } catch (const std::exception& error) {
        response = {500, fmt::format("{}\n", error.what())};
    }
    evkeyvalq* headers = evhttp_request_get_output_headers(raw);
    for (const auto& [name, value] : {std::pair("Content-Type", response.type.c_str()),
                                      {"Cache-Control", "no-store"},
                                      {"Content-Security-Policy", "frame-ancestors 'none'"},
                                      {"Cross-Origin-Resource-Policy", "same-origin"},
                                      {"Referrer-Policy", "no-referrer"},
                                      {"X-Content-Type-Options", "nosniff"}})
        evhttp_add_header(headers, name, value);
    if (response.status == 401) evhttp_add_header(headers, "WWW-Authenticate", "Bearer");
    // libevent 2.1 would send a body even to HEAD.
    if (evhttp_request_get_command(raw) != EVHTTP_REQ_HEAD)
        evbuffer_add(evhttp_request_get_output_buffer(raw), response.body.data(), response.body.size());
    evhttp_send_reply(raw, response.status, nullptr, nullptr);
}

}  // namespace

std::string HttpRequest::parameter(const std::string& name) const {
    const auto found = query.find(name);
    return found != query.end() ? found->second : "";
}

HttpServer::HttpServer(std::uint16_t port, std::size_t most_body_bytes)
    : events_(event_base_new(), event_base_free), http_(events_ ? evhttp_new(events_.get()) : nullptr, evhttp_free) {
    evhttp_bound_socket* bound = http_ ? evhttp_bind_socket_with_handle(http_.get(), "127.0.0.1", port) : nullptr;
    if (bound == nullptr) throw system_error(fmt::format("cannot listen on 127.0.0.1:{}", port));
    const int listener = evhttp_bound_socket_get_fd(bound);
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
    port_ = ntohs(address.sin_port);
    // Connections inherit it. Without it, the end of an answer may wait 40 ms.
    const int on = 1;
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_HEAD | EVHTTP_REQ_POST);
    evhttp_set_max_headers_size(http_.get(), most_header_bytes);
    evhttp_set_max_body_size(http_.get(), static_cast<ev_ssize_t>(most_body_bytes));
    evhttp_set_timeout(http_.get(), idle_connection_s);
}

void HttpServer::run(Handler handler, const std::function<void()>& ready) {
    std::signal(SIGPIPE, SIG_IGN);
    const auto stop = [](evutil_socket_t, short, void* events) {
        event_base_loopbreak(static_cast<event_base*>(events));
    };
    std::vector<std::unique_ptr<event, void (*)(event*)>> signals;
    for (const int signal : {SIGINT, SIGTERM})
        event_add(signals.emplace_back(evsignal_new(events_.get(), signal, stop, events_.get()), event_free).get(),
                  nullptr);
    evhttp_set_gencb(http_.get(), answer_request, &handler);
    ready();
    event_base_dispatch(events_.get());
}

}  // namespace gemello
