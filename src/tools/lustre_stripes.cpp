#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/units.h"
#include "tools/lustre.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::array<OptionSyntax, 8> getstripe_options{{
    {"stripe-count", 'c', "", "only the number of stripes"},
    {"stripe-size", 'S', "", "only their size"},
    {"stripe-index", 'i', "", "only the first target"},
    {"pool", 'p', "", "only the pool"},
    {"directory", 'd', "", "a folder itself, and not what it holds"},
    {"recursive", 'r', "", "all that is below a folder"},
    {"quiet", 'q', "", "only the targets"},
    {"verbose", 'v', "", "changes nothing"},
}};

constexpr std::array<OptionSyntax, 6> setstripe_options{{
    {"stripe-count", 'c', "N", "the number of stripes; -1 for all targets, 0 for the default"},
    {"stripe-size", 'S', "SIZE", "a multiple of 64K; 0 for the default"},
    {"stripe-index", 'i', "N", "the first target; -1 for any"},
    {"pool", 'p', "NAME", "the kind of servers"},
    {"component-end", 'E', "SIZE", "of a progressive layout, of which the twin keeps the last count and size"},
    {"delete", 'd', "", "give a folder the default layout again"},
}};

/// With one field asked for, only its value; with several, their names too.
std::string chosen_fields(const LfsWords& words, const StripeLayout& layout, std::string_view prefix) {
    std::vector<std::pair<std::string, std::string>> fields;
    if (words.has("stripe-count")) fields.emplace_back("stripe_count:  ", std::to_string(layout.count));
    if (words.has("stripe-size")) fields.emplace_back("stripe_size:   ", std::to_string(layout.bytes));
    if (words.has("stripe-index")) fields.emplace_back("stripe_offset: ", std::to_string(layout.offset));
    if (words.has("pool")) fields.emplace_back("pool:          ", layout.pool.servers->name);
    std::string text;
    for (const auto& [name, value] : fields)
        text += fields.size() == 1 ? value + '\n' : fmt::format("{}{}{}\n", prefix, name, value);
    return text;
}

void print_stripes(const LustreLayouts& layouts, const LfsWords& words, const LustrePlace& place,
                   const std::string& shown) {
    StripeLayout layout = layouts.layout_of(place);
    const bool is_folder = fs::is_directory(place.path);
    const std::vector<std::int32_t> targets = LustreLayouts::targets_of(place.path, layout);
    if (!is_folder) layout = {layout.pool, static_cast<std::int32_t>(targets.size()), layout.bytes, targets.front()};
    const bool only_pool = std::ranges::count(layout.pool.file_system->servers, false, &StorageServers::metadata) == 1;
    const std::string pool = only_pool ? "" : "pool:          " + layout.pool.servers->name;
    if (const std::string fields = chosen_fields(words, layout, is_folder ? "" : "lmm_"); !fields.empty())
        return fmt::print("{}", fields);
    if (is_folder) {
        return fmt::print("{}stripe_count:  {} stripe_size:   {} pattern:       raid0 stripe_offset: {}{}\n\n",
                          words.has("directory") ? "" : shown + '\n', layout.count, layout.bytes, layout.offset,
                          only_pool ? "" : ' ' + pool);
    }
    if (!words.has("quiet")) {
        fmt::print(
            "{}\nlmm_stripe_count:  {}\nlmm_stripe_size:   {}\nlmm_pattern:       raid0\nlmm_layout_gen:    "
            "0\nlmm_stripe_offset: {}\n{}",
            shown, layout.count, layout.bytes, layout.offset, only_pool ? "" : "lmm_" + pool + '\n');
    }
    fmt::print("\tobdidx\t\t objid\t\t objid\t\t group\n");
    const std::uint64_t object = file_number(place.path) >> 40;
    for (const std::int32_t target : targets)
        fmt::print("\t{0:6}\t{1:14}\t{1:#13x}\t{2:14}\n", target, object + target, 0);
    fmt::print("\n");
}

void print_contents(const LustreLayouts& layouts, const LfsWords& words, LustrePlace place, const std::string& shown) {
    std::vector<fs::directory_entry> entries{fs::directory_iterator(place.path), {}};
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
        if (entry.is_symlink()) continue;
        place.path = entry;
        const std::string inner = (shown / entry.path().filename()).string();
        print_stripes(layouts, words, place, inner);
        if (words.has("recursive") && entry.is_directory()) print_contents(layouts, words, place, inner);
    }
}

int get_stripes(const ToolCall& /*call*/, const LustreLayouts& layouts, const LfsWords& words) {
    if (words.operands().empty()) throw Error("getstripe needs a file or a folder");
    for (const std::string& path : words.operands()) {
        if (!fs::exists(path))
            throw Error(fmt::format("getstripe failed for '{}': No such file or directory", legible(path)));
        const LustrePlace place = place_on_lustre(layouts, path);
        print_stripes(layouts, words, place, path);
        if (fs::is_directory(path) && !words.has("directory")) print_contents(layouts, words, place, path);
    }
    return 0;
}

StripeLayout asked_layout(const Machine& machine, const LfsWords& words, const LustrePlace& place) {
    const FileSystem& file_system = *place.pool.file_system;
    const auto invalid = [&](std::string_view what, const char* option, std::string_view cause) {
        return Error(fmt::format("invalid {} '{}': {}", what, legible(words.value(option).value_or("")), cause));
    };
    const auto count = parse_number<std::int32_t>(words.value("stripe-count").value_or("0")).value_or(-2);
    if (count < -1 || count > max_stripe_count) throw invalid("stripe count", "stripe-count", "it is from -1 to 2000");
    const auto bytes = parse_count(words.value("stripe-size").value_or("0")).value_or(-1);
    if (bytes != 0 && !is_stripe_size(bytes))
        throw invalid("stripe size", "stripe-size", "it must be an even multiple of 65536 bytes, and less than 4G");
    const auto offset = parse_number<std::int32_t>(words.value("stripe-index").value_or("-1")).value_or(-2);
    const std::string name = words.value("pool").value_or("");
    std::optional<StoragePool> chosen;
    for (const StoragePool& pool : pools_of(machine)) {
        const bool has_target = offset >= pool.first_target && offset < pool.first_target + pool.targets();
        const bool is_named = name.empty() ? offset != -1 || pool.servers == place.pool.servers
                                           : name == pool.name() || name == pool.servers->name;
        if (pool.file_system == &file_system && is_named && (offset == -1 || has_target)) chosen = pool;
    }
    if (!chosen && offset != -1)
        throw invalid("stripe offset", "stripe-index",
                      "there is no such target" + std::string(name.empty() ? "" : " in that pool"));
    if (!chosen) throw invalid("pool", "pool", fmt::format("{} has no such pool", file_system.name));
    return {*chosen, count == 0 ? file_system.stripe_count : count, bytes == 0 ? file_system.stripe_bytes : bytes,
            offset};
}

int set_stripes(const ToolCall& call, const LustreLayouts& layouts, const LfsWords& words) {
    if (words.operands().empty()) throw Error("setstripe needs a file or a folder");
    for (const std::string& path : words.operands()) {
        const LustrePlace place = place_on_lustre(layouts, path);
        const StripeLayout layout = asked_layout(call.machine, words, place);
        if (!fs::is_directory(path)) {
            if (words.has("delete")) throw Error(fmt::format("'{}' is not a directory", legible(path)));
            if (fs::exists(path))
                throw Error(fmt::format("setstripe error for '{}': stripe already set", legible(path)));
            if (!Fd(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644)))
                throw system_error(fmt::format("unable to open '{}'", legible(path)));
        }
        layouts.set(place, layout);
    }
    return 0;
}

}  // namespace

LfsCommand lfs_getstripe() {
    return {"getstripe", "FILE|FOLDER...", getstripe_options, get_stripes};
}

LfsCommand lfs_setstripe() {
    return {"setstripe", "NEW_FILE|FOLDER...", setstripe_options, set_stripes};
}

}  // namespace gemello
