gemello_layer(page PUBLIC gemello_base PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(gemello_page PRIVATE GEMELLO_VERSION="${PROJECT_VERSION}")

# The pages of web/src are bundled in this build folder, and carried inside the program.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
add_custom_command(OUTPUT npm.stamp
    COMMAND ${CMAKE_COMMAND} -E copy ${web}/package.json ${web}/package-lock.json .
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch npm.stamp
    DEPENDS ${web}/package-lock.json)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(OUTPUT bundles.cpp
    COMMAND ${CMAKE_COMMAND} -E copy ${web}/bundle.js .
    COMMAND ${NODE} bundle.js ${web}/src bundles.cpp
    DEPENDS npm.stamp ${web}/bundle.js ${pages})
target_sources(gemello_page PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/bundles.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/bundles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
