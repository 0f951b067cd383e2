#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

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

    /// Commits the files of one result, and removes the `outdated` ones of an earlier result. Neither a full disk nor a
    /// signal that can be caught leaves a mixture of the two.
    static void commit_together(std::span<OutputFile* const> files,
                                std::span<const std::filesystem::path> outdated = {});

private:
    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::FILE* file_;
};

/// Makes a folder, and removes again what it made if that stays empty, also at a fatal signal.
class OutputFolder {
public:
    explicit OutputFolder(const std::filesystem::path& path);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

private:
    std::vector<std::filesystem::path> made_;  ///< The deepest first.
};

/// Writes and commits such a file at once.
void write_whole(const std::filesystem::path& path, std::string_view bytes);

/// With its parents, unless it is there. Throws `Error`.
void make_folder(const std::filesystem::path& path);

}  // namespace gemello
