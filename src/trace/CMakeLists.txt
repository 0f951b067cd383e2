gemello_layer(trace PUBLIC gemello_request PRIVATE nlohmann_json::nlohmann_json)
# A seed must give the same workload on processors that can fuse a multiplication with an addition.
target_compile_options(gemello_trace PRIVATE -ffp-contract=off)
