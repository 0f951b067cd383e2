#include "request/constraint.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {
namespace {

/// Reads a constraint, consuming its text. Slurm allows one pair of brackets, and no parentheses within others.
class ConstraintReader {
public:
    ConstraintReader(const Machine& machine, std::string_view text)
        : machine_(machine), all_({0, machine.node_types.back().nodes.end}), rest_(text) {}

    std::optional<Constraint> read() && {
        int terms = 0;
        NodeSet nodes = chain([&] {
            ++terms;
            return skip('[') ? bracket() : counted();
        });
        if (malformed_ || !rest_.empty()) return std::nullopt;
        // A count that stands alone leaves the job's other nodes free.
        if (terms == 1 && !result_.counts.empty()) nodes = all_;
        if (result_.alternatives.empty()) result_.alternatives.push_back(nodes);
        for (NodeSet& alternative : result_.alternatives) alternative = alternative.intersection(nodes);
        return std::move(result_);
    }

private:
    bool skip(char c) {
        if (!rest_.starts_with(c)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    bool skip_and() { return skip('&') || skip(','); }

    std::string_view word() {
        const std::string_view found = rest_.substr(0, rest_.find_first_of("&,|()[]*"));
        rest_.remove_prefix(found.size());
        return found;
    }

    /// Terms that are joined by operators. An operator at the very end is ignored.
    template <class Term>
    NodeSet chain(Term term) {
        NodeSet nodes = term();
        while (!malformed_) {
            const bool either = skip('|');
            if ((!either && !skip_and()) || rest_.empty()) break;
            if (either) {
                nodes.add_all(term());
            } else {
                nodes = nodes.intersection(term());
            }
        }
        return nodes;
    }

    NodeSet feature() {
        const std::string_view name = word();
        NodeSet nodes;
        for (const NodeType& type : machine_.node_types) {
            if (std::ranges::count(type.slurm.features, name) > 0) nodes.add(type.nodes);
        }
        malformed_ |= nodes.empty();
        return nodes;
    }

    NodeSet counted() {
        const bool grouped = skip('(');
        NodeSet nodes = grouped ? chain([this] { return feature(); }) : feature();
        malformed_ |= grouped && !skip(')');
        if (skip('*')) {
            result_.counts.push_back({nodes, parse_number<NodeCount>(word()).value_or(0)});
            malformed_ |= result_.counts.back().nodes <= 0;
        }
        return nodes;
    }

    /// `[a|b]` lists alternatives, and `[a*1&b*2]` counts.
    NodeSet bracket() {
        malformed_ |= !result_.alternatives.empty();
        const std::size_t counts_before = result_.counts.size();
        NodeSet any;
        bool joined = false;
        for (bool more = true; more && !malformed_;) {
            any.add_all(result_.alternatives.emplace_back(counted()));
            const bool both = skip_and();
            joined |= both;
            more = both || skip('|');
        }
        const bool has_counts = result_.counts.size() > counts_before;
        malformed_ |= !skip(']') || (joined && !has_counts);
        if (!has_counts) return any;
        result_.alternatives = {all_};
        return all_;
    }

    const Machine& machine_;
    NodeSet all_;
    std::string_view rest_;
    Constraint result_;
    bool malformed_ = false;
};

}  // namespace

std::optional<Constraint> read_constraint(const Machine& machine, std::string_view text) {
    return ConstraintReader(machine, text).read();
}

}  // namespace gemello
