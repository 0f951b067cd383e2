gemello_layer(mpi PUBLIC gemello_live PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Only its headers: the library is loaded when a step needs it, so that the program runs without.
find_path(PMIX_INCLUDE_DIR pmix_server.h PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pmix2/include REQUIRED)
target_include_directories(gemello_mpi SYSTEM PRIVATE ${PMIX_INCLUDE_DIR})
