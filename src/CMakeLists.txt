merklize_add_library(verify
  core/batch_proof.cpp core/bytes.cpp core/checks.cpp core/digests.cpp core/frontier.cpp core/make_proof.cpp
  core/matrix.cpp core/plan.cpp core/scheme.cpp core/shape.cpp core/shard.cpp core/verify.cpp
  core/verify_paths.cpp rows/feed.cpp)
target_include_directories(merklize_verify PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(merklize_verify PUBLIC cxx_std_20)

find_package(Threads REQUIRED)
merklize_add_library(cpu
  cpu/batch_hasher.cpp cpu/build.cpp cpu/engine.cpp cpu/open.cpp cpu/parallel.cpp cpu/portable.cpp cpu/processor.cpp
  cpu/tile.cpp cpu/tree.cpp stream/build_shard.cpp stream/hash_message.cpp stream/input.cpp stream/pieces.cpp
  stream/stream.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(merklize_cpu PRIVATE cpu/avx2.cpp cpu/avx512.cpp)
endif()
target_link_libraries(merklize_cpu PUBLIC merklize::verify PRIVATE Threads::Threads)
# Each of these is long enough to be a job of its own.
set_source_files_properties(cpu/portable.cpp cpu/avx2.cpp cpu/avx512.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC otherwise leaves each mix of a round as one chain, and the processor cannot see far enough to overlap them.
set_source_files_properties(cpu/avx2.cpp cpu/avx512.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
