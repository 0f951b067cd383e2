#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

struct event_base;
struct evhttp;

namespace gemello {

struct HttpRequest {
    bool is_post = false;  ///< Or else GET or HEAD.
    std::string path;
    std::map<std::string, std::string> query;
    std::map<std::string, std::string> headers;  ///< By their names in lower case. Repeated ones are joined by commas.
    std::string body;

    /// Empty if there is none.
    [[nodiscard]] std::string parameter(const std::string& name) const;
};

struct HttpResponse {
    int status = 200;
    std::string body;
    std::string type = "text/plain; charset=utf-8";
};

/// Answers on 127.0.0.1, one request at a time.
class HttpServer {
public:
    using Handler = std::function<HttpResponse(const HttpRequest&)>;

    /// Port 0 is any that is free. Throws `Error`.
    HttpServer(std::uint16_t port, std::size_t most_body_bytes);

    [[nodiscard]] std::uint16_t port() const { return port_; }

    /// Returns on SIGINT or SIGTERM. It calls `ready` once it would.
    void run(Handler handler, const std::function<void()>& ready);

private:
    std::unique_ptr<event_base, void (*)(event_base*)> events_;
    std::unique_ptr<evhttp, void (*)(evhttp*)> http_;
    std::uint16_t port_ = 0;
};

}  // namespace gemello
