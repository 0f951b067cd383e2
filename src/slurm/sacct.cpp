#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/client.h"
#include "request/notation.h"
#include "slurm/sacct_fields.h"

namespace gemello {
namespace {

constexpr QueryOption sacct_options[] = {
    {{"account", 'A', "NAMES", "only jobs of these accounts"}},
    {{"accounts", 0, "NAMES", "as --account"}},
    {{"allclusters", 'L', "", "no effect: the twin is one cluster"}},
    {{"allocations", 'X', "", "jobs without their steps"}},
    {{"allusers", 'a', "", "no effect: the twin has one user"}},
    {{"brief", 'b', "", "only JobID, State and ExitCode"}},
    {{"delimiter", 0, "TEXT", "in place of | between parsable fields"}},
    {{"duplicates", 'D', "", "no effect: the twin uses no id twice"}},
    {{"endtime", 'E', "TIME", "only jobs from before this"}},
    {{"fields", 0, "FIELDS", "as --format"}},
    {{"format", 'o', "FIELDS", "fields by name, such as JobID,JobName%30"}, "SACCT_FORMAT"},
    {{"helpformat", 'e', "", "list the fields"}},
    {{"jobs", 'j', "JOBS", "only these jobs or steps"}},
    {{"long", 'l', "", "more fields"}},
    {{"name", 0, "NAMES", "only jobs of these names"}},
    {{"nodelist", 'N', "NODES", "only jobs on these nodes"}},
    {{"noheader", 'n', "", "no line of titles"}},
    {{"parsable", 'p', "", "each field is followed by |"}},
    {{"parsable2", 'P', "", "fields are joined by |"}},
    {{"partition", 'r', "NAMES", "only jobs in these partitions"}},
    {{"qos", 'q', "NAMES", "only jobs of these QOS"}},
    {{"starttime", 'S', "TIME", "only jobs from after this; by default, midnight"}},
    {{"state", 's', "STATES", "only jobs that were in these states in that time"}},
    {{"user", 'u', "NAMES", "only jobs of these users"}},
    {{"verbose", 'v', "", "no effect"}},
    {{"associations", 'x', "X"}},
    {{"batch-script", 'B'}},
    {{"completion", 'c'}},
    {{"constraints", 'C', "X"}},
    {{"env-vars"}},
    {{"federation"}},
    {{"flags", 'F', "X"}},
    {{"group", 'g', "X"}},
    {{"json"}},
    {{"ncpus", 'I', "X"}},
    {{"nnodes", 'i', "X"}},
    {{"noconvert"}},
    {{"reason", 'R', "X"}},
    {{"timelimit-max", 'K', "X"}},
    {{"timelimit-min", 'k', "X"}},
    {{"truncate", 'T'}},
    {{"units", 0, "X"}},
    {{"wckeys", 'W', "X"}},
    {{"yaml"}},
};

/// The time that is asked about.
struct Window {
    Instant from;
    Instant to;

    [[nodiscard]] bool meets(Instant first, std::optional<Instant> last) const {
        return first <= to && last.value_or(never) >= from;
    }
};

Window window_of(const QueryOptions& options) {
    const Instant now = twin_time();
    const auto read = [&](const std::string& text) {
        const auto time = parse_time_point(text, now, Leaning::today);
        if (!time) throw SlurmError("Invalid time specification (pos=0): " + text, 1, SlurmError::Style::bare);
        return *time;
    };
    const auto start = options.value("starttime");
    const auto end = options.value("endtime");
    const bool by_state = options.has("state");
    const Instant from = start ? read(*start) : options.has("jobs") ? Instant() : by_state ? now : read("today");
    return {from, end ? read(*end) : by_state && start ? from : by_state ? now : never};
}

bool was_in_state(const JobView& view, const std::string& state, const Window& window) {
    const JobRecord& job = *view.job;
    // It leaves a state at the instant that it enters the next.
    const auto before = [](std::optional<Instant> time) { return time ? std::optional(*time - Seconds(1)) : time; };
    if (state == "PENDING") return window.meets(view.submission->time, before(job.start ? job.start : job.end));
    if (state == "RUNNING") return job.start && window.meets(*job.start, before(job.end));
    return state == state_name(job.state) && job.end && window.meets(*job.end, job.end);
}

std::vector<AccountingField> chosen_fields(const QueryOptions& options) {
    std::string format;
    if (options.has("brief")) format += "JobID,State,ExitCode,";
    if (options.has("long")) {
        format +=
            "JobID,JobIDRaw,JobName,Partition,MaxRSS,NTasks,AllocCPUS,Elapsed,State,ExitCode,ReqMem,ReqTRES,AllocTRES,";
    }
    format += options.value("format").value_or("");
    if (format.empty()) format = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    const auto all = accounting_fields();
    if (equal_ignoring_case(format, "all")) return {all.begin(), all.end()};
    std::vector<AccountingField> fields;
    for (const std::string_view item : split(format, ',')) {
        const std::string_view name = trim(item.substr(0, item.find('%')));
        if (name.empty()) continue;
        const auto found = std::ranges::find_if(
            all, [&](const auto& field) { return equal_ignoring_case(field.name.substr(0, name.size()), name); });
        if (found == all.end()) throw SlurmError(fmt::format("Invalid field requested: \"{}\"", name));
        const auto width = parse_number<std::int16_t>(item.substr(item.find('%') + 1)).value_or(0);
        fields.push_back(*found);
        if (width != 0) fields.back().width = width;
    }
    return fields;
}

/// Prints lines of fields, padded or parsable.
class Printer {
public:
    explicit Printer(const QueryOptions& options)
        : fields_(chosen_fields(options)),
          style_(options.later_of("parsable", "parsable2")),
          delimiter_(options.value("delimiter").value_or("|")) {}

    void header() const {
        line([&](const AccountingField& field) {
            return std::string(field.name.substr(0, style_.empty() ? std::abs(field.width) : field.name.size()));
        });
        if (style_.empty()) line([](const AccountingField& field) { return std::string(std::abs(field.width), '-'); });
    }

    void row(const AccountingRow& row) const {
        line([&](const AccountingField& field) { return field.text_for(row); });
    }

private:
    template <class TextOf>
    void line(TextOf text_of) const {
        std::string text;
        for (const AccountingField& field : fields_) {
            std::string cell = text_of(field);
            const std::size_t width = std::abs(field.width);
            if (!style_.empty()) {
                (text += cell) += style_ == "parsable2" && &field == &fields_.back() ? "" : delimiter_;
                continue;
            }
            if (cell.size() > width) cell.replace(width - 1, std::string::npos, "+");
            (text += cell.insert(field.width < 0 ? cell.size() : 0, width - cell.size(), ' ')) += ' ';
        }
        print(text += '\n');
    }

    std::vector<AccountingField> fields_;
    std::string_view style_;
    std::string delimiter_;
};

void list_fields() {
    constexpr std::size_t per_line = 4;
    std::size_t count = 0;
    for (const AccountingField& field : accounting_fields()) {
        const bool last = ++count % per_line == 0 || count == accounting_fields().size();
        print(fmt::format("{:<19}{}", field.name, last ? '\n' : ' '));
    }
}

}  // namespace

int run_sacct(Words words) {
    QueryOptions options("sacct [OPTION...]", sacct_options, words);
    if (options.answered_help()) return 0;
    if (options.has("helpformat")) {
        list_fields();
        return 0;
    }
    options.refuse_operands();
    options.alias("accounts", "account");
    options.alias("fields", "format");
    const Printer printer(options);
    const Window window = window_of(options);
    const auto names = parse_job_names(std::array{options.value("jobs").value_or("")}, "Bad job/step specified: ");
    std::vector<std::string> states;
    for (const std::string& word : options.list("state")) {
        const auto state = canonical_state(word);
        if (!state)
            throw SlurmError(fmt::format("unrecognized job state value '{}'", word), 1, SlurmError::Style::fatal);
        states.push_back(*state);
    }

    Client client = Client::enclosing();
    ListJobs query = query_for(names);
    query.history = true;
    query.since = window.from;
    const std::string cluster = client.ask<Status>(Describe{}).settings.name;
    const auto listing = client.ask<Listing>(query);
    auto views = select_jobs(listing, names, options);
    std::erase_if(views, [&](const JobView& view) {
        if (states.empty()) return !window.meets(view.submission->time, view.job->end);
        return std::ranges::none_of(states, [&](const auto& state) { return was_in_state(view, state, window); });
    });
    fold_arrays(views);
    const bool names_steps = std::ranges::any_of(names, [](const JobName& name) { return name.step.has_value(); });
    if (!options.has("noheader")) printer.header();
    for (const JobView& view : views) {
        AccountingRow row{view, steps_of(listing, *view.job), cluster};
        const auto is_wanted = [&](std::optional<std::int32_t> step) {
            const auto names_it = [&](const JobName& name) {
                return name.names(*view.job) && (!name.step || name.step == step);
            };
            return !names_steps || std::ranges::any_of(names, names_it);
        };
        if (is_wanted(std::nullopt)) printer.row(row);
        if (options.has("allocations")) continue;
        for (const Step& step : steps_of(listing, *view.job)) {
            row.step = &step;
            row.steps = {&step, 1};
            if (is_wanted(step.id)) printer.row(row);
        }
    }
    return 0;
}

}  // namespace gemello
