#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/output_file.h"
#include "replay/report.h"
#include "study/compare.h"
#include "study/comparison_page.h"
#include "study/run_folder.h"

namespace gemello {

int run_compare(const CompareOptions& options) {
    if (options.runs.size() < 2) throw Error("name at least two runs: the folders that replay's --out wrote");
    const std::filesystem::path out = options.out;
    std::error_code error;
    if (!out.empty() && (exists(out / "jobs.csv", error) || exists(out / "sweep.json", error)))
        throw Error(options.out, 0, "a replay or a sweep has its own report there; give --out another folder");
    ReplayResult result = compare_runs(options.runs);
    std::string shown;
    const auto data = [&] {
        std::vector<NamedRun> runs;
        runs.reserve(options.runs.size());
        for (const std::string& name : options.runs) runs.push_back({name, run_folder(name)});
        if (shown.empty()) shown = shown_comparison(runs, result.json, shown_runs(runs));
        return JsonObject().add("metrics", metrics_json()).add_json("comparison", shown);
    };
    if (!out.empty()) {
        PageOrigin origin{{"compare", "--out", "DIR"}};
        origin.words.insert(origin.words.begin() + 1, options.runs.begin(), options.runs.end());
        const std::string html = page_html("comparison", data().add("origin", origin.json()));
        make_folder(out);
        write_whole(out / report_file_name, html);
        write_whole(out / "compare.json", result.json);
        result.table += fmt::format("\nWrote report.html and compare.json in {}.\n", options.out);
    } else if (!options.page.file) {
        result.table += "\nWith --out DIR, a report.html draws all this.\n";
    }
    options.page.deliver(options.json ? result.json : result.table, "comparison", data);
    return 0;
}

}  // namespace gemello
