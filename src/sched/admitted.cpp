#include "sched/admitted.h"

#include <algorithm>

#include "request/admission.h"

namespace gemello {

Admitted summarise(const std::vector<Route>& routes, const Route& shown, const Associations& associations) {
    const Shape& shape = *shown.shape;
    // Of several partitions, Slurm totals the request for the first that the job names, and tries the last first.
    const auto fits = std::ranges::find_if(routes, [](const Route& route) { return !route.shape->refusal; });
    Admitted admitted{.account = associations[shown.terms->association].account,
                      .qos = shown.terms->qos,
                      .time_limit = shown.time_limit,
                      .requested = routes.back().shape->asked.tres,
                      .tasks = shape.asked.tasks,
                      .cpus_per_task = shape.asked.cpus_per_task,
                      .min_cpus_per_node = shape.asked.min_cpus_per_node,
                      .memory_per = shape.asked.memory_per,
                      .memory_mib = shape.asked.memory_mib,
                      .exclusive = shape.exclusive,
                      .max_nodes = shape.asked.max_nodes,
                      .nodes = fits != routes.end() ? fits->shape->nodes_when_idle : shape.asked.nodes,
                      .estimated_nodes = shape.asked.nodes,
                      .cpus = shape.asked.cpus};
    for (const Route& route : routes) admitted.partitions.push_back(route.terms->partition);
    return admitted;
}

}  // namespace gemello
