#pragma once

#include <string_view>

#include "slurm/commands.h"

namespace gemello {

/// What the options of `scontrol`, and its commands of the same names, have set.
struct ShowStyle {
    bool one_line = false;
    bool details = false;
    bool quiet = false;
};

// These take the words after the command's name, and return its exit status.

int run_scontrol_show(Words words, const ShowStyle& style);
int run_scontrol_listpids(Words words);
int run_scontrol_pidinfo(Words words);

}  // namespace gemello
