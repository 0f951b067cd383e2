#include "power/sleepers.h"

#include <algorithm>
#include <span>
#include <utility>

namespace gemello {

Sleepers::Sleepers(const Machine& machine, Instant start)
    : after_(machine.power.suspend_after), beds_(machine.nodes.size()) {
    for (const NodeType& type : machine.node_types) {
        if (type.role != NodeRole::compute) continue;
        const NodeWatts node(type.hardware);
        std::fill_n(beds_.begin() + type.nodes.first, type.nodes.size(),
                    Bed{start + after_, to_milliwatts(node.idle() - node.suspended), 0, false, true});
        dozing_.push_back({type.nodes, start + after_});
    }
}

NodeCount Sleepers::occupy(const Allocation& allocation) {
    const NodeCount before = count_;
    for (const Share& share : allocation.shares) {
        for (Bed& bed : std::span(beds_).subspan(share.nodes.first, share.nodes.size())) {
            ++bed.jobs;
            bed.due = never;
            if (!std::exchange(bed.asleep, false)) continue;
            --count_;
            saved_ -= bed.saves;
        }
    }
    return before - count_;
}

void Sleepers::vacate(const Allocation& allocation, Instant now) {
    for (const Share& share : allocation.shares) {
        for (Bed& bed : std::span(beds_).subspan(share.nodes.first, share.nodes.size())) {
            if (--bed.jobs == 0 && bed.may_sleep) bed.due = now + after_;
        }
        dozing_.push_back({share.nodes, now + after_});
    }
}

void Sleepers::advance(Instant now) {
    for (; next() <= now; dozing_.pop_front()) {
        const NodeRange nodes = dozing_.front().nodes;
        for (Bed& bed : std::span(beds_).subspan(nodes.first, nodes.size())) {
            if (bed.due > now || std::exchange(bed.asleep, true)) continue;
            ++count_;
            saved_ += bed.saves;
        }
    }
}

NodeSet Sleepers::nodes() const {
    NodeSet asleep;
    for (NodeIndex node = 0; node < std::ssize(beds_); ++node) {
        if (beds_[node].asleep) asleep.add({node, node + 1});
    }
    return asleep;
}

}  // namespace gemello
