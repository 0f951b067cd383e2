# Every Slurm command is a start of this program, and loading its shared libraries takes five times as long as the
# rest of it. So all but the C library is linked in.

get_directory_property(imported IMPORTED_TARGETS)
foreach(target ${imported})
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "SHARED_LIBRARY|UNKNOWN_LIBRARY")
        continue()
    endif()
    get_target_property(location ${target} LOCATION)
    string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive ${location})
    if(EXISTS ${archive})
        set_target_properties(${target} PROPERTIES IMPORTED_CONFIGURATIONS RELEASE IMPORTED_LOCATION_RELEASE ${archive})
    endif()
endforeach()
target_link_libraries(LibArchive::LibArchive INTERFACE -l:libbz2.a -l:liblz4.a -l:liblzma.a -l:libzstd.a ZLIB::ZLIB)

# Debian has these two only as shared libraries, and their headers hold all their code.
set_target_properties(tomlplusplus::tomlplusplus PROPERTIES INTERFACE_COMPILE_OPTIONS "" INTERFACE_COMPILE_DEFINITIONS "")
add_library(gemello_fmt STATIC cmake/fmt_runtime.cpp)
set(fmt_library gemello_fmt)

add_library(gemello_older_glibc OBJECT cmake/older_glibc.cpp)

add_link_options(-no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed)
