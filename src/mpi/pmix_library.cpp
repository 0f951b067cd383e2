#include "mpi/pmix_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/error.h"

namespace gemello {
namespace {

Error unusable_library() {
    return Error(fmt::format("PMIx needs libpmix 4.2 or later ({}); install the package libpmix2", dlerror()));
}

PmixLibrary load_library() {
    // Its plugins look for its symbols among the program's.
    void* const handle = dlopen("libpmix.so.2", RTLD_LAZY | RTLD_GLOBAL);
    if (handle == nullptr) throw unusable_library();
    const auto bind = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(handle, name));
        if (function == nullptr) throw unusable_library();
    };
    PmixLibrary library;
    bind(library.error_string, "PMIx_Error_string");
    bind(library.info_load, "PMIx_Info_load");
    bind(library.generate_ppn, "PMIx_generate_ppn");
    bind(library.generate_regex, "PMIx_generate_regex");
    bind(library.dmodex_request, "PMIx_server_dmodex_request");
    bind(library.finalize, "PMIx_server_finalize");
    bind(library.init, "PMIx_server_init");
    bind(library.register_client, "PMIx_server_register_client");
    bind(library.register_nspace, "PMIx_server_register_nspace");
    bind(library.setup_fork, "PMIx_server_setup_fork");
    return library;
}

}  // namespace

void PmixLibrary::check(pmix_status_t status, const char* action) const {
    if (status != PMIX_SUCCESS && status != PMIX_OPERATION_SUCCEEDED)
        throw Error(fmt::format("libpmix cannot {}: {}", action, error_string(status)));
}

const PmixLibrary& pmix_library() {
    static const PmixLibrary library = load_library();
    return library;
}

}  // namespace gemello
