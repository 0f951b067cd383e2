#include "live/mpi_settings.h"

#include <array>

#include "base/error.h"
#include "placement/hwloc_xml.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

using Setting = std::pair<const char*, const char*>;

/// A real script names the site's network here, which this host lacks. So these replace the user's.
constexpr auto network_settings = std::to_array<Setting>({
    {"OMPI_MCA_btl_tcp_if_include", "lo"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
    {"HYDRA_IFACE", "lo"},
    {"UCX_NET_DEVICES", "lo"},
    // UCX's other shared memory cannot cross between node views, and Open MPI needs its TCP between nodes.
    {"UCX_TLS", "sysv,tcp,self"},
    // Or long messages take TCP too, after which MPICH 4.0 often hangs in MPI_Finalize.
    {"UCX_TCP_PUT_ENABLE", "n"},
    {"FI_PROVIDER", "tcp"},
    {"FI_TCP_IFACE", "lo"},
});
/// Open MPI refuses these beside the above.
constexpr std::array exclusion_variables{"OMPI_MCA_btl_tcp_if_exclude", "OMPI_MCA_oob_tcp_if_exclude"};

constexpr auto usual_settings = std::to_array<Setting>({
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader,tcp"},
    // Debian also turns off the one that does one-sided calls over TCP.
    {"OMPI_MCA_osc", "^ucx"},
    // For a script that chooses UCX, which Open MPI otherwise takes only with InfiniBand.
    {"OMPI_MCA_opal_common_ucx_tls", "any"},
    {"OMPI_MCA_opal_common_ucx_devices", "any"},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    // Ranks are mapped to the node's cores, but not pinned to the host's.
    {"OMPI_MCA_rtc", "^hwloc"},
    {"PRTE_MCA_rtc", "^hwloc"},
});

fs::path topology_folder(const StateFolder& folder) {
    return folder.path() / "topologies";
}

}  // namespace

void settle_mpi_on_host(Environment& environment) {
    for (const auto& [name, value] : network_settings) environment.set(name, value);
    for (const char* name : exclusion_variables) environment.unset(name);
    for (const auto& [name, value] : usual_settings) {
        if (!environment.get(name)) environment.set(name, value);
    }
    // In a CI container, root plays the site's ordinary user.
    if (geteuid() != 0) return;
    for (const char* name : {"OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"}) environment.set(name, 1);
}

void write_mpi_topologies(const StateFolder& folder, const Machine& machine) {
    remove_tree(topology_folder(folder));
    fs::create_directory(topology_folder(folder));
    for (const NodeType& type : machine.node_types) {
        if (type.role != NodeRole::compute) continue;
        try {
            write_file(topology_folder(folder) / (type.name + ".xml"), hwloc_xml(type, type.name));
        } catch (const Error&) {
            // hwloc cannot describe such a node, and Open MPI is left to look at the host.
        }
    }
}

void describe_nodes_to_mpi(Environment& environment, const StateFolder& folder, const News& news) {
    if (news.node_views) {
        // The job's own, for the files of killed ranks would stay in the host's /dev/shm.
        environment.set("OMPI_MCA_btl_vader_backing_directory", "/tmp");
    } else {
        // Those files are named after the host, so nodes without a name of their own would take each other's.
        environment.set("OMPI_MCA_btl", "self,tcp");
    }
    const fs::path file = topology_folder(folder) / (news.site.node_type + ".xml");
    for (const char* name : mpi_topology_variables) {
        environment.unset(name);
        if (fs::exists(file)) environment.set(name, file.string());
    }
}

}  // namespace gemello
