#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "live/client.h"

namespace gemello {

/// The load that a twin's running jobs would put on its links, by the machine's `Contention`. A job is routed once.
class LinkWatch {
public:
    LinkWatch();
    ~LinkWatch();

    /// The `Links` of `web/src/dashboard/api.ts`: of one job or, if that is empty, of all. Throws `Error`.
    [[nodiscard]] nlohmann::ordered_json json(Client& client, const std::string& job);

private:
    class Model;

    std::string machine_id_;
    std::unique_ptr<Model> model_;
};

}  // namespace gemello
