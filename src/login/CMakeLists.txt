if(GEMELLO_STATIC)
    set(libraries -l:libcrypt.a -l:liboath.a)
else()
    set(libraries crypt oath)
endif()
gemello_layer(login PUBLIC gemello_live PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${libraries})

# The library that sshd preloads is carried inside the program.
add_library(gemello_sshd_preload MODULE sshd_preload.c)
set_target_properties(gemello_sshd_preload PROPERTIES LINK_OPTIONS -s)
target_compile_options(gemello_sshd_preload PRIVATE -Wall -Wextra $<$<BOOL:${GEMELLO_WERROR}>:-Werror>)
add_custom_command(OUTPUT sshd_preload_bytes.cpp
    COMMAND ${CMAKE_COMMAND} -D LIBRARY=$<TARGET_FILE:gemello_sshd_preload> -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS gemello_sshd_preload embed.cmake)
target_sources(gemello_login PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sshd_preload_bytes.cpp)
