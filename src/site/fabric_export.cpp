#include "site/fabric_export.h"

#include "base/error.h"
#include "base/json.h"
#include "base/output_file.h"

namespace gemello {

std::string export_fabric(const FabricFile& file, const std::string& out, bool json) {
    if (out == "-") {
        if (json) throw Error("--json prints a summary in place of the file, so it needs --out FILE");
        return file.text;
    }
    write_whole(out, file.text);
    if (json) return json_text({{"path", out}, {"summary", file.summary}, {"notes", file.notes}});
    std::string lines = fmt::format("{}: {}\n", out, file.summary);
    for (const std::string& note : file.notes) lines += note + '\n';
    return lines;
}

}  // namespace gemello
