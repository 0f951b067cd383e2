#include <cstdio>
#include <exception>

#include "base/error.h"
#include "cli/command.h"
#include "live/daemon.h"
#include "live/process.h"
#include "login/listener.h"
#include "mpi/pmix_node.h"
#include "slurm/dispatch.h"
#include "tools/dispatch.h"

int main(int argc, char** argv) {
    gemello::occupy_standard_streams();
    try {
        if (const auto status = gemello::run_as_slurm_command(argc, argv)) return *status;
        if (const auto status = gemello::run_as_twin_process(argc, argv)) return *status;
        if (const auto status = gemello::run_as_pmix_node(argc, argv)) return *status;
        if (const auto status = gemello::run_as_site_tool(argc, argv)) return *status;
        if (const auto status = gemello::run_as_login_listener(argc, argv)) return *status;
        const int status = gemello::run_command_line(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw gemello::system_error("cannot write the output");
        return status;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gemello: %s\n", error.what());
        return 2;
    }
}
