#include "placement/cpu_dealer.h"

#include <algorithm>
#include <deque>

#include "placement/core_choice.h"
#include "placement/cpu_list.h"

namespace gemello {
namespace {

using Pace = Distribution::Pace;

/// Each socket has a queue of the cores with threads left. A core leaves it when it is used up or has all its tasks,
/// and a cyclic pace sends it to the back.
class Dealer {
public:
    Dealer(const NodeTopology& node, const CpuList& cpus, const CpuTerms& terms)
        : node_(node),
          terms_(terms),
          cores_(places_of(node, cpus, &NodeTopology::core_of)),
          threads_(usable_threads(node, terms.threads_per_core)),
          tasks_per_core_(terms.binding.unit == CpuBinding::Unit::cores ? 1 : terms.tasks_per_core) {
        refill();
    }

    CpuList next_task() {
        const Pace over_sockets = terms_.distribution.socket_pace();
        CpuList own;
        for (std::int32_t left = terms_.cpus_per_task; left > 0; --left) {
            Socket& socket = open_socket();
            Core& core = socket.cores.front();
            own.push_back(core.number * node_.threads_per_core + core.threads++);
            const bool last = left == 1;
            if (core.threads == threads_ || (last && ++core.tasks == tasks_per_core_)) {
                socket.cores.pop_front();
            } else if (moves_on(terms_.distribution.cores, last)) {
                socket.cores.push_back(core);
                socket.cores.pop_front();
            }
            if (last && ++socket.tasks == terms_.tasks_per_socket && over_sockets == Pace::block) socket.cores.clear();
            if (moves_on(over_sockets, last)) current_ = (current_ + 1) % sockets_.size();
        }
        std::ranges::sort(own);
        own.erase(std::unique(own.begin(), own.end()), own.end());
        return own;
    }

private:
    struct Core {
        std::int32_t number = 0;
        std::int32_t threads = 0;  ///< Those that are given out.
        std::int32_t tasks = 0;
    };

    struct Socket {
        std::deque<Core> cores;
        std::int32_t tasks = 0;
    };

    static bool moves_on(Pace pace, bool task_ends) {
        return pace == Pace::fcyclic || (pace == Pace::cyclic && task_ends);
    }

    void refill() {
        sockets_.assign(node_.sockets, {});
        for (const std::int32_t core : cores_) sockets_[core / node_.cores_per_socket].cores.push_back({core});
        current_ = 0;
    }

    Socket& open_socket() {
        if (std::ranges::all_of(sockets_, [](const Socket& socket) { return socket.cores.empty(); })) refill();
        while (sockets_[current_].cores.empty()) current_ = (current_ + 1) % sockets_.size();
        return sockets_[current_];
    }

    const NodeTopology& node_;
    const CpuTerms& terms_;
    std::vector<std::int32_t> cores_;
    std::int32_t threads_;
    std::int32_t tasks_per_core_;
    std::vector<Socket> sockets_;
    std::size_t current_ = 0;
};

}  // namespace

std::vector<CpuList> deal_cpus(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks,
                               const CpuTerms& terms) {
    Dealer dealer(node, cpus, terms);
    std::vector<CpuList> dealt(tasks);
    for (CpuList& own : dealt) own = dealer.next_task();
    return dealt;
}

}  // namespace gemello
