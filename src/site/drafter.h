#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "site/account_book.h"
#include "site/conf_keys.h"
#include "site/draft.h"
#include "site/site_nodes.h"

namespace gemello {

/// Turns a site's configuration into a machine file. The same machine gives the same file, however the site wrote it.
class Drafter {
public:
    /// `fallback_name` is for a site that has no ClusterName.
    Drafter(SiteConfig& config, const std::string& fallback_name);

    [[nodiscard]] Draft write() &&;

private:
    void write_node_types(Draft& draft);
    void write_gres(const AlikeNodes& run, Draft& draft);
    void write_outages(Draft& draft) const;
    void write_switches(Draft& draft);
    void write_reservations(Draft& draft);

    void write_licenses(Draft& draft);
    void write_priority(Draft& draft);
    void write_scheduling(Draft& draft);
    void write_selection(Draft& draft);
    void write_preemption(Draft& draft);
    void write_site(Draft& draft);

    void write_partitions(Draft& top, Draft& draft);
    void write_partition(SiteRecord& partition, Draft& draft);
    void write_access(SiteRecord& partition, Draft& draft);
    void write_billing(SiteRecord& partition, const NodeSet& nodes, Draft& draft);

    void write_accounting(Draft& draft);
    [[nodiscard]] std::string settle_accounts();
    void write_accounts(const std::vector<std::string>& root_qos, Draft& draft);
    void write_user(const std::string& name, Draft& draft);
    /// Returns its list of QOS.
    std::vector<std::string> write_association(SiteRecord& record, const std::vector<std::string>& inherited,
                                               Draft& draft);
    void write_qos(Draft& draft);
    void write_limits(SiteRecord& record, bool of_qos, Draft& draft);

    /// The setting's names, each of which is created if no file defines it.
    std::vector<std::string> need_qos(std::vector<std::string> names, const Origin& origin);
    void need_account(const std::string& name, const Origin& origin);
    /// The key of one of Slurm's TRES in a table of resources, such as `licenses.matlab`; none if the machine lacks it.
    [[nodiscard]] std::optional<std::string> key_of_tres(std::string_view tres) const;

    template <class Owner>
    void write_keys(std::span<const ConfKey<Owner>> keys, SiteRecord& record, Draft& draft) {
        for (const ConfKey<Owner>& key : keys) {
            const auto setting = record.take(key.name);
            if (!setting || (setting->is_unlimited() && key.form != ConfForm::time)) continue;
            const std::int64_t value = conf_value(*setting, key.form);
            if (value < key.least || value > key.most) {
                notes_.assume(setting->origin, setting->text() + " is out of Slurm's range, so its default stands");
            } else if (value != key.default_value()) {
                write_value(key.key, key.member.index() == 3 ? ConfForm::flag : key.form, value, draft.from(*setting));
            }
        }
    }
    [[nodiscard]] static std::int64_t conf_value(const SiteSetting& setting, ConfForm form);
    static void write_value(std::string_view key, ConfForm form, std::int64_t value, Draft& draft);
    /// `GANG` is noted, and `cluster` is none.
    [[nodiscard]] std::optional<PreemptMode> preempt_mode_of(const SiteSetting& setting);

    SiteConfig& config_;
    SiteRecord& settings_;
    ImportNotes& notes_;
    SiteSetting name_;
    SiteNodes nodes_;
    AccountBook book_;
    SiteRecord scheduler_parameters_;
    std::vector<std::string> gres_;
    std::vector<std::string> gpu_types_;
    std::vector<std::string> licenses_;
    std::set<std::string> partitions_;
    std::map<std::string, std::vector<std::string>> account_qos_;
    PreemptMode preempt_mode_ = PreemptMode::off;
    bool least_loaded_first_ = false;
    bool enforces_qos_ = false;
    bool has_switches_ = false;
};

}  // namespace gemello
