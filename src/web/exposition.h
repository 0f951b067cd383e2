#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace gemello {

/// Prometheus's text format, version 0.0.4.
class Exposition {
public:
    using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

    /// Starts a family of gauges. One whose name ends in `_total`, which Prometheus keeps for counters, has no type.
    Exposition& family(std::string name, std::string_view help);
    /// A label's value may be any bytes.
    Exposition& sample(double value, Labels labels = {});

    [[nodiscard]] std::string text() && { return std::move(text_); }

private:
    std::string text_;
    std::string name_;
};

}  // namespace gemello
