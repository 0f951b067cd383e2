#include "request/constraint.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {
namespace {

constexpr int max_depth = 64;

/// Evaluates a constraint for one node type, consuming its text.
struct Evaluation {
    const Machine& machine;
    const NodeType& type;
    std::string_view rest;

    bool skip(char c) {
        if (!rest.starts_with(c)) return false;
        rest.remove_prefix(1);
        return true;
    }

    std::string_view word() {
        const std::string_view found = rest.substr(0, rest.find_first_of("&,|()[]*"));
        rest.remove_prefix(found.size());
        return found;
    }

    std::optional<bool> feature() {
        const std::string_view name = word();
        const auto has = [name](const NodeType& other) { return std::ranges::count(other.slurm.features, name) > 0; };
        if (std::ranges::none_of(machine.node_types, has)) return std::nullopt;
        return has(type);
    }

    std::optional<bool> term(int depth) {
        const char closing = skip('(') ? ')' : skip('[') ? ']' : '\0';
        const auto value = closing == '\0' ? feature() : expression(depth + 1);
        if (closing != '\0' && !skip(closing)) return std::nullopt;
        if (skip('*') && !parse_number<std::uint32_t>(word())) return std::nullopt;
        return value;
    }

    std::optional<bool> expression(int depth) {
        if (depth > max_depth) return std::nullopt;
        auto value = term(depth);
        while (value) {
            const bool either = skip('|');
            if (!either && !skip('&') && !skip(',')) break;
            const auto next = term(depth);
            if (!next) return std::nullopt;
            value = either ? *value || *next : *value && *next;
        }
        return value;
    }
};

}  // namespace

std::optional<NodeSet> nodes_with_features(const Machine& machine, std::string_view constraint) {
    NodeSet nodes;
    for (const NodeType& type : machine.node_types) {
        Evaluation evaluation{machine, type, constraint};
        const auto meets = evaluation.expression(0);
        if (!meets || !evaluation.rest.empty()) return std::nullopt;
        if (*meets) nodes.add(type.nodes);
    }
    return nodes;
}

}  // namespace gemello
