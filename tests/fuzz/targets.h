#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"

namespace gemello::fuzz {

/// Gives any bytes to some parsers. Its seeds are in the folder of its name.
struct Target {
    std::string_view name;
    void (*read)(std::string_view input);
};

[[nodiscard]] std::span<const Target> targets();

/// Only an `Error` may leave a parser, so that alone is caught.
void attempt(auto action) {
    try {
        static_cast<void>(action());
    } catch (const Error&) {
    }
}

/// Throws what is no `Error`, unless the promise is kept.
void require(bool kept, const char* promise);

/// The words of the first line, and the lines below it.
[[nodiscard]] std::pair<std::vector<std::string>, std::string_view> words_and_rest(std::string_view input);

void hostlist(std::string_view input);
void values(std::string_view input);
void formats(std::string_view input);
void codec(std::string_view input);
void pmi(std::string_view input);

void options(std::string_view input);
void directives(std::string_view input);
void shell(std::string_view input);
void check(std::string_view input);

void tables(std::string_view input);
void trace(std::string_view input);
void squeue(std::string_view input);
void machine(std::string_view input);
void overrides(std::string_view input);
void profile(std::string_view input);
void site(std::string_view input);

}  // namespace gemello::fuzz
