#pragma once

#include <pmix.h>
#include <pmix_server.h>

namespace gemello {

/// The calls that a server makes of the host's libpmix.
struct PmixLibrary {
    decltype(&PMIx_Error_string) error_string = nullptr;
    decltype(&PMIx_Info_load) info_load = nullptr;
    decltype(&PMIx_generate_ppn) generate_ppn = nullptr;
    decltype(&PMIx_generate_regex) generate_regex = nullptr;
    decltype(&PMIx_server_dmodex_request) dmodex_request = nullptr;
    decltype(&PMIx_server_finalize) finalize = nullptr;
    decltype(&PMIx_server_init) init = nullptr;
    decltype(&PMIx_server_register_client) register_client = nullptr;
    decltype(&PMIx_server_register_nspace) register_nspace = nullptr;
    decltype(&PMIx_server_setup_fork) setup_fork = nullptr;

    /// Throws `Error` unless the status is one of success.
    void check(pmix_status_t status, const char* action) const;
};

/// Loads it when first called. Throws `Error`, which names the package, if it is missing or too old.
[[nodiscard]] const PmixLibrary& pmix_library();

}  // namespace gemello
