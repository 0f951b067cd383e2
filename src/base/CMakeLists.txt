gemello_layer(base PUBLIC ${fmt_library} absl::flat_hash_map absl::strings PRIVATE LibArchive::LibArchive ZLIB::ZLIB date::date nlohmann_json::nlohmann_json)
