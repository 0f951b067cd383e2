#include "slurm/typed_line.h"

#include <unistd.h>

#include "base/line_reader.h"

namespace gemello {

std::optional<TypedLine> read_typed_line() {
    TypedLine line;
    // A buffer would hide the next line from a `poll` for an answer.
    for (char letter = 0; read(STDIN_FILENO, &letter, 1) == 1; line.text += letter) {
        line.ended = letter == '\n';
        if (line.ended) return line;
        if (line.text.size() == max_line_bytes) throw Error("stdin", 0, "the line is longer than the limit of 1 MiB");
    }
    return line.text.empty() ? std::nullopt : std::optional(line);
}

}  // namespace gemello
