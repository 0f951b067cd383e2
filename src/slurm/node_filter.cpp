#include "slurm/node_filter.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/text.h"

namespace gemello {
namespace {

bool never_in_a_twin(NodeState /*state*/) {
    return false;
}

/// Any start of a name stands for the first state that has it.
constexpr std::pair<std::string_view, NodeFilter::Test> node_state_tests[] = {
    {"unknown", never_in_a_twin},
    {"down", [](NodeState state) { return state.base == NodeState::Base::down; }},
    {"idle", [](NodeState state) { return state.base == NodeState::Base::idle; }},
    {"allocated", [](NodeState state) { return state.has_jobs(); }},
    {"mixed", [](NodeState state) { return state.base == NodeState::Base::mixed && !state.drain; }},
    {"future", never_in_a_twin},
    {"drain", [](NodeState state) { return state.drain; }},
    {"drained", [](NodeState state) { return state.drain && !state.is_busy(); }},
    {"draining", [](NodeState state) { return state.drain && state.is_busy(); }},
    {"drng", [](NodeState state) { return state.drain && state.is_busy(); }},
    {"reserved", [](NodeState state) { return state.reserved; }},
    {"resv", [](NodeState state) { return state.reserved; }},
    {"completing", [](NodeState state) { return state.completing; }},
    {"maint", [](NodeState state) { return state.maintenance; }},
    {"powered_down", [](NodeState state) { return state.powered_down; }},
    {"all", [](NodeState) { return true; }},
};

constexpr std::string_view absent_node_states[] = {
    "cloud", "fail",       "futr",          "no_respond",  "npc",     "perfctrs",      "planned",
    "plnd",  "power_down", "powering_down", "powering_up", "reboot^", "reboot_issued", "reboot_requested"};

NodeFilter::Test node_state_test(std::string_view given) {
    const std::string word = to_lower(given);
    for (const auto& [name, test] : node_state_tests) {
        if (word == "all" ? name == word : name.starts_with(word)) return test;
    }
    if (std::ranges::any_of(absent_node_states, [&](std::string_view name) { return name.starts_with(word); }))
        return never_in_a_twin;
    throw SlurmError(fmt::format(
        "Bad state string: \"{}\"\nvalid states: unknown,down,idle,allocated,?,mixed,future,drain,drained,draining,"
        "no_respond,reserved,perfctrs,cloud,completing,powering_down,powered_down,power_down,powering_up,fail,maint,"
        "reboot,reboot^,unknown",
        given));
}

}  // namespace

NodeFilter::NodeFilter(const QueryOptions& options) {
    if (const auto list = options.value("nodes")) {
        const auto names = expand_hostlist(*list);
        names_.emplace(names.begin(), names.end());
    }
    if (options.has("dead")) names_.emplace();
    const std::string states = options.value("states").value_or(options.has("list-reasons") ? "down,drain" : "all");
    needs_all_ = states.find('&') != std::string::npos;
    for (const std::string_view word : split(states, needs_all_ ? '&' : ',')) {
        if (!word.empty()) tests_.push_back(node_state_test(word));
    }
}

bool NodeFilter::admits(const std::string& name, NodeState state) const {
    if (names_ && !names_->contains(name)) return false;
    const auto passes = [&](Test test) { return test(state); };
    return needs_all_ ? std::ranges::all_of(tests_, passes) : std::ranges::any_of(tests_, passes);
}

}  // namespace gemello
