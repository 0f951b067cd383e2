#include <fmt/core.h>

#include <algorithm>

#include "advise/cost.h"
#include "advise/homes.h"
#include "advise/remedies.h"
#include "advise/review.h"
#include "base/text.h"

namespace gemello {
namespace {

/// Rises below this are not worth a warning.
constexpr double notable_rise = 1.125;

std::string price(const Machine& machine, const Trial& trial) {
    const Cost cost = cost_of(machine, {&trial, 1});
    return cost.core_hours ? hours_text(*cost.core_hours) : hours_text(cost.per_hour) + " an hour";
}

/// Compares each resource's weight in the bill with that of what the job came for: its GPUs, or else its cores.
class BillChecker {
public:
    BillChecker(Review& review, const Trial& trial)
        : review_(review), machine_(review.machine()), trial_(trial), run_(trial.run.value()) {
        const Partition& partition = machine_.partitions[run_.partition];
        const Resources& asked = trial.admitted.value().requested;
        const bool by_gpus = trial.wants_gpus() && partition.billing.weights[Tres::gpu] > 0;
        whole_nodes_ = trial.options.find("exclusive") != nullptr && !partition.exclusive;
        main_ = by_gpus ? Tres::gpu : Tres::cpu;
        amount_ = by_gpus && whole_nodes_ ? asked[Tres::gpu] : run_.allocation.total[main_];
        base_ = partition.billing.weights[main_] * static_cast<double>(amount_);
    }

    void check() {
        if (base_ <= 0 || (main_ == Tres::cpu && weight_in_bill(machine_, run_, Tres::gpu) > 0)) return;
        if (whole_nodes_ && main_ == Tres::gpu) return check_exclusive();
        for (std::size_t tres = 0; tres < resource_count(machine_); ++tres) {
            // Where the weights add up, cores beside GPUs are billed as a matter of course.
            const bool counts =
                tres != main_ && tres != Tres::node && (tres != Tres::cpu || machine_.priority.bill_largest_tres);
            if (counts && raises(run_, tres)) report(tres);
        }
        check_added_cpus();
    }

private:
    [[nodiscard]] bool raises(const Run& run, std::size_t tres) const {
        return weight_in_bill(machine_, run, tres) > base_ * (1 + 1e-9);
    }

    [[nodiscard]] std::string billed_as(double weight) const {
        const std::string_view noun = main_ == Tres::gpu ? "GPU" : "CPU";
        return fmt::format("{} {} billed as {}", counted(amount_, noun), amount_ == 1 ? "is" : "are",
                           rounded(weight / base_ * static_cast<double>(amount_)));
    }

    void check_exclusive() {
        if (!raises(run_, Tres::gpu)) return;
        const auto shared = review_.examiner.examine_given(without_option(trial_.options.given, "exclusive"));
        review_.findings
            .add(Fault::raised_bill, review_.span_of(trial_.options.find("exclusive")),
                 fmt::format("with whole nodes, {}: {}", billed_as(weight_in_bill(machine_, run_, Tres::gpu)),
                             price(machine_, trial_)),
                 shared && shared->starts() ? "leave out --exclusive, for " + price(machine_, *shared)
                                            : "ask for all the GPUs of a node, and use them")
            .relate(review_.span_of(trial_.gpu_option()), "the GPUs are asked for here");
    }

    void report(std::size_t tres) {
        const std::string gres = tres >= Tres::first_gres ? machine_.gres[tres - Tres::first_gres] : "gpu";
        const auto is_cheap = [&](const Trial& tried) { return tried.starts() && !raises(tried.run.value(), tres); };
        const GivenOption* blamed = nullptr;
        std::optional<Remedy> remedy;
        for (const std::string_view name : options_for(tres)) {
            const GivenOption* option = trial_.options.find(name);
            if (option == nullptr || name == "nodes" || (tres == Tres::memory && !name.starts_with("mem"))) continue;
            remedy = turn_down(review_.examiner, trial_, *option, gres, is_cheap);
            if (blamed == nullptr || remedy) blamed = option;
            if (remedy) break;
        }
        if (blamed == nullptr) return;
        const double weight = weight_in_bill(machine_, run_, tres);
        const std::string_view more = main_ == Tres::gpu ? "GPUs" : "CPUs";
        Finding& finding = review_.findings.add(
            Fault::raised_bill, review_.span_of(blamed),
            fmt::format("with {}, {}: {}", amount_of(machine_, tres, run_.allocation.total[tres]), billed_as(weight),
                        price(machine_, trial_)),
            fmt::format("{}ask for the {} that you pay for",
                        remedy ? fmt::format("{}, for {}; or ", remedy->advice(), price(machine_, remedy->trial)) : "",
                        more));
        finding.only_a_note_if(weight < base_ * notable_rise);
        if (tres == Tres::cpu) finding.relate(review_.span_of(trial_.task_option()), "the tasks are counted here");
    }

    /// Past a partition's most memory for a CPU, Slurm adds CPUs.
    void check_added_cpus() {
        const GivenOption* memory = trial_.first_of({"mem", "mem-per-cpu"});
        if (memory == nullptr || machine_.partitions[run_.partition].max_memory_per_cpu_mib == 0) return;
        const auto plain = review_.examiner.examine_given(without_option(trial_.options.given, memory->name));
        if (!plain || !plain->run || plain->run->allocation.total[Tres::cpu] >= run_.allocation.total[Tres::cpu])
            return;
        review_.findings
            .add(Fault::raised_bill, review_.span_of(memory),
                 fmt::format("for this much memory Slurm gives the job {}, not {}: {}",
                             counted(run_.allocation.total[Tres::cpu], "CPU"), plain->run->allocation.total[Tres::cpu],
                             price(machine_, trial_)),
                 "ask for less memory if the job can do with it")
            .only_a_note_if(true);
    }

    Review& review_;
    const Machine& machine_;
    const Trial& trial_;
    const Run& run_;
    bool whole_nodes_ = false;
    std::size_t main_ = Tres::cpu;
    std::int64_t amount_ = 0;
    double base_ = 0;
};

void suggest_qos(Review& review, const Trial& trial) {
    const Machine& machine = review.machine();
    const Run& run = trial.run.value();
    const Partition& partition = machine.partitions[run.partition];
    if (!trial.options.request.array.tasks.empty() || machine.priority.weight_qos == 0) return;
    const Qos* best = &machine.qos[run.qos];
    for (const Qos& qos : machine.qos) {
        if (qos.priority <= best->priority || !allows(partition.allow_qos, machine.qos.id_of(qos))) continue;
        if (review.examiner.examine_in(trial, partition.name, qos.name).starts()) best = &qos;
    }
    if (best == &machine.qos[run.qos]) return;
    review.findings.add(Fault::faster_qos, review.span_of(trial.first_of({"qos", "time", "partition"})),
                        fmt::format("the job fits QOS {}, whose priority is {}, against {}", best->name, best->priority,
                                    machine.qos[run.qos].priority),
                        "use --qos=" + best->name);
}

void suggest_partition(Review& review, const Trial& trial) {
    const Machine& machine = review.machine();
    if (!trial.options.request.array.tasks.empty() || review.findings.has(Fault::no_gpu_requested)) return;
    const Run& run = trial.run.value();
    double least = cost_of(machine, {&trial, 1}).per_hour / notable_rise;
    std::optional<Trial> best;
    for (const Partition& partition : machine.partitions) {
        if (billing(machine, partition, run.allocation.total) >= least ||
            (trial.wants_gpus() ? !has_only_gpu_nodes(machine, partition) : is_kept_for_gpus(machine, partition)))
            continue;
        Trial tried = review.examiner.examine_in(trial, partition.name, "");
        if (!tried.starts() || cost_of(machine, {&tried, 1}).per_hour >= least) continue;
        least = cost_of(machine, {&tried, 1}).per_hour;
        best = std::move(tried);
    }
    if (!best) return;
    const std::string& name = best->options.request.partition;
    review.findings.add(
        Fault::cheaper_partition, review.span_of(trial.options.find("partition")),
        fmt::format("partition {} would run the job for {}, against {}", name, price(machine, *best),
                    price(machine, trial)),
        fmt::format("use --partition={}{}", name, trial.options.request.qos.empty() ? "" : " without --qos"));
}

}  // namespace

void check_bill(Review& review, const Trial& trial) {
    BillChecker(review, trial).check();
    // The job that was meant may be another.
    if (review.rejected || review.findings.has(Fault::time_in_minutes) || review.findings.has(Fault::late_directive))
        return;
    suggest_qos(review, trial);
    suggest_partition(review, trial);
}

}  // namespace gemello
