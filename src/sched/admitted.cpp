#include "sched/admitted.h"

#include <algorithm>

#include "request/admission.h"

namespace gemello {

Admitted summarise(const std::vector<Route>& routes, const Route& shown, const Associations& associations) {
    const Shape& shape = *shown.shape;
    Admitted admitted{.account = associations[shown.terms->association].account,
                      .qos = shown.terms->qos,
                      .time_limit = shown.time_limit,
                      .requested = shape.asked.tres,
                      .tasks = shape.asked.tasks,
                      .cpus_per_task = shape.asked.cpus_per_task,
                      .min_cpus_per_node = shape.asked.min_cpus_per_node,
                      .memory_per = shape.asked.memory_per,
                      .memory_mib = shape.asked.memory_mib,
                      .exclusive = shape.exclusive};
    admitted.requested[Tres::node] = std::max(shape.asked.tres[Tres::node], shape.least[Tres::node]);
    for (const Route& route : routes) admitted.partitions.push_back(route.terms->partition);
    return admitted;
}

}  // namespace gemello
