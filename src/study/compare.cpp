#include "study/compare.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "replay/summary.h"
#include "replay/wait_table.h"
#include "study/run_folder.h"
#include "study/run_metrics.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

/// The ways to group jobs.
enum Facet : std::uint8_t { by_partition, by_qos, by_size, by_account, by_user, facet_count };
constexpr std::array<const char*, facet_count> facet_keys{"partitions", "qos", "sizes", "accounts", "users"};
constexpr std::array<const char*, facet_count> facet_titles{"partition", "QOS", "job size", "account", "user"};
constexpr std::size_t most_rows = 12;
constexpr std::size_t most_named = 5;

struct JobFate {
    std::int64_t submit = 0;
    std::int64_t wait = 0;
    double slowdown = 1;
};

JobFate fate_of(const LoggedJob& job) {
    return {job.submit, job.start - job.submit,
            slowdown_of(Seconds(job.end - job.submit), Seconds(job.end - job.start))};
}

/// Some jobs in one run.
struct GroupSide {
    std::vector<std::int64_t> waits;  ///< Ascending.
    double slowdown = 0;
    std::int64_t sooner = 0;
    std::int64_t later = 0;
    double wait_s = 0;

    [[nodiscard]] double jobs() const { return std::max(static_cast<double>(waits.size()), 1.0); }
    [[nodiscard]] double mean() const { return wait_s / jobs(); }
    [[nodiscard]] double quantile(double share) const {
        if (waits.empty()) return 0;
        const double rank = share * (jobs() - 1);
        const auto below = static_cast<std::size_t>(rank);
        const std::int64_t step = waits[std::min(below + 1, waits.size() - 1)] - waits[below];
        return static_cast<double>(waits[below]) + (rank - static_cast<double>(below)) * static_cast<double>(step);
    }
};

struct JobGroup {
    std::string name;
    std::vector<GroupSide> sides;  ///< One for each run.

    [[nodiscard]] std::int64_t jobs() const { return std::ssize(sides.front().waits); }
    [[nodiscard]] double gain(std::size_t run) const { return sides.front().wait_s - sides[run].wait_s; }
    [[nodiscard]] double mean_change(std::size_t run) const { return sides[run].mean() - sides.front().mean(); }
};

class Comparison {
public:
    explicit Comparison(const std::vector<std::string>& names) : names_(names), all_{"all"} {
        for (const std::string& name : names) {
            const auto folder = run_folder(name);
            summaries_.push_back(read_summary(folder));
            read(folder);
        }
        tally();
    }

    [[nodiscard]] Json json() const {
        Json json{{"runs", Json::array()}, {"jobs_in_all", all_.jobs()}, {"same_trace", !strangers_}};
        for (std::size_t run = 0; run < names_.size(); ++run) {
            Json own{{"name", names_[run]}};
            for (const char* key : {"machine", "policy", "jobs_read", "jobs_skipped"})
                own[key] = summaries_[run].value(key, Json());
            for (const Metric& metric : run_metrics()) own[metric.key] = figure(run, metric);
            if (run > 0) {
                for (const Metric& metric : run_metrics())
                    own["change"][metric.key] = figure(run, metric) - figure(0, metric);
                own["jobs_gained"] = gained_[run];
                own["jobs_lost"] = lost_[run];
                for (const Facet facet : {by_user, by_account}) {
                    own["winners"][facet_keys[facet]] = movers_json(facet, run, 1);
                    own["losers"][facet_keys[facet]] = movers_json(facet, run, -1);
                }
            }
            json["runs"].push_back(std::move(own));
        }
        json["overall"] = group_json(all_);
        for (std::size_t facet = 0; facet < facet_count; ++facet) {
            Json& list = json[facet_keys[facet]] = Json::array();
            for (const JobGroup& group : groups_[facet]) list.push_back(group_json(group));
        }
        return json;
    }

    [[nodiscard]] std::string table() const {
        std::vector<TableRow> rows{heading("")};
        for (const Metric& metric : run_metrics()) {
            TableRow row{metric.title};
            bool any = &metric == &wait_metric();
            for (std::size_t run = 0; run < names_.size(); ++run) {
                any |= figure(run, metric) != 0;
                row.push_back(metric.text(figure(run, metric)));
                if (run > 0) row.push_back(metric.change(figure(run, metric) - figure(0, metric)));
            }
            if (any) rows.push_back(std::move(row));
        }
        std::string text = format_table(rows, alignment(), "  ");
        if (strangers_) text += "\nThese seem to be runs of different traces: jobs of one id have different users.\n";
        if (all_.jobs() == 0) return text + "\nNo job ran in all of them.\n";
        text += fmt::format("\nMean waits of the {} that ran in all of them:\n", counted(all_.jobs(), "job"));
        text += '\n' + groups_table();
        for (std::size_t run = 1; run < names_.size(); ++run) text += '\n' + verdict(run);
        return text;
    }

private:
    /// A job of the first run.
    struct Matched {
        std::array<std::uint32_t, facet_count> groups{};
        std::size_t runs = 1;  ///< How many have it.
    };

    /// A job that is in a trace twice is matched by its turn.
    void read(const std::filesystem::path& folder) {
        struct Entry {
            std::string id;
            JobFate fate;
            std::array<std::uint32_t, facet_count> groups;
        };
        std::vector<Entry> entries;
        read_job_log(folder, [&](const LoggedJob& job) {
            entries.push_back(
                {std::string(job.id),
                 fate_of(job),
                 {group(by_partition, job.partition), group(by_qos, job.qos), group(by_size, size_class(job.nodes)),
                  group(by_account, job.account), group(by_user, job.user)}});
        });
        std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return std::tie(entry.id, entry.fate.submit); });
        const bool first = fates_.empty();
        std::vector<JobFate>& fates = fates_.emplace_back(first ? entries.size() : ids_.size());
        std::int64_t found = 0;
        for (std::size_t at = 0; Entry & entry : entries) {
            if (first) {
                ids_.push_back(std::move(entry.id));
                jobs_.push_back({entry.groups});
            } else {
                while (at < ids_.size() && ids_[at] < entry.id) ++at;
                if (at == ids_.size() || ids_[at] != entry.id) continue;
                ++jobs_[at].runs;
                strangers_ |= jobs_[at].groups[by_user] != entry.groups[by_user];
            }
            fates[at++] = entry.fate;
            ++found;
        }
        gained_.push_back(std::ssize(entries) - found);
        lost_.push_back(std::ssize(ids_) - found);
    }

    std::uint32_t group(Facet facet, std::string_view name) {
        const auto [found, added] =
            numbers_[facet].try_emplace(std::string(name), static_cast<std::uint32_t>(groups_[facet].size()));
        if (added) groups_[facet].push_back({std::string(name)});
        return found->second;
    }

    void tally() {
        all_.sides.resize(names_.size());
        for (std::size_t job = 0; job < jobs_.size(); ++job) {
            if (jobs_[job].runs < names_.size()) continue;
            add(all_, job);
            for (std::size_t facet = 0; facet < facet_count; ++facet)
                add(groups_[facet][jobs_[job].groups[facet]], job);
        }
        for (GroupSide& side : all_.sides) std::ranges::sort(side.waits);
        for (std::vector<JobGroup>& groups : groups_) {
            std::erase_if(groups, [](const JobGroup& group) { return group.sides.empty(); });
            std::ranges::sort(groups, {}, &JobGroup::name);
            for (JobGroup& group : groups) {
                for (GroupSide& side : group.sides) std::ranges::sort(side.waits);
            }
        }
        std::ranges::sort(groups_[by_size], {}, [](const JobGroup& group) { return std::stoll(group.name); });
    }

    void add(JobGroup& group, std::size_t job) {
        group.sides.resize(names_.size());
        for (std::size_t run = 0; run < names_.size(); ++run) {
            GroupSide& side = group.sides[run];
            const JobFate& fate = fates_[run][job];
            side.waits.push_back(fate.wait);
            side.wait_s += static_cast<double>(fate.wait);
            side.slowdown += fate.slowdown;
            if (fate.wait != fates_[0][job].wait) ++(fate.wait < fates_[0][job].wait ? side.sooner : side.later);
        }
    }

    [[nodiscard]] double figure(std::size_t run, const Metric& metric) const {
        const auto found = summaries_[run].find(metric.key);
        return found != summaries_[run].end() && found->is_number() ? found->get<double>() : 0;
    }

    /// The groups that gain (1) or lose (-1), by their total wait, most first.
    [[nodiscard]] std::vector<const JobGroup*> movers(Facet facet, std::size_t run, int sign) const {
        std::vector<const JobGroup*> found;
        for (const JobGroup& group : groups_[facet]) {
            if (sign * group.gain(run) > 0) found.push_back(&group);
        }
        std::ranges::stable_sort(found, std::greater(), [&](const JobGroup* group) { return sign * group->gain(run); });
        return found;
    }

    [[nodiscard]] Json movers_json(Facet facet, std::size_t run, int sign) const {
        Json list = Json::array();
        for (const JobGroup* group : movers(facet, run, sign)) {
            list.push_back({{"name", group->name},
                            {"jobs", group->jobs()},
                            {"mean_wait_change_s", group->mean_change(run)},
                            {"total_wait_change_s", -group->gain(run)}});
        }
        return list;
    }

    [[nodiscard]] Json group_json(const JobGroup& group) const {
        Json json{{"name", group.name}, {"jobs", group.jobs()}, {"runs", Json::array()}};
        for (std::size_t run = 0; run < names_.size(); ++run) {
            const GroupSide& side = group.sides[run];
            Json own{{"mean_wait_s", side.mean()},
                     {"median_wait_s", side.quantile(0.5)},
                     {"p95_wait_s", side.quantile(0.95)},
                     {"mean_bounded_slowdown", side.slowdown / side.jobs()}};
            if (run > 0)
                own.update(Json{{"mean_wait_change_s", group.mean_change(run)},
                                {"jobs_sooner", side.sooner},
                                {"jobs_later", side.later}});
            json["runs"].push_back(std::move(own));
        }
        return json;
    }

    [[nodiscard]] std::string alignment() const { return 'l' + std::string(2 * names_.size(), 'r'); }

    [[nodiscard]] TableRow heading(const std::string& title) const {
        TableRow row{title, legible(names_.front())};
        for (std::size_t run = 1; run < names_.size(); ++run) row.insert(row.end(), {legible(names_[run]), "change"});
        return row;
    }

    [[nodiscard]] std::string groups_table() const {
        std::vector<TableRow> rows;
        for (const Facet facet : {by_partition, by_qos, by_size, by_account}) {
            if (!rows.empty()) rows.emplace_back();
            TableRow& titles = rows.emplace_back(heading(facet_titles[facet]));
            titles.insert(titles.begin() + 1, "jobs");
            std::vector<const JobGroup*> shown;
            for (const JobGroup& group : groups_[facet]) shown.push_back(&group);
            if (facet == by_account && shown.size() > most_rows) {
                std::ranges::stable_sort(shown, std::greater(), &JobGroup::jobs);
                shown.resize(most_rows);
            }
            for (const JobGroup* group : shown) {
                TableRow& row = rows.emplace_back(TableRow{legible(group->name), with_commas(group->jobs())});
                for (std::size_t run = 0; run < names_.size(); ++run) {
                    row.push_back(wait_metric().text(group->sides[run].mean()));
                    if (run > 0) row.push_back(wait_metric().change(group->mean_change(run)));
                }
            }
            if (const std::size_t more = groups_[facet].size() - shown.size(); more > 0)
                rows.push_back({fmt::format("({} more in --json)", more)});
        }
        return format_table(rows, alignment(), "  ");
    }

    [[nodiscard]] std::string verdict(std::size_t run) const {
        const GroupSide& side = all_.sides[run];
        std::string text = fmt::format("In {}, {} started sooner, {} later and {} as before.\n", legible(names_[run]),
                                       counted(side.sooner, "job"), with_commas(side.later),
                                       with_commas(all_.jobs() - side.sooner - side.later));
        if (lost_[run] + gained_[run] > 0) {
            text += fmt::format("{} of {} did not run there, and {} ran only there.\n", counted(lost_[run], "job"),
                                legible(names_.front()), with_commas(gained_[run]));
        }
        std::vector<TableRow> rows{{"", "", "jobs", "mean wait", "change", "in all"}};
        for (const Facet facet : {by_user, by_account}) {
            for (const int sign : {1, -1}) {
                std::vector<const JobGroup*> groups = movers(facet, run, sign);
                const bool one = groups.size() == 1;
                std::string title =
                    counted(std::ssize(groups), facet_titles[facet]) + (sign > 0 ? " win" : " lose") + (one ? "s" : "");
                groups.resize(std::min(groups.size(), most_named));
                for (const JobGroup* group : groups) {
                    rows.push_back({std::exchange(title, ""), legible(group->name), with_commas(group->jobs()),
                                    wait_metric().text(group->sides[run].mean()),
                                    wait_metric().change(group->mean_change(run)),
                                    wait_metric().change(-group->gain(run))});
                }
            }
        }
        return rows.size() > 1 ? text + '\n' + format_table(rows, "llrrrr", "  ") : text;
    }

    std::vector<std::string> names_;
    std::vector<Json> summaries_;
    std::vector<std::string> ids_;  ///< Ascending, like `jobs_` and each of `fates_`.
    std::vector<Matched> jobs_;
    std::vector<std::vector<JobFate>> fates_;
    std::vector<std::int64_t> gained_;
    std::vector<std::int64_t> lost_;
    std::array<absl::flat_hash_map<std::string, std::uint32_t>, facet_count> numbers_;
    std::array<std::vector<JobGroup>, facet_count> groups_;
    JobGroup all_;
    bool strangers_ = false;
};

}  // namespace

ReplayResult compare_runs(const std::vector<std::string>& runs) {
    const Comparison comparison(runs);
    return {json_text(comparison.json()), comparison.table()};
}

}  // namespace gemello
