add_library(fuzz_targets OBJECT file_targets.cpp job_targets.cpp targets.cpp text_targets.cpp)
target_compile_options(fuzz_targets PUBLIC -O0)
target_compile_definitions(fuzz_targets PUBLIC FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
target_include_directories(fuzz_targets PUBLIC ..)
target_link_libraries(fuzz_targets PUBLIC gemello_advise gemello_predict gemello_replay gemello_site
    nlohmann_json::nlohmann_json)

# Any build replays the seeds, among which is each input that once found a fault.
add_executable(fuzz_tests seeds_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets GTest::gtest_main)
gtest_discover_tests(fuzz_tests TEST_PREFIX fuzz. PROPERTIES TIMEOUT 300)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzzer libfuzzer.cpp)
    target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

    # GCC built Debian's fmt, and Clang gives one of its functions another symbol.
    add_library(fuzz_fmt STATIC ${PROJECT_SOURCE_DIR}/cmake/fmt_runtime.cpp)
    target_link_libraries(gemello_base PUBLIC fuzz_fmt)
endif()
