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
    Gate& gate = jobs_[id];
    gate.open = started;
    gate.held = request.held && !started;
    gate.begin = request.begin.value_or(Instant::min());
    gate.namesakes = namesakes_.try_emplace({request.user, request.name}).first;
    gate.namesakes->second.insert(id);
    if (task && request.array.throttle > 0) {
        gate.throttled_array = task->array;
        Throttle& throttle = throttles_.try_emplace(task->array, Throttle{request.array.throttle}).first->second;
        if (started) --throttle.free;
    }
    if (started) return;
    gate.any_dependency = request.any_dependency;
    gate.dependencies = request.dependencies;
    for (const Dependency& dependency : gate.dependencies) {
        if (dependency.kind != Kind::singleton && judge(id, gate, dependency).verdict == Verdict::open) {
            dependents_[history_.target(dependency, id)].push_back(id);
        }
    }
    review(id);
}

void Gates::set_held(JobId id, bool held) {
    Gate& gate = jobs_.at(id);
    gate.held = held;
    if (held) leave_throttle(id, gate);
    review(id);
}

void Gates::started(JobId id, Instant when) {
    history_.started(id, when);
    review_dependents(id);
}

void Gates::ended(JobId id, JobState outcome, Instant when) {
    history_.ended(id, outcome, when);
    Gate& gate = jobs_.at(id);
    leave_throttle(id, gate);
    set_timer(id, gate, never);
    const auto namesakes = gate.namesakes;
    jobs_.erase(id);
    namesakes->second.erase(id);
    namesakes->second.empty() ? void(namesakes_.erase(namesakes)) : review(*namesakes->second.begin());
    review_dependents(id);
    // An array's id is also that of its first task, and its dependents wait for the others too.
    if (!history_.task_of(id)) dependents_.erase(id);
}

void Gates::advance(Instant now) {
    now_ = now;
    while (next_wake() <= now) review(timers_.begin()->second);
}

void Gates::review_dependents(JobId id) {
    const auto task = history_.task_of(id);
    for (const JobId target : {id, task ? task->array : id}) {
        const auto found = dependents_.find(target);
        if (found == dependents_.end()) continue;
        for (const JobId dependent : found->second) {
            if (knows(dependent)) review(dependent);
        }
    }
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
    if (!gate.reason.empty()) return;
    if (gate.throttled_array) {
        Throttle& throttle = throttles_.at(*gate.throttled_array);
        if (throttle.free <= 0) {
            throttle.waiting.insert(id);
            gate.reason = "JobArrayTaskLimit";
            return;
        }
        throttle.waiting.erase(id);
        --throttle.free;
    }
    gate.open = true;
    gate.dependencies.clear();
    opened_.push_back(id);
}

void Gates::leave_throttle(JobId id, Gate& gate) {
    const bool was_open = std::exchange(gate.open, false);
    if (!gate.throttled_array) return;
    Throttle& throttle = throttles_.at(*gate.throttled_array);
    throttle.waiting.erase(id);
    if (was_open) ++throttle.free;
    while (throttle.free > 0 && !throttle.waiting.empty())
        review(throttle.waiting.extract(throttle.waiting.begin()).value());
}

void Gates::set_timer(JobId id, Gate& gate, Instant when) {
    if (gate.timer != never) timers_.erase({gate.timer, id});
    gate.timer = when;
    if (when != never) timers_.emplace(when, id);
}

History::Judgement Gates::judge(JobId id, const Gate& gate, const Dependency& dependency) const {
    if (dependency.kind != Kind::singleton) return history_.judge(dependency, id, now_);
    return {*gate.namesakes->second.begin() == id ? Verdict::met : Verdict::open};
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
    for (const Dependency& dependency : gate.dependencies) {
        const Verdict verdict = judge(id, gate, dependency).verdict;
        if (verdict == Verdict::met) continue;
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
    }
    return text;
}

}  // namespace gemello
