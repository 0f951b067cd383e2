#include "replay/precedence.h"

#include <algorithm>
#include <utility>

#include "base/ids.h"
#include "request/notation.h"

namespace gemello {
namespace {

std::string target_of(const Dependency& dependency, std::string_view dependent) {
    std::string id = std::to_string(index(dependency.job));
    if (dependency.task) return id + '_' + std::to_string(*dependency.task);
    const std::size_t bar = dependent.find('_');
    if (dependency.kind == Dependency::Kind::after_corresponding && bar != dependent.npos) id += dependent.substr(bar);
    return id;
}

}  // namespace

void Precedence::add(JobTag job, std::string_view id, bool started) {
    if (job >= members_.size()) members_.resize(job + 1);
    Member& member = members_[job] = {.serial = ++serials_, .groups = {std::string(id)}, .started = started};
    if (base_id(id) != id) member.groups.emplace_back(base_id(id));
    for (const std::string& name : member.groups) {
        Group& group = groups_[name];
        ++group.unended;
        if (!started) ++group.unstarted;
    }
}

void Precedence::hold(JobTag job, const Particulars& particulars, Instant now) {
    Member& member = members_[job];
    member.throttle = member.groups.size() > 1 ? particulars.throttle : 0;
    member.any = particulars.dependency.find('?') != std::string::npos;
    bool any_met = false;
    for (const Dependency& dependency :
         parse_dependencies(particulars.dependency).value_or(std::vector<Dependency>())) {
        if (dependency.kind == Dependency::Kind::singleton) continue;
        const auto found = groups_.find(target_of(dependency, member.groups.front()));
        const bool on_start = dependency.kind == Dependency::Kind::after;
        if (found == groups_.end() || found->first == member.groups.back() ||
            (on_start && found->second.unstarted == 0)) {
            any_met = true;
            continue;
        }
        (on_start ? found->second.on_start : found->second.on_end).push_back({{job, member.serial}, dependency});
        ++member.open;
    }
    if (member.any && any_met) member.open = 0;
    const bool explained = member.open > 0 || (particulars.dependency.empty() && member.throttle > 0);
    member.eligible = explained && !particulars.kept_back ? now : std::max(now, particulars.eligible);
    if (member.open == 0) pass_throttle(job);
}

void Precedence::started(JobTag job, Instant now) {
    if (std::exchange(members_[job].started, true)) return;
    for (const std::string& name : members_[job].groups) {
        Group& group = groups_.at(name);
        if (--group.unstarted > 0) continue;
        for (const Waiter& waiter : std::exchange(group.on_start, {})) settle(waiter, true, now);
    }
}

void Precedence::ended(JobTag job, bool as_recorded, Instant now) {
    if (job >= members_.size() || members_[job].serial == 0) return;
    members_[job].serial = 0;
    started(job, now);
    const Member member = std::exchange(members_[job], {});
    if (member.has_place) {
        Group& array = groups_.at(member.groups.back());
        --array.places_taken;
        while (array.throttled_served < array.throttled.size()) {
            const Ticket next = array.throttled[array.throttled_served++];
            if (!is_current(next)) continue;
            pass_throttle(next.job);
            break;
        }
    }
    for (const std::string& name : member.groups) {
        Group& group = groups_.at(name);
        group.as_recorded &= as_recorded;
        if (--group.unended > 0) continue;
        // The dependent did run, so the recorded end was the kind that it asked for. A worse one fails only `afterok`.
        for (const Waiter& waiter : group.on_end) {
            const Dependency::Kind kind = waiter.dependency.kind;
            const bool needs_success =
                kind == Dependency::Kind::after_ok || kind == Dependency::Kind::after_corresponding;
            settle(waiter, group.as_recorded || !needs_success, now);
        }
        groups_.erase(name);
    }
}

void Precedence::settle(const Waiter& waiter, bool met, Instant now) {
    Member& member = members_[waiter.ticket.job];
    if (!is_current(waiter.ticket) || member.open == 0) return;
    if (met) member.eligible = std::max(member.eligible, now + waiter.dependency.delay);
    member.open = met == member.any ? 0 : member.open - 1;
    if (member.open > 0) return;
    met ? pass_throttle(waiter.ticket.job) : released_.push_back({waiter.ticket.job, now, true});
}

void Precedence::pass_throttle(JobTag job) {
    Member& member = members_[job];
    if (member.throttle > 0) {
        Group& array = groups_.at(member.groups.back());
        if (array.places_taken >= member.throttle) return array.throttled.push_back({job, member.serial});
        ++array.places_taken;
        member.has_place = true;
    }
    released_.push_back({job, member.eligible});
}

}  // namespace gemello
