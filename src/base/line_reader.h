#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace gemello {

inline constexpr std::size_t max_line_bytes = 1 << 20;

/// The lines of a text file or pipe: plain, or packed by gzip, bzip2, xz or zstd. It throws `Error` at a line that is
/// too long, and at packed data that is cut short or damaged.
class LineReader {
public:
    explicit LineReader(const std::filesystem::path& path);
    LineReader(LineReader&&) noexcept;
    ~LineReader();

    /// The next line without its end, or the file's byte-order mark. It lasts until the next call.
    [[nodiscard]] std::optional<std::string_view> next();
    /// Makes `next` return its last line once more.
    void put_back() { repeat_ = true; }

    /// The number of the last line, from 1.
    [[nodiscard]] std::int64_t line() const { return line_; }
    [[nodiscard]] const std::string& file() const { return file_; }
    /// A fault in the last line.
    [[nodiscard]] Error error(std::string_view cause) const { return {file_, line_, cause}; }

    /// Whether opening the path again gives the same lines, as it does not for a pipe.
    [[nodiscard]] bool rereadable() const;
    /// The share of the file that has been read; 0 for a pipe.
    [[nodiscard]] double progress() const;

private:
    class Blocks;

    bool join_blocks();

    std::string file_;
    std::unique_ptr<Blocks> blocks_;
    std::string_view unread_;
    std::string_view last_;
    std::vector<char> joined_;  ///< A line that lies in several blocks.
    std::int64_t line_ = 0;
    char line_end_ = '\n';
    bool repeat_ = false;
};

}  // namespace gemello
