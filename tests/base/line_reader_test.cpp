#include "base/line_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <gtest/gtest.h>

#include "text_file.h"

namespace gemello {
namespace {

using Lines = std::vector<std::string>;

Lines read_lines(const std::string& path) {
    LineReader reader(path);
    Lines lines;
    while (const auto line = reader.next()) lines.emplace_back(*line);
    return lines;
}

Lines lines_of(std::string_view bytes) {
    return read_lines(TextFile(bytes).path());
}

std::string error_in(std::string_view bytes) {
    return TextFile(bytes).error_of(read_lines);
}

std::string pack(const std::string& filter, std::string_view text) {
    std::string packed(text.size() + 1000, '\0');
    std::size_t size = 0;
    archive* writer = archive_write_new();
    archive_write_add_filter_by_name(writer, filter.c_str());
    archive_write_set_options(writer, "compression-level=1");
    archive_write_set_format_raw(writer);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_memory(writer, packed.data(), packed.size(), &size);
    archive_entry* entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
    archive_write_free(writer);
    return packed.substr(0, size);
}

std::string squares(std::int64_t count) {
    std::string text;
    for (std::int64_t n = 0; n < count; ++n) text += std::to_string(n * n) + "\r\n";
    return text;
}

TEST(LineReader, TakesEveryLineEndAndAByteOrderMark) {
    for (const char* text :
         {"a\n\nb\n", "a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r", "a\r\n\nb", "\xef\xbb\xbf\x61\n\nb\n"}) {
        EXPECT_EQ(lines_of(text), (Lines{"a", "", "b"})) << text;
    }
    EXPECT_EQ(lines_of(""), Lines{});
}

TEST(LineReader, RefusesALinePastOneMebibyte) {
    const std::string longest(max_line_bytes, 'x');
    EXPECT_TRUE(lines_of("a\n" + longest + "\r\nb") == (Lines{"a", longest, "b"}));
    EXPECT_EQ(error_in("a\n" + longest + "x\nb"), ":2: the line is longer than the limit of 1 MiB");
    EXPECT_THROW(read_lines("/dev/zero"), Error);
}

TEST(LineReader, SaysWhyAFileCannotBeRead) {
    EXPECT_THROW(read_lines("/no/such/file"), Error);
    EXPECT_THROW(read_lines("/"), Error);
    EXPECT_EQ(error_in("\xff\xfeJ"), ": the text is in UTF-16; save it as UTF-8");
}

class PackedFile : public ::testing::TestWithParam<std::string> {};

TEST_P(PackedFile, GivesTheLinesOfAllItsParts) {
    const std::string text = squares(40'000);
    const Lines lines = lines_of(pack(GetParam(), text) + pack(GetParam(), "last\n"));
    ASSERT_EQ(lines.size(), 40'001);
    for (std::int64_t n = 0; n < 40'000; ++n) ASSERT_EQ(lines[n], std::to_string(n * n));
    EXPECT_EQ(lines.back(), "last");
}

TEST_P(PackedFile, IsAnErrorWhereverItIsCutShort) {
    const std::string first = pack(GetParam(), squares(50));
    const std::string packed = first + pack(GetParam(), squares(9));
    for (std::size_t size = 16; size < packed.size(); ++size) {
        if (size == first.size()) continue;
        EXPECT_TRUE(error_in(packed.substr(0, size)).starts_with(": the file is damaged or cut short")) << size;
    }
}

TEST(LineReader, NeverGivesOtherLinesForADamagedFile) {
    for (const char* filter : {"gzip", "bzip2", "xz"}) {  // zstd's checksum is optional.
        const std::string packed = pack(filter, squares(100));
        for (std::size_t at = 16; at < packed.size(); ++at) {
            std::string damaged = packed;
            damaged[at] ^= 4;
            EXPECT_TRUE(error_in(damaged) != "no error" || lines_of(damaged) == lines_of(packed)) << filter << at;
        }
    }
}

TEST_P(PackedFile, IsAnErrorIfPlainTextFollows) {
    EXPECT_NE(error_in(pack(GetParam(), "a\n") + "one more line\n"), "no error");
}

INSTANTIATE_TEST_SUITE_P(LineReader, PackedFile, ::testing::Values("gzip", "bzip2", "xz", "zstd"));

}  // namespace
}  // namespace gemello
