#include "sched/rule_ledger.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sched/decay.h"

namespace gemello {
namespace {

double whole_minutes(double seconds) {
    return std::floor(std::max(seconds, 0.0) / 60 + 1e-9);
}

}  // namespace

RuleLedger::RuleLedger(const Machine& machine, Instant now)
    : machine_(machine),
      origin_(now),
      now_(now),
      period_(round_down(now, machine.priority.period)),
      reset_(last_usage_reset(machine.priority.usage_reset, period_)),
      licenses_used_(machine.licenses.size()) {}

bool RuleLedger::advance(Instant now) {
    now_ = now;
    if (now < period_ + machine_.priority.period) return false;
    period_ = round_down(now, machine_.priority.period);
    reset_ = last_usage_reset(machine_.priority.usage_reset, period_);
    return timed_;
}

Instant RuleLedger::next_wake(bool any_waiting, bool any_running) const {
    if (!timed_) return never;
    const Priority& priority = machine_.priority;
    const auto eases = [&](Count* count) {
        const bool falls =
            (count->decays && priority.decay_half_life > Seconds(0)) || priority.usage_reset != UsageReset::none;
        return falls && whole_minutes(current(*count).used) > 0;
    };
    const bool may_end_jobs = !machine_.accounting.safe_limits && !of_minutes_used_.empty();
    const bool matters =
        any_running ? any_waiting || may_end_jobs : any_waiting && std::ranges::any_of(of_minutes_used_, eases);
    return matters ? period_ + priority.period : never;
}

const std::vector<RuleLedger::Count*>& RuleLedger::counts(const Terms& terms) {
    if (index(terms.id) >= by_terms_.size()) by_terms_.resize(index(terms.id) + 1);
    std::vector<Count*>& own = by_terms_[terms.id];
    while (own.size() < terms.rules.size()) {
        const Rule& rule = terms.rules[own.size()];
        if (!rule.spans_jobs()) {
            own.push_back(nullptr);
            continue;
        }
        const std::int64_t owner = rule.qos ? static_cast<std::int64_t>(*rule.qos) : -1;
        Count*& count = index_[std::tuple(rule.kind, rule.tres, owner, rule.holder)];
        const bool of_use = rule.kind == Allowance::Kind::group_minutes;
        if (count == nullptr) {
            count =
                &all_.emplace_back(Count{.decays = !rule.qos || !machine_.qos[*rule.qos].no_decay, .period = period_});
            if (of_use) of_minutes_used_.push_back(count);
        }
        if (of_use) count->most_minutes = std::min(count->most_minutes, rule.amount);
        timed_ |= rule.in_minutes();
        own.push_back(count);
    }
    return own;
}

std::vector<const void*> RuleLedger::addresses(const Terms& terms) {
    std::vector<const void*> all;
    std::ranges::remove_copy(counts(terms), std::back_inserter(all), nullptr);
    if (!terms.extras.licenses.empty()) all.push_back(&licenses_used_);
    return all;
}

double RuleLedger::decayed(const Count& count, Interval when) const {
    const double start = seconds(std::max(when.start, reset_)) - seconds(period_);
    const double end = seconds(when.end) - seconds(period_);
    const auto half_life = static_cast<double>(machine_.priority.decay_half_life.count());
    if (!count.decays || half_life == 0 || end <= start) return std::max(end - start, 0.0);
    const auto integral = [&](double time) {
        return std::exp2(std::min(time, 0.0) / half_life) * half_life / std::numbers::ln2 + std::max(time, 0.0);
    };
    return integral(end) - integral(start);
}

RuleLedger::Count& RuleLedger::current(Count& count) const {
    if (count.period == period_) return count;
    if (count.most_minutes != unlimited || count.used != 0) {
        const auto half_life = static_cast<double>(machine_.priority.decay_half_life.count());
        const double passed = seconds(period_) - seconds(count.period);
        const double kept = reset_ > count.period           ? 0
                            : count.decays && half_life > 0 ? std::exp2(-passed / half_life)
                                                            : 1;
        count.used = (count.used - count.late) * kept;
        if (count.jobs > 0) count.used += count.held * decayed(count, {count.period, period_});
    }
    count.late = 0;
    count.period = period_;
    return count;
}

// Slurm tests the type of GPU that a job names, but counts the type that it gets.
double RuleLedger::weight(const Terms& terms, const Rule& rule, const Allocation& allocation) const {
    std::int64_t amount = 0;
    if (rule.meter.kind != Meter::Kind::gpu_type) {
        amount = terms.amount(rule.meter, allocation.total);
    } else {
        for (const Share& share : allocation.shares) {
            if (machine_.type_of(share.nodes.first).slurm.gpu_type == rule.meter.gpu_type)
                amount += std::int64_t{share.gpus()} * share.nodes.size();
        }
    }
    return static_cast<double>(amount) * (rule.in_minutes() ? machine_.qos[terms.qos].usage_factor : 1);
}

bool RuleLedger::passes(const Rule& rule, Count& count, double amount, Seconds time_limit, double factor) const {
    const auto most = static_cast<double>(rule.amount);
    if (!rule.in_minutes()) return count.held + amount > most;
    if (factor == 0) return false;
    current(count);
    const double wanted = amount * static_cast<double>(time_limit.count()) / 60;
    const double left = whole_minutes(count.until_limits - count.held * seconds(period_) - count.late);
    if (rule.kind != Allowance::Kind::group_minutes) return left + wanted > most;
    const double used = whole_minutes(count.used);
    const double promised = rule.meter.kind == Meter::Kind::wall ? wanted : left + wanted;
    return used >= most || (machine_.accounting.safe_limits && used + promised > most);
}

std::string_view RuleLedger::stops(const Terms& terms, const Resources& job, Seconds time_limit) {
    for (std::size_t which = 0; which < terms.extras.licenses.size(); ++which) {
        if (licenses_used_[which] + terms.extras.licenses[which] > machine_.licenses[which].count) return "Licenses";
    }
    if (terms.rules.empty()) return {};
    const std::vector<Count*>& own = counts(terms);
    for (std::size_t at = 0; at < own.size(); ++at) {
        const Rule& rule = terms.rules[at];
        if (own[at] == nullptr || rule.amount == unlimited) continue;
        const auto amount = static_cast<double>(terms.amount(rule.meter, job));
        if (amount > 0 && passes(rule, *own[at], amount, time_limit, machine_.qos[terms.qos].usage_factor))
            return rule.word;
    }
    return {};
}

void RuleLedger::count(const Terms& terms, const Allocation& allocation, Interval booked, int sign) {
    for (std::size_t which = 0; which < terms.extras.licenses.size(); ++which)
        licenses_used_[which] += sign * terms.extras.licenses[which];
    if (terms.rules.empty()) return;
    const std::vector<Count*>& own = counts(terms);
    for (std::size_t at = 0; at < own.size(); ++at) {
        if (own[at] == nullptr) continue;
        Count& count = current(*own[at]);
        const double amount = weight(terms, terms.rules[at], allocation);
        const double from = seconds(std::max(booked.start, period_));
        count.jobs += sign;
        count.held += sign * amount;
        count.until_limits += sign * amount * seconds(booked.end);
        count.late += sign * amount * (from - seconds(period_));
        if (sign < 0 && terms.rules[at].kind == Allowance::Kind::group_minutes)
            count.used += amount * (seconds(now_) - from);
        // Rounding errors must not pile up.
        if (count.jobs == 0) count.held = count.until_limits = count.late = 0;
    }
}

void RuleLedger::recall(const Terms& terms, const Allocation& allocation, Interval ran) {
    const std::vector<Count*>& own = counts(terms);
    for (std::size_t at = 0; at < own.size(); ++at) {
        const Rule& rule = terms.rules[at];
        if (rule.kind == Allowance::Kind::group_minutes)
            current(*own[at]).used += weight(terms, rule, allocation) * decayed(*own[at], ran);
    }
}

bool RuleLedger::any_spent() {
    return !machine_.accounting.safe_limits && std::ranges::any_of(of_minutes_used_, [this](Count* count) {
        return count->held > 0 && whole_minutes(current(*count).used) >= static_cast<double>(count->most_minutes);
    });
}

bool RuleLedger::spent(const Terms& terms, const Allocation& allocation) {
    const std::vector<Count*>& own = counts(terms);
    for (std::size_t at = 0; at < own.size(); ++at) {
        const Rule& rule = terms.rules[at];
        if (rule.kind == Allowance::Kind::group_minutes && weight(terms, rule, allocation) > 0 &&
            whole_minutes(current(*own[at]).used) >= static_cast<double>(rule.amount)) {
            return true;
        }
    }
    return false;
}

}  // namespace gemello
