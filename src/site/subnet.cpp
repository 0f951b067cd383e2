#include "site/subnet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "site/conf_reader.h"
#include "site/ib_rates.h"

namespace gemello {
namespace {

/// Takes a line apart from the left. Each taker passes over blanks first.
class DumpCursor {
public:
    explicit DumpCursor(std::string_view line) : rest_(line) {}

    std::string_view word() {
        rest_ = trim(rest_);
        return take(std::min(rest_.find_first_of(" \t\""), rest_.size()), 0);
    }

    std::optional<std::string_view> between(char open, char close) {
        rest_ = trim(rest_);
        const std::size_t end = rest_.find(close, 1);
        if (!rest_.starts_with(open) || end == std::string_view::npos) return std::nullopt;
        return take(end, 1).substr(1);
    }

    /// `[3]`, perhaps followed by `[ext 6]` or a GUID in parentheses.
    std::optional<std::int32_t> port() {
        const auto number = parse_number<std::int32_t>(trim(between('[', ']').value_or("")));
        while (between('[', ']') || between('(', ')')) continue;
        return number;
    }

    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    std::string_view take(std::size_t size, std::size_t skipped) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size + skipped);
        return taken;
    }

    std::string_view rest_;
};

/// `Switch 24 "S-005442ba00003080"  # "ISR9024 Voltaire" base port 0 lid 6 lmc 0`
std::optional<Subnet::Unit> parse_unit(std::string_view line) {
    using Kind = Subnet::Unit::Kind;
    DumpCursor cursor(line);
    const std::string kind = to_lower(cursor.word());
    if (!is_listed(kind, "switch ca hca rt")) return std::nullopt;
    const auto ports = parse_number<std::int32_t>(cursor.word());
    const auto id = cursor.between('"', '"');
    if (!ports || !id) return std::nullopt;
    const std::string_view comment = cursor.rest();
    const std::size_t open = comment.find('"');
    const std::size_t close = comment.rfind('"');
    return Subnet::Unit{kind == "switch" ? Kind::a_switch
                        : kind == "rt"   ? Kind::router
                                         : Kind::adapter,
                        std::string(*id), std::string(close > open ? comment.substr(open + 1, close - open - 1) : *id),
                        *ports};
}

/// From a word such as `4xHDR` behind the comment's description.
void read_rate(std::string_view comment, Subnet::Link& link) {
    for (DumpCursor cursor(comment.substr(comment.rfind('"') + 1)); !trim(cursor.rest()).empty();) {
        const std::string word = to_lower(cursor.word());
        const std::size_t times = word.find('x');
        const auto lanes = parse_number(std::string_view(word).substr(0, times));
        for (const IbSpeed& speed : ib_speeds) {
            if (lanes > 0 && lanes <= 12 && equal_ignoring_case(word.substr(times + 1), speed.name)) {
                link.gbit_s = static_cast<double>(*lanes) * speed.lane_gbit_s;
                link.encoding = speed.encoding;
            }
        }
    }
}

}  // namespace

bool starts_subnet_unit(std::string_view line) {
    return parse_unit(line).has_value();
}

Subnet read_subnet(const std::vector<SiteLine>& lines) {
    Subnet subnet;
    std::map<std::string, std::size_t, std::less<>> by_id;
    for (const SiteLine& line : lines) {
        std::optional<Subnet::Unit> unit = parse_unit(line.text);
        if (!unit) {
            if (is_listed(DumpCursor(line.text).word(), "Switch Ca Hca Rt"))
                throw line.origin.error(
                    R"(a unit starts with its kind, ports and id, as in Switch 40 "S-0008f10400410015")");
            continue;
        }
        if (!by_id.emplace(unit->id, subnet.units.size()).second)
            throw line.origin.error(fmt::format("\"{:.100}\" is described twice", legible(unit->id)));
        unit->origin = line.origin;
        subnet.units.push_back(*std::move(unit));
    }
    std::size_t started = 0;
    for (const SiteLine& line : lines) {
        started += starts_subnet_unit(line.text) ? 1 : 0;
        if (!trim(line.text).starts_with('[') || started == 0) continue;
        DumpCursor cursor(line.text);
        const auto port = cursor.port();
        const auto peer = cursor.between('"', '"');
        const auto peer_port = cursor.port();
        if (!port && !peer) continue;  // A shell's prompt.
        if (!port || !peer || !peer_port)
            throw line.origin.error(R"(a port's line has its peer, as in [1] "S-0008f10400410015"[6])");
        const auto known = by_id.find(*peer);
        if (known == by_id.end())
            throw line.origin.error(
                fmt::format("\"{:.100}\" is not described; is the file cut short?", legible(*peer)));
        Subnet::Link link{*port, known->second, *peer_port, 0, 1, line.origin};
        read_rate(cursor.rest(), link);
        subnet.units[started - 1].links.push_back(std::move(link));
    }
    return subnet;
}

}  // namespace gemello
