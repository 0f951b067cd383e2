#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "live/pmix_records.h"
#include "mpi/pmi_wire.h"

namespace gemello {

/// Answers the PMI-1 and PMI-2 requests of all a step's tasks, as Slurm's `pmi2` plugin does. It only decides, and
/// touches no socket.
class PmiServer {
public:
    struct Answer {
        std::int32_t rank = 0;
        std::string bytes;
        bool last = false;  ///< The task has finalised, and its connection ends.
    };

    explicit PmiServer(const MpiWorld& world);

    /// Takes what a task has written, cut anywhere. Throws `Error` for what is no request.
    [[nodiscard]] std::vector<Answer> receive(std::int32_t rank, std::string_view bytes);
    /// Whether a task has asked for the step's end.
    [[nodiscard]] bool aborted() const { return aborted_; }

private:
    using Table = std::map<std::string, std::string>;
    /// A request whose answer may have to wait for other tasks.
    struct Call {
        std::int32_t rank = 0;
        PmiMessage request;
    };
    struct Peer {
        PmiVersion version = PmiVersion::one;
        std::string unread;
    };

    void serve_first_version(const Call& call);
    void serve_second_version(const Call& call);
    void greet(const Call& call);
    void join_barrier(const Call& call);
    void join_ring(const Call& call);
    void share_on_node(const Call& call);
    void answer(const Call& call, PmiMessage message);
    /// Of PMI-2, whose answers are named after their requests.
    void respond(const Call& call, PmiMessage message = {}, bool succeeded = true);
    void respond_with_entry(const Call& call, const Table& table, const std::string& key);

    std::string name_;
    std::vector<std::int32_t> nodes_;  ///< Of each rank.
    std::vector<Peer> peers_;
    Table values_;
    Table unfenced_;  ///< What is put can be got only after the next barrier.
    Table job_attributes_;
    std::vector<Table> node_attributes_;
    Table ports_;  ///< By the names under which they are published.
    std::map<std::int32_t, Call> in_barrier_;
    std::map<std::int32_t, Call> in_ring_;
    std::vector<Call> awaiting_attributes_;
    std::vector<Answer> answers_;
    bool aborted_ = false;
};

}  // namespace gemello
