#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace gemello {

/// The number behind an id. Ids are empty `enum class`es, so that one kind cannot stand in for another.
template <class Id>
[[nodiscard]] constexpr std::size_t index(Id id) {
    return static_cast<std::size_t>(id);
}

/// A vector whose positions are ids of one kind.
template <class Id, class T>
class IdVector : public std::vector<T> {
    using Base = std::vector<T>;

public:
    using Base::Base;

    [[nodiscard]] T& operator[](Id id) { return Base::operator[](index(id)); }
    [[nodiscard]] const T& operator[](Id id) const { return Base::operator[](index(id)); }
    [[nodiscard]] Id id_of(const T& element) const { return static_cast<Id>(&element - Base::data()); }

    Id add(T element) {
        Base::push_back(std::move(element));
        return id_of(Base::back());
    }

    /// The element with this `name`, by linear search.
    [[nodiscard]] std::optional<Id> find(std::string_view name) const {
        for (const T& element : *this) {
            if (element.name == name) return id_of(element);
        }
        return std::nullopt;
    }
};

}  // namespace gemello
