#include "sched/history.h"

#include <algorithm>

namespace gemello {

void History::add(JobId id, std::optional<ArrayTask> task) {
    jobs_[id].task = task;
    if (!task) return;
    Array& array = arrays_[task->array];
    ++array.progress.jobs;
    array.tasks[task->index] = id;
    array.highest_id = std::max(array.highest_id, id);
}

template <class Change>
const History::Progress* History::update(JobId id, Change change) {
    Record& record = jobs_.at(id);
    change(record.progress);
    if (!record.task) return nullptr;
    Progress& whole = arrays_[record.task->array].progress;
    change(whole);
    return &whole;
}

bool History::started(JobId id, Instant when) {
    const Progress* array = update(id, [when](Progress& progress) {
        ++progress.started;
        progress.last_start = std::max(progress.last_start, when);
    });
    return array != nullptr && array->started >= array->jobs;
}

bool History::ended(JobId id, JobState outcome, Instant when) {
    const bool last_to_start = jobs_.at(id).progress.started == 0 && started(id, when);
    const Progress* array = update(id, [outcome](Progress& progress) {
        ++progress.ended;
        if (outcome == JobState::completed) ++progress.completed;
    });
    return last_to_start || (array != nullptr && array->ended >= array->jobs);
}

void History::reopen(JobId id) {
    update(id, [own = jobs_.at(id).progress](Progress& progress) {
        progress.started -= own.started;
        progress.ended -= own.ended;
        progress.completed -= own.completed;
    });
}

std::optional<ArrayTask> History::task_of(JobId id) const {
    return jobs_.at(id).task;
}

std::optional<JobId> History::named_task(const Dependency& dependency, JobId dependent) const {
    std::optional<std::int32_t> index = dependency.task;
    if (const auto own = task_of(dependent); own && dependency.kind == Dependency::Kind::after_corresponding)
        index = own->index;
    const auto array = arrays_.find(dependency.job);
    if (!index || array == arrays_.end()) return std::nullopt;
    const auto task = array->second.tasks.find(*index);
    if (task == array->second.tasks.end()) return std::nullopt;
    return task->second;
}

JobId History::target(const Dependency& dependency, JobId dependent) const {
    return named_task(dependency, dependent).value_or(dependency.job);
}

History::Judgement History::judge(const Dependency& dependency, JobId dependent, Instant now) const {
    const auto task = named_task(dependency, dependent);
    const auto array = task ? arrays_.end() : arrays_.find(dependency.job);
    const auto job = jobs_.find(task.value_or(dependency.job));
    if (array == arrays_.end() && job == jobs_.end()) return {};
    const Progress& progress = array != arrays_.end() ? array->second.progress : job->second.progress;

    if (dependency.kind == Dependency::Kind::after) {
        if (progress.started < progress.jobs) return {Verdict::open};
        const Instant due = progress.last_start + dependency.delay;
        return due <= now ? Judgement{} : Judgement{Verdict::open, due};
    }
    if (progress.ended < progress.jobs) return {Verdict::open};
    const bool ok = progress.completed == progress.jobs;
    const bool met =
        dependency.kind == Dependency::Kind::after_any || ok != (dependency.kind == Dependency::Kind::after_not_ok);
    return {met ? Verdict::met : Verdict::failed};
}

}  // namespace gemello
