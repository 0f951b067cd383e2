#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "live/client.h"
#include "slurm/job_view.h"

// The `Queue`, `JobRow` and `Job` of `web/src/dashboard/api.ts`. They throw `Error`.

namespace gemello {

struct QueueQuery {
    std::string show;  ///< `pending`, `running` or `ended`; else the first two.
    std::string search;
    std::string node;
    std::size_t offset = 0;
};

[[nodiscard]] nlohmann::ordered_json queue_json(Client& client, const QueueQuery& query);
[[nodiscard]] nlohmann::ordered_json job_row_json(const Machine& machine, const JobView& view);
[[nodiscard]] nlohmann::ordered_json job_json(Client& client, const std::string& id);

}  // namespace gemello
