#include "base/line_reader.h"

#include <archive.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace gemello {
namespace {

constexpr std::size_t block_bytes = 1 << 17;

/// A file's bytes, with gzip undone. That is zlib's job because libarchive ignores gzip's checksum, and so passes
/// damaged text on as good.
class FileBytes {
public:
    explicit FileBytes(const std::string& path) : file_(std::fopen(path.c_str(), "re"), &std::fclose) {
        if (!file_ || fstat(fileno(file_.get()), &status_) != 0) throw system_error("cannot read " + path);
        const std::string_view start = fill();
        if (std::ferror(file_.get()) != 0) throw system_error("cannot read " + path);
        gzip_ = start.starts_with("\x1f\x8b");
        if (gzip_ && inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
    }
    FileBytes(const FileBytes&) = delete;
    FileBytes& operator=(const FileBytes&) = delete;
    ~FileBytes() { inflateEnd(&stream_); }

    /// Empty at the end, or at a fault.
    std::string_view next() {
        while (fault_ == nullptr && (stream_.avail_in > 0 || !fill().empty())) {
            if (!gzip_) return {raw_.data(), std::exchange(stream_.avail_in, 0)};
            if (const std::string_view text = inflate_some(); !text.empty()) return text;
        }
        if (std::ferror(file_.get()) != 0) fault_ = std::strerror(errno);
        if (fault_ == nullptr && in_member_) fault_ = "truncated gzip input";
        return {};
    }

    [[nodiscard]] const char* fault() const { return fault_; }
    [[nodiscard]] bool regular() const { return S_ISREG(status_.st_mode); }
    [[nodiscard]] double progress() const {
        if (!regular() || status_.st_size == 0) return 0;
        return std::min(1.0,
                        static_cast<double>(bytes_read_ - stream_.avail_in) / static_cast<double>(status_.st_size));
    }

private:
    std::string_view fill() {
        const std::size_t size = std::fread(raw_.data(), 1, raw_.size(), file_.get());
        bytes_read_ += size;
        stream_.next_in = reinterpret_cast<Bytef*>(raw_.data());
        stream_.avail_in = static_cast<uInt>(size);
        return {raw_.data(), size};
    }

    std::string_view inflate_some() {
        inflated_.resize(block_bytes);
        stream_.next_out = reinterpret_cast<Bytef*>(inflated_.data());
        stream_.avail_out = block_bytes;
        const int status = inflate(&stream_, Z_NO_FLUSH);
        in_member_ = status != Z_STREAM_END;
        if (status == Z_STREAM_END) inflateReset(&stream_);
        if (status == Z_OK || status == Z_STREAM_END) return {inflated_.data(), block_bytes - stream_.avail_out};
        fault_ = stream_.msg != nullptr ? stream_.msg : zError(status);
        return {};
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    struct stat status_ {};
    std::vector<char> raw_ = std::vector<char>(block_bytes);
    std::vector<char> inflated_;
    z_stream stream_{};
    std::size_t bytes_read_ = 0;
    const char* fault_ = nullptr;
    bool gzip_ = false;
    bool in_member_ = false;
};

}  // namespace

/// A file's text, in blocks.
class LineReader::Blocks {
public:
    explicit Blocks(const std::string& path) : path_(path), bytes_(path) {
        archive_read_support_filter_bzip2(archive_.get());
        archive_read_support_filter_xz(archive_.get());
        archive_read_support_filter_zstd(archive_.get());
        archive_read_support_format_raw(archive_.get());
        archive_read_support_format_empty(archive_.get());
        check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
        archive_entry* entry = nullptr;
        check(archive_read_next_header(archive_.get(), &entry));
    }

    /// Empty at the end.
    std::string_view next() {
        const void* data = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        if (!ended_) check(archive_read_data_block(archive_.get(), &data, &size, &offset));
        return {static_cast<const char*>(data), size};
    }

    [[nodiscard]] const FileBytes& bytes() const { return bytes_; }

private:
    static la_ssize_t supply(archive* /*archive*/, void* context, const void** data) {
        auto& self = *static_cast<Blocks*>(context);
        const std::string_view bytes = self.bytes_.next();
        *data = bytes.data();
        self.supplied_ += std::ssize(bytes);
        return std::ssize(bytes);
    }

    void check(int status) {
        ended_ = status == ARCHIVE_EOF;
        const char* fault = bytes_.fault();
        if (fault == nullptr && status < ARCHIVE_OK) {
            fault = archive_error_string(archive_.get());
            if (fault == nullptr) fault = "it cannot be unpacked";
        }
        if (fault == nullptr && ended_ && archive_filter_bytes(archive_.get(), -1) < supplied_) {
            fault = "other bytes follow the packed data";
        }
        if (fault != nullptr) throw Error(path_, 0, fmt::format("the file is damaged or cut short ({})", fault));
    }

    std::string path_;
    FileBytes bytes_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), &archive_read_free};
    la_int64_t supplied_ = 0;
    bool ended_ = false;
};

LineReader::LineReader(const std::filesystem::path& path)
    : file_(path.string()), blocks_(std::make_unique<Blocks>(file_)), unread_(blocks_->next()) {
    if (unread_.starts_with("\xff\xfe") || unread_.starts_with("\xfe\xff")) {
        throw Error(file_, 0, "the text is in UTF-16; save it as UTF-8");
    }
    if (unread_.starts_with("PK\3\4") || unread_.starts_with("\xd0\xcf\x11\xe0"))
        throw Error(file_, 0, "this is a spreadsheet or a zip archive; save it as CSV in UTF-8, or unpack it");
    if (unread_.starts_with("\xef\xbb\xbf")) unread_.remove_prefix(3);
    // Spreadsheets on macOS still offer to end lines with a bare carriage return.
    constexpr auto none = std::string_view::npos;
    if (unread_.find('\n') == none && unread_.substr(0, unread_.size() - 1).find('\r') != none) line_end_ = '\r';
}

LineReader::LineReader(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

std::optional<std::string_view> LineReader::next() {
    if (std::exchange(repeat_, false)) return last_;
    if (const std::size_t end = unread_.find(line_end_); end != std::string_view::npos) {
        last_ = unread_.substr(0, end);
        unread_.remove_prefix(end + 1);
    } else if (!join_blocks()) {
        return std::nullopt;
    }
    ++line_;
    if (last_.ends_with('\r')) last_.remove_suffix(1);
    if (last_.size() > max_line_bytes) throw error("the line is longer than the limit of 1 MiB");
    return last_;
}

bool LineReader::join_blocks() {
    joined_.assign(unread_.begin(), unread_.end());
    std::size_t end = std::string_view::npos;
    while (end == std::string_view::npos && joined_.size() <= max_line_bytes + 1) {
        unread_ = blocks_->next();
        if (unread_.empty()) break;
        end = unread_.find(line_end_);
        const std::string_view part = unread_.substr(0, end);
        joined_.insert(joined_.end(), part.begin(), part.end());
        unread_.remove_prefix(std::min(part.size() + 1, unread_.size()));
    }
    last_ = {joined_.data(), joined_.size()};
    return end != std::string_view::npos || !joined_.empty();
}

bool LineReader::rereadable() const {
    return blocks_->bytes().regular();
}

double LineReader::progress() const {
    return blocks_->bytes().progress();
}

}  // namespace gemello
