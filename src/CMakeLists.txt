file(GLOB lane_families CONFIGURE_DEPENDS lanes/hashes/*.cpp)
merklize_add_library(verify ${lane_families}
  lanes/pairs.cpp lanes/tables.cpp
  proof/batch_proof.cpp proof/frontier.cpp proof/provers.cpp proof/shard.cpp proof/verifier.cpp proof/verify.cpp
  rules/digests.cpp rules/hashes.cpp rules/host_tables.cpp rules/leaves.cpp rules/scheme.cpp
  rules/sha_instructions.cpp rules/shape.cpp support/bytes.cpp)
target_include_directories(merklize_verify PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# No compile feature is asked of consumers: the headers need C++17, which is the default of every compiler that builds
# the library, and a feature would also raise or break their CUDA standard.

find_package(Threads REQUIRED)
merklize_add_library(cpu
  cpu/agreement.cpp cpu/build.cpp cpu/engine.cpp cpu/lane_hasher.cpp cpu/open.cpp cpu/panel.cpp cpu/ragged.cpp
  cpu/row_order.cpp cpu/sorting.cpp cpu/tile.cpp cpu/tree.cpp
  plan/batches.cpp plan/blueprint.cpp plan/checks.cpp plan/feed.cpp plan/host_rows.cpp plan/make_proof.cpp
  plan/matrix.cpp plan/plan.cpp plan/segment.cpp
  stream/build_shard.cpp stream/device.cpp stream/hash_message.cpp stream/input.cpp stream/pieces.cpp stream/stream.cpp
  support/cores.cpp support/parallel.cpp)
target_link_libraries(merklize_cpu PUBLIC merklize::verify PRIVATE Threads::Threads)
# Each of these compiles hashes, and is long enough to be a job of its own.
set_source_files_properties(${lane_families} rules/host_tables.cpp rules/sha_instructions.cpp cpu/panel.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# GCC otherwise copies arrays of vectors 16 bytes at a time, and the wider loads that follow stall.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-mmove-max=512 -mstore-max=512" MERKLIZE_HAS_WIDE_MOVES)
if(MERKLIZE_HAS_WIDE_MOVES)
  set_source_files_properties(${lane_families} cpu/panel.cpp PROPERTIES COMPILE_OPTIONS "-mmove-max=512;-mstore-max=512")
endif()
