#include "replay/breakdowns.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/scramble.h"

namespace gemello {

Breakdowns::Breakdowns(const Machine& machine, Instant start, Instant first) : settings_(machine.failures) {
    if (settings_.node_mtbf >= forever && settings_.outages.empty()) return;
    scheduled_ = scheduled_nodes(machine);
    reasons_.resize(machine.nodes.size());
    draws_.resize(machine.nodes.size());
    for (std::int32_t number = 0; const Outage& outage : settings_.outages) {
        const Instant begin = outage.start.from(start);
        if (begin + outage.duration > first) {
            events_.emplace(std::max(begin, first), Kind::outage_begins, number);
            if (outage.duration < forever) events_.emplace(begin + outage.duration, Kind::outage_ends, number);
        }
        ++number;
    }
    for (const NodeRange range : scheduled_.ranges()) {
        for (NodeIndex node = range.first; node < range.end && settings_.node_mtbf < forever; ++node)
            plan_failure(node, first);
    }
    if (!events_.empty()) next_ = std::get<Instant>(events_.top());
}

void Breakdowns::plan_failure(NodeIndex node, Instant from) {
    const std::uint64_t bits = scramble(scramble(scramble(settings_.seed, 0), node), draws_[node]++);
    const double uniform = std::ldexp(static_cast<double>(bits >> 11) + 0.5, -53);
    const double seconds = -std::log(uniform) * static_cast<double>(settings_.node_mtbf.count());
    events_.emplace(from + Seconds(std::max<std::int64_t>(std::llround(seconds), 1)), Kind::failure, node);
}

Breakdowns::Change Breakdowns::take() {
    std::map<NodeIndex, bool> was_down;
    Change change;
    const auto count = [&](NodeIndex node, std::int32_t reasons) {
        was_down.try_emplace(node, reasons_[node] > 0);
        reasons_[node] += reasons;
    };
    while (!events_.empty() && std::get<Instant>(events_.top()) == next_) {
        const auto [when, kind, which] = events_.top();
        events_.pop();
        if (kind == Kind::repair) {
            count(which, -1);
            plan_failure(which, when);
        } else if (kind != Kind::failure) {
            const NodeSet nodes = settings_.outages[which].nodes.intersection(scheduled_);
            if (kind == Kind::outage_begins && !settings_.outages[which].drain) change.failed.add_all(nodes);
            for (const NodeRange range : nodes.ranges()) {
                for (NodeIndex node = range.first; node < range.end; ++node)
                    count(node, kind == Kind::outage_begins ? 1 : -1);
            }
        } else if (when < calm_) {
            count(which, 1);
            change.failed.add({which, which + 1});
            events_.emplace(when + settings_.repair_time, Kind::repair, which);
        }
    }
    next_ = events_.empty() ? never : std::get<Instant>(events_.top());
    for (const auto& [node, down] : was_down) {
        if (down != (reasons_[node] > 0)) (down ? change.repaired : change.gone).add({node, node + 1});
    }
    return change;
}

}  // namespace gemello
