#include "sched/gates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/ids.h"

namespace gemello {

using Kind = Dependency::Kind;
using Verdict = History::Verdict;

void Gates::add(JobId id, const JobRequest& request, std::optional<ArrayTask> task, bool started) {
    history_.add(id, task);
    enter(id, request, started);
}

void Gates::enter(JobId id, const JobRequest& request, bool started) {
    const auto task = history_.task_of(id);
    const bool last_task = task && task->array == id && history_.highest_id(id) != id;
    Gate& gate = jobs_[id];
    gate.turn = {last_task ? 2 * index(history_.highest_id(id)) + 1 : 2 * index(id), id};
    gate.open = started;
    gate.held = request.held && !started;
    gate.begin = request.begin.value_or(Instant::min());
    gate.namesakes = namesakes_.try_emplace({request.user, request.name}).first;
    gate.namesakes->second.insert(gate.turn);
    if (task) {
        gate.array = task->array;
        Throttle& throttle = throttles_[task->array];
        throttle.places = request.array.throttle > 0 ? request.array.throttle : INT32_MAX;
        if (started) ++throttle.taken;
    }
    if (started) return;
    gate.any_dependency = request.any_dependency;
    gate.dependencies = request.dependencies;
    // As in Slurm, a dependency on a job that is not known is met; it stays so when a later job gets that id.
    const auto is_unknown = [&](const Dependency& dependency) {
        return dependency.kind != Kind::singleton &&
               (!history_.knows(dependency.job) || dependency.job == (task ? task->array : id));
    };
    if (gate.held) std::ranges::copy_if(gate.dependencies, std::back_inserter(gate.unexamined), is_unknown);
    if (std::erase_if(gate.dependencies, is_unknown) > 0 && gate.any_dependency) gate.dependencies.clear();
    for (const Dependency& dependency : gate.dependencies) {
        if (dependency.kind != Kind::singleton) dependents_[history_.target(dependency, id)].push_back(id);
    }
    review(id);
}

void Gates::leave(JobId id) {
    Gate& gate = jobs_.at(id);
    leave_throttle(gate);
    set_timer(id, gate, never);
    const auto namesakes = gate.namesakes;
    namesakes->second.erase(gate.turn);
    jobs_.erase(id);
    stranded_.erase(id);
    if (namesakes->second.empty()) namesakes_.erase(namesakes);
}

std::optional<Refusal> Gates::check_dependencies(JobId id, const std::vector<Dependency>& dependencies) const {
    const auto task = history_.task_of(id);
    const auto is_own = [&](const Dependency& dependency) {
        return dependency.kind != Kind::singleton &&
               (history_.target(dependency, id) == id || (task && !dependency.task && dependency.job == task->array));
    };
    if (std::ranges::any_of(dependencies, is_own)) return Refusal{Refusal::Code::dependency};
    std::set<JobId> seen;
    for (std::vector<Dependency> left = dependencies; !left.empty();) {
        const Dependency dependency = left.back();
        left.pop_back();
        if (is_own(dependency)) return Refusal{Refusal::Code::circular_dependency};
        const auto gate = jobs_.find(history_.target(dependency, id));
        if (gate == jobs_.end() || !seen.insert(gate->first).second) continue;
        left.insert(left.end(), gate->second.dependencies.begin(), gate->second.dependencies.end());
    }
    return std::nullopt;
}

void Gates::revise(JobId id, const JobRequest& request) {
    const auto name = jobs_.at(id).namesakes->first;
    if (const auto array = jobs_.at(id).array; array && request.array.throttle > 0)
        throttles_.at(*array).places = request.array.throttle;
    leave(id);
    enter(id, request, false);
    review_first_named(name);
}

void Gates::reopen(JobId id, const JobRequest& request) {
    history_.reopen(id);
    knows(id) ? revise(id, request) : enter(id, request, false);
    review_dependents(id, true);
}

void Gates::review_first_named(const Namesakes::key_type& name) {
    if (const auto found = namesakes_.find(name); found != namesakes_.end()) review(found->second.begin()->second);
}

void Gates::set_held(JobId id, bool held) {
    Gate& gate = jobs_.at(id);
    gate.held = held;
    held ? leave_throttle(gate) : gate.unexamined.clear();
    review(id);
}

void Gates::started(JobId id, Instant when) {
    review_dependents(id, history_.started(id, when));
}

void Gates::ended(JobId id, JobState outcome, Instant when) {
    const bool last_of_array = history_.ended(id, outcome, when);
    const auto name = jobs_.at(id).namesakes->first;
    leave(id);
    review_first_named(name);
    review_dependents(id, last_of_array);
}

void Gates::advance(Instant now) {
    now_ = now;
    while (next_wake() <= now) review(timers_.begin()->second);
}

void Gates::review_dependents(JobId id, bool of_array_too) {
    if (const auto found = dependents_.find(id); found != dependents_.end()) {
        for (const JobId dependent : found->second) {
            if (knows(dependent)) review(dependent);
        }
    }
    if (!of_array_too) return;
    if (const auto task = history_.task_of(id); task && task->array != id) review_dependents(task->array, false);
}

void Gates::review(JobId id) {
    Gate& gate = jobs_.at(id);
    if (gate.open) return;
    const auto [verdict, due] = judge(id, gate);
    set_timer(id, gate, std::min(due, gate.begin > now_ ? gate.begin : never));
    gate.reason = gate.held                    ? "JobHeldUser"
                  : verdict == Verdict::failed ? "DependencyNeverSatisfied"
                  : verdict == Verdict::open   ? "Dependency"
                  : gate.begin > now_          ? "BeginTime"
                                               : "";
    verdict == Verdict::failed && !gate.held ? void(stranded_.insert(id)) : void(stranded_.erase(id));
    if (!gate.reason.empty()) return;
    if (gate.array) {
        Throttle& throttle = throttles_.at(*gate.array);
        if (throttle.taken >= throttle.places) {
            throttle.waiting.insert(gate.turn);
            gate.reason = "JobArrayTaskLimit";
            return;
        }
        throttle.waiting.erase(gate.turn);
        ++throttle.taken;
    }
    gate.open = true;
    gate.dependencies.clear();
    opened_.push_back(id);
}

void Gates::leave_throttle(Gate& gate) {
    const bool was_open = std::exchange(gate.open, false);
    if (!gate.array) return;
    Throttle& throttle = throttles_.at(*gate.array);
    throttle.waiting.erase(gate.turn);
    if (was_open) --throttle.taken;
    while (throttle.taken < throttle.places && !throttle.waiting.empty())
        review(throttle.waiting.extract(throttle.waiting.begin()).value().second);
}

void Gates::set_timer(JobId id, Gate& gate, Instant when) {
    if (gate.timer != never) timers_.erase({gate.timer, id});
    gate.timer = when;
    if (when != never) timers_.emplace(when, id);
}

History::Judgement Gates::judge(JobId id, const Gate& gate, const Dependency& dependency) const {
    if (dependency.kind != Kind::singleton) return history_.judge(dependency, id, now_);
    return {gate.namesakes->second.begin()->second == id ? Verdict::met : Verdict::open};
}

History::Judgement Gates::judge(JobId id, const Gate& gate) const {
    if (gate.dependencies.empty()) return {};
    History::Judgement all{gate.any_dependency ? Verdict::failed : Verdict::met};
    for (const Dependency& dependency : gate.dependencies) {
        const auto [verdict, due] = judge(id, gate, dependency);
        all.verdict = gate.any_dependency ? std::min(all.verdict, verdict) : std::max(all.verdict, verdict);
        all.due = std::min(all.due, due);
    }
    if (all.verdict != Verdict::open) all.due = never;
    return all;
}

std::string Gates::open_dependencies(JobId id) const {
    constexpr std::array kinds{"after", "afterany", "afterok", "afternotok", "aftercorr", "singleton"};
    const Gate& gate = jobs_.at(id);
    std::string text;
    const auto describe = [&](const Dependency& dependency, Verdict verdict) {
        if (verdict == Verdict::met) return;
        if (!text.empty()) text += gate.any_dependency ? '?' : ',';
        text += kinds[index(dependency.kind)];
        if (dependency.kind != Kind::singleton) text += fmt::format(":{}", index(dependency.job));
        if (dependency.task) {
            text += fmt::format("_{}", *dependency.task);
        } else if (history_.is_array(dependency.job)) {
            text += "_*";
        }
        if (dependency.delay > Seconds(0)) text += fmt::format("+{}", dependency.delay.count() / 60);
        text += verdict == Verdict::failed ? "(failed)" : "(unfulfilled)";
    };
    for (const Dependency& dependency : gate.dependencies) describe(dependency, judge(id, gate, dependency).verdict);
    for (const Dependency& dependency : gate.unexamined) describe(dependency, Verdict::open);
    return text;
}

}  // namespace gemello
