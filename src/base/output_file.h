#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace gemello {

/// A file that appears whole or not at all: until `commit`, whatever had its name is untouched. Only a
/// device, a pipe or a link is written at once.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::FILE* file_;
};

/// Writes and commits such a file at once.
void write_whole(const std::filesystem::path& path, std::string_view bytes);

/// With its parents, unless it is there. Throws `Error`.
void make_folder(const std::filesystem::path& path);

}  // namespace gemello
