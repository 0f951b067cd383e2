#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "machine/load.h"
#include "request/admission.h"
#include "request/job_options.h"
#include "sched/controller.h"

namespace gemello {

struct Status;

/// What the controller of an idle machine makes of a job, or of one component of a heterogeneous job.
struct Trial {
    JobOptions options;
    std::optional<Refusal> refusal;
    std::string slurm_says;     ///< Its refusal in full; empty if it is accepted.
    std::vector<Route> routes;  ///< As far as admission came.
    std::optional<Admitted> admitted;
    std::optional<Run> run;
    std::string_view stuck;  ///< If it is accepted and can never start, the reason that `squeue` would show.

    [[nodiscard]] bool accepted() const { return slurm_says.empty(); }
    [[nodiscard]] bool starts() const { return accepted() && stuck.empty(); }
    /// The first of these options that it has; null if none.
    [[nodiscard]] const GivenOption* first_of(std::initializer_list<std::string_view> names) const;
    [[nodiscard]] const GivenOption* gpu_option() const;
    [[nodiscard]] const GivenOption* task_option() const;
    [[nodiscard]] bool wants_gpus() const;
};

/// Asks the controller that `sbatch` would ask, without submitting anything.
class Examiner {
public:
    /// In a `gemello shell`, an empty choice is that twin's machine. Throws `Error`.
    explicit Examiner(const MachineChoice& choice) : Examiner(find_site(choice)) {}
    explicit Examiner(const Status& twin) : Examiner(site_of(twin)) {}

    [[nodiscard]] const Machine& machine() const { return site_.machine; }
    [[nodiscard]] const MachineSource& source() const { return site_.source; }
    [[nodiscard]] Instant now() const { return now_; }

    [[nodiscard]] Trial examine(JobOptions options);
    /// Nothing if `sbatch` itself would refuse the options.
    [[nodiscard]] std::optional<Trial> examine_given(std::vector<GivenOption> given);
    /// The job in another partition or QOS; an empty name is the default.
    [[nodiscard]] Trial examine_in(const Trial& trial, const std::string& partition, const std::string& qos);

    /// Those that the job names, or else those that it could be sent to.
    [[nodiscard]] std::vector<PartitionId> partitions_for(const JobRequest& request) const;
    /// Where the figure with this key of the machine file comes from; empty if the file does not say.
    [[nodiscard]] std::string citation(const std::string& key);

private:
    struct Site {
        MachineSource source;
        Machine machine;
    };

    explicit Examiner(Site site);
    static Site find_site(const MachineChoice& choice);
    static Site site_of(const Status& twin);
    void try_to_start(Trial& trial);

    Site site_;
    Instant now_;
    Controller controller_;
    Admission admission_;  ///< The controller keeps its routes to itself.
    std::map<std::string, std::string> citations_;
};

[[nodiscard]] std::vector<const NodeType*> node_types_in(const Machine& machine, const NodeSet& nodes);

/// `4 GPUs`, `32G of memory`.
[[nodiscard]] std::string amount_of(const Machine& machine, std::size_t tres, std::int64_t amount);

/// `1 day 6 hours`, `90 seconds` as `1 minute 30 seconds`; at most two units.
[[nodiscard]] std::string in_words(Seconds duration);

}  // namespace gemello
