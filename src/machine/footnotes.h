#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/provenance.h"

namespace gemello {

/// The marks by which a printed page tells where its figures come from. It points into the figures.
class Footnotes {
public:
    explicit Footnotes(std::span<const Figure> figures);

    /// `text`, followed by `*` if `key` of `table`, or a key in it, is assumed, and by `!` if `--set` gave it.
    [[nodiscard]] std::string mark(std::string text, std::string_view table, std::string_view key) const;
    /// The numbers of the works that a table draws on, as `[1,2]`.
    [[nodiscard]] std::string references(std::string_view table) const;
    /// `[2] table 3`, `assumed` or `--set`.
    [[nodiscard]] std::string cite(const Citation& source) const;

    /// A line for each numbered work.
    [[nodiscard]] std::string works() const;
    /// `works`, and a line for each mark that is in use.
    [[nodiscard]] std::string legend() const;

private:
    [[nodiscard]] std::vector<const Figure*> under(std::string_view key) const;

    std::map<std::string_view, const Figure*> by_key_;
    std::map<std::string_view, std::size_t> numbers_;
    std::vector<std::string_view> works_;
    bool any_assumed_ = false;
    bool any_overridden_ = false;
};

}  // namespace gemello
