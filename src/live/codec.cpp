#include "live/codec.h"

#include <arpa/inet.h>

#include <msgpack.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstring>

#include "base/error.h"
#include "base/heap.h"
#include "base/text.h"
#include "live/charges.h"
#include "live/pmix_records.h"
#include "live/protocol.h"

namespace gemello {
namespace {

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
void pack(msgpack_packer* out, const T& value);
template <class T>
void unpack(const msgpack_object& from, T& value);

constexpr std::size_t most_members = 128;

/// A message as a tree that points into its bytes. The library refuses more than 32 levels.
struct Unpacked {
    msgpack_unpacked tree{};

    explicit Unpacked(std::string_view bytes) {
        std::size_t used = 0;
        if (msgpack_unpack_next(&tree, bytes.data(), bytes.size(), &used) == MSGPACK_UNPACK_SUCCESS) return;
        msgpack_unpacked_destroy(&tree);
        throw Error("a record is damaged: it is no MessagePack");
    }
    Unpacked(const Unpacked&) = delete;
    Unpacked& operator=(const Unpacked&) = delete;
    ~Unpacked() { msgpack_unpacked_destroy(&tree); }
};

void expect_type(const msgpack_object& from, msgpack_object_type type) {
    if (from.type != type) throw Error("a record is damaged: a field has the wrong type");
}

void pack_text(msgpack_packer* out, std::string_view text) {
    msgpack_pack_str_with_body(out, text.data(), text.size());
}

std::string_view text_of(const msgpack_object& from) {
    expect_type(from, MSGPACK_OBJECT_STR);
    return {from.via.str.ptr, from.via.str.size};
}

std::int64_t integer_of(const msgpack_object& from) {
    if (from.type == MSGPACK_OBJECT_NEGATIVE_INTEGER) return from.via.i64;
    expect_type(from, MSGPACK_OBJECT_POSITIVE_INTEGER);
    return static_cast<std::int64_t>(from.via.u64);
}

std::span<const msgpack_object> items_of(const msgpack_object& from) {
    expect_type(from, MSGPACK_OBJECT_ARRAY);
    return {from.via.array.ptr, from.via.array.size};
}

std::span<const msgpack_object_kv> pairs_of(const msgpack_object& from) {
    if (from.type == MSGPACK_OBJECT_NIL) return {};
    expect_type(from, MSGPACK_OBJECT_MAP);
    return {from.via.map.ptr, from.via.map.size};
}

template <class T>
bool is_default(const T& value, const T& preset) {
    if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
        return value.empty();
    } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
        return !value && !preset;
    } else if constexpr (is_a<T, std::variant> || !std::equality_comparable<T>) {
        return false;
    } else {
        return value == preset;
    }
}

/// A member of a record, with its type erased: code is then made for each type, and not for each member.
struct CodedMember {
    std::string_view name;
    std::ptrdiff_t offset;
    const char* preset;
    bool (*is_default)(const char* value, const char* preset);
    void (*pack)(msgpack_packer*, const char*);
    void (*unpack)(const msgpack_object&, char*);
};

template <class T>
CodedMember coded_member(const void* record, const T& member) {
    const auto* address = reinterpret_cast<const char*>(&member);
    return {{},
            address - static_cast<const char*>(record),
            address,
            [](const char* value, const char* preset) {
                return is_default(*reinterpret_cast<const T*>(value), *reinterpret_cast<const T*>(preset));
            },
            [](msgpack_packer* out, const char* value) { pack(out, *reinterpret_cast<const T*>(value)); },
            [](const msgpack_object& from, char* value) { unpack(from, *reinterpret_cast<T*>(value)); }};
}

std::vector<CodedMember> with_names(std::string_view names, std::initializer_list<CodedMember> unnamed) {
    std::vector<CodedMember> members(unnamed);
    auto member = members.begin();
    for (const std::string_view name : split(names, ',')) (member++)->name = trim(name);
    return members;
}

template <class T>
std::span<const CodedMember> members_of() {
    static const T preset{};
    static const std::vector<CodedMember> members = [] {
        std::vector<CodedMember> all;
        preset.visit_fields(
            [&](const auto&... member) { all = with_names(T::field_names(), {coded_member(&preset, member)...}); });
        return all;
    }();
    return members;
}

void pack_record(msgpack_packer* out, std::span<const CodedMember> members, const char* record) {
    std::array<const CodedMember*, most_members> given;
    std::size_t count = 0;
    for (const CodedMember& member : members) {
        if (!member.is_default(record + member.offset, member.preset)) given.at(count++) = &member;
    }
    msgpack_pack_map(out, count);
    for (const CodedMember* member : std::span(given).first(count)) {
        pack_text(out, member->name);
        member->pack(out, record + member->offset);
    }
}

void unpack_record(const msgpack_object& from, std::span<const CodedMember> members, char* record) {
    if (from.type == MSGPACK_OBJECT_BIN) {
        const Unpacked inner({from.via.bin.ptr, from.via.bin.size});
        expect_type(inner.tree.data, MSGPACK_OBJECT_MAP);
        return unpack_record(inner.tree.data, members, record);
    }
    // The fields come in the members' order, unless another release wrote them.
    auto member = members.begin();
    for (const auto& [key, value] : pairs_of(from)) {
        const std::string_view name = text_of(key);
        member = std::ranges::find(member, members.end(), name, &CodedMember::name);
        if (member == members.end()) member = std::ranges::find(members, name, &CodedMember::name);
        if (member != members.end()) member->unpack(value, record + member->offset);
    }
}

template <class T>
void pack(msgpack_packer* out, const T& value) {
    if constexpr (std::same_as<T, bool>) {
        value ? msgpack_pack_true(out) : msgpack_pack_false(out);
    } else if constexpr (std::floating_point<T>) {
        msgpack_pack_double(out, value);
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
        msgpack_pack_int64(out, static_cast<std::int64_t>(value));
    } else if constexpr (std::same_as<T, std::string>) {
        pack_text(out, value);
    } else if constexpr (std::same_as<T, Seconds>) {
        pack(out, value.count());
    } else if constexpr (std::same_as<T, Instant>) {
        pack(out, value.time_since_epoch());
    } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
        value ? pack(out, *value) : void(msgpack_pack_nil(out));
    } else if constexpr (is_a<T, std::vector>) {
        msgpack_pack_array(out, value.size());
        for (const auto& item : value) pack(out, item);
    } else if constexpr (is_a<T, std::map>) {
        msgpack_pack_map(out, value.size());
        for (const auto& [key, item] : value) {
            pack_text(out, key);
            pack(out, item);
        }
    } else if constexpr (is_a<T, std::variant>) {
        msgpack_pack_array(out, 2);
        pack(out, value.index());
        std::visit([&](const auto& held) { pack(out, held); }, value);
    } else if constexpr (std::is_empty_v<T>) {
        msgpack_pack_nil(out);
    } else {
        pack_record(out, members_of<T>(), reinterpret_cast<const char*>(&value));
    }
}

template <class... Alternatives>
void unpack_variant(std::span<const msgpack_object> pair, std::variant<Alternatives...>& value) {
    const auto wanted = pair.size() == 2 ? static_cast<std::size_t>(integer_of(pair[0])) : SIZE_MAX;
    if (wanted >= sizeof...(Alternatives)) throw Error("a message is from a later release of gemello");
    std::size_t position = 0;
    ((position++ == wanted ? unpack(pair[1], value.template emplace<Alternatives>()) : void()), ...);
}

template <class T>
void unpack(const msgpack_object& from, T& value) {
    if constexpr (std::same_as<T, bool>) {
        expect_type(from, MSGPACK_OBJECT_BOOLEAN);
        value = from.via.boolean;
    } else if constexpr (std::floating_point<T>) {
        expect_type(from, MSGPACK_OBJECT_FLOAT64);
        value = from.via.f64;
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
        value = static_cast<T>(integer_of(from));
    } else if constexpr (std::same_as<T, std::string>) {
        value = text_of(from);
    } else if constexpr (std::same_as<T, Seconds> || std::same_as<T, Instant>) {
        value = T(Seconds(integer_of(from)));
    } else if constexpr (is_a<T, std::optional>) {
        from.type == MSGPACK_OBJECT_NIL ? value.reset() : unpack(from, value.emplace());
    } else if constexpr (is_a<T, std::shared_ptr>) {
        auto made = std::make_shared<std::remove_const_t<typename T::element_type>>();
        unpack(from, *made);
        value = std::move(made);
    } else if constexpr (is_a<T, std::vector>) {
        value.reserve(items_of(from).size());
        for (const msgpack_object& item : items_of(from)) unpack(item, value.emplace_back());
    } else if constexpr (is_a<T, std::map>) {
        for (const auto& [key, item] : pairs_of(from)) unpack(item, value[std::string(text_of(key))]);
    } else if constexpr (is_a<T, std::variant>) {
        unpack_variant(items_of(from), value);
    } else if constexpr (!std::is_empty_v<T>) {
        unpack_record(from, members_of<T>(), reinterpret_cast<char*>(&value));
    }
}

int append_packed(void* bytes, const char* more, std::size_t size) {
    static_cast<std::string*>(bytes)->append(more, size);
    return 0;
}

}  // namespace

template <class T>
std::string encode(const T& value) {
    std::string bytes;
    msgpack_packer out{&bytes, append_packed};
    pack(&out, value);
    return bytes;
}

template <class T>
T decode(std::string_view bytes) {
    T value;
    unpack(Unpacked(bytes).tree.data, value);
    return value;
}

#define CODEC(Type)                           \
    template std::string encode(const Type&); \
    template Type decode(std::string_view);

CODEC(Envelope)
CODEC(Reply)
CODEC(TwinSettings)
CODEC(Operations)
CODEC(Charges)
CODEC(Submission)
CODEC(Script)
CODEC(JobRecord)
CODEC(EarlierRun)
CODEC(Step)
CODEC(Usage)
CODEC(NodeLaunch)
CODEC(Order)
CODEC(Report)
CODEC(MpiWorld)
CODEC(PmixMessage)

void ListingWriter::add_job(const JobRecord& job, std::span<const Step> steps) {
    scratch_.clear();
    msgpack_packer inner{&scratch_, append_packed};
    pack(&inner, job);
    msgpack_packer outer{&jobs_, append_packed};
    msgpack_pack_bin_with_body(&outer, scratch_.data(), scratch_.size());
    ++job_count_;
    for (const Step& step : steps) steps_.push_back(&step);
}

EncodedReply ListingWriter::finish() const {
    constexpr std::size_t header_bytes = 8;
    std::size_t size = jobs_.size() + 8 * header_bytes;
    for (const std::string_view submission : submissions_) size += submission.size() + header_bytes;
    EncodedReply reply;
    reply.bytes.reserve(size);
    msgpack_packer out{&reply.bytes, append_packed};
    msgpack_pack_array(&out, 2);
    pack(&out, Reply(Listing()).index());
    msgpack_pack_map(&out, 3);
    pack_text(&out, "steps");
    msgpack_pack_array(&out, steps_.size());
    for (const Step* step : steps_) pack(&out, *step);
    pack_text(&out, "submissions");
    msgpack_pack_array(&out, submissions_.size());
    for (const std::string_view submission : submissions_)
        msgpack_pack_bin_with_body(&out, submission.data(), submission.size());
    pack_text(&out, "jobs");
    msgpack_pack_array(&out, job_count_);
    reply.bytes += jobs_;
    return reply;
}

void append_frame(std::string& stream, std::string_view bytes) {
    const std::uint32_t size = htonl(static_cast<std::uint32_t>(bytes.size()));
    stream.append(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
}

std::string frame(std::string_view bytes) {
    std::string stream;
    append_frame(stream, bytes);
    return stream;
}

std::size_t frame_size(std::string_view header) {
    std::uint32_t size = 0;
    std::memcpy(&size, header.data(), sizeof size);
    return ntohl(size);
}

Fd frame_file(std::string_view bytes) {
    Fd file(memfd_create("message", MFD_CLOEXEC));
    if (!file || !write_all(file.get(), frame(bytes))) return {};
    lseek(file.get(), 0, SEEK_SET);
    return file;
}

std::optional<std::string> read_frame(int fd) {
    const std::string header = read_up_to(fd, frame_header_bytes);
    if (header.size() < frame_header_bytes) return std::nullopt;
    // Decoded, a message is several times as large.
    expect_allocations(frame_size(header) * 16);
    std::string bytes = read_up_to(fd, frame_size(header));
    if (bytes.size() < frame_size(header)) return std::nullopt;
    return bytes;
}

}  // namespace gemello
