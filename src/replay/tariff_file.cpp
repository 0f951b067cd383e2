#include "replay/tariff_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/csv_table.h"
#include "base/text.h"
#include "trace/dates.h"

namespace gemello {
namespace {

constexpr std::size_t max_rates = 10'000'000;

enum TariffColumn : std::uint8_t { date_column, clock_column, price_column, carbon_column };

bool mentions(std::string_view heading, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return heading.find(word) != heading.npos; });
}

std::optional<std::size_t> tariff_column(std::string_view heading) {
    if (mentions(heading, {"carbon", "co2", "co₂", "intensity"})) return carbon_column;
    if (mentions(heading, {"price", "cost", "tariff", "/kwh", "/mwh", "_kwh", "_mwh"})) return price_column;
    if (heading.starts_with("date") || heading == "day") return date_column;
    for (const std::string_view start : {"time", "start", "from", "hour"}) {
        if (heading.starts_with(start)) return clock_column;
    }
    return std::nullopt;
}

bool is_tariff_header(const CsvTable& table) {
    return (table.has(date_column) || table.has(clock_column)) && (table.has(price_column) || table.has(carbon_column));
}

/// `8:00`, `08:00:00`.
std::optional<Seconds> time_of_day(std::string_view text) {
    const auto colons = std::ranges::count(text, ':');
    if (colons == 0 || text.find_first_not_of("0123456789:") != text.npos) return std::nullopt;
    const auto time = parse_slurm_duration(std::string(text) + (colons == 1 ? ":00" : ""));
    return time && *time < std::chrono::days(1) ? time : std::nullopt;
}

class TariffReader {
public:
    TariffReader(const PowerSettings& power, Instant origin)
        : table_(power.prices, {{"date", "time", "price", "carbon"},
                                tariff_column,
                                is_tariff_header,
                                "a column time, and one of price and carbon"}),
          origin_(origin),
          constant_{{}, power.price_per_kwh, power.carbon_g_kwh} {}

    Tariff read() && {
        while (table_.next()) {
            if (rows_.size() == max_rates)
                throw table_.error(fmt::format("a file can have at most {} prices", with_commas(max_rates)));
            rows_.push_back(read_row());
        }
        if (rows_.empty()) throw Error(table_.file(), 0, "it has a header, but no price");
        if (day_counts_ == rows_.size()) {
            throw Error(table_.file(), rows_.front().line,
                        "its times may be a spreadsheet's count of days; format them as 2025-01-31T23:00 or, if they "
                        "are seconds, name the column time_s");
        }
        // A date that might have had its day or its month first goes by the rest of the file.
        for (const auto& [position, text] : unclear_) rows_[position].rate.from = date_of(text, rows_[position].line);
        std::ranges::stable_sort(rows_, {}, [](const Row& row) { return row.rate.from; });
        Tariff tariff{.daily = daily_.value_or(false)};
        tariff.rates.reserve(rows_.size());
        for (const Row& row : rows_) {
            const Tariff::Rate* last = tariff.rates.empty() ? nullptr : &tariff.rates.back();
            if (last == nullptr || last->from != row.rate.from) {
                tariff.rates.push_back(row.rate);
            } else if (last->price != row.rate.price || last->carbon_g != row.rate.carbon_g) {
                throw Error(table_.file(), row.line,
                            "an earlier row has other figures for this time; times without a zone are in UTC");
            }
        }
        return tariff;
    }

private:
    struct Row {
        Tariff::Rate rate;
        std::int64_t line = 0;
    };

    Row read_row() {
        Row row{constant_, table_.line()};
        row.rate.from = read_time();
        if (table_.has(price_column)) {
            const std::string& heading = table_.heading(price_column);
            const double unit = mentions(heading, {"mwh"}) ? 1e-3 : mentions(heading, {"cent", "ct/"}) ? 1e-2 : 1;
            row.rate.price = table_.number(price_column) * unit;
        }
        if (table_.has(carbon_column)) {
            const std::string& heading = table_.heading(carbon_column);
            const double mass = mentions(heading, {"kg"})                        ? 1e3
                                : mentions(heading, {"_t_", "(t", "tco", " t/"}) ? 1e6
                                                                                 : 1;
            row.rate.carbon_g = table_.number(carbon_column) * mass / (mentions(heading, {"mwh"}) ? 1e3 : 1);
        }
        if (std::abs(row.rate.price) > 1e6) throw table_.error("the price of a kWh must be between -1e6 and 1e6");
        if (row.rate.carbon_g < 0 || row.rate.carbon_g > 1e4)
            throw table_.error("the carbon must be from 0 to 10,000 g for a kWh");
        return row;
    }

    Instant read_time() {
        std::string clock(table_.cell(clock_column));
        const std::string_view day = table_.cell(date_column);
        if (clock.empty() && day.empty()) throw table_.error("it has no time");
        const bool numbered = !clock.empty() && parse_number<double>(table_.numeral(clock_column));
        const TariffColumn first = day.empty() ? clock_column : date_column;
        const double count = parse_number<double>(table_.numeral(first)).value_or(0);
        // Those of the years 1982 to 2118.
        if (count > 30'000 && count < 80'000 && !mentions(table_.heading(first), {"_s", "(s)", "second"}))
            ++day_counts_;
        if (numbered && table_.heading(clock_column).starts_with("hour")) {
            const double hour = table_.number(clock_column);
            if (hour < 0 || hour >= 24) throw table_.error("an hour must be from 0 to 23");
            clock = format_duration(Seconds(std::llround(3600 * hour)));
        }
        const auto of_day = day.empty() ? time_of_day(clock) : std::nullopt;
        if (std::exchange(daily_, of_day.has_value()) == !of_day)
            throw table_.error("times of day are mixed with other times");
        if (of_day) return Instant(*of_day);
        if (day.empty() && numbered) {
            const double seconds = table_.number(clock_column, true);
            if (seconds < 0 || seconds >= 1e11) throw table_.error("a time in seconds must be from 0 to 1e11");
            // Smaller ones would be in the first 30 years of Unix.
            return (seconds < 1e9 ? origin_ : Instant()) + Seconds(std::llround(seconds));
        }
        const bool has_unit = day.empty() && clock.find_first_of("-:") == clock.npos;
        if (const auto after = has_unit ? parse_duration(to_lower(clock)) : std::nullopt; after && *after < forever)
            return origin_ + *after;
        const std::string text(trim(fmt::format("{} {}", day, clock)));
        if (const auto date = dates_.read(text)) return *date;
        unclear_.emplace_back(rows_.size(), text);
        return {};
    }

    Instant date_of(const std::string& text, std::int64_t line) {
        if (const auto date = dates_.read(text)) return *date;
        const bool either = dates_.fault().starts_with("may have the day");
        throw Error(table_.file(), line,
                    fmt::format("\"{:.100}\" {}; write it as 2025-01-31T23:00, as a time of day, or as seconds",
                                legible(text), either ? "may have the day or the month first" : "is not a time"));
    }

    CsvTable table_;
    Instant origin_;
    Tariff::Rate constant_;
    DateReader dates_;
    std::optional<bool> daily_;
    std::size_t day_counts_ = 0;
    std::vector<Row> rows_;
    std::vector<std::pair<std::size_t, std::string>> unclear_;
};

}  // namespace

Tariff read_tariff(const PowerSettings& power, Instant origin) {
    if (power.prices.empty()) return {{{origin, power.price_per_kwh, power.carbon_g_kwh}}};
    return TariffReader(power, origin).read();
}

}  // namespace gemello
