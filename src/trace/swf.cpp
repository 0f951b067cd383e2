#include "trace/swf.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/text.h"
#include "trace/swf_line.h"

namespace gemello {
namespace {

using Field = SwfField;
using Fields = SwfFields;

bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

/// Removes the first word of `text`. Empty if there is none.
std::string_view take_word(std::string_view& text) {
    text = {std::ranges::find_if_not(text, is_blank), text.end()};
    const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
    text.remove_prefix(word.size());
    return word;
}

/// Fractions round away from zero, so that a positive time stays positive, and a negative one negative.
std::optional<std::int64_t> parse_field(std::string_view word) {
    if (const auto whole = parse_number(word)) return whole;
    const auto value = parse_number<double>(word);
    if (!value || !std::isfinite(*value)) return std::nullopt;
    return static_cast<std::int64_t>(std::copysign(std::min(std::ceil(std::abs(*value)), 1e18), *value));
}

void assign_number(std::string& text, std::int64_t number) {
    const fmt::format_int digits(number);
    if (text.size() != digits.size()) text.resize(digits.size());
    std::memcpy(text.data(), digits.data(), digits.size());
}

JobState outcome_of(std::int64_t status) {
    if (status == 0 || status == 4) return JobState::failed;  // 4 is the last part of a job that ran in parts.
    return status == 5 ? JobState::cancelled : JobState::completed;
}

class SwfTrace final : public FileTrace {
public:
    SwfTrace(LineReader lines, const SwfHeader& header, const TraceReading& reading)
        : FileTrace(std::move(lines), reading), header_(header) {}

    [[nodiscard]] TraceFormat format() const override { return TraceFormat::swf; }
    [[nodiscard]] std::optional<NodeCount> processors() const override {
        return header_.max_procs ? header_.max_procs : header_.max_nodes;
    }

    void copy_rows(Pseudonyms& /*names*/, RowSink sink) override { sink_ = std::move(sink); }

private:
    bool read(TraceJob& job) override {
        Fields fields;
        while (const auto line = lines().next()) {
            if (!read_plain_swf_line(*line, fields) && !read_any(*line, fields)) continue;
            if (sink_) copy(fields);
            const auto skip_as = [&](const char* reason) { skip(fmt::format_int(fields[Field::id]).c_str(), reason); };
            const std::int64_t size = fields[fields[Field::requested] > 0 ? Field::requested : Field::allocated];
            if (fields[Field::submit] < 0) {
                skip_as("no_submit_time");
            } else if (fields[Field::run] <= 0) {
                skip_as("no_run_time");
            } else if (size <= 0) {
                skip_as("no_size");
            } else if (size > std::numeric_limits<std::int32_t>::max()) {
                skip_as("too_large");
            } else {
                job.request.geometry.tasks = static_cast<std::int32_t>(size);
                fill(job, fields);
                return true;
            }
        }
        return false;
    }

    /// Its users and groups are numbers already, but may be those of the site's own accounts.
    void copy(const Fields& fields) {
        Fields kept;
        kept.fill(-1);
        for (const std::size_t field : Field::used) kept[field] = fields[field];
        const auto renumber = [](std::int64_t& id, auto& numbers) {
            if (id >= 0) id = numbers.try_emplace(id, std::ssize(numbers) + 1).first->second;
        };
        renumber(kept[Field::user], user_numbers_);
        renumber(kept[Field::group], group_numbers_);
        const bool sized = !std::exchange(copied_, true) && processors();
        sink_(fmt::format("{}{}\n", sized ? fmt::format("; MaxProcs: {}\n", *processors()) : "", fmt::join(kept, " ")));
    }

    /// False for a line that has no job.
    bool read_any(std::string_view line, Fields& fields) {
        if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);  // Where two files were joined.
        line = line.substr(0, std::min(line.find(';'), line.find('#')));
        std::size_t count = 0;
        for (auto word = take_word(line); !word.empty(); word = take_word(line), ++count) {
            const auto value = parse_field(word);
            if (!value) throw lines().error(fmt::format("field {} is {}, not a number", count + 1, shown(word)));
            if (count < fields.size()) fields[count] = *value;
        }
        if (count == 0 || count == fields.size()) return count != 0;
        throw lines().error(fmt::format("an SWF job has {} fields, but this line has {}", fields.size(), count));
    }

    void fill(TraceJob& job, const Fields& fields) {
        job.submit = Instant(seconds(fields, Field::submit));
        job.run = seconds(fields, Field::run);
        const std::int64_t wait = fields[Field::wait];
        job.started = wait >= 0 && wait < forever.count() ? job.submit + Seconds(wait) : never;
        job.request.time_limit = fields[Field::limit] > 0 ? seconds(fields, Field::limit) : job.run;
        job.outcome = outcome_of(fields[Field::status]);
        assign_number(job.id, fields[Field::id]);
        name(job.request.user, user_, fields[Field::user]);
        name(job.request.account, group_, fields[Field::group]);
    }

    Seconds seconds(const Fields& fields, std::size_t field) {
        if (fields[field] < forever.count()) return Seconds(fields[field]);
        throw lines().error(fmt::format("field {} is {}, too many seconds", field + 1, fields[field]));
    }

    static void name(std::string& text, std::optional<std::int64_t>& last, std::int64_t id) {
        if (std::exchange(last, id) == id) return;
        if (id < 0) {
            text = unknown_user;
        } else {
            assign_number(text, id);
        }
    }

    SwfHeader header_;
    std::optional<std::int64_t> user_;
    std::optional<std::int64_t> group_;
    RowSink sink_;
    bool copied_ = false;
    std::map<std::int64_t, std::int64_t> user_numbers_;
    std::map<std::int64_t, std::int64_t> group_numbers_;
};

}  // namespace

void SwfHeader::read(std::string_view comment, const LineReader& lines) {
    const std::size_t colon = comment.find(':');
    if (colon == std::string_view::npos) return;
    const std::string_view key = trim(comment.substr(1, colon - 1));
    const bool procs = equal_ignoring_case(key, "MaxProcs");
    if (!procs && !equal_ignoring_case(key, "MaxNodes")) return;
    comment.remove_prefix(colon + 1);
    const std::string_view word = take_word(comment);  // The sizes of partitions may follow.
    const auto size = word.empty() ? 0 : parse_field(word);
    if (!size || *size > std::numeric_limits<NodeCount>::max()) {
        throw lines.error(fmt::format("{} is {}, not the size of a machine", key, shown(word)));
    }
    if (*size > 0) (procs ? max_procs : max_nodes) = static_cast<NodeCount>(*size);
}

bool resembles_swf_job(std::string_view line) {
    std::size_t words = 0;
    std::size_t numbers = 0;
    for (auto word = take_word(line); !word.empty(); word = take_word(line), ++words) {
        if (parse_field(word)) ++numbers;
    }
    return numbers > Field::count / 2 || (numbers > 1 && numbers == words);
}

std::unique_ptr<FileTrace> read_swf(LineReader lines, const SwfHeader& header, const TraceReading& reading) {
    return std::make_unique<SwfTrace>(std::move(lines), header, reading);
}

}  // namespace gemello
