gemello_layer(base PUBLIC fmt::fmt absl::flat_hash_map PRIVATE LibArchive::LibArchive ZLIB::ZLIB date::date)
