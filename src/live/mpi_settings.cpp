#include "live/mpi_settings.h"

#include <array>

namespace gemello {
namespace {

constexpr auto host_settings = std::to_array<std::pair<const char*, const char*>>({
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader,tcp"},
    {"OMPI_MCA_btl_tcp_if_include", "lo"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    {"HYDRA_IFACE", "lo"},
    {"UCX_TLS", "tcp,self"},
    {"UCX_NET_DEVICES", "lo"},
    {"FI_PROVIDER", "tcp"},
    {"FI_TCP_IFACE", "lo"},
});

}  // namespace

void settle_mpi_on_host(Environment& environment) {
    for (const auto& [name, value] : host_settings) {
        if (!environment.get(name)) environment.set(name, value);
    }
}

}  // namespace gemello
