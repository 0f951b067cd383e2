#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/job_space.h"
#include "live/site_files.h"
#include "live/site_view.h"
#include "live/twin.h"
#include "machine/budget.h"

namespace gemello {

void Twin::serve(PeerId peer, const LogIn& /*request*/) {
    make_areas(folder_, machine_, caller_.user, default_account_of(machine_, caller_.user));
    Welcome welcome{owns_site_view() ? getpid() : 0, area_variables(machine_, caller_.user)};
    if (!machine_.login.tmpdir.empty()) welcome.variables.push_back("TMPDIR=" + machine_.login.tmpdir);
    outbox_.emplace_back(peer, std::move(welcome));
}

void Twin::make_areas_for(const Submission& submission) {
    const JobRequest& request = submission.request;
    // A folder has its account's name as people spell it, not in Slurm's lower case.
    for (const std::string& account : {request.account, default_account_of(machine_, request.user)}) {
        if (with_areas_.emplace(request.user, account).second) make_areas(folder_, machine_, request.user, account);
    }
}

SiteTerms Twin::site_terms(const LiveJob& live) const {
    SiteTerms terms{.mpi_default = machine_.site.mpi_default, .binds_tasks = machine_.site.binds_tasks};
    if (!live.job.holds_nodes()) return terms;
    terms.variables = area_variables(machine_, live.submission().request.user);
    terms.tmpdir = ruled_tmpdir(machine_, live.job);
    if (!live.job.holdings.empty()) terms.node_type = node_type_of(machine_, live.job.holdings.front()).name;
    return terms;
}

void Twin::make_space(const LiveJob& live) {
    if (!live.job.holds_nodes()) return;
    try {
        make_job_space(folder_, machine_, live.submission(), live.job);
    } catch (const std::exception& error) {
        log_line(fmt::format("job {}: {}", index(live.job.id), error.what()));
    }
}

void Twin::charge(const LiveJob& live) {
    if (spenders_.erase(live.job.id) == 0) return;
    const Submission& submission = live.submission();
    const Charge cost = charge_for(machine_, submission.request.user, live.job, now_);
    if (cost.core_hours == 0 || machine_.budgets.empty()) return;
    charges_.add(submission.terms.account, cost);
    store_.put(charges_);
}

Spent Twin::spent(const std::string& account, const Budget& budget) const {
    Spent sum{account, budget.name};
    const auto count = [&](const Charge& cost) {
        count_charge(cost, machine_, budget, operations_.first_day, now_, sum);
    };
    if (const auto past = charges_.by_account.find(account); past != charges_.by_account.end())
        std::ranges::for_each(past->second, count);
    for (const JobId id : spenders_) {
        const LiveJob& live = jobs_.at(id);
        if (live.submission().terms.account == account) count(charge_for(machine_, "", live.job, now_));
    }
    return sum;
}

bool Twin::is_out_of_budget(const Admitted& admitted) const {
    return std::ranges::any_of(admitted.partitions, [&](PartitionId partition) {
        const Budget* budget = budget_of(machine_, partition);
        return budget != nullptr && spent(admitted.account, *budget).in_all >= allowance(*budget, admitted.account);
    });
}

void Twin::serve(PeerId peer, const ListSpending& /*request*/) {
    Spending spending{.own = {to_lower(default_account_of(machine_, caller_.user))}, .since = operations_.first_day};
    std::set<std::string> own;
    for (const ShareRow& row : controller_->shares(caller_.user)) {
        if (row.user == caller_.user) own.insert(row.account);
    }
    std::set<std::string> all;
    for (const auto& [account, charges] : charges_.by_account) {
        all.insert(account);
        if (std::ranges::count(charges, caller_.user, &Charge::user) > 0) own.insert(account);
    }
    for (const JobId id : spenders_) all.insert(jobs_.at(id).submission().terms.account);
    own.erase(spending.own.front());
    spending.own.insert(spending.own.end(), own.begin(), own.end());
    all.insert(spending.own.begin(), spending.own.end());
    for (const std::string& account : all) {
        for (const Budget& budget : machine_.budgets) spending.rows.push_back(spent(account, budget));
    }
    outbox_.emplace_back(peer, std::move(spending));
}

}  // namespace gemello
