find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# tests/LAYER/*.cpp make the program LAYER_tests. They are not optimised, which halves the build.
foreach(layer ${layers})
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    if(sources)
        add_executable(${layer}_tests ${sources})
        target_compile_options(${layer}_tests PRIVATE -O0)
        set_target_properties(${layer}_tests PROPERTIES UNITY_BUILD ${GEMELLO_UNITY} UNITY_BUILD_BATCH_SIZE 10)
        target_include_directories(${layer}_tests PRIVATE .)
        target_link_libraries(${layer}_tests PRIVATE gemello_${layer} GTest::gmock_main rapidcheck)
        gtest_discover_tests(${layer}_tests TEST_PREFIX ${layer}. PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)
    endif()
endforeach()

add_subdirectory(fuzz)

# Each function test_NAME of tests/e2e/*_test.sh is a test of the built binary.
file(GLOB scripts CONFIGURE_DEPENDS e2e/*_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script ${scripts})
    get_filename_component(suite ${script} NAME_WE)
    file(STRINGS ${script} cases REGEX "^test_[a-z0-9_]+\\(\\)")
    foreach(case ${cases})
        string(REGEX MATCH "^test_[a-z0-9_]+" case ${case})
        add_test(NAME e2e.${suite}.${case}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/e2e/run-case $<TARGET_FILE:gemello> ${script} ${case})
        set_tests_properties(e2e.${suite}.${case} PROPERTIES TIMEOUT 120 SKIP_RETURN_CODE 77)
    endforeach()
endforeach()

# Each file of tests/recorded holds scripts with what real Slurm printed for them.
file(GLOB recordings CONFIGURE_DEPENDS recorded/*.t)
foreach(recording ${recordings})
    get_filename_component(topic ${recording} NAME_WE)
    add_test(NAME recorded.${topic}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/differential/recorded.py --gemello $<TARGET_FILE:gemello> ${recording})
    set_tests_properties(recorded.${topic} PROPERTIES TIMEOUT 300)
endforeach()

# Each file of tests/scenarios holds configurations and scripts, with how real Slurm scheduled them.
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.t)
foreach(scenario ${scenarios})
    get_filename_component(topic ${scenario} NAME_WE)
    add_test(NAME scenarios.${topic}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scenarios/scenarios.py --gemello $<TARGET_FILE:gemello> ${scenario})
    set_tests_properties(scenarios.${topic} PROPERTIES TIMEOUT 300)
endforeach()

# The commands and links of each page of the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
    get_filename_component(topic ${page} NAME_WE)
    add_test(NAME manual.${topic} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual/page.py $<TARGET_FILE:gemello> ${page})
    set_tests_properties(manual.${topic} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
