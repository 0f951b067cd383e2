#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "machine/document.h"

namespace gemello {

/// The largest amount of a resource, in a limit or in a whole machine. Sums of a few do not overflow.
inline constexpr std::int64_t max_amount = std::int64_t{1} << 60;

/// Whether it is a word that is safe in paths, in lists and in Slurm's output.
[[nodiscard]] bool is_valid_name(std::string_view name);
/// Whether it is a word that `--constraint` can name.
[[nodiscard]] bool is_valid_feature(std::string_view name);

/// Reads one table of a machine file. Each reader leaves its variable alone if the key is absent, and throws `Error`
/// if the value is bad. The keys that were asked for are the right ones, so `finish` can refuse the others.
class Section {
public:
    Section(const Value& table, std::string path) : table_(&table), path_(std::move(path)) {}

    [[nodiscard]] const Value& value() const { return *table_; }
    [[nodiscard]] const std::string& name() const { return table_->key; }
    [[nodiscard]] bool has(std::string_view key) const { return table_->find(key) != nullptr; }

    /// The text of a single value, as it was written.
    [[nodiscard]] std::optional<std::string_view> scalar(std::string_view key);
    /// One short line.
    void text(std::string_view key, std::string& value);
    void name(std::string_view key, std::string& value);
    void flag(std::string_view key, bool& value);
    /// A measure that is not negative. `most` is a power of ten.
    void real(std::string_view key, double& value, double most = 1e12);
    /// With `most` at `forever`, it can be `unlimited`.
    void duration(std::string_view key, Seconds& value, Seconds least, Seconds most = forever);
    void memory(std::string_view key, std::int64_t& mib);
    /// A whole number that can end in `K`, `M`, `G`, `T` or `P`.
    void count(std::string_view key, std::int64_t& value);

    template <class T>
    void integer(std::string_view key, T& value, std::int64_t least, std::int64_t most) {
        if (const auto written = scalar(key)) value = static_cast<T>(to_integer(key, *written, least, most));
    }

    /// `choices` are in the order of the enumeration.
    template <class Enum>
    void choice(std::string_view key, Enum& value, std::span<const std::string_view> choices) {
        if (const auto written = scalar(key)) value = static_cast<Enum>(to_choice(key, *written, choices));
    }

    [[nodiscard]] std::vector<std::string> words(std::string_view key);
    /// Words that are names, none of them twice.
    [[nodiscard]] std::vector<std::string> names(std::string_view key);
    [[nodiscard]] std::vector<std::int64_t> integers(std::string_view key, std::int64_t least, std::int64_t most);

    /// Empty if the key is absent.
    [[nodiscard]] Section table(std::string_view key);
    /// The tables in this one, each of which is a `noun` with its key as its name. An override cannot make one by
    /// accident, unless it is `given`, which exists even if the file leaves it out.
    [[nodiscard]] std::vector<Section> entries(std::string_view noun, std::string_view given = "") const;

    /// Refuses a key that was not asked for, and then the lack of one that is `required`.
    void finish(std::initializer_list<std::string_view> required = {}) const;
    /// Counts a key among the right ones, though it is read elsewhere.
    void allow(std::string_view key) { known_.push_back(key); }

    /// An error at `key`, or at the table if it lacks the key.
    [[nodiscard]] Error error(std::string_view key, std::string_view cause) const;
    /// An error between two keys. It blames the one that an override set, else the first.
    [[nodiscard]] Error conflict(std::string_view key, std::string_view other, std::string_view cause) const;
    void check_name(std::string_view key, std::string_view name) const;

private:
    [[nodiscard]] Error bad(std::string_view key, std::string_view written, std::string_view expected) const;
    [[nodiscard]] std::int64_t to_integer(std::string_view key, std::string_view written, std::int64_t least,
                                          std::int64_t most) const;
    [[nodiscard]] std::size_t to_choice(std::string_view key, std::string_view written,
                                        std::span<const std::string_view> choices) const;

    const Value* table_;
    std::string path_;
    std::vector<std::string_view> known_;
};

}  // namespace gemello
