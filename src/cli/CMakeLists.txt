set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS program_options)

merklize_add_library(cli
  arguments.cpp bare_path.cpp check.cpp command.cpp commit.cpp devices.cpp dump.cpp field_words.cpp file_comparison.cpp
  files.cpp hash.cpp indices.cpp info.cpp key_file.cpp leaves.cpp lists.cpp look_ahead.cpp progress.cpp proof_files.cpp
  prove.cpp reading.cpp repeats.cpp root.cpp rules.cpp search.cpp verdict.cpp verify.cpp)
target_compile_definitions(merklize_cli PRIVATE MERKLIZE_VERSION="${PROJECT_VERSION}")
target_link_libraries(merklize_cli PUBLIC merklize::io merklize::cpu PRIVATE Boost::program_options)
if(MERKLIZE_HAS_GPU)
  target_link_libraries(merklize_cli PRIVATE merklize::gpu)
else()
  target_sources(merklize_cli PRIVATE no_gpu.cpp)
endif()

merklize_add_program(merklize main.cpp)
target_link_libraries(merklize PRIVATE merklize::cli)

if(TARGET merklize::mpi)
  merklize_add_program(merklize-mpi mpi_main.cpp)
  target_link_libraries(merklize-mpi PRIVATE merklize::cli merklize::mpi)
endif()
