#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "live/environment.h"
#include "live/loopback.h"
#include "live/state_folder.h"
#include "mpi/pmi_server.h"
#include "mpi/pmix_exchange.h"

namespace gemello {

/// `srun`'s end of the sockets by which the MPI ranks of a step find each other.
class MpiBootstrap {
public:
    /// What a task is started with.
    struct Handout {
        std::vector<std::string> variables;
        Fd pmi;  ///< To be its `task_pmi_fd`, if there is one.
    };
    /// The step must end.
    struct Abort {
        std::string complaint;  ///< Empty if a task asked for it.
        int code = 0;           ///< For `srun` to exit with; 0 leaves that to the tasks' ends.
    };

    /// The names of the folders that it may make begin with `scratch`.
    MpiBootstrap(MpiWorld world, StateFolder folder, std::filesystem::path scratch);

    void offer_pmi();
    /// Throws `Error` if the host has no libpmix or no loopback interface.
    void offer_pmix();
    [[nodiscard]] Handout handout(std::size_t node, std::int32_t rank);

    /// Those to wait for; some are negative.
    [[nodiscard]] std::vector<int> fds() const;
    /// Deals with the one at this position among `fds`, which can be read.
    [[nodiscard]] std::optional<Abort> serve(std::size_t position);

private:
    /// Its channel is open once its server has been started.
    struct PmixEnd {
        LoopbackPort port;
        Fd channel;
    };

    [[nodiscard]] std::optional<Abort> hear_task(std::int32_t rank);
    [[nodiscard]] std::optional<Abort> hear_node(std::int32_t node);
    /// Starts the node's server if need be.
    const Fd& channel_to(std::int32_t node);

    MpiWorld world_;
    StateFolder folder_;
    std::filesystem::path scratch_;
    std::optional<PmiServer> pmi_;
    std::vector<Fd> tasks_;  ///< By rank.
    PmixExchange exchange_;
    std::vector<PmixEnd> nodes_;
};

/// Removes what an enclosing step has told its tasks of its own bootstrap.
void forget_bootstrap(Environment& environment);

}  // namespace gemello
