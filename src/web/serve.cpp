#include "web/serve.h"

#include <fmt/core.h>

#include "advise/report.h"
#include "base/json.h"
#include "base/json_object.h"
#include "base/text.h"
#include "live/environment.h"
#include "page/bundles.h"
#include "request/batch_script.h"
#include "web/access.h"
#include "web/jobs.h"
#include "web/link_watch.h"
#include "web/metrics.h"
#include "web/room.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

HttpResponse json_response(const Json& json) {
    return {200, compact_json(json), "application/json"};
}

HttpResponse metrics_response(std::string text) {
    return {200, std::move(text), "text/plain; version=0.0.4; charset=utf-8"};
}

Json check_pasted(Client& client, const std::string& text) {
    Examiner examiner(client.ask<Status>(Describe{}));
    const ScriptFile script("the script", text);
    Json json = assessment_json(examiner.machine(), script, assess(examiner, script));
    const std::string fixed = with_safe_fixes(examiner, script).bytes();
    json["fixed"] = fixed != text ? Json(fixed) : Json();
    return json;
}

/// The routes. Each answer is made from what the twin says then.
class Dashboard {
public:
    Dashboard(StateFolder folder, std::string token) : folder_(std::move(folder)), token_(std::move(token)) {}

    HttpResponse answer(const HttpRequest& request) {
        if (auto refusal = refuse_access(request, token_)) return *std::move(refusal);
        const auto question = questions_.find(request.path);
        if (question == questions_.end() && request.path != "/" && request.path != "/metrics")
            return {404, "There is no such page.\n"};
        if (request.is_post != (request.path == "/api/check")) return {400, "That page takes another method.\n"};
        if (request.path == "/") return {200, std::string(dashboard_html), "text/html; charset=utf-8"};
        const bool scrapes = request.path == "/metrics";
        try {
            if (std::optional<Client> client = connect())
                return scrapes ? metrics_response(metrics_text(*client))
                               : json_response(question->second(*client, request));
        } catch (const Error& error) {
            // Unless the twin has stopped meanwhile. To the page, these are answers to show, and no failed requests.
            if (folder_.connect())
                return scrapes ? HttpResponse{500, error.what()} : json_response({{"error", error.what()}});
        }
        if (scrapes) return metrics_response(metrics_of_stopped_twin());
        return json_response(
            {{"error", "The twin is stopped. This page goes on when gemello shell starts it."}, {"stopped", true}});
    }

private:
    using Question = std::function<Json(Client&, const HttpRequest&)>;

    /// A twin that was stopped stays so.
    [[nodiscard]] std::optional<Client> connect() const {
        Fd socket = folder_.connect();
        if (!socket) return std::nullopt;
        Client client(folder_, std::move(socket));
        client.act_as({"root", Caller::Role::administrator});
        client.start_no_daemon();
        return client;
    }

    StateFolder folder_;
    std::string token_;
    LinkWatch links_;
    const std::map<std::string, Question> questions_{
        {"/api/overview", [](Client& client, const HttpRequest&) { return overview_json(ClusterView(client)); }},
        {"/api/machine", [](Client& client, const HttpRequest&) { return room_json(ClusterView(client)); }},
        {"/api/nodes", [](Client& client, const HttpRequest&) { return node_states_json(ClusterView(client)); }},
        {"/api/links",
         [this](Client& client, const HttpRequest& request) { return links_.json(client, request.parameter("job")); }},
        {"/api/queue",
         [](Client& client, const HttpRequest& request) {
             return queue_json(client,
                               {request.parameter("show"), request.parameter("search"), request.parameter("node"),
                                parse_number<std::size_t>(request.parameter("offset")).value_or(0)});
         }},
        {"/api/job",
         [](Client& client, const HttpRequest& request) { return job_json(client, request.parameter("id")); }},
        {"/api/check", [](Client& client, const HttpRequest& request) { return check_pasted(client, request.body); }},
    };
};

}  // namespace

int serve(const TwinChoice& twin, const ServeOptions& options) {
    HttpServer server(static_cast<std::uint16_t>(options.port), max_script_bytes);
    const std::string token = access_token(options.token_file);
    const StateFolder folder = start_twin(twin);
    use_clock_of(folder);
    Environment environment = Environment::current();
    // A pasted script is judged by itself, whatever the shell of the server had set for `sbatch`.
    std::erase_if(environment.entries, [](const std::string& entry) { return entry.starts_with("SBATCH_"); });
    environment.install();
    const auto address = [&](const char* path) {
        return fmt::format("http://127.0.0.1:{}{}?token={}", server.port(), path, token);
    };
    Dashboard dashboard(folder, token);
    server.run(std::bind_front(&Dashboard::answer, &dashboard), [&] {
        if (options.json) {
            print_json({{"url", address("/")},
                        {"metrics_url", address("/metrics")},
                        {"port", server.port()},
                        {"token", token},
                        {"state", folder.path().string()}});
        } else {
            fmt::print(
                "Dashboard: {}\nMetrics:   {}\nIt shows the twin in {}. Ctrl-C ends the server, and leaves the twin "
                "running.\n",
                address("/"), address("/metrics"), folder.path().string());
        }
        std::fflush(stdout);
    });
    return 0;
}

}  // namespace gemello
