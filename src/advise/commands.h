#pragma once

#include <string>
#include <vector>

#include "machine/load.h"

namespace gemello {

inline constexpr std::string_view snapshot_command =
    "squeue --all -O 'JobArrayID:|,State:|,Partition:|,QOS:|,Account:|,UserName:|,PriorityLong:|,tres-alloc:|,"
    "TimeLimit:|,TimeUsed:|,Reason:|,NodeList:'";

struct CheckOptions {
    std::vector<std::string> scripts;
    std::vector<std::string> sbatch;
    std::string format = "text";
    std::string queue;
    double budget = 0;  ///< 0 was not given.
    std::int64_t seconds = 5;
    bool json = false;
    bool fix = false;
    bool write = false;
    bool rehearse = false;
    bool only_jobs = false;
    bool fail_on_warning = false;
};

struct PortOptions {
    std::string script;
    std::string from;
    std::string account;
    std::string out;
    bool json = false;
};

// These return the exit status, or throw `Error`.

int run_check(const MachineChoice& choice, const CheckOptions& options);
/// `choice` is the machine to port to.
int run_port(const MachineChoice& choice, const PortOptions& options);
/// An empty code lists them all.
int run_explain(const std::string& code, bool json);

}  // namespace gemello
