function(gemello_options target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
        -Wno-missing-field-initializers $<$<BOOL:${GEMELLO_WERROR}>:-Werror>)
    # GCC 12 sees overlapping copies in std::string's operator+ where there are none (its bug 105329).
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    if(GEMELLO_UNITY)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
        # GCC takes a source file that is included for a header.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
endfunction()

# gemello_layer(NAME [PUBLIC library...] [PRIVATE library...]) makes the library gemello_NAME from the current folder.
# Its tests link to it alone, so a use of a higher layer does not link.
function(gemello_layer name)
    cmake_parse_arguments(LAYER "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(gemello_${name} STATIC ${sources})
    target_include_directories(gemello_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(gemello_${name} PUBLIC ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
    gemello_options(gemello_${name})
endfunction()
