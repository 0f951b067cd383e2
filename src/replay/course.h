#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

/// Figures over spans of one length, of which the last may be shorter: the rows of `load.csv` or `power.csv`.
class Course {
public:
    struct Column {
        std::string_view name;
        int decimals = 0;
        bool is_bound = false;  ///< Spans together have their largest, not their mean.
    };

    static const std::vector<Column> load_columns;
    /// Those that are drawn. A cap of 0 is none.
    static const std::vector<Column> power_columns;

    explicit Course(const std::vector<Column>& columns) : columns_(&columns) {}

    /// `figures` has one for each column.
    void add(std::int64_t time_s, std::int64_t duration_s, const std::vector<double>& figures);

    [[nodiscard]] std::int64_t start_s() const { return start_s_; }
    /// With so many spans made one.
    [[nodiscard]] std::string json(std::size_t together = 1) const;
    [[nodiscard]] std::string csv() const;

private:
    const std::vector<Column>* columns_;
    std::int64_t start_s_ = 0;
    std::vector<std::int64_t> durations_s_;
    std::vector<double> figures_;  ///< Row by row.
};

}  // namespace gemello
