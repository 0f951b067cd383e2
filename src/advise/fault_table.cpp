#include "advise/findings.h"
#include "base/ids.h"

namespace gemello {
namespace fault_rows {

using enum Fault;
using enum Severity;

constexpr FaultType fault_table[] = {
    {missing_shebang, "missing-shebang", error, "The first line does not start with `#!`",
     "sbatch wants `#!` as the file's first two bytes. A blank line, a comment or an editor's byte-order mark before "
     "them is enough to have the script refused. `--fix` mends, moves or adds the line."},
    {windows_line_ends, "windows-line-ends", error, "Lines end in CR LF",
     "sbatch refuses a script that was saved with Windows line ends. `--fix` converts them; set your editor, or git's "
     "`core.autocrlf`, so that they do not come back."},
    {unknown_option, "unknown-option", error, "sbatch has no such option",
     "An option may be cut short while no other starts the same way, but not misspelt. `--fix` corrects one that is "
     "within two letters of a single real option."},
    {bad_value, "bad-value", error, "sbatch cannot read a directive",
     "Its value is malformed, a quote is left open, or a word belongs to no option. Sizes are whole numbers, as in "
     "`1500M`, and times are `HOURS:MINUTES:SECONDS`. `--fix` removes blanks around `=`, and respells a size or time "
     "such as `1.5G` or `2h`."},
    {conflicting_options, "conflicting-options", error, "Options contradict one another",
     "Each is valid alone, as `--mem` and `--mem-per-cpu` are, but sbatch refuses them together. Keep one."},
    {unknown_name, "unknown-name", error, "The machine has no such partition, QOS, feature, resource or node",
     "`gemello describe` lists the names. Accounts and reservations are taken on trust, unless you pass `--strict`."},
    {not_allowed, "not-allowed", error, "The partition does not take this account or QOS",
     "A partition can be kept for some accounts and some QOS, and an account can be kept to some QOS."},
    {over_limit, "over-limit", error, "The job passes a limit of its partition, QOS or account",
     "The finding names the limit and its source, and each change that it offers has been tried. Sites change their "
     "limits: if yours has, give the new one with `--set`, or in a machine file of your own."},
    {no_such_node, "no-such-node", error, "No node can give what the job asks of it",
     "This is Slurm's \"Requested node configuration is not available\". `--gres`, `--mem` and `--ntasks-per-node` "
     "count for each node, not for the whole job."},
    {refused, "refused", error, "sbatch refuses the job for another reason",
     "The finding has Slurm's own words, at the option that they are about."},
    {never_starts, "never-starts", warning, "The job would be accepted, and never start",
     "Slurm tests some limits only when it tries to start a job, and leaves one that passes them in the queue for "
     "good. A job can also miss its own `--deadline`. For `--hold` this is a note."},
    {bad_interpreter, "bad-interpreter", warning, "The `#!` line names no program by its full path",
     "sbatch takes the script, and the job fails as it starts. `--fix` adds a missing first slash."},
    {late_directive, "late-directive", warning, "A directive comes after the first command",
     "sbatch stops reading directives at the first line that is neither blank nor a comment, and says nothing of later "
     "ones. `--fix` moves one up, unless an earlier one gives the same option."},
    {misspelt_directive, "misspelt-directive", warning, "A line looks like a directive, and is none",
     "Only `#SBATCH`, in capitals and at the very start of a line, is a directive. `--fix` corrects the rest. "
     "`##SBATCH` switches a directive off, and is left alone; so does `# SBATCH`, which gets a note if the script has "
     "real directives too."},
    {typographic_character, "typographic-character", warning, "A dash, quote or space is a word processor's",
     "Text pasted from a slide, a PDF or a web page has characters that look like `-`, `\"` or a blank, and mean "
     "nothing to sbatch or the shell. `--fix` replaces them in directives. It is an error if sbatch refuses the line."},
    {variable_in_directive, "variable-in-directive", warning, "A directive has a shell variable or `~`",
     "No shell reads directives, so `$NAME` and `~` stay as they are. Write the value out, use a file name's `%j`, "
     "`%x` and `%u`, or give the option on sbatch's command line. It is an error if sbatch refuses the result."},
    {single_dash, "single-dash", warning, "A long option has one dash",
     "sbatch reads `-output=log` as `-o utput=log`. `--fix` adds the dash. It is an error if sbatch refuses the "
     "result."},
    {sbatch_warning, "sbatch-warning", warning, "sbatch warns, and changes or ignores an option",
     "The job is accepted, but is not the one that the script describes: it may get fewer nodes, for one."},
    {missing_folder, "missing-folder", warning, "The folder of the job's output, or its working folder, does not exist",
     "Slurm opens the output files before the script's first line, and makes no folder. The job fails at once, and "
     "leaves no message. A `mkdir` in the script comes too late. Paths are looked up on this computer, from the "
     "current folder; those in the site's own folders are taken on trust."},
    {memory_without_unit, "memory-without-unit", warning, "A small memory size has no unit",
     "`--mem=64` is 64 MiB, which few programs can start in. Write `64G`, or `64M` if you mean it."},
    {time_in_minutes, "time-in-minutes", warning, "A time limit is read as minutes and seconds",
     "`--time=1:30` is a minute and a half. Write `1:30:00`. A round number of minutes, such as `30:00`, is taken as "
     "meant."},
    {no_gpu_requested, "no-gpu-requested", warning, "The job needs GPUs, or is in a GPU partition, and asks for none",
     "A job sees only the GPUs that it has asked for, even on a node that has more. Add `--gres=gpu:N`, or choose a "
     "partition without GPUs."},
    {unused_gpus, "unused-gpus", warning, "The job holds GPUs that no task can use",
     "Its steps or `CUDA_VISIBLE_DEVICES` leave some out, a node has fewer ranks than GPUs, or it only moves and packs "
     "files. The job waits for all of them, and pays for all. A lone process with several GPUs gets a note."},
    {idle_nodes, "idle-nodes", warning, "Only some of the job's nodes get any work",
     "The script runs on the first node alone. Only a launcher such as `srun` or `mpirun` starts anything on the "
     "others."},
    {too_many_threads, "too-many-threads", warning, "Ranks times threads are more than the cores",
     "Threads that share a core slow one another down, often by far more than their number. Set `OMP_NUM_THREADS` from "
     "`SLURM_CPUS_PER_TASK`."},
    {mpirun_mismatch, "mpirun-mismatch", warning, "mpirun's number of ranks is at odds with the allocation",
     "Open MPI refuses more ranks than the job has tasks, and other MPIs crowd them onto its cores. Fewer leave cores "
     "idle. Without `-np`, mpirun takes the number from Slurm."},
    {torchrun_mismatch, "torchrun-mismatch", warning, "torchrun's nodes or workers are at odds with the allocation",
     "torchrun must be started once on each node, with `--nnodes` the job's nodes and `--nproc_per_node` the GPUs of "
     "one. Otherwise it waits for peers that never come, or workers lack a GPU, or GPUs lie idle."},
    {step_refused, "step-refused", warning, "An srun of the script would be refused",
     "It has a bad option, or asks for more than the job holds. The job would fail there, after its wait in the "
     "queue."},
    {srun_cpus_per_task, "srun-cpus-per-task", warning, "srun does not inherit `--cpus-per-task`",
     "From Slurm 22.05, srun does not take it from sbatch, so tasks do not get cores of their own. Later versions "
     "differ, and repeating it is right in all. `--fix` repeats it. For a task that is alone on its node, and so has "
     "all the cores anyway, this is a note."},
    {unset_variable, "unset-variable", warning, "The script uses a variable that Slurm does not set for this job",
     "`SLURM_CPUS_PER_TASK`, `SLURM_NTASKS` and others are set only if the job has the matching option. It is a "
     "warning in a launcher's options, and a note elsewhere."},
    {raised_bill, "raised-bill", warning, "Cores, memory or local disk raise the bill",
     "The site bills the largest share of a node that a job takes. One GPU with all of a node's cores costs as much "
     "as all its GPUs. A rise of less than an eighth is a note."},
    {over_budget, "over-budget", warning, "The job can cost more than the budget",
     "This is at the full time limit, for all tasks of an array. Give what is left of yours with `--budget`; against "
     "the machine file's figure it is a note."},
    {unknown_module, "unknown-module", warning, "The site has no such module",
     "It is a note if the machine file does not claim to list all the site's modules. After `module use`, nothing is "
     "said."},
    {unversioned_module, "unversioned-module", warning, "A module is loaded without its version",
     "Some sites refuse that. Elsewhere it is a note, for the default version can change under you. `--fix` adds the "
     "version where the site needs one and has only one."},
    {module_needs_profile, "module-needs-profile", warning, "A module is in a profile that is not loaded",
     "The site shows it only after `module load profile/NAME`. `--fix` adds that."},
    {home_io, "home-io", warning, "Bulk data is read or written in `$HOME`",
     "Data sets, checkpoints, caches and temporary files fill a home folder's quota, and its file system is the "
     "slowest. It is a note where the machine file gives `$HOME` no quota."},
    {needs_internet, "needs-internet", warning, "A command needs the internet, which the job's nodes cannot reach",
     "Install and download on a login node, before you submit. A command that runs only under some condition gets a "
     "note."},
    {rehearsal_failed, "rehearsal-failed", warning, "A line failed under `--rehearse`",
     "It failed on this computer, which may lack programs, data or GPUs that the site has. It is a note if it was the "
     "rehearsal's own limits that stopped it."},
    {faster_qos, "faster-qos", note, "A QOS of higher priority would take the job",
     "Sites keep such a QOS for short tests, and may not want it used for production."},
    {cheaper_partition, "cheaper-partition", note, "Another partition would run the job for less",
     "The same request is accepted there, and billed less for the same time. Its nodes may be slower."},
    {default_time, "default-time", note, "The job has no time limit of its own",
     "It gets the partition's default, and is killed at that."},
    {overridden_directive, "overridden-directive", note, "A later directive or a variable overrides this one",
     "The last directive of an option counts. An `SBATCH_` variable overrides them all, and the command line overrides "
     "that."},
    {partly_checked, "partly-checked", note, "The commands from here on are not checked",
     "`check` reads up to 20,000 commands, 200,000 words and 64 levels of nesting. `sbatch` has no such limits."},
    {unknown_code, "unknown-code", note, "A `gemello: ignore` comment names no finding",
     "`gemello explain` lists the codes."},
    {related, "related", note, "Another line that has a part in the finding before it",
     "It is ignored together with that finding."},
};

consteval bool is_in_order() {
    std::size_t position = 0;
    for (const FaultType& type : fault_table) {
        if (index(type.fault) != position++) return false;
    }
    return position == index(related) + 1;
}

static_assert(is_in_order());

}  // namespace fault_rows

std::span<const FaultType> fault_types() {
    return fault_rows::fault_table;
}

}  // namespace gemello
