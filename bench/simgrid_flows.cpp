// usage: simgrid-flows PLATFORM.xml FLOWS.csv
// Runs flows in SimGrid, and prints when each ends. They are in the order of their starts, as bench/random-flows writes
// them.

#include <simgrid/s4u.hpp>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

namespace {

void run_flows(const std::string& path) {
    std::ifstream file(path);
    std::string source;
    std::string destination;
    std::uint64_t bytes = 0;
    char comma = 0;
    double start_s = 0;
    std::vector<s4u::CommPtr> flows;
    std::getline(file, source);
    while (std::getline(std::getline(file >> std::ws, source, ','), destination, ',') >> bytes >> comma >> start_s) {
        if (start_s > s4u::Engine::get_clock()) s4u::this_actor::sleep_until(start_s);
        flows.push_back(s4u::Comm::sendto_async(s4u::Host::by_name(source), s4u::Host::by_name(destination), bytes));
    }
    for (const s4u::CommPtr& flow : flows)
        std::cout << std::setprecision(15) << flow->wait()->get_finish_time() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    const s4u::Engine engine(&argc, argv);
    if (argc != 3) return 2;
    engine.load_platform(argv[1]);
    s4u::Actor::create("flows", engine.get_all_hosts().front(), run_flows, std::string(argv[2]));
    engine.run();
}
