#include "placement/cpu_list.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>

#include "base/text.h"
#include "request/notation.h"

namespace gemello {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

}  // namespace

CpuList read_cpu_ids(std::string_view ids, std::int32_t count) {
    CpuList cpus(ids.empty() ? count : 0);
    std::iota(cpus.begin(), cpus.end(), 0);
    for (const std::string_view range : split(ids, ',')) {
        const std::size_t dash = range.find('-');
        const std::int32_t last = parse_number<std::uint16_t>(range.substr(dash + 1)).value_or(0);
        for (std::int32_t cpu = parse_number<std::uint16_t>(range.substr(0, dash)).value_or(0); cpu <= last; ++cpu)
            cpus.push_back(cpu);
    }
    return cpus;
}

std::string cpu_ids_of(const CpuList& cpus) {
    return cpus.empty() || cpus.back() + 1 == std::ssize(cpus) ? "" : format_ranges(cpus);
}

CpuList read_mask(std::string_view digits) {
    CpuList cpus;
    for (std::int32_t bit = 0; bit < std::ssize(digits) * 4; ++bit) {
        if ((hex_digits.find(digits[digits.size() - 1 - bit / 4]) >> bit % 4 & 1) != 0) cpus.push_back(bit);
    }
    return cpus;
}

std::string mask_of(const CpuList& cpus, std::int32_t bits) {
    std::string digits((std::max(bits, cpus.empty() ? 0 : cpus.back() + 1) + 3) / 4, '0');
    for (const std::int32_t cpu : cpus) {
        char& digit = digits[digits.size() - 1 - cpu / 4];
        digit = hex_digits[hex_digits.find(digit) | 1U << cpu % 4];
    }
    return digits;
}

std::vector<std::int32_t> device_numbers_of(std::uint64_t devices) {
    std::vector<std::int32_t> numbers;
    for (; devices != 0; devices &= devices - 1) numbers.push_back(std::countr_zero(devices));
    return numbers;
}

CpuList cpus_without(const CpuList& all, const CpuList& left_out) {
    CpuList cpus;
    std::ranges::set_difference(all, left_out, std::back_inserter(cpus));
    return cpus;
}

std::vector<std::int32_t> places_of(const NodeTopology& node, const CpuList& cpus,
                                    std::int32_t (NodeTopology::*place_of)(std::int32_t) const) {
    std::vector<std::int32_t> places;
    for (const std::int32_t cpu : cpus) {
        const std::int32_t place = (node.*place_of)(cpu);
        if (places.empty() || places.back() != place) places.push_back(place);
    }
    return places;
}

}  // namespace gemello
