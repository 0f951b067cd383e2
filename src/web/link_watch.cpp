#include "web/link_watch.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "fabric/graph.h"
#include "live/charges.h"
#include "slurm/job_view.h"
#include "storage/interference.h"
#include "web/room.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

/// Any load shows.
std::vector<std::int64_t> thousandths(const std::vector<double>& shares) {
    std::vector<std::int64_t> rounded(shares.size());
    std::ranges::transform(shares, rounded.begin(),
                           [](double share) { return share > 0 ? std::max(std::llround(1000 * share), 1LL) : 0; });
    return rounded;
}

Machine always_sending(Machine machine) {
    machine.contention.communication = 1;
    return machine;
}

}  // namespace

class LinkWatch::Model {
public:
    explicit Model(Machine machine)
        : machine_(always_sending(std::move(machine))), interference_(machine_), graph_(interference_.network()) {}

    /// `jobs` are all that run on several nodes.
    Json json(std::span<const JobView> jobs, const std::string& chosen) {
        follow(jobs);
        Json list = Json::array();
        std::vector<double> loads =
            chosen.empty() ? interference_.link_loads() : std::vector<double>(interference_.network().links());
        for (const JobView& job : jobs) {
            const bool is_chosen = job.id() == chosen;
            if (is_chosen) loads = interference_.link_loads(slots_.at(key_of(job)));
            list.push_back({{"id", job.id()},
                            {"name", job.name()},
                            {"nodes", job.nodes()},
                            {"ranges", range_ends(is_chosen ? machine_.nodes.parse(job.job->nodelist) : NodeSet())}});
        }
        return {{"edges", thousandths(graph_.of_edges(loads))},
                {"switches", thousandths(graph_.of_switches(loads, false))},
                {"jobs", std::move(list)}};
    }

private:
    /// A requeued job may come back on other nodes.
    using Key = std::pair<JobId, std::string>;
    static Key key_of(const JobView& job) { return {job.job->id, job.job->nodelist}; }

    void follow(std::span<const JobView> jobs) {
        std::map<Key, Interference::Job> earlier = std::exchange(slots_, {});
        for (const JobView& job : jobs) slots_.insert(earlier.extract(key_of(job)));
        for (const auto& [key, slot] : earlier) {
            interference_.leave(slot);
            free_slots_.push_back(slot);
        }
        for (const JobView& job : jobs) {
            if (slots_.contains(key_of(job))) continue;
            if (free_slots_.empty()) free_slots_.push_back(static_cast<Interference::Job>(slots_.size()));
            const NodeSet nodes = machine_.nodes.parse(job.job->nodelist);
            interference_.enter(free_slots_.back(), nodes,
                                share_of_nodes(machine_, resources_of(machine_, job.job->tres), nodes));
            slots_.emplace(key_of(job), free_slots_.back());
            free_slots_.pop_back();
        }
    }

    Machine machine_;
    Interference interference_;
    FabricGraph graph_;
    std::map<Key, Interference::Job> slots_;
    std::vector<Interference::Job> free_slots_;
};

LinkWatch::LinkWatch() = default;
LinkWatch::~LinkWatch() = default;

Json LinkWatch::json(Client& client, const std::string& job) {
    const auto status = client.ask<Status>(Describe{});
    const auto listing = client.ask<Listing>(ListJobs{.only_running = true});
    std::vector<JobView> jobs = select_jobs(listing, {});
    std::erase_if(jobs, [](const JobView& view) { return view.job->state != JobState::running || view.nodes() < 2; });
    std::ranges::stable_sort(jobs, std::greater(), &JobView::nodes);
    // A model that throws, as for a job without a route, is left half changed, and so is not kept.
    std::unique_ptr<Model> model = std::move(model_);
    const std::string id = machine_id(status);
    if (std::exchange(machine_id_, id) != id || !model)
        model = std::make_unique<Model>(machine_of(status.settings, status.operations));
    Json json = model->json(jobs, job);
    model_ = std::move(model);
    return json;
}

}  // namespace gemello
