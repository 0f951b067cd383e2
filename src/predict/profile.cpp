#include "predict/profile.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/si.h"
#include "base/text.h"
#include "machine/read.h"
#include "predict/team.h"

namespace gemello {
namespace {

constexpr std::size_t max_exchanges = 1000;

void read_size(Section& section, std::string_view key, double& bytes) {
    const auto written = section.scalar(key);
    if (!written) return;
    const auto parsed = parse_bytes(*written);
    if (!parsed) throw section.error(key, fmt::format(R"("{:.80}" is not a size, such as 2e9 or "64G")", *written));
    bytes = *parsed;
}

void read_positive(Section& section, std::string_view key, double& value, double most) {
    section.real(key, value, most);
    if (value == 0) throw section.error(key, "must be more than 0");
}

void read_step(Section step, ApplicationProfile& profile) {
    step.real("flops", profile.flops, 1e30);
    try {
        if (const auto written = step.scalar("precision")) profile.precision = precision_named(*written);
    } catch (const Error& error) {
        throw step.error("precision", error.what());
    }
    read_positive(step, "flop_efficiency", profile.flop_efficiency, 1);
    read_size(step, "bytes", profile.bytes);
    read_positive(step, "byte_efficiency", profile.byte_efficiency, 1);
    step.real("serial_s", profile.serial_s, 1e9);
    step.finish();
}

void read_exchanges(const Section& exchanges, ApplicationProfile& profile) {
    constexpr std::array<std::string_view, 3> kinds{"halo", "allreduce", "alltoall"};
    if (exchanges.value().items.size() > max_exchanges)
        throw exchanges.error("", fmt::format("there can be at most {}", max_exchanges));
    for (Section& section : exchanges.entries("exchange")) {
        auto& talk = profile.exchanges.emplace_back(ApplicationProfile::Talk{section.name()});
        section.choice("pattern", talk.kind, kinds);
        read_size(section, "bytes", talk.bytes);
        section.real("count", talk.count);
        section.finish({"pattern", "bytes"});
    }
}

/// Line ends, blanks and comments make no difference.
bool says_the_same(const Value& a, const Value& b) {
    return a.key == b.key && a.text == b.text && std::ranges::equal(a.items, b.items, says_the_same);
}

ApplicationProfile parse_profile(const std::string& file, const Value& document) {
    Section top(document, "");
    ApplicationProfile profile{.name = legible(std::filesystem::path(file).stem().string())};
    top.text("name", profile.name);
    top.name("node_type", profile.node_type);
    top.choice("runs_on", profile.on_cpus, std::array<std::string_view, 2>{"gpu", "cpu"});
    top.choice("scaling", profile.weak, std::array<std::string_view, 2>{"strong", "weak"});
    read_positive(top, "steps", profile.steps, 1e15);
    read_size(top, "memory", profile.memory_bytes);
    profile.sizes = top.integers("nodes", 1, max_nodes);
    const Section step = top.table("step");
    const Section exchanges = top.table("exchanges");
    Section io = top.table("io");
    top.finish();
    read_step(step, profile);
    if (profile.flops + profile.bytes == 0)
        throw top.error("step", "a profile needs a table [step] with flops or bytes");
    read_exchanges(exchanges, profile);
    read_size(io, "read_bytes", profile.read_bytes);
    read_size(io, "write_bytes", profile.write_bytes);
    read_positive(io, "every", profile.io_every, 1e15);
    io.name("area", profile.area);
    io.finish();
    return profile;
}

}  // namespace

ApplicationProfile read_profile(const std::string& name) {
    std::error_code ignored;
    const bool is_file =
        name.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(name, ignored);
    const Value own = is_file ? parse_document(name, read_document_file(name)) : Value();
    std::vector<std::string> known;
    for (const ExampleProfile& example : example_profiles()) {
        known.emplace_back(example.name);
        const Value document = parse_document(name, example.text);
        if (is_file ? !says_the_same(own, document) : !equal_ignoring_case(name, example.name)) continue;
        ApplicationProfile profile = parse_profile(name, document);
        profile.example = example.name;
        return profile;
    }
    if (!is_file) throw Error(unknown("application", name, known));
    return parse_profile(name, own);
}

}  // namespace gemello
