gemello_layer(machine PUBLIC gemello_base PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

# The first is the flagship, which commands use when no machine is named.
set(built_in "")
foreach(name leonardo ascend wilson ranger lonestar)
    set(file ${PROJECT_SOURCE_DIR}/machines/${name}.toml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND built_in "        {\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)
target_sources(gemello_machine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
