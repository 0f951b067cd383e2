#include <algorithm>

#include "live/step_records.h"

namespace gemello {
namespace {

/// Of tasks that used the same, the first counts, whichever ended first.
void merge_measure(Measure& into, const Measure& other) {
    if (std::pair(other.most, -other.most_task) > std::pair(into.most, -into.most_task)) {
        into.most = other.most;
        into.most_task = other.most_task;
        into.most_node = other.most_node;
    }
    if (std::pair(other.least, other.least_task) < std::pair(into.least, into.least_task)) {
        into.least = other.least;
        into.least_task = other.least_task;
        into.least_node = other.least_node;
    }
    into.total += other.total;
}

}  // namespace

void Usage::add(const Usage& other) {
    user_ms += other.user_ms;
    system_ms += other.system_ms;
    max_rss_kib = std::max(max_rss_kib, other.max_rss_kib);
}

void Usage::add_tasks(const Usage& other) {
    add(other);
    if (other.tasks == 0) return;
    for (const auto measure :
         {&Usage::cpu_ms, &Usage::rss_kib, &Usage::vm_kib, &Usage::pages, &Usage::read_bytes, &Usage::written_bytes}) {
        if (tasks == 0) {
            this->*measure = other.*measure;
        } else {
            merge_measure(this->*measure, other.*measure);
        }
    }
    tasks += other.tasks;
}

}  // namespace gemello
