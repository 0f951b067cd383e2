#include "sched/switch_tree.h"

#include <algorithm>
#include <set>

namespace gemello {

SwitchTree::SwitchTree(const Machine& machine) : branches_(machine.switches.size()) {
    NodeSet seen;
    for (std::uint32_t at = 0; at < branches_.size(); ++at) {
        const TreeSwitch& each = machine.switches[at];
        branches_[at] = {.parent = at, .level = each.level};
        for (const std::size_t child : each.children) branches_[child].parent = at;
        if (each.level > 0) continue;
        // A node that hangs on several leaves counts for the first.
        NodeSet own = each.nodes;
        own.remove_all(seen);
        seen.add_all(own);
        for (const NodeRange range : own.ranges()) stretches_.push_back({range, at});
    }
    std::ranges::sort(stretches_, {}, [](const Stretch& stretch) { return stretch.nodes.first; });
    NodeSet loose = scheduled_nodes(machine);
    loose.remove_all(seen);
    const auto apart = [&](const Stretch& stretch) { return top_of(stretch.leaf) != top_of(stretches_.front().leaf); };
    has_islands_ = !loose.empty() || std::ranges::any_of(stretches_, apart);
}

std::uint32_t SwitchTree::top_of(std::uint32_t branch) const {
    while (branches_[branch].parent != branch) branch = branches_[branch].parent;
    return branch;
}

template <class Visit>
void SwitchTree::for_each_leaf(NodeRange nodes, Visit visit) const {
    std::size_t at =
        partition_index(stretches_, [&](const Stretch& stretch) { return stretch.nodes.end <= nodes.first; });
    for (; at < stretches_.size() && stretches_[at].nodes.first < nodes.end; ++at) {
        const NodeRange own = stretches_[at].nodes;
        visit(stretches_[at].leaf, NodeRange{std::max(own.first, nodes.first), std::min(own.end, nodes.end)});
    }
}

std::int32_t SwitchTree::leaves_under(std::span<const Offer> taken) const {
    std::set<std::uint32_t> leaves;
    for (const Offer& offer : taken) {
        if (offer.taken > 0)
            for_each_leaf({offer.node, offer.node + offer.taken},
                          [&](std::uint32_t leaf, NodeRange) { leaves.insert(leaf); });
    }
    return static_cast<std::int32_t>(leaves.size());
}

void SwitchTree::count_nodes() {
    for (const std::uint32_t at : counted_) branches_[at] = {branches_[at].parent, branches_[at].level};
    counted_.clear();
    leaves_.clear();
    const auto count = [this](std::uint32_t at, NodeCount nodes, std::int64_t weight, bool used) {
        Branch& branch = branches_[at];
        if (branch.nodes == 0) counted_.push_back(at);
        branch.lightest = branch.nodes == 0 ? weight : std::min(branch.lightest, weight);
        branch.nodes += nodes;
        branch.used |= used;
    };
    for (const Part& part : parts_) count(part.leaf, part.vacancy.nodes.size(), part.vacancy.weight, part.taken);
    leaves_ = counted_;
    if (!std::ranges::is_sorted(leaves_)) std::ranges::sort(leaves_);
    for (const std::uint32_t leaf : leaves_) {
        const Branch below = branches_[leaf];
        for (std::uint32_t at = leaf; branches_[at].parent != at;)
            count(at = branches_[at].parent, below.nodes, below.lightest, below.used);
    }
}

bool SwitchTree::keep_top_switch(const Picks& picks) {
    const bool pinned = std::ranges::any_of(parts_, &Part::taken);
    const Branch* top = nullptr;
    for (const Branch& branch : branches_) {
        if (pinned ? branch.used && (top == nullptr || branch.level > top->level)
                   : branch.nodes > 0 && picks.has_nodes_enough(branch.nodes) &&
                         (top == nullptr || (branch.level >= top->level && branch.lightest <= top->lightest))) {
            top = &branch;
        }
    }
    if (top == nullptr) return false;
    if (!has_islands_ && &branches_[top->parent] == top) return true;
    const auto is_outside = [&](const Part& part) {
        std::uint32_t at = part.leaf;
        while (&branches_[at] != top && branches_[at].parent != at) at = branches_[at].parent;
        return &branches_[at] != top;
    };
    if (std::ranges::any_of(parts_, [&](const Part& part) { return part.taken && is_outside(part); })) return false;
    std::erase_if(parts_, is_outside);
    return true;
}

// Leaves only the lightest nodes that are enough. All of them are needed but those of the last weight.
bool SwitchTree::take_lighter_nodes(Picks& picks) {
    Supply supply;
    std::int64_t heaviest = -unlimited;
    do {
        std::int64_t next = unlimited;
        for (const Part& part : parts_) {
            if (!part.taken && part.vacancy.weight > heaviest) next = std::min(next, part.vacancy.weight);
        }
        if (next == unlimited) return false;
        heaviest = next;
        for (const Part& part : parts_) {
            if (!part.taken && part.vacancy.weight == heaviest) supply.add(part.vacancy);
        }
    } while (!picks.is_met_by(supply));
    std::erase_if(parts_, [&](const Part& part) { return !part.taken && part.vacancy.weight > heaviest; });
    for (Part& part : parts_) {
        if (part.taken || part.vacancy.weight == heaviest) continue;
        picks.take(part.vacancy, picks.wanted_of(part.vacancy));
        part.taken = true;
    }
    return true;
}

void SwitchTree::fill_leaf(std::uint32_t leaf, Picks& picks) {
    for (const Part& part : parts_) {
        if (part.leaf == leaf && !part.taken) picks.take(part.vacancy, picks.wanted_of(part.vacancy));
    }
}

void SwitchTree::add_distances(std::uint32_t from) {
    for (const std::uint32_t leaf : leaves_) {
        if (branches_[leaf].used) continue;
        // A parent comes after its children.
        for (std::uint32_t one = leaf, other = from; one != other; ++branches_[leaf].distance) {
            std::uint32_t& lower = one < other ? one : other;
            if (branches_[lower].parent == lower) break;
            lower = branches_[lower].parent;
        }
    }
}

// Positive if `one` is the better leaf for so many more nodes.
int SwitchTree::compare(std::uint32_t one, std::uint32_t other, std::int64_t nodes) const {
    const auto sign = [](std::int64_t difference) { return difference > 0 ? 1 : difference < 0 ? -1 : 0; };
    for (;;) {
        const Branch& a = branches_[one];
        const Branch& b = branches_[other];
        if ((a.nodes >= nodes) != (b.nodes >= nodes)) return a.nodes >= nodes ? 1 : -1;
        if (a.nodes >= nodes && a.nodes != b.nodes) return sign(b.nodes - a.nodes);
        if (a.nodes >= nodes || a.parent == b.parent || (a.parent == one && b.parent == other))
            return a.nodes != b.nodes ? sign(a.nodes - b.nodes) : sign(b.level - a.level);
        one = a.parent;
        other = b.parent;
    }
}

void SwitchTree::pick(std::span<const Vacancy> vacancies, Picks& picks) {
    parts_.clear();
    for (const Vacancy& vacancy : vacancies) {
        for_each_leaf(vacancy.nodes, [&](std::uint32_t leaf, NodeRange nodes) {
            parts_.emplace_back(Part{vacancy, leaf, vacancy.required}).vacancy.nodes = nodes;
        });
    }
    count_nodes();
    const std::size_t all_parts = parts_.size();
    const std::int64_t all_nodes = picks.nodes_left();
    if (!keep_top_switch(picks) || !take_lighter_nodes(picks)) return;
    if (parts_.size() != all_parts || picks.nodes_left() != all_nodes) count_nodes();
    for (const std::uint32_t leaf : leaves_) {
        if (branches_[leaf].used) fill_leaf(leaf, picks);
    }
    for (const std::uint32_t at : counted_) {
        if (branches_[at].used && picks.wants_more()) add_distances(at);
    }
    while (picks.wants_more()) {
        std::optional<std::uint32_t> best;
        for (const std::uint32_t leaf : leaves_) {
            if (branches_[leaf].used) continue;
            const std::int64_t nearer = best ? branches_[*best].distance - branches_[leaf].distance : 0;
            if (!best || (nearer >= 0 && compare(leaf, *best, picks.nodes_left()) >= (nearer > 0 ? 0 : 1))) best = leaf;
        }
        if (!best) return;
        fill_leaf(*best, picks);
        branches_[*best].used = true;
        if (picks.wants_more()) add_distances(*best);
    }
}

}  // namespace gemello
